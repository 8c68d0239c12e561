"""A figure is read once it is at rest. One that counts up to its value is a number at every moment on the way."""

from __future__ import annotations

from time import monotonic

from dsl.page import Page
from dsl.text import shorten
from tutor.browser.looks import row_of
from tutor.replay.outcome import Halt
from tutor.replay.state import PATIENCE, RunState

REST = 0.5  # seconds for which a figure must stay the same while a script animates its page
_GLANCE = 0.05


class Rest:
    def __init__(self, state: RunState) -> None:
        self._state = state
        self._earlier: Page | None = None  # from before the last wait, so that a page's figures share one wait

    async def wait_for(self, target: int) -> None:
        """The state may have a newer look afterwards."""
        state, text = self._state, self._state.page.content(target)
        if not any(map(str.isdigit, text)):
            return
        place = _Place(state.page, target)
        if not await state.tab.is_ticking():
            if await state.tab.changed(state.page, 0):  # the last step of a count may have come since the look
                await state.look()
            return
        await state.look()
        if self._earlier is not None and place.content(self._earlier) == place.content(state.page):
            return
        earlier, since, latest = state.page, monotonic(), monotonic() + PATIENCE
        while monotonic() < since + REST:
            if await state.tab.changed(state.page, _GLANCE):
                await state.look()
            if (now := place.content(state.page)) != place.content(earlier):
                earlier, since = state.page, monotonic()
                if since > latest:
                    raise Halt(f"the figure to be read keeps changing, and is now “{shorten(now or text)}”")
        self._earlier = earlier


class _Place:
    """An element that may be drawn anew at each step is known by how far it is from an ancestor that stays."""

    def __init__(self, page: Page, target: int) -> None:
        self._anchors = [(int(page["uid"][i]), target - i) for i in (target, *page.ancestors(target))]

    def content(self, page: Page) -> str | None:
        for uid, offset in self._anchors:
            if (row := row_of(page, uid)) is not None:
                return page.content(row + offset) if page.holds(row, row + offset) else None
        return None
