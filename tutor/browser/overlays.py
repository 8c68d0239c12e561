"""What is drawn over a page: marks for a person to choose from, and blanks over secrets in a screenshot."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from urllib.parse import quote

import numpy as np
from playwright.async_api import Page as Window

from dsl.page import Page
from tutor.browser.looks import Observer
from tutor.browser.script import call, call_everywhere

_TINT = "#ffb30055"
_TAG_HEIGHT = 16


def backgrounds(page: Page, labels: Mapping[int, str]) -> str:
    """CSS background layers that tint each row's box and put its label at the corner."""
    tags, tints = [], []
    for row, label in labels.items():
        x, y, width, height = (int(page[column][row]) for column in ("x", "y", "width", "height"))
        tag = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{8 * len(label) + 8}" height="{_TAG_HEIGHT}">'
            '<rect width="100%" height="100%" rx="3" fill="#222"/>'
            f'<text x="4" y="12" font-family="monospace" font-size="13" fill="#ffd54f">{escape(label)}</text></svg>'
        )
        tags.append(f'url("data:image/svg+xml,{quote(tag)}") {x}px {max(y - _TAG_HEIGHT + 4, 0)}px no-repeat')
        tints.append(f"linear-gradient({_TINT}, {_TINT}) {x}px {y}px / {width}px {height}px no-repeat")
    return ", ".join(tags + tints)


async def photograph(window: Window, observer: Observer, page: Page, secrets: Iterable[str]) -> bytes:
    """The secrets are sought in the look, since sending them into a frame would be a leak in itself."""
    sought = [bare for secret in secrets if (bare := _bare(secret))]

    def shows(text: str) -> bool:
        return any(secret in _bare(text) for secret in sought)

    written = page.where("text", shows)
    hidden = page.where("own", shows) | (written & (page.count_within(written) == 1))
    hidden |= page.where("value", shows) | page.where("hint", shows) | page.among("type", "password")
    if sought:  # a frame that did not answer may show anything
        hidden |= page.among("tag", "iframe", "frame") & (page["end"] == np.arange(len(page)) + 1)
    elements = defaultdict(list)
    for uid in page["uid"][hidden].tolist():
        document, element = observer.find(page, uid)
        elements[document.frame].append(element)
    try:
        for frame, ids in elements.items():
            await call(frame, "veil", ids)
        return await window.screenshot(caret="initial")
    finally:
        await call_everywhere(window, "veil", [])


def _bare(text: str) -> str:
    """A mask may have put spaces or punctuation into a secret."""
    return "".join(filter(str.isalnum, text.casefold())) or text.strip()
