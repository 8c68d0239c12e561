"""A box that ticks a whole list ticks the rows that are shown, and none that a filter has hidden."""

from __future__ import annotations

from dsl.expectations import Counts
from dsl.operators.navigation import onward, pagers
from dsl.page import Mask, Page, State
from dsl.structure import records
from learners.alignment import Move
from learners.expectations.moments import Following, Unmet
from learners.expectations.spelling import counted, counts_in, words_beside
from learners.expectations.subjects import plain_texts

_WORDS = 8  # with more, a text is not a count


def counting(move: Move) -> Counts | None:
    page, after = move.page, move.shown.after
    if move.op not in ("tick", "click") or after is None or move.shown.sent:
        return None
    if (ticked := _ticked(after) - _ticked(page)) < 1 or not _is_for_all(page, move.target, ticked):
        return None
    before = _texts(page)
    for text in sorted(_texts(after) - before):
        for place, figure in enumerate(counts_in(text) if 0 < words_beside(text) <= _WORDS else ()):
            if figure - counted(before, text, place) == ticked:
                return Counts(text, place)
    return None


def is_counted(counts: Counts, done: Following) -> Unmet | None:
    """A list with further pages, or one that draws its rows as it scrolls, may select more than it shows."""
    page, after = done.before.page, done.after
    was, now = (counted(_texts(one), counts.like, counts.place) for one in (page, after))
    if now - was <= _ticked(after) - _ticked(page) or now <= _ticked(after):
        return None
    scrolls = after.has(State.SCROLLS) & (after.count_within(_boxes(after)) > 0) & ~after.among("tag", "body")
    if onward(after).any() or pagers(after) or scrolls.any():
        return None
    return Unmet(f"the page counts {now} as selected, but shows only {_ticked(after)} ticked")


def _is_for_all(page: Page, target: int, ticked: int) -> bool:
    """A row's own box ticks that row alone."""
    return ticked > 1 or not _boxes(page)[target]


def _boxes(page: Page) -> Mask:
    """Those of a list's rows."""
    headings = page.subtrees(page.among("role", "columnheader") | page.among("tag", "thead", "tfoot"))
    return page.among("role", "checkbox") & (records(page) >= 0) & ~headings


def _ticked(page: Page) -> int:
    return int((_boxes(page) & page.has(State.CHECKED)).sum())


def _texts(page: Page) -> set[str]:
    return set(plain_texts(page, ~page.nothing()))
