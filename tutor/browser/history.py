"""The browser's own buttons: going back, forward and to an address, and telling when a person has done so."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from dsl.actions import Action
from dsl.page import Page
from tutor.browser.effects import DEADLINE_SECONDS, Aftermath
from tutor.browser.errors import Refused, Unreachable
from tutor.browser.windows import START_SECONDS, Windows

_BY_HAND = ("typed", "address_bar", "auto_bookmark", "generated", "keyword", "keyword_generated")


async def forget_history(windows: Windows) -> None:
    """Back must not lead out of a run, into the pages of the one before."""
    with suppress(Error):
        await (await windows.session(windows.newest.main_frame)).send("Page.resetNavigationHistory")


async def move(windows: Windows, aftermath: Aftermath, action: Action) -> None:
    window, arrivals = windows.newest, windows.arrivals
    session = await windows.session(window.main_frame)
    if action.verb == "goto":
        order = {"url": action.text, "transitionType": "typed"}
        answer = await session.send("Page.navigate", order)
        # A download ends its navigation as if that had been called off.
        if (fault := answer.get("errorText", "")) not in ("", "net::ERR_ABORTED"):
            await aftermath.wait()
            raise Unreachable(f"Cannot open {action.text}: {next(iter(aftermath.effect.refusals), fault)}.")
        if answer.get("isDownload") and not windows.downloads:
            windows.expect("download", START_SECONDS)
    else:
        history = await session.send("Page.getNavigationHistory")
        index = history["currentIndex"] + (1 if action.verb == "forward" else -1)
        if not 0 <= index < len(history["entries"]):
            raise Refused(f"There is no page to go {action.verb} to.")
        await session.send("Page.navigateToHistoryEntry", {"entryId": history["entries"][index]["id"]})
        if not await windows.until(lambda: windows.arrivals != arrivals, DEADLINE_SECONDS):
            raise Refused("The browser stayed on the page.")
    await aftermath.wait()
    if window.url.startswith("chrome-error:"):
        raise Refused("That page cannot be shown again. It may be the answer to a form, which tutor never sends twice.")
    if action.verb == "goto" and (status := aftermath.status_of(window.url)):
        raise Unreachable(f"{action.text} answered with HTTP {status}.")


class Trail:
    """Follows one window's history, since a page is told nothing of the address bar or of most uses of Back.

    `moment` gives the page as it was last seen, or None while tutor itself is acting.
    """

    def __init__(
        self, session: CDPSession, moment: Callable[[], Page | None], give: Callable[[Page, Action], None]
    ) -> None:
        self._session, self._moment, self._give = session, moment, give
        self._entries: list[int] = []
        self._index = 0
        self._by_page = False
        self._reading: asyncio.Task[None] | None = None
        session.on("Page.frameNavigated", self._on_navigated)
        session.on("Page.navigatedWithinDocument", self._on_navigated)

    def expect_own(self) -> None:
        """The page is moving through the history itself, as its own Back link does. That click is the action."""
        self._by_page = True

    def catch_up(self, before: Page | None = None) -> asyncio.Task[None]:
        own, self._by_page = self._by_page and before is not None, self._by_page and before is None
        self._reading = asyncio.create_task(self._read(self._reading, None if own else before))
        return self._reading

    def _on_navigated(self, event: dict[str, Any]) -> None:
        self.catch_up(self._moment())

    async def _read(self, earlier: asyncio.Task[None] | None, before: Page | None) -> None:
        if earlier:
            await earlier
        try:
            history = await self._session.send("Page.getNavigationHistory")
        except Error:  # the window has gone, or is between two documents
            return
        old, was, self._index = self._entries, self._index, history["currentIndex"]
        self._entries = [entry["id"] for entry in history["entries"]]
        entry = history["entries"][self._index]
        address = entry["userTypedURL"] or entry["url"]
        if before is None:
            return
        if entry["id"] in old:
            steps = old.index(entry["id"]) - was
            for _ in range(abs(steps)):
                self._give(before, Action("forward" if steps > 0 else "back"))
        elif entry["transitionType"] in _BY_HAND and address.startswith(("http:", "https:", "file:")):
            self._give(before, Action("goto", text=address))
