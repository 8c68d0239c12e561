"""What a spreadsheet does to a column when it saves it: dates take the computer's own form, and zeros are dropped.

A date is put back in the form that was taught. The order of day and month is read from the whole column, never guessed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from dsl import dates
from dsl.errors import NoValue

_NUMERIC = re.compile(r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)")
_PLAIN = re.compile(r"(?i)\d{4}([-/.])\d\d?\1\d\d?|\d\d?[ -][a-z]{3,9}[ -]\d{4}|[a-z]{3,9} \d\d?, \d{4}")
_MIDNIGHT = re.compile(r"[ T]0?0:00(:00)?$")
_SERIAL = re.compile(r"[2-6]\d{4}([.,]\d+)?")
_READ = {"dmy": "read day first, and ", "mdy": "read month first, and ", "": ""}


@dataclass(frozen=True)
class Cell:
    text: str
    problem: str = ""  # why its row cannot be run


def read_column(name: str, texts: Sequence[str], taught: str) -> tuple[list[Cell], list[str]]:
    """The cells of an input's column, and what the person should be told about them."""
    texts = [text.strip() for text in texts]
    # With a short year, the taught value may as well be a version or a code.
    if not (_NUMERIC.fullmatch(taught) or _PLAIN.fullmatch(taught)) or not re.search(r"\d{4}", taught):
        return [Cell(text) for text in texts], _lost_zeros(name, texts, taught)
    days = [_MIDNIGHT.sub("", text) for text in texts]
    order, spellings = _order(days, taught), list(_spellings(taught))
    cells = [_date(name, text, day, order, spellings) for text, day in zip(texts, days, strict=True)]
    changed = [(text, cell.text) for text, cell in zip(texts, cells, strict=True) if text != cell.text]
    told = f"The dates in {name!r} are {_READ[order]}entered in the taught form"
    return cells, [f"{told}: {old} as {new}." for old, new in changed[:1]]


def _lost_zeros(name: str, texts: Sequence[str], taught: str) -> list[str]:
    if not re.fullmatch(r"0\d{2,}", taught) or any(text.startswith("0") for text in texts):
        return []
    short = [text for text in texts if text.isdecimal() and len(text) < len(taught)]
    return [
        f"Warning: {name!r} was taught as {taught}, and the sheet has {text}. Has it lost its leading zeros?"
        for text in short[:1]
    ]


def _spellings(taught: str) -> Iterator[str]:
    """Every form that the taught date may be in. None where it does not itself tell its day from its month."""
    if len(orders := dates.orders(taught)) == 1:
        for spelling in dates.SPELLINGS:
            with suppress(NoValue):
                if dates.respell(taught, orders[0], spelling) == taught:
                    yield spelling


def _order(days: Sequence[str], taught: str) -> str:
    """Empty where nothing tells, or where the column has both."""
    numeric = [day for day in days if _NUMERIC.fullmatch(day)]
    proved = {orders[0] for day in numeric if len(orders := dates.orders(day)) == 1}
    if proved or not numeric:
        return proved.pop() if len(proved) == 1 else ""
    if _NUMERIC.fullmatch(taught):
        return "".join(dates.orders(taught)[:1])
    # No spreadsheet writes the month first with points.
    return "dmy" if all("." in day for day in numeric) else ""


def _date(name: str, text: str, day: str, order: str, spellings: Sequence[str]) -> Cell:
    if _SERIAL.fullmatch(text):
        return Cell(
            text, f"{name} was taught as a date, and {text} is a spreadsheet's number for one. Format it as a date."
        )
    numeric = _NUMERIC.fullmatch(day)
    if not spellings or not (numeric or _PLAIN.fullmatch(day)):
        return Cell(text)
    cure = "Write the column's dates as in 2031-12-24, or save the sheet as XLSX."
    if numeric and len(numeric["year"]) == 2:
        return Cell(text, f"The {name} {text} does not say its century. {cure}")
    if numeric and not order and len(dates.orders(day)) > 1:
        if int(numeric["first"]) != int(numeric["second"]):
            return Cell(text, f"The {name} {text} could have the day or the month first. {cure}")
        order = "dmy"
    try:
        forms = [dates.respell(day, order, spelling) for spelling in spellings]
    except NoValue:
        return Cell(text, f"The {name} {text} is not a date that exists.")
    return Cell(day if day in forms else forms[0])
