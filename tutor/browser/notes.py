"""Merge the notes that pages send of a person's input into the actions that the person meant."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Annotated

import msgspec

from dsl.actions import MOVES, Action
from dsl.page import Page, State
from learners.expectations.spelling import same_value
from tutor.browser.looks import Look, row_of, uid_of

GLANCES = 60
_Id = Annotated[int, msgspec.Meta(ge=0, lt=1 << 28)]


@dataclass(frozen=True)
class Recorded:
    """A person's action, and the page just before it.

    An action is given after a short pause, so that it can be shown. If the person then carries on with it, as by typing
    more, it is given again with `amends` set: it takes the place of the one before.
    """

    page_before: Page
    action: Action
    amends: bool = False


class Note(msgspec.Struct):
    """`ids` are the element's and its ancestors'. `touched` is the last version that changed them, hovers aside."""

    kind: str
    at: int = 0  # milliseconds since 1970
    document: _Id = 0
    ids: list[_Id] = []
    touched: int = 0
    look: Look | None = None
    text: str = ""
    keys: str = ""
    count: int = 0

    def row_in(self, page: Page) -> int | None:
        """The element's row, or that of the nearest ancestor that has one."""
        rows = (row_of(page, uid_of(self.document, element)) for element in self.ids)
        return next((row for row in rows if row is not None), None)

    def is_in(self, other: Note) -> bool:
        return bool(
            other.look and self.ids and other.document == self.document and self.ids[0] in other.look.dense["uid"]
        )


