"""Dates and times between spellings. A spelling is a strftime pattern, where %-d and the like drop a leading zero."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from dateutil import parser

from dsl.errors import NoValue
from dsl.spans import DATE

_NUMERIC = re.compile(r"\b(\d{1,2})[-/.](\d{1,2})[-/.]\d{2,4}\b")
_DAYS = [("%d", "%m"), ("%-d", "%-m")]
SPELLINGS = (
    "%Y-%m-%d",
    "%H:%M",
    "%Y-%m-%dT%H:%M",
    "%Y-%m-%d %H:%M",
    "%Y/%m/%d",
    *(
        mark.join([*pair, year])
        for day in _DAYS
        for pair in (day, day[::-1])
        for mark in "/.-"
        for year in ("%Y", "%y")
    ),
    *(
        shape.replace("M", month)
        for shape in ("%-d M %Y", "M %-d, %Y", "M %Y", "M %-d", "%-d M")
        for month in ("%B", "%b")
    ),
    *("%-I:%M %p", "%I:%M %p", "%-I:%M%p", "%H:%M:%S", "%Y-%m"),
    *("%-d", "%d", "%B", "%b", "%-m", "%m", "%Y", "%A", "%-H", "%H", "%-I", "%M", "%p"),
)


def orders(text: str) -> tuple[str, ...]:
    """The orders of day and month in which a text could be a date. One empty order means that it does not matter."""
    if not DATE.search(text) or len(text) > 40:
        return ()
    if not (found := _NUMERIC.search(text)):
        return ("",)
    return tuple(order for order, month in (("mdy", found[1]), ("dmy", found[2])) if int(month) <= 12)


@lru_cache(maxsize=4096)
def respell(text: str, order: str, spelling: str) -> str:
    """A part that the text does not give is never filled in."""
    first, second = _parsed(text, order)
    if _write(first, spelling) != _write(second, spelling):
        raise NoValue(f"“{text}” leaves out part of the date or time")
    return _write(first, spelling)


@lru_cache(maxsize=1024)
def _parsed(text: str, order: str) -> tuple[datetime, datetime]:
    """Twice, with different defaults, so that what the text leaves out shows as a difference."""
    found, possible = _NUMERIC.search(text), orders(text)
    if found and order not in possible:
        if order or len(possible) != 1:
            raise NoValue(f"“{text}” is not a date in the order that was taught, or its day and month could be swapped")
        order = possible[0]
    try:
        first, second = (
            parser.parse(text, default=default, dayfirst=bool(found) and order == "dmy", ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3, 1))
        )
    except (ValueError, OverflowError):
        raise NoValue(f"“{text}” is not a date or time") from None
    return first, second


def spellings(text: str, order: str) -> Iterator[str]:
    """Every way in which a date or time can be written."""
    for spelling in SPELLINGS:
        with suppress(NoValue):
            yield respell(text, order, spelling)


def _write(moment: datetime, spelling: str) -> str:
    # Windows has no %-d, so the zero is dropped here.
    return re.sub(
        r"%(-?)(\w)", lambda m: str(int(moment.strftime(f"%{m[2]}"))) if m[1] else moment.strftime(m[0]), spelling
    )
