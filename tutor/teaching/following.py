"""Following the browser while a person teaches: what they do in it, and what the page does by itself."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from dsl.errors import TutorError
from tutor.browser import Recorded, Recording
from tutor.browser.errors import BrowserClosed

if TYPE_CHECKING:
    from tutor.teaching.core import Teaching

_TASKS = "follower"
_EFFECT = 2.0  # the most seconds to wait for what a person's action started
_BETWEEN_LOOKS = 0.25  # seconds, so that a page that never rests does not keep a core busy


class Follower:
    def __init__(self, teaching: Teaching) -> None:
        self._teaching = teaching
        self._waiting: deque[Recorded] = deque()
        self._recording: Recording | None = None
        self._task: asyncio.Task[None] | None = None
        self._take_back: Callable[[], None] | None = None  # undoes the last recorded action, without a trace

    async def start(self) -> None:
        """Returns once nothing that the person does can be missed."""
        listening = asyncio.Event()
        self._task = asyncio.create_task(self._follow(listening))
        await listening.wait()

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    @staticmethod
    def owns(task: asyncio.Task[Any] | None) -> bool:
        return task is not None and task.get_name() == _TASKS

    async def catch_up(self) -> None:
        """Keep all that the person has done so far, so that it comes before what they ask for next. Needs the turn."""
        if self._recording:
            with suppress(BrowserClosed):
                await self._recording.flush()
        await self._keep_waiting()
        self._take_back = None

    async def _follow(self, listening: asyncio.Event) -> None:
        try:
            async with self._teaching.tab.recording() as self._recording, asyncio.TaskGroup() as tasks:
                listening.set()
                watching = tasks.create_task(self._watch(), name=_TASKS)
                with suppress(BrowserClosed):
                    async for recorded in self._recording:
                        self._waiting.append(recorded)
                        tasks.create_task(self._keep_in_turn(), name=_TASKS)
                watching.cancel()
            self._teaching.tell("The browser was closed. All that you taught is saved.")
        except* Exception as errors:  # nobody awaits this task, so this is the only way for the person to hear of it
            self._teaching.tell(f"tutor has stopped following the browser: {errors.exceptions[0]}")
        finally:
            self._recording = None
            listening.set()

    async def _keep_in_turn(self) -> None:
        async with self._teaching.turn("learning", catch_up=False):
            await self._keep_waiting()

    async def _keep_waiting(self) -> None:
        teaching = self._teaching
        while self._waiting:
            recorded = self._waiting[0]
            after, saved = recorded.page_before, False
            if len(self._waiting) == 1:
                with suppress(TutorError):  # the action counts even if it closed the page
                    await teaching.tab.quiet(_EFFECT)
                    saved = await teaching.tab.keep_downloads()
                    after = await teaching.tab.observe()
            self._waiting.popleft()
            following = self._waiting[0] if self._waiting and not self._waiting[0].amends else None
            if following:
                after = following.page_before  # a fresh look would show the next action's effect as well
            sent = self._recording is not None and await self._recording.sent(recorded, following)
            if recorded.amends and self._take_back:
                self._take_back()
            self._take_back = self._checkpoint()
            try:
                await teaching.keep(recorded.page_before, recorded.action, after, sent=sent, saved=saved)
            except TutorError as error:
                teaching.tell(str(error))

    def _checkpoint(self) -> Callable[[], None]:
        """More than undo: half a password, typed slowly, must not stay a secret and blot out other words."""
        teaching = self._teaching
        restore, cell, example = teaching.notebook.checkpoint(), teaching.open_cell, deepcopy(teaching.example)
        shown = len(teaching.mending.shown) if teaching.mending else 0

        def take_back() -> None:
            restore()
            teaching.open_cell, teaching.example = cell, teaching.mending or example
            if teaching.mending:
                del teaching.mending.shown[shown:]

        return take_back

    async def _watch(self) -> None:
        teaching = self._teaching
        while True:
            try:
                if await teaching.tab.changed(teaching.last_look, 5.0):
                    async with teaching.turn(catch_up=False):
                        await teaching.look()
            except BrowserClosed:
                return
            except TutorError as error:
                if str(error) != teaching.notice:
                    teaching.tell(str(error))
            await asyncio.sleep(_BETWEEN_LOOKS)
