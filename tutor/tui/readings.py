"""The Readings pane, with the ranked forms, and under it the actions that they vote for."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static

from dsl.actions import Action
from dsl.english import describe, english
from dsl.forms import Form
from dsl.page import Page
from learners.protocol import Candidate, Ranking, Vote
from sessions import edits
from tutor.debug.grids import text
from tutor.teaching import Spot, Teaching
from tutor.teaching.preview import Preview, preview
from tutor.tui.desk import Desk
from tutor.widgets.words import FAINT, hanging, keys, safe, share

_READINGS, _ACTIONS = 10, 5
_ROOMY = 60  # the width from which a probability has a bar


@dataclass(frozen=True)
class Ranked:
    """A preview with its actions in English, which on a long page is too slow to work out while drawing."""

    preview: Preview
    votes: tuple[tuple[Vote, str], ...] = ()

    @classmethod
    def nothing(cls) -> Ranked:
        return cls(Preview("", Page.of([])))

    @classmethod
    async def of(cls, teaching: Teaching, line: str, begun: Spot | None) -> Ranked:
        seen = await preview(teaching, line, begun)
        likely = [vote for vote in seen.ranking.votes[:_ACTIONS] if vote.p >= 0.005]
        return cls(seen, await teaching.think(lambda: tuple((v, describe(v.action, seen.page)) for v in likely)))


class Readings(OptionList):
    BORDER_TITLE = "Readings"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,p", "advise('pin')", show=False),
        Binding("delete,backspace,x", "advise('reject')", show=False),
        Binding("w", "write", show=False),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(id="readings", classes="pane")
        self._desk, self._teaching = desk, desk.teaching
        self._preview = Ranked.nothing().preview
        self._room = 0  # asking Textual for a size lays the screen out again if a key has been pressed

    def on_focus(self) -> None:
        self.border_subtitle = keys(("p", "pin"), ("x", "reject"), ("w", "write a form"))

    def on_blur(self) -> None:
        self.border_subtitle = None

    def show(self, seen: Preview) -> None:
        chosen, self._preview = self._form, seen
        best, pinned = seen.ranking.candidates[:_READINGS], self._pinned()
        lines = [self._entry(one, pinned) for one in best]
        self.set_options(lines or [safe(self._empty(), "$text-warning" if seen.problem else FAINT)])
        self.set_class(not lines, "empty")
        kept = [k for k, one in enumerate(best) if one.form == chosen and self.has_focus]
        self.highlighted = kept[0] if kept else 0 if best else None
        self.border_title = self._title()

    def on_resize(self) -> None:
        self._room = self.size.width
        self.show(self._preview)

    def action_advise(self, how: str) -> None:
        spot, form, readings = self._preview.spot, self._form, self._teaching.readings
        if form is None:
            return
        if spot is None:
            self._desk.tell("File the sentence first, with Enter at the prompt.")
        elif how == "reject":
            self._desk.do(partial(readings.reject, spot, form))
        else:
            self._desk.do(partial(readings.pin, spot, None if form == self._pinned() else form))

    def action_write(self) -> None:
        self._desk.write(f"/pin {self._form or ''}")

    @property
    def _form(self) -> Form | None:
        candidates, at = self._preview.ranking.candidates, self.highlighted
        return candidates[at].form if at is not None and at < len(candidates) else None

    def _entry(self, one: Candidate, pinned: Form | None) -> Content:
        margin, words = share(one.p, 8 if self._room >= _ROOMY else 0), english(one.form)
        said = hanging(margin, f"★ {words}" if one.form == pinned else words, "", self._room - 1)
        return Content.assemble(said, "\n", " " * margin.cell_length, safe(str(one.form), FAINT))

    def _pinned(self) -> Form | None:
        spot, session = self._preview.spot, self._teaching.session
        return edits.advice(session, *spot).pinned if spot and any(c.id == spot.cell for c in session.cells) else None

    def _title(self) -> str:
        seen, numbers = self._preview, {cell.id: n for n, cell in enumerate(self._teaching.session.cells, 1)}
        if seen.spot is None or seen.spot.cell not in numbers:
            return "Readings of your sentence" if seen.draft else "Readings"
        return f"Step {numbers[seen.spot.cell]}: readings" + (" that fit the action" if seen.shown else "")

    def _empty(self) -> str:
        seen = self._preview
        if seen.problem:
            return seen.problem
        if seen.spot is None and not seen.draft:
            return "What your words may mean appears here as you type."
        return "No reading fits." if seen.shown else "No reading yet. Say more, or show the action."


class Actions(Static):
    """The arrows at the prompt move the highlight, so this never has the focus."""

    def __init__(self) -> None:
        super().__init__(id="actions", classes="pane")
        self.ranked, self._at, self._room = Ranked.nothing(), 0, 1

    @property
    def chosen(self) -> Action | None:
        """The action that would be carried out. A demonstrated step has none: its votes are on an earlier page."""
        votes = self.ranked.votes
        return votes[self._at][0].action if votes and not self.ranked.preview.shown else None

    def show(self, ranked: Ranked) -> None:
        chosen, same = self.chosen, ranked.preview.line == self.ranked.preview.line
        self.ranked = ranked
        self._at = next((k for k, (vote, _) in enumerate(ranked.votes) if same and vote.action == chosen), 0)
        self._redraw()

    def move(self, by: int) -> None:
        if self.chosen:
            self._at = (self._at + by) % len(self.ranked.votes)
            self._redraw()

    def on_resize(self) -> None:
        self._room = max(1, self.size.height - 1)
        self._redraw()

    def _redraw(self) -> None:
        seen, live = self.ranked.preview, self.chosen is not None
        self.border_title = "Their votes on that page" if seen.shown else "Next action"
        hints = [("↑↓", "choose")] * (len(self.ranked.votes) > 1) + [("^g", "do it")]
        self.border_subtitle = keys(*hints) if live else None
        lines = [
            Content.assemble(
                share(vote.p),
                safe(f"▸ {words}", "bold $text-success") if live and k == self._at else safe(f"  {words}"),
            )
            for k, (vote, words) in enumerate(self.ranked.votes)
        ]
        lines = lines[max(0, self._at - self._room + 1) :][: self._room]
        if seen.ranking.candidates:
            lines.append(Content.assemble(share(seen.ranking.none), "  none of these").stylize(FAINT))
        self.update(Content("\n").join(lines), layout=False)


def side_by_side(rankings: dict[str, Ranking], page: Page) -> Table:
    """The compare view: a column for each backend."""
    made = Table(expand=True, show_edge=False, show_lines=True)
    for name in rankings:
        made.add_column(text(name), ratio=1)

    def entry(p: float, words: str) -> Text:
        return Text.assemble((f"{p:.0%} ", "bold"), text(words))

    made.add_row(
        *(
            Text("\n").join(
                [*(entry(v.p, describe(v.action, page)) for v in one.votes[:2]), entry(one.none, "none of these")]
            )
            for one in rankings.values()
        )
    )
    for k in range(3):
        best = [one.candidates[k : k + 1] for one in rankings.values()]
        made.add_row(*(entry(one[0].p, english(one[0].form)) if one else Text() for one in best))
    return made
