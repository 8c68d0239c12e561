"""Values that are made from other values. Each stops where it would have to guess."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from urllib.parse import quote

from tutor.export.helpers.site import Stopped

ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()


def asked(goal: str, pattern: str) -> str:
    """A part of the request, which must be worded as the taught one was."""
    text = " ".join(goal.split()).removesuffix(".")
    shortest, longest = (re.fullmatch(one, text, re.IGNORECASE) for one in (pattern.replace(".+", ".+?"), pattern))
    if not (shortest and longest):
        raise Stopped("The request is not worded as the taught one was.")
    if shortest[1] != longest[1]:
        raise Stopped("The request can be read in two ways.")
    return shortest[1]


def quotations(text: str) -> list[str]:
    return ["".join(found) for found in re.findall(r"\"([^\"]*)\"|“([^”]*)”|(?<!\w)'([^']+)'(?!\w)|‘([^’]+)’", text)]


def numbers_in(text: str) -> list[str]:
    return re.findall(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?", text)


def items(text: str) -> list[str]:
    """The members of a list that is written with commas, semicolons or "and"."""
    if text.strip().casefold() in ("nothing", "none", "nobody", "no one", "n/a"):
        return []
    listed = quotations(text) or re.split(r"\s*(?:[,;\n]\s*(?:and\s+)?|\s+and\s+)", text.strip())
    return [item for item in listed if item]


def member(listed: Sequence[str], place: int) -> str:
    """Counted from 1, or back from -1."""
    if not 0 < abs(place) <= len(listed):
        raise Stopped(f"Value number {place} was wanted, and there are {len(listed)}.")
    return listed[place - 1 if place > 0 else place]


def only(listed: Sequence[str]) -> str:
    if len(set(listed)) != 1:
        raise Stopped(f"One value was expected, and {len(listed)} were found.")
    return listed[0]


def index_of(place: str) -> int:
    """From "3", "3rd" or "third" to 2."""
    if place.casefold() in ORDINALS:
        return ORDINALS.index(place.casefold())
    if not (found := re.fullmatch(r"#?([1-9]\d*)(?:st|nd|rd|th)?", place)):
        raise Stopped(f"{place!r} is not a position.")
    return int(found[1]) - 1


def ordinal_in(text: str) -> str:
    """The one position that a text gives, such as "3rd" or "third", as a number."""
    words = re.findall(rf"(?i)\b(?:\d+(?:st|nd|rd|th)|{'|'.join(ORDINALS)})\b", text)
    return only([str(index_of(word) + 1) for word in words])


def between(text: str, left: str, right: str) -> str:
    ending = r"(?:[,.;!](?!\S)|$)" if right in (",", ".") and left.endswith(" ") else re.escape(right) or "$"
    if not (found := re.search(f"{re.escape(left) or '^'}(.+?){ending}", text, re.DOTALL)):
        raise Stopped(f"The text has nothing between {left!r} and {right!r}.")
    return found[1].strip()


def number(text: str) -> Decimal:
    """The one number in a text, written as in 1,234.50."""
    found = re.fullmatch(r"([^\d.(]*)((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?!\s?(?:[kKM]|bn)\b)\D*", text)
    if not found:
        raise Stopped(f"{text!r} is not one plain number.")
    return round(Decimal(found[2].replace(",", "")), 6) * (-1 if re.search(r"(?<!\w)[-−]\W?$", found[1]) else 1)


def digits(value: Decimal, decimals: int = 0) -> str:
    """A number with no more decimals than it needs, and at least so many."""
    value = round(value, 6) + 0  # adding drops the sign of a zero
    return f"{value:.{max(decimals, -int(value.normalize().as_tuple().exponent))}f}"


def plain_text(text: str) -> str:
    """Without case, typographic variants, or the marks that decorate a caption."""
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("‘’“”–—−", "''\"\"---"))
    text = " ".join(text.casefold().split())
    return re.sub(r"^(?:[^\w\s$£€<>-]{1,2} )+|(?:\s*[:*.,;!?…→›»▾▼])+$", "", text) or text


def same_text(one: str, other: str) -> bool:
    """Whether two texts are the same but for case, or are the same number. A leading zero makes a code."""
    if all(re.fullmatch(r"(?!0)-?\d+(,\d{3})*(\.\d+)?", text.strip()) for text in (one, other)):
        return number(one) == number(other)
    return plain_text(one) == plain_text(other)


def same_cell(cell: str, value: str) -> bool:
    """The same, where an amount may have a currency's sign."""
    return same_text(*(re.sub(r"^(-?)[$£€](?=[1-9][\d,.]*$)", r"\1", text) for text in (cell, value)))


def says_yes(answer: str) -> bool:
    yes, no = ("yes", "true", "y", "1", "x", "on"), ("no", "false", "n", "0", "off", "")
    if answer.strip().casefold() not in yes + no:
        raise Stopped(f"{answer!r} is neither yes nor no.")
    return answer.strip().casefold() in yes


def size(text: str) -> Decimal:
    """What a number or an ISO date is compared by."""
    return Decimal(text.replace("-", "")) if re.fullmatch(r"\d{4}-\d\d(-\d\d)?", text) else number(text)


def is_below(one: str, other: str) -> bool:
    """For two plain numbers, or two ISO dates that are spelt alike. Units and names of months are not read."""
    shapes = [re.sub(r"\d", "0", text) if re.match(r"\d{4}-\d", text) else "" for text in (one, other)]
    if shapes[0] != shapes[1] or re.search(r"[^\W\d]", one + other):
        raise Stopped(f"{one!r} and {other!r} cannot be put in order.")
    return size(one) < size(other)


def in_address(text: str) -> str:
    if not text.strip(". "):
        raise Stopped(f"{text!r} in the address would lead to another page.")
    return quote(text, safe="")


def respell(text: str, order: str, spelling: str) -> str:
    """A date or a time in another spelling. The order, "dmy" or "mdy", settles 03/04/2024."""
    shapes = ["%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"]
    shapes += [mark.join(f"%{part}" for part in order.replace("y", "Y")) for mark in "/.-" if order]
    if not re.search("%-?[YymdBbA]", spelling):
        shapes = ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M%p", "%I %p", "%I%p"]
    elif re.search("%-?[HI]", spelling):
        shapes = [f"{shape}{mark}%H:%M" for shape in shapes for mark in " T"]
    for shape in shapes:
        with suppress(ValueError):
            moment = datetime.strptime(re.sub(r"(?<=\d)(st|nd|rd|th)|,", "", text.strip()), shape)
            break
    else:
        raise Stopped(f"{text!r} is not a date or time in a spelling that this script knows.")
    # Windows has no %-d, so the zero is dropped here.
    return re.sub(
        r"%(-?)(\w)", lambda m: f"{int(moment.strftime('%' + m[2]))}" if m[1] else f"{moment:{m[0]}}", spelling
    )
