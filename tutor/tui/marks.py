"""Which elements of the present page are marked, in the Page pane and in the browser alike."""

from __future__ import annotations

from tutor.browser.looks import row_of
from tutor.teaching import Teaching
from tutor.tui.readings import Actions

_LEAST = 0.05


def marks(teaching: Teaching, actions: Actions) -> tuple[dict[int, str], int | None]:
    """The likely targets with their probabilities, and the highlighted one."""
    seen, chosen = actions.ranked.preview, actions.chosen
    if chosen is None:
        return {}, None

    def now(row: int | None) -> int | None:
        return row if row is None or seen.page is teaching.page else row_of(teaching.page, seen.page["uid"][row])

    shares: dict[int, float] = {}
    for vote, _ in actions.ranked.votes:
        if (row := now(vote.action.target)) is not None:
            shares[row] = shares.get(row, 0.0) + vote.p
    return {row: f"{p:.0%}" for row, p in shares.items() if p >= _LEAST or row == now(chosen.target)}, now(
        chosen.target
    )
