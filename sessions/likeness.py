"""Telling a row again after its sheet has been sorted, corrected, or opened and saved by a spreadsheet."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import TypeVar

from rapidfuzz import fuzz

Said = Mapping[str, str]  # what a row says, by column, without its secrets
Old = TypeVar("Old")
New = TypeVar("New")

_AMOUNT = re.compile(r"\+?(?P<sign>-?)(?P<unit>[$€£¥]?) ?(?P<digits>\d[\d.,' ]*?) ?(?P<after>[$€£¥%]?)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_TIME = re.compile(r"(?:^|(?<=\d)[ T])(\d\d?):(\d\d)(?::(\d\d))?(?: ?([AaPp])[Mm])?$")
_DATE = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = re.compile(rf"(?i)(?<=\d)[ -]({'|'.join(_MONTHS)})[a-z]*[ -](?=\d)")
_ADDRESS = re.compile(r"(?i)(https?)://(?:[^/?#]*@)?([^/?#]*)([^?#]*)(.*)")
_RESEMBLES = 80  # percent of two rows' characters


def plain_address(url: str) -> str:
    """One spelling for the addresses of one page, without any name and password."""
    if not (found := _ADDRESS.fullmatch(url)):
        return url
    scheme = found[1].lower()
    host = found[2].lower().removesuffix(":443" if scheme == "https" else ":80")
    return f"{scheme}://{host}{found[3].rstrip('/')}{found[4].rstrip('?#')}"


@lru_cache(maxsize=1 << 16)
def gist(text: str) -> str:
    """What is left of a cell that a spreadsheet has rewritten: 0012.50 is 12,5, 09:30 is 9:30:00, and TRUE is true."""
    text = " ".join(text.split())
    if time := _TIME.search(text):
        hour = int(time[1]) % 12 + 12 * (time[4].lower() == "p") if time[4] else int(time[1])
        clock, day = f"{hour}:{time[2]}:{time[3] or '00'}", gist(text[: time.start()])
        return day if day and clock == "0:00:00" else f"{day} {clock}"
    if date := _DATE.fullmatch(_MONTH.sub(lambda month: f"-{_MONTHS.index(month[1].lower()) + 1}-", text)):
        first, second, third = (int(date[k]) for k in (1, 3, 4))
        year, *rest = (first, second, third) if len(date[1]) == 4 else (third, first, second)
        return f"{year % 100} {sorted(rest)}"  # each country has its order of day and month
    if amount := _AMOUNT.fullmatch(text):
        return amount["sign"] + _number(amount["digits"]) + amount["unit"] + amount["after"]
    return text.lower() if text.lower() in ("true", "false") else plain_address(text)


def _number(digits: str) -> str:
    if grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    if not (plain := re.fullmatch(r"(\d+)(?:[.,](\d+))?", digits)):
        return digits
    return f"{plain[1].lstrip('0')}.{(plain[2] or '').rstrip('0')}"


def pair_off(
    old: Mapping[int, Old],
    new: Mapping[int, New],
    old_key: Callable[[Old], Hashable],
    new_key: Callable[[New], Hashable],
) -> dict[int, int]:
    """For each new thing, the first free old one with its key. So equal rows are told apart by count."""
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for place, one in old.items():
        waiting[old_key(one)].append(place)
    return {place: alike.popleft() for place, one in new.items() if (alike := waiting.get(new_key(one)))}


def match(old: Mapping[int, Said], new: Mapping[int, Said]) -> dict[int, int]:
    """For each new row, the old row that it is. A task may have gained, lost or renamed an input in between."""
    if not (old and new):
        return {}
    shared = sorted(next(iter(old.values())).keys() & next(iter(new.values())).keys())

    def cells(row: Said) -> tuple[str, ...]:
        return tuple([row.get(name, "") for name in shared] or sorted(row.values()))

    def gists(row: Said) -> tuple[str, ...]:
        return tuple(map(gist, cells(row)))

    exact = pair_off(old, new, cells, cells)
    taken = set(exact.values())
    gone = {place: row for place, row in old.items() if place not in taken}
    loose = pair_off(gone, {place: row for place, row in new.items() if place not in exact}, gists, gists)
    return exact | {n: o for n, o in loose.items() if not any(map(_swapped, cells(old[o]), cells(new[n])))}


def _swapped(old: str, new: str) -> bool:
    """2024-03-04 and 2024-04-03 have one gist, but no spreadsheet turns one into the other."""
    a, b = _DATE.match(old), _DATE.match(new)
    return bool(a and b and len(a[1]) == len(b[1]) == 4 and int(a[3]) != int(b[3]))


def resembles(old: Said, new: Said) -> bool:
    """Whether one row could be the other, corrected."""
    changed = [name for name in new if gist(old.get(name, "")) != gist(new[name])]
    one_of_several = len(changed) <= 1 < sum(map(bool, new.values()))
    return one_of_several or all(fuzz.ratio(old.get(name, ""), new[name]) >= _RESEMBLES for name in changed)
