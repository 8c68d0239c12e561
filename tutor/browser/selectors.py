"""A lesson's selectors: Playwright's own, with `A >>> B` for B inside the frame A.

A first part `document=ADDRESS` is the tab or frame that shows that address, and `document=main` the first tab.
"""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from playwright.async_api import Error, Frame, FrameLocator
from playwright.async_api import Page as Window

from tutor.browser.errors import NotFound
from tutor.browser.looks import uid_of
from tutor.browser.script import API

LOCATE_SECONDS = 10.0


def _document(window: Window, address: str) -> Frame | None:
    """tutor works in the newest tab, so a document in any other is not to be had. One may have moved on in its site."""
    is_first = window is window.context.pages[0]
    if address == "main":
        return window.main_frame if is_first else None
    others = [frame for frame in window.frames if frame.parent_frame or not is_first]
    for part in (str, lambda url: re.split("[?#]", url)[0], lambda url: urlsplit(url).netloc):
        if fitting := [frame for frame in others if part(frame.url) == part(address)]:
            return fitting[0] if len(fitting) == 1 else None
    return None


async def uids_at(window: Window, selector: str) -> list[int]:
    """The elements that match now."""
    *frames, inner = selector.split(" >>> ")
    scope: Frame | FrameLocator = window.main_frame
    if frames and frames[0].startswith("document="):
        if (document := _document(window, frames.pop(0).removeprefix("document="))) is None:
            return []
        scope = document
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
