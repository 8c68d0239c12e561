"""The open pages of one browser context, and what they are doing: loading, asking, downloading."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar

from playwright.async_api import BrowserContext, CDPSession, Dialog, Download, Error, Frame
from playwright.async_api import Page as Window

from tutor.browser.errors import BrowserClosed
from tutor.browser.looks import origin_of
from tutor.browser.traffic import Traffic

T = TypeVar("T")
START_SECONDS = 1.0  # a navigation that was asked for and has not begun by then was called off
OPENING_SECONDS = 10.0  # for a window or a download that a page has asked for


class Windows:
    """Playwright tells of a navigation only once it is under way, so each window also has a DevTools session."""

    def __init__(self, context: BrowserContext) -> None:
        self.context, self.traffic = context, Traffic(context)
        self.dialog: Dialog | None = None
        self.downloads: list[Download] = []
        self.navigated: list[Frame] = []
        self.crashed = False
        self.leaving = False  # a new run is being opened, so the old page has no say in it
        self.origins: set[str] = set()
        self.opened = self.arrivals = 0  # how many windows there have been, and how many navigations
        self.expected: dict[str, float] = {}  # the frames and windows that are loading, and until when to believe it
        self.on_answer: Callable[[Dialog, bool, str], None] | None = None
        self.on_frame: Callable[[Frame], object] | None = None
        self.on_empty: Callable[[], None] | None = None
        self._sessions: dict[Frame, asyncio.Task[CDPSession | None]] = {}
        self._news = asyncio.Event()
        context.on("page", self._on_window)
        context.on("dialog", self._on_dialog)
        context.on("close", self.notify)

    @property
    def newest(self) -> Window:
        if self.crashed or not self.context.pages:
            raise BrowserClosed
        return self.context.pages[-1]

    @property
    def loading(self) -> bool:
        return any(until > monotonic() for until in self.expected.values())

    def notify(self, *_: object) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def until(self, test: Callable[[], object], seconds: float | None) -> bool:
        """Wait until the test passes. It is tried at each piece of news, and as expectations run out."""
        deadline = monotonic() + (float("inf") if seconds is None else seconds)
        while not test():
            if (now := monotonic()) >= deadline:
                return False
            wake = min([deadline, now + 60, *(until for until in self.expected.values() if until > now)])
            with suppress(TimeoutError):
                async with asyncio.timeout(wake - now):
                    await self._news.wait()
        return True

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run work that a dialog may hold up for good, so that nobody may be left to hear how it ended."""
        task = asyncio.create_task(work)
        task.add_done_callback(lambda done: self.notify(done.cancelled() or done.exception()))
        return task

    async def finishes(self, task: asyncio.Task[Any], seconds: float | None = None) -> bool:
        """Whether a task ends before a dialog opens. While one is open, its page answers nothing."""
        try:
            await self.until(lambda: task.done() or self.dialog, seconds)
        except asyncio.CancelledError:
            task.cancel()
            raise
        return task.done()

    async def session(self, frame: Frame) -> CDPSession:
        """The session of the process that a frame is in."""
        if frame not in self._sessions:
            self._sessions[frame] = self.start(self._attach(frame))
        if session := await asyncio.shield(self._sessions[frame]):
            return session
        if frame.parent_frame is None:
            raise BrowserClosed
        return await self.session(frame.parent_frame)

    async def answer(self, accept: bool, text: str | None = None) -> None:
        dialog, self.dialog = self.dialog, None
        if dialog:
            with suppress(Error):  # a person was quicker
                await (dialog.accept(dialog.default_value if text is None else text) if accept else dialog.dismiss())

    async def _attach(self, frame: Frame) -> CDPSession | None:
        try:
            session = await self.context.new_cdp_session(frame if frame.parent_frame else frame.page)
            session.on("Page.frameRequestedNavigation", self._on_request)
            session.on("Page.frameStartedLoading", lambda event: self.expect(event["frameId"], float("inf")))
            session.on("Page.frameStoppedLoading", lambda event: self.expect(event["frameId"], 0))
            session.on("Page.frameDetached", lambda event: self.expect(event["frameId"], 0))
            session.on("Page.windowOpen", lambda _: self.expect("window", OPENING_SECONDS))
            session.on("Page.javascriptDialogClosed", self._on_dialog_closed)
            await session.send("Page.enable")
        except Error:  # it shares its parent's process, or is gone
            return None
        return session

    def expect(self, key: str, seconds: float) -> None:
        """Count something as loading for so long at most. With 0, it has arrived."""
        if seconds:
            self.expected[key] = max(self.expected.get(key, 0), monotonic() + seconds)
        else:
            self.expected.pop(key, None)
        self.notify()

    def _on_request(self, event: dict[str, Any]) -> None:
        if event["disposition"] == "currentTab":
            self.expect(event["frameId"], START_SECONDS)

    def _on_window(self, window: Window) -> None:
        self.opened += 1
        self._sessions[window.main_frame] = self.start(self._attach(window.main_frame))
        window.on("framenavigated", self._on_navigated)
        window.on("framedetached", self._forget)
        window.on("download", self._on_download)
        window.on("close", self._on_close)
        window.on("crash", self._on_crash)
        self._on_navigated(window.main_frame)
        self.expect("window", 0)

    def _on_navigated(self, frame: Frame) -> None:
        self.arrivals += 1
        if frame not in self.navigated:
            self.navigated.append(frame)
        if "://" in frame.url:
            self.origins.add(origin_of(frame))
        if frame.parent_frame:  # it may be in another process now
            self._forget(frame)
        if self.on_frame:
            self.on_frame(frame)
        self.notify()

    def _forget(self, frame: Frame) -> None:
        self._sessions.pop(frame, None)

    def _on_crash(self, window: Window) -> None:
        self.crashed = True
        self._on_close(window)

    def _on_close(self, window: Window) -> None:
        self._forget(window.main_frame)
        self.expected.clear()
        if self.dialog and self.dialog.page is window:
            self.dialog = None
        if self.on_empty and not self.context.pages:
            self.on_empty()
        self.notify()

    def _on_download(self, download: Download) -> None:
        self.downloads.append(download)
        self.expect("download", 0)
        self.expect("window", 0)

    def _on_dialog(self, dialog: Dialog) -> None:
        if self.leaving and dialog.type == "beforeunload":
            self.start(dialog.accept())
        else:
            self.dialog = dialog
            self.notify()

    def _on_dialog_closed(self, event: dict[str, Any]) -> None:
        dialog, self.dialog = self.dialog, None
        if dialog and self.on_answer:
            self.on_answer(dialog, event["result"], event["userInput"])
        self.notify()
