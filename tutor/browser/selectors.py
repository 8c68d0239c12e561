"""A lesson's selectors: Playwright's own, with `A >>> B` for B inside the frame A."""

from __future__ import annotations

from playwright.async_api import Error, FrameLocator
from playwright.async_api import Page as Window

from tutor.browser.errors import NotFound
from tutor.browser.looks import uid_of
from tutor.browser.script import API

LOCATE_SECONDS = 10.0


async def uids_at(window: Window, selector: str) -> list[int]:
    """The elements that match now."""
    *frames, inner = selector.split(" >>> ")
    scope: Window | FrameLocator = window
    for frame in frames:
        scope = scope.locator(frame).first.content_frame
    try:
        found = await scope.locator(inner).evaluate_all(f"all => all.map(e => [{API}.documentId, {API}.idOf(e)])")
    except Error as error:
        if any(word in error.message for word in ("destroyed", "detached", "closed", "Failed to find frame")):
            return []
        reason = error.message.splitlines()[0].removeprefix("Locator.evaluate_all: ")
        raise NotFound(f"{selector} is not a selector: {reason}") from None
    return [uid_of(*pair) for pair in found]
