"""A page in the terminal. Only the lines in view are drawn, so its length does not matter."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from dsl.page import Page
from tutor.latest import Latest
from tutor.widgets.layout import LETTERS, Hinted, Layout, Piece, lay_out

_MARK_ROOM = 4  # cells kept free on each line for a probability
_PAUSE = 0.6  # seconds


class PageView(ScrollView, can_focus=True):
    """A hint or an arrow moves the cursor, and never acts: a sentence typed here by mistake does no harm."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"page--{name}" for name in ("text", "heading", "link", "control", "faint", "hint", "cursor", "mark", "label")
    }
    DEFAULT_CSS = """
    PageView {
        overflow-x: hidden;
        scrollbar-gutter: stable;
        scrollbar-size-vertical: 1;
        & > .page--heading { text-style: bold; }
        & > .page--link { color: $text-primary; text-style: underline; }
        & > .page--control { color: $text-primary; }
        & > .page--faint { color: $foreground 60%; }
        & > .page--hint { color: $foreground 60%; background: $foreground 10%; }
        & > .page--mark { color: $text-success; background: $success-muted; text-style: bold; }
        & > .page--label { color: auto; background: $success; text-style: bold; }
        &:focus > .page--hint { color: $text-accent; background: $accent-muted; text-style: bold; }
        &:focus > .page--cursor { color: $block-cursor-foreground; background: $block-cursor-background; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "line(-1)", show=False),
        Binding("down", "line(1)", show=False),
        Binding("left", "piece(-1)", show=False),
        Binding("right", "piece(1)", show=False),
        Binding("pageup", "screenful(-1)", show=False),
        Binding("pagedown", "screenful(1)", show=False),
        Binding("home", "line(-1000000)", show=False),
        Binding("end", "line(1000000)", show=False),
    ]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.shown = Layout(Page.of([]))
        self.cursor: int | None = None  # a row of the page that is shown
        self.laying_out = Latest(self._lay_out)
        self._page, self._width = self.shown.page, 0
        self._hinted: Hinted = "nothing"
        self._marks: tuple[Page | None, Mapping[int, str], int | None] = (None, {}, None)
        self._typed, self._typed_at = "", 0.0

    def on_mount(self) -> None:
        self.run_worker(self.laying_out.serve(), group="layout")

    def on_resize(self) -> None:
        if self.size.width != self._width:
            self._width = self.size.width
            self.laying_out.request()

    def show(self, page: Page, hinted: Hinted = "nothing") -> None:
        if (page, hinted) != (self._page, self._hinted):
            self._page, self._hinted = page, hinted
            self.laying_out.request()

    def mark(self, page: Page, labels: Mapping[int, str], chosen: int | None = None) -> None:
        """Label rows of `page`, and bring one into view. On any other look at the page, nothing is marked."""
        if (page, labels, chosen) != self._marks:
            self._marks = (page, labels, chosen)
            self._follow_marks()
            self.refresh()

    @property
    def marks(self) -> Mapping[int, str]:
        return self._marks[1] if self._marks[0] is self.shown.page else {}

    def move_to(self, row: int) -> None:
        self.cursor = row
        around = Region(0, max(0, self.shown.places[row] - 1), 1, 3)
        self.scroll_to_region(around, animate=False, force=True, immediate=True)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        number, base = y + self.scroll_offset.y, self.rich_style
        segments, x = [], 0
        for piece in self.shown.lines[number] if number < len(self.shown.lines) else ():
            label = self.marks.get(piece.row, "") if self.shown.places[piece.row] == number else ""
            style = self._style(piece)
            parts = [Segment(" " * max(piece.x - x, 1 if x else 0), base)]
            if piece.hint:
                parts += [Segment(piece.hint, self._component("hint")), Segment(" ", base)]
            parts.append(Segment(piece.text, style + Style.from_meta({"row": piece.row})))
            if label:
                parts += [Segment(" ", base), Segment(label, self._component("label"))]
            segments += parts
            x += sum(cell_len(part.text) for part in parts)
        return Strip(segments).adjust_cell_length(self._width, base)

    def on_click(self, event: events.Click) -> None:
        if (row := event.style.meta.get("row")) in self.shown.places:
            self.move_to(row)

    def on_key(self, event: events.Key) -> None:
        """Letters in quick succession are one hint. So a word is no hint, and an Enter after it does nothing."""
        if len(event.key) != 1 or event.key not in LETTERS:
            self._typed = ""
            return
        event.stop()
        unfinished = len(self._typed) < len(next(iter(self.shown.hinted), ""))
        earlier = self._typed if unfinished or event.time - self._typed_at < _PAUSE else ""
        self._typed, self._typed_at = earlier + event.key, event.time
        if rows := self.shown.hinted.get(self._typed):
            middle = self.scroll_offset.y + self.size.height // 2
            self.move_to(min(rows, key=lambda row: abs(self.shown.places[row] - middle)))
        else:
            self.cursor = None
            self.refresh()

    def on_blur(self) -> None:
        self._typed = ""

    def action_line(self, by: int) -> None:
        """To the thing that starts nearest above or below, of those with a hint if the line has any."""
        lines, places = self.shown.lines, self.shown.places
        if not lines:
            return
        start = self.scroll_offset.y - (by > 0) if self.cursor is None else places[self.cursor]
        first = max(0, min(start + by, len(lines) - 1))
        x = next((piece.x for piece in lines[start] if piece.row == self.cursor), 0)
        for number in range(first, len(lines)) if by > 0 else range(first, -1, -1):
            if fresh := [piece for piece in lines[number] if places[piece.row] == number]:
                self.move_to(min(fresh, key=lambda piece: (not piece.hint, abs(piece.x - x))).row)
                return
        self.scroll_to(y=first, animate=False)

    def action_screenful(self, by: int) -> None:
        self.action_line(by * max(1, self.size.height - 1))

    def action_piece(self, by: int) -> None:
        rows = list(self.shown.places)
        if self.cursor is None:
            self.action_line(1)
        else:
            self.move_to(rows[max(0, min(rows.index(self.cursor) + by, len(rows) - 1))])

    async def _lay_out(self) -> None:
        if not self._width:
            return
        width = max(20, self._width - 1 - _MARK_ROOM)
        new = await asyncio.to_thread(lay_out, self._page, width, self._hinted)
        old, self.shown = self.shown, new
        if self.cursor is not None:
            same = np.flatnonzero(new.page["uid"] == old.page["uid"][self.cursor]).tolist()
            self.cursor = next((row for row in same if row in new.places), None)
        self.virtual_size = Size(width, len(new.lines))
        if new.page.url != old.page.url:
            self.scroll_to(y=0, animate=False, immediate=True)
        self._follow_marks()
        self.refresh()

    def _follow_marks(self) -> None:
        page, _, chosen = self._marks
        if page is self.shown.page and chosen in self.shown.places and not (self.has_focus and self.cursor is not None):
            self.move_to(chosen)

    def _style(self, piece: Piece) -> Style:
        if piece.row == self.cursor and self.has_focus:
            return self._component("cursor")
        return self._component("mark" if piece.row in self.marks else piece.kind)

    def _component(self, name: str) -> Style:
        return self.get_component_rich_style(f"page--{name}")