class Merger:
    """Holds the latest action back, since what comes next may complete it, replace it, or show that it was a slip."""

    def __init__(self, page_at: Callable[[Note], Awaitable[Page]], give: Callable[[Recorded], None]) -> None:
        self._page_at, self._give = page_at, give
        self.held: Recorded | None = None
        self._last: Recorded | None = None  # held or given
        self._tentative = False  # the last action only moved the focus, as far as is known
        self._pressed: Recorded | None = None
        self._before: Recorded | None = None  # the page before a list was opened or a field was edited
        self._initial = ""
        self._glances: list[Note] = []

    def flush(self) -> None:
        if self.held:
            self._give(self.held)
        self.held = None

    def forget(self) -> None:
        """Something else has happened since, so the last action is complete."""
        self.flush()
        self._last = self._pressed = None
        self._tentative = False
        self._glances = []

    def add(self, page: Page, action: Action, *, amends: bool = False, tentative: bool = False) -> None:
        last = self._last
        if last and self._tentative and not amends:
            amends = not _was_needed(last, page, action)
        if not amends:
            self.flush()
        given = amends and last is not None and (self.held is None or self.held.amends)
        self.held = self._last = Recorded(page, action, given)
        self._tentative = tentative
        self._glances = []

    async def take(self, note: Note) -> None:
        if note.kind == "over":
            self._glances = [*self._glances[:1], *self._glances[1:][-GLANCES:], note]
        elif note.kind == "value":
            self._value(note)
        elif note.kind in ("release", "unheeded", "dblclick", "drop"):
            self._pointer(note)
        elif note.look:
            page = await self._page_at(note)
            if note.kind == "press":
                await self._hovers(note)
            self._with_look(note, page, note.row_in(page))

    def _with_look(self, note: Note, page: Page, row: int | None) -> None:
        if note.kind == "key":
            tab = note.text.endswith("Tab")
            if not tab or (self._last and self._last.action.verb == "type"):
                self.add(page, Action("press", text=note.text), tentative=tab)
        elif row is None:
            self._pressed = None
        elif note.kind in ("press", "glance"):
            self._pressed = Recorded(page, Action("click", row))
        elif note.kind == "activate":
            self.add(page, Action("click", row))
        elif note.kind == "edit":
            if not (self._last and self._last.action.verb == "type" and _same_target(self._last, page, row)):
                self._before, self._initial = Recorded(page, Action("type", row)), note.text
            else:
                self._before = self._last
        elif note.kind == "select":
            labels = "\n".join(" ".join(label.split()) for label in note.text.split("\n"))
            again = self._last if self._last and _same_target(self._last, page, row) else None
            earlier = (again or self._pressed or Recorded(page, Action("select"))).page_before
            if (there := note.row_in(earlier)) is not None and earlier["uid"][there] == page["uid"][row]:
                page, row = earlier, there
            self.add(page, Action("select", row, labels), amends=again is not None)
        elif note.kind == "upload":
            opener = self._last if self._last and self._last.action.verb == "click" else None
            page, target = (opener.page_before, opener.action.target) if opener else (page, row)
            self.add(page, Action("upload", target, note.text), amends=opener is not None)

    def _value(self, note: Note) -> None:
        if not self._before or (row := self._before.action.target) is None:
            return
        page = self._before.page_before
        # What was keyed is nearer to the person's own data than what a mask made of it.
        keyed = page.get("type", row) != "password" and note.keys and same_value(note.keys, note.text)
        again = (
            self._last is not None
            and self._last.action.verb in ("type", "click")
            and _same_target(self._last, page, row)
        )
        self.add(page, Action("type", row, note.keys if keyed else note.text), amends=again)
        self._tentative = note.text == self._initial

    def _pointer(self, note: Note) -> None:
        if not self._pressed or (row := self._pressed.action.target) is None:
            return
        page, last = self._pressed.page_before, self._last
        around = [row, *page.ancestors(row)]
        if note.kind == "drop":
            if (onto := note.row_in(page)) is not None:
                self.add(page, Action("drag", row, onto=onto))
        elif note.kind == "dblclick":
            if last and last.action.verb == "click":
                self.add(last.page_before, replace(last.action, verb="dblclick"), amends=True)
        elif note.kind == "unheeded":
            if self.held and self.held.page_before is page and not self.held.amends and not _in_control(page, row):
                self.held = self._last = None
        elif not any(page.get("tag", i) == "select" for i in around) and note.count != 2:
            field = any(page.flagged(i, State.EDITABLE) for i in around) or _labels_field(page, row)
            if not (field and last and last.action.verb == "type" and _same_target(last, page, row)):
                self.add(page, Action("click", row), tentative=field)

    async def _hovers(self, used: Note) -> None:
        """Add the hovers, outermost first, without which the element that is being used would not be there."""
        glances = [*(glance for glance in self._glances if glance.document == used.document), used]
        found, first = [], len(glances) - 1
        while True:
            while first and used.is_in(glances[first - 1]):
                first -= 1
            if not first or not used.is_in(glances[first]):
                break
            before, after = glances[first - 1], glances[first]
            if not before.look or used.touched > before.look.version:
                break
            # A style sheet has opened its menu by the time that the pointer is noted. A script does so afterwards.
            at_once = after.is_in(before) and _nearness(after, used) >= _nearness(before, used)
            used, first = after if at_once else before, first - 1
            found.append((used, before))
        for hover, before in reversed(found):
            page = await self._page_at(before)
            if (row := hover.row_in(page)) is not None:
                self.add(page, Action("hover", row))


def _nearness(one: Note, other: Note) -> int:
    return len(set(one.ids) & set(other.ids))


def _same_target(recorded: Recorded, page: Page, row: int) -> bool:
    target = recorded.action.target
    return target is not None and bool(recorded.page_before["uid"][target] == page["uid"][row])


def _in_control(page: Page, row: int) -> bool:
    return any(page.flagged(i, State.CONTROL) or page.get("tag", i) == "label" for i in (row, *page.ancestors(row)))


def _labels_field(page: Page, row: int) -> bool:
    fields = page.has(State.EDITABLE) & page.among("label", page.text_of(row))
    return page.get("tag", row) == "label" and bool(page.text_of(row)) and bool(fields.any())


def _was_needed(move: Recorded, page: Page, action: Action) -> bool:
    """Whether a move of the focus mattered to the next action: it brought up the target, or a key went to it."""
    if action.target is None:
        return action.verb not in MOVES
    return row_of(move.page_before, page["uid"][action.target]) is None
