"""Whether a record is still the one that was seen."""

from __future__ import annotations

import re

import numpy as np

from dsl.page import Page
from tutor.browser.errors import Stale
from tutor.browser.looks import row_of

_RECORD_ROLES = {"row", "listitem", "article", "option", "treeitem"}
_RECORD_ELEMENTS = 300


def record_of(page: Page, i: int) -> int:
    """The row, list item or card that an element stands in; itself if there is none."""
    end, parent, tag, classes = page["end"], page["parent"], page["tag"], page["classes"]
    card = None
    for outer in (i, *page.ancestors(i)):
        if end[outer] - outer > _RECORD_ELEMENTS or page.get("tag", outer) == "body":
            break
        if page.get("role", outer) in _RECORD_ROLES:
            return outer
        if card is None and np.count_nonzero(page["text"][outer : end[outer]]) > bool(page.text_of(i)):
            alike = (parent == parent[outer]) & (tag == tag[outer]) & (classes == classes[outer])
            card = outer if np.count_nonzero(alike) > 1 else None
    return i if card is None else card


def live_parts(before: Page, after: Page, target: int, record: int, *, hovered: bool) -> list[int]:
    """The uids of the parts of a record whose numbers have moved on. Raises `Stale` if it is another record now.

    A number may change so long as the texts that stayed still tell the record from its neighbours. Once the pointer is
    over a record, it may also gain text, such as a tooltip.
    """
    target_now, record_now = (row_of(after, before["uid"][i]) for i in (target, record))
    if target_now is None or record_now is None:
        raise Stale
    old, new = _texts(before, record), _texts(after, record_now)
    if hovered and len(new) > len(old):
        rest = iter(new.values())
        if all(text in rest for text in old.values()):
            return []
    if len(old) != len(new):
        raise Stale
    moved = {i: (was, now) for was, (i, now) in zip(old.values(), new.items(), strict=True) if was != now}
    if not moved:
        return []
    if any(_wording(was) != _wording(now) for was, now in moved.values()):
        raise Stale
    kept = {text for i, text in new.items() if i not in moved} | {_wording(now) for _, now in moved.values()}
    for rival in after.children(int(after["parent"][record_now])):
        texts = _texts(after, rival).values() if rival != record_now else ()
        if kept <= {*texts, *map(_wording, texts)}:
            raise Stale
    return [int(after["uid"][i]) for i in moved]


def _texts(page: Page, root: int) -> dict[int, str]:
    rows = np.flatnonzero(page["text"][root : page["end"][root]]) + root
    return {i: page.get("own", i) or page.get("text", i) for i in rows.tolist()}


def _wording(text: str) -> str:
    return re.sub(r"[-+]?\d[\d.,:]*", "#", text)
