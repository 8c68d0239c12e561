"""The prompt, where sentences and commands are typed, and its completions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.actions import SkipAction
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.reactive import Reactive
from textual.widgets import Input, OptionList

from learners.language.marks import Marks
from sessions import edits
from tutor.printing import plain
from tutor.teaching import Completion, Spot, Teaching, completions
from tutor.teaching.language import secret_start
from tutor.widgets.words import FAINT, safe


class Completions(OptionList, can_focus=False):
    def __init__(self) -> None:
        super().__init__(id="completions", compact=True)
        self.offered: list[Completion] = []
        self.display = False

    def offer(self, offered: list[Completion]) -> None:
        if offered != self.offered:
            self.offered, self.display = offered, bool(offered)
            width = max((len(one.text) for one in offered), default=0) + 2
            self.set_options(Content.assemble(safe(c.text.ljust(width)), safe(c.summary, FAINT)) for c in offered)


class Marker(Highlighter):
    """Shows in the sentence which words are chat, and which are unexplained."""

    marks = Marks()

    def highlight(self, text: Text) -> None:
        at = 0
        for piece, kind in self.marks.pieces(text.plain):
            text.stylize(
                {"used": "", "chat": "dim italic", "unexplained": "bold underline red"}[kind], at, at := at + len(piece)
            )


class Prompt(Input):
    @dataclass
    class Moved(Message):
        by: int

    @dataclass
    class Answered(Message):
        key: str

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("tab", "complete", show=False),
    ]
    # Textual's own lays the whole screen out again for each character, although the prompt's box never changes.
    virtual_size = Reactive(Size(0, 0))

    def __init__(self, teaching: Teaching, menu: Completions) -> None:
        super().__init__(
            id="prompt",
            placeholder="A sentence, or / for a command",
            compact=True,
            select_on_focus=False,
        )
        self.highlighter = self.marker = Marker()
        self._teaching, self._menu = teaching, menu
        self.answers = ""  # the keys that answer the waiting question, when nothing has been typed

        self.begun: Spot | None = None  # where the next action would have gone when this line was begun

    def write(self, text: str) -> None:
        self.value = plain(text)
        self.cursor_position = len(self.value)

    def watch_value(self, old: str, value: str) -> None:
        if value and not old:
            teaching, cell = self._teaching, self._teaching.open_cell
            self.begun = None if cell is None else Spot(cell, len(edits.find(teaching.session, cell).shown))
        self.password = secret_start(value) is not None

    def on_input_changed(self) -> None:
        before = self.value[: self.cursor_position]
        offered = [] if self.password else completions(self._teaching, before)
        # After a bracket every operator would fit, and the list would hide the form's preview.
        self._menu.offer([] if before.endswith((")", '"')) else offered)

    def on_blur(self) -> None:
        self._menu.offer([])

    def on_key(self, event: events.Key) -> None:
        if not self.value and event.character and event.character in self.answers:
            event.stop().prevent_default()
            self.post_message(self.Answered(event.character))

    def action_move(self, by: int) -> None:
        if self._menu.offered:
            (self._menu.action_cursor_down if by > 0 else self._menu.action_cursor_up)()
        else:
            self.post_message(self.Moved(by))

    def action_complete(self) -> None:
        if not self._menu.offered:
            raise SkipAction
        chosen = self._menu.offered[self._menu.highlighted or 0]
        ending = "" if chosen.text.endswith(("(", ")")) or chosen.text.startswith("$") else " "
        self.replace(plain(chosen.text) + ending, chosen.start, self.cursor_position)

    async def action_submit(self) -> None:
        """The line leaves the prompt at once, so that keys which are already on their way start the next one."""
        if self._menu.offered and self._menu.highlighted is not None:
            self.action_complete()
        elif self.value.strip():
            line, self.value = self.value, ""
            self.post_message(self.Submitted(self, line))
