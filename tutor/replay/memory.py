"""What a loop has dealt with. A list may be drawn again between passes, so an element is known by its record too."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np

from dsl.page import Page, derived
from dsl.structure import records


@dataclass(frozen=True)
class _Mark:
    uid: int
    key: str  # the first text of its record that no other record had
    texts: frozenset[str]


@derived
def _record_texts(page: Page) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    rows = np.flatnonzero((records(page) >= 0) & (page["text"] != 0))
    for record, code in zip(records(page)[rows].tolist(), page["text"][rows].tolist(), strict=True):
        found.setdefault(record, []).append(page.strings[code])
    return found


@derived
def _holders(page: Page) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for record, texts in _record_texts(page).items():
        for text in Counter(texts):
            found.setdefault(text, []).append(record)
    return found


class Dealt:
    """`edits` says that a pass may change its record, which is then known by most of its texts and not by all."""

    def __init__(self, *, edits: bool) -> None:
        self._marks: list[_Mark] = []
        self._edits = edits

    def __len__(self) -> int:
        return len(self._marks)

    def add(self, page: Page, row: int) -> None:
        texts = _record_texts(page).get(int(records(page)[row]), [])
        key = next((text for text in texts if len(_holders(page)[text]) == 1), "")
        self._marks.append(_Mark(int(page["uid"][row]), key, frozenset(texts)))

    def lost_track(self, page: Page) -> bool:
        """Whether the last element is gone and had nothing to be known again by."""
        return bool(self._marks) and not self._marks[-1].key and self._marks[-1].uid not in page["uid"]

    def rows(self, page: Page) -> frozenset[int]:
        if not self._marks:
            return frozenset()
        present = np.flatnonzero(np.isin(page["uid"], [mark.uid for mark in self._marks]))
        by_uid = dict(zip(page["uid"][present].tolist(), present.tolist(), strict=True))
        done: set[int] = set()
        for mark in self._marks:
            holders = [record for record in _holders(page).get(mark.key, ()) if self._is_same(mark, page, record)]
            row = by_uid.get(mark.uid)
            # A list that scrolls may give the same node to another record, and a pass may change its own key.
            if row is not None and (not mark.key or self._edits or records(page)[row] in holders):
                done.add(row)
            elif holders:
                done.update(range(holders[0], int(page["end"][holders[0]])))
        return frozenset(done)

    def _is_same(self, mark: _Mark, page: Page, record: int) -> bool:
        shared = len(mark.texts.intersection(_record_texts(page)[record]))
        return 2 * shared >= len(mark.texts) if self._edits else shared == len(mark.texts)
