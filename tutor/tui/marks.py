"""Which elements of the present page are marked, in the Page pane and in the browser alike."""

from __future__ import annotations

from sessions import edits
from tutor.browser.looks import row_of
from tutor.teaching import Teaching
from tutor.tui.readings import Actions

_LEAST = 0.05


def marks(teaching: Teaching, actions: Actions) -> tuple[dict[int, str], int | None]:
    """The likely targets with their probabilities, and the highlighted one. With none, a question's rivals."""
    seen, chosen = actions.ranked.preview, actions.chosen
    if chosen is None:
        return _rivals(teaching), None

    def now(row: int | None) -> int | None:
        return row if row is None or seen.page is teaching.page else row_of(teaching.page, seen.page["uid"][row])

    shares: dict[int, float] = {}
    for vote, _ in actions.ranked.votes:
        if (row := now(vote.action.target)) is not None:
            shares[row] = shares.get(row, 0.0) + vote.p
    return {row: f"{p:.0%}" for row, p in shares.items() if p >= _LEAST or row == now(chosen.target)}, now(
        chosen.target
    )


def _rivals(teaching: Teaching) -> dict[int, str]:
    """Each by the key that chooses it, if it is still on the page."""
    asked = teaching.questions.current
    if asked is None or not any(cell.id == asked.cell for cell in teaching.session.cells):
        return {}
    shown = edits.find(teaching.session, asked.cell).shown[asked.shown :]
    then, now = shown[0].scene.page if shown else teaching.page, teaching.page
    found: dict[int, str] = {}
    for key, choice in enumerate(asked.choices, 1):
        row = None if choice.target is None else row_of(now, then["uid"][choice.target])
        # A resumed session's pages were seen in another browser, where that uid may have been something else's.
        if row is not None and now.url == then.url and now.text_of(row) == then.text_of(choice.target or 0):
            found[row] = f"{found[row]},{key}" if row in found else f"?{key}"
    return found
