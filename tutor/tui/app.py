"""The notebook's app: its one screen, its command palette, and leaving it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.markup import escape
from textual.screen import Screen

from tutor.teaching import COMMANDS, Teaching
from tutor.tui.screen import Notebook
from tutor.widgets.app import TutorApp


class NotebookApp(TutorApp):
    CSS_PATH = "notebook.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "quit", "Quit", priority=True)]

    def __init__(self, teaching: Teaching) -> None:
        super().__init__()
        self.notebook = Notebook(teaching)

    def get_default_screen(self) -> Notebook:
        return self.notebook

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield from super().get_system_commands(screen)
        if screen is not self.notebook:
            return
        for key in Notebook.BINDINGS:
            if isinstance(key, Binding) and key.tooltip:
                run = partial(self.run_action, key.action, screen)
                yield SystemCommand(f"{key.description} ({self.get_key_display(key)})", key.tooltip, run)
        for command in COMMANDS.values():
            start = partial(self.notebook.desk.write, f"/{command.name} ")
            yield SystemCommand(f"/{command.name}", escape(command.summary), start, discover=False)

    async def action_quit(self) -> None:
        self.notebook.desk.leave()


async def run_notebook(teaching: Teaching) -> None:
    await NotebookApp(teaching).run_async()
