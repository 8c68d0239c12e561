"""Following the browser while a person teaches: what they do in it, and what the page does by itself."""

from __future__ import annotations

import asyncio
from collections import deque
from typing import TYPE_CHECKING

from dsl.actions import Action
from dsl.errors import TutorError
from dsl.page import Page
from tutor.browser.errors import BrowserClosed

if TYPE_CHECKING:
    from tutor.teaching.core import Teaching

_EFFECT = 2.0  # the most seconds to wait for what a person's action started
_BETWEEN_LOOKS = 0.25  # seconds, so that a page that never rests does not keep a core busy


async def follow_browser(teaching: Teaching, recording: asyncio.Event) -> None:
    """Runs until cancelled, or until the browser is gone. Sets `recording` once nothing more can be missed."""
    waiting: deque[tuple[Page, Action]] = deque()
    try:
        async with teaching.tab.recording() as recorded, asyncio.TaskGroup() as tasks:
            recording.set()
            tasks.create_task(_watch(teaching))
            async for one in recorded:
                waiting.append((one.page_before, one.action))
                tasks.create_task(_keep_next(teaching, waiting))
    except* BrowserClosed:
        teaching.tell("The browser was closed. Everything that you taught is saved.")
    except* Exception as errors:
        teaching.tell(f"tutor has stopped following the browser: {errors.exceptions[0]}")
    finally:
        recording.set()


async def _keep_next(teaching: Teaching, waiting: deque[tuple[Page, Action]]) -> None:
    try:
        async with teaching.turn("learning"):
            page, action = waiting.popleft()
            after = page
            try:
                if not waiting:
                    await teaching.tab.quiet(_EFFECT)
                    after = await teaching.tab.observe()
            finally:
                # Once the person has acted again, a fresh look would show that action's effect as well.
                await teaching.keep(page, action, waiting[0][0] if waiting else after)
    except BrowserClosed:
        raise
    except TutorError as error:
        teaching.tell(str(error))


async def _watch(teaching: Teaching) -> None:
    while True:
        try:
            if await teaching.tab.changed(teaching.last_look, 5.0):
                async with teaching.turn():
                    await teaching.look()
        except BrowserClosed:
            raise
        except TutorError as error:
            if str(error) != teaching.notice:
                teaching.tell(str(error))
        await asyncio.sleep(_BETWEEN_LOOKS)
