"""What tutor's Textual apps have in common."""

from __future__ import annotations

import asyncio
import gc
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from rich.traceback import Traceback
from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.widgets import Input

from tutor.latest import Latest

_ROUNDS = 3
_POLL = 0.03  # seconds


class TutorApp(App[None]):
    TITLE = "tutor"

    def __init__(self) -> None:
        super().__init__()
        self.typed_ahead: deque[events.Key | events.Paste] = deque()
        self._released: set[int] = set()
        self._feeding = Latest(self._feed)

    def on_mount(self) -> None:
        self.run_worker(self._feeding.serve())

    async def on_event(self, event: events.Event) -> None:
        """Keys take turns. Textual sends each straight to the focused widget, so that after a burst, as over SSH,
        text would land before the Enter or Tab that was pressed ahead of it had had its effect.
        """
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded and id(event) not in self._released:
            self.typed_ahead.append(event)
            self._feeding.request()
        else:
            self._released.discard(id(event))
            await super().on_event(event)

    async def _feed(self) -> None:
        while self.typed_ahead:
            event = self.typed_ahead[0]
            self._released.add(id(event))
            self.post_message(event)
            if not (isinstance(self.focused, Input) and isinstance(event, events.Key) and event.is_printable):
                await self._drain()
            self.typed_ahead.popleft()

    async def _drain(self) -> None:
        """Follow a key down to its widget and up to its binding, and then whatever messages that caused."""
        for _ in range(_ROUNDS):
            for node in (self, *(self.focused or self.screen).ancestors_with_self):
                reached = asyncio.Event()
                asked = node.call_later(reached.set)
                while asked and node.is_running and not reached.is_set():  # one that is removed never gets to it
                    with suppress(TimeoutError):
                        await asyncio.wait_for(reached.wait(), _POLL)

    async def caught_up(self) -> None:
        """For scripts and tests: wait until every key has had its effect, and the screen shows it."""

        def busy() -> bool:
            return bool(self.typed_ahead) or not all(getattr(screen, "idle", True) for screen in self.screen_stack)

        await self._drain()
        while busy():
            await asyncio.sleep(_POLL)
            if not busy():
                await self._drain()

    def on_load(self) -> None:
        # From Python 3.12 on Textual makes every task on the loop start eagerly, which the browser's do not expect.
        asyncio.get_running_loop().set_task_factory(None)
        # Drawing makes so many small objects that by default collecting takes a quarter of the time, in long pauses.
        gc.set_threshold(20_000, 20, 20)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield SystemCommand("Theme", "Change the colours, to light ones for instance", self.action_change_theme)

    def _fatal_error(self) -> None:
        """As Textual's, but without the local variables, which may be secrets."""
        self.panic(Traceback())
