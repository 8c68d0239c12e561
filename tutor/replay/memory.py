"""What a loop has dealt with. A list may be drawn again between passes, so an element is known by its record too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dsl.kinship import item_of
from dsl.page import Page, derived

Texts = tuple[str, ...]


@dataclass(frozen=True)
class _Mark:
    uid: int
    texts: Texts
    own: frozenset[str]  # those that no other record had
    twins: int  # how many records said the same, itself included
    beside: frozenset[Texts]  # the other records in its list


class _List:
    """The items of one look that are built as some element's is, by what they say."""

    def __init__(self, page: Page, tag: str, depth: int) -> None:
        self.texts: dict[int, Texts] = {}
        self.items: dict[Texts, list[int]] = {}
        said = (page["text"] != 0) & ~page.subtrees(page.among("role", "button"))
        for number, item in enumerate(np.flatnonzero(page.among("tag", tag) & (_depths(page) == depth)).tolist()):
            rows = np.flatnonzero(said[item : page["end"][item]]) + item
            texts = [page.get("own", i) or page.get("text", i) for i in rows.tolist()]
            # A row's number is not the row's own, as the next takes it once this one has gone.
            numbered = len(texts) > 1 and texts[0].rstrip(".") in (str(number), str(number + 1))
            self.texts[item] = tuple(texts[numbered:]) or (page.text_of(item),)
            self.items.setdefault(self.texts[item], []).append(item)
        self.counts = Counter(text for texts in self.texts.values() for text in set(texts))


@derived
def _depths(page: Page) -> np.ndarray:
    opened = np.arange(len(page))
    return opened - np.searchsorted(np.sort(page["end"]), opened, "right")


@derived
def _lists(page: Page) -> dict[tuple[str, int], _List]:
    return {}


class Dealt:
    """`edits` says that a pass may change its record, which is then known by most of its texts and not by all."""

    def __init__(self, *, edits: bool) -> None:
        self._marks: list[_Mark] = []
        self._edits, self._build = edits, ("", 0)
        self._others: set[Texts] = set()  # the records that stood beside a marked one
        self._wanted: set[Texts] | None = None
        self._owed: dict[Texts, str] = {}

    def __len__(self) -> int:
        return len(self._marks)

    def _list(self, page: Page) -> _List:
        if self._build not in _lists(page):
            _lists(page)[self._build] = _List(page, *self._build)
        return _lists(page)[self._build]

    def _texts(self, page: Page, row: int) -> Texts:
        item = item_of(page, row)
        self._build = page.get("tag", item), int(_depths(page)[item])
        return self._list(page).texts[item]

    def add(self, page: Page, row: int) -> None:
        texts, found = self._texts(page, row), self._list(page)
        own = frozenset(text for text in texts if found.counts[text] == 1)
        beside = frozenset(found.items) - {texts}
        self._marks.append(_Mark(int(page["uid"][row]), texts, own, len(found.items[texts]), beside))
        self._others.update(found.items)
        self._owed.pop(texts, None)

    def expect(self, page: Page, rows: Iterable[int]) -> None:
        """Note elements that are yet to be done."""
        self._owed |= {self._texts(page, row): page.text_of(item_of(page, row)) for row in rows}

    def keep_to(self, page: Page, rows: Iterable[int]) -> None:
        """The three highest are those at the start, and not whichever are highest once one has gone."""
        self._wanted = {self._texts(page, row) for row in rows}

    @property
    def owed(self) -> list[str]:
        return list(self._owed.values())

    def shows_list(self, page: Page) -> bool:
        return not self._others.isdisjoint(self._list(page).items)

    def last_in(self, page: Page) -> int | None:
        """The record of the latest mark."""
        mark, found = self._marks[-1], self._list(page)
        same = found.items.get(mark.texts, [])
        return same[0] if len(same) == 1 == mark.twins else self._changed(mark, found) if not same else None

    def rows(self, page: Page) -> frozenset[int]:
        if not self._marks:
            return frozenset()
        found, present = self._list(page), np.flatnonzero(np.isin(page["uid"], [mark.uid for mark in self._marks]))
        by_uid = dict(zip(page["uid"][present].tolist(), present.tolist(), strict=True))
        done: set[int] = set()
        lost: dict[Texts, list[_Mark]] = {}
        for mark in self._marks:
            row = by_uid.get(mark.uid)
            texts = () if row is None else found.texts.get(item_of(page, row), ())
            # A list that scrolls or turns may give the same node to another record.
            if row is not None and (
                texts == mark.texts
                or not mark.own
                or not mark.own.isdisjoint(texts)
                or (self._edits and len(mark.texts) == 1)
            ):
                done.add(row)
            else:
                lost.setdefault(mark.texts, []).append(mark)
        items = [
            item
            for texts, some in found.items.items()
            if self._wanted is not None and texts not in self._wanted
            for item in some
        ]
        for texts, marks in lost.items():
            same = found.items.get(texts, [])
            # Of records that say the same, those that have not gone or changed are done from the first on.
            items += same[: max(0, len(marks) - (marks[0].twins - len(same)))]
            items += [
                item for mark in marks if self._edits and not same and (item := self._changed(mark, found)) is not None
            ]
        done.update(i for item in items for i in range(item, int(page["end"][item])))
        return frozenset(done)

    def _changed(self, mark: _Mark, found: _List) -> int | None:
        """The one record that is new, and has most of what a marked one said, on the same page of the list."""
        untouched = mark.beside.difference(one.texts for one in self._marks)
        if 2 * len(untouched.intersection(found.items)) < len(untouched):
            return None
        new = ((item, set(texts)) for item, texts in found.texts.items() if texts not in self._others)
        alike = [
            i
            for i, texts in new
            if (untouched or texts.issuperset(mark.texts[:1]))
            and 2 * len(texts & mark.own) >= len(mark.own) > 0
            and 2 * len(texts.intersection(mark.texts)) >= len(mark.texts)
        ]
        return alike[0] if len(alike) == 1 else None
