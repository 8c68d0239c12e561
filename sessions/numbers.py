"""A workbook's number as its format code shows it, with a point for decimals and commas between thousands."""

from __future__ import annotations

import operator
import re
import unicodedata
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(r'(?i)"[^"]*"|\[[^]]*]|[\\_*].|general|e[+-]|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_PLACES = ("0", "#", "?")
_EXACT = Context(prec=700)  # more digits than any float has

Tokens = Sequence[str]


def is_dressed(text: str) -> bool:
    """Whether an amount is written with a currency or with separators between thousands."""
    return any(map(str.isdigit, text)) and (_has_currency(text) or bool(re.search(r"\d,\d{3}\b", text)))


def shown(value: float, code: str, *, dressed: bool = True) -> str:
    """Unless `dressed`, an amount is rounded as it is shown, but has only its digits and its sign."""
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)  # a spreadsheet keeps 15 digits
    tokens, signed = _section(_sections(code), number)
    places = [k for k, token in enumerate(tokens) if token in _PLACES]
    if not dressed and any(map(_is_amount, _sections(code))) and "%" not in tokens:
        tokens, signed = tokens if places else _sections(code)[0], True
        decimals = sum(token in _PLACES for token in _split(tokens, ".")[1])
        least = sum(token == "0" for token in _split(tokens, ".")[1])
        rounded = _rounded(abs(number), decimals) if _scale(tokens) == 1 else f"{abs(number).normalize():f}"
        whole, _, part = rounded.partition(".")
        text = f"{whole}.{part.rstrip('0').ljust(least, '0')}".rstrip(".")
    elif not places or any(token.lower() in ("e+", "e-") for token in tokens):
        text = _general(abs(number), tokens, places)
    elif "/" in tokens and re.search(r"\?/[?\d]", "".join(tokens)):
        text = _fraction(abs(number), tokens, places)
    else:
        text = _decimal(abs(number), tokens)
    return "-" * (signed and number < 0 and bool(re.search("[1-9]", text))) + " ".join(text.split())


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [tokens for tokens in sections[:3] if "@" not in tokens] or [["General"]]


def _section(sections: Sequence[Tokens], number: Decimal) -> tuple[Tokens, bool]:
    """The part of the code for this number, and whether a minus sign is to be put before it."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if not condition or _TESTS[condition[1]](number, Decimal(condition[2])):
                return tokens, not {"-", "\\-", "(", "\\("} & {*tokens[: _first_place(tokens)]}
        return ["General"], True
    if number < 0 and len(sections) > 1:
        # A colour alone cannot be typed, so there the sign stays.
        return sections[1], not re.search(r"[-−(▲△]|CR|DR", "".join(map(_literal, sections[1])), re.IGNORECASE)
    return sections[2 if not number and len(sections) > 2 else 0], True


def _first_place(tokens: Tokens) -> int:
    return next((k for k, token in enumerate(tokens) if token in _PLACES), len(tokens))


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":
        return ""
    return token[1:] if token.startswith("\\") else token.strip('"')


def _has_currency(text: str) -> bool:
    return any(unicodedata.category(character) == "Sc" for character in text)


def _is_grouped(tokens: Tokens) -> bool:
    return any(
        a in _PLACES and b == "," and c in _PLACES for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False)
    )


def _is_amount(tokens: Tokens) -> bool:
    named = any(token.startswith("[$") and _literal(token) for token in tokens)
    return named or _is_grouped(tokens) or _has_currency("".join(map(_literal, tokens)))


def _split(tokens: Tokens, mark: str) -> tuple[Tokens, Tokens]:
    at = tokens.index(mark) if mark in tokens else len(tokens)
    return tokens[:at], tokens[at + 1 :]


def _scale(tokens: Tokens) -> Decimal:
    """A percent sign multiplies by 100, and each comma after the digits divides by 1,000."""
    shape = "".join(token if token in (*_PLACES, ",", ".") else " " for token in tokens)
    commas = sum(map(len, re.findall(r"(?<=[0#?]),+(?![0#?,])", shape)))
    return Decimal(100) ** tokens.count("%") / Decimal(1000) ** commas


def _rounded(number: Decimal, decimals: int) -> str:
    return f"{number.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP, _EXACT):f}"


def _general(number: Decimal, tokens: Tokens, places: Sequence[int]) -> str:
    """Every digit. A long code that the spreadsheet shows as 4.01E+12 is not meant to be entered so."""
    digits = f"{number.normalize(_EXACT):f}"
    return digits if places else "".join(digits if token.lower() == "general" else _literal(token) for token in tokens)


def _fraction(number: Decimal, tokens: Tokens, places: Sequence[int]) -> str:
    code = "".join(tokens)
    below = re.search(r"/(\?+|\d+)", code)
    assert below is not None
    if below[1].isdecimal():
        top, bottom = int(_rounded(number * int(below[1]), 0)), int(below[1])
    else:
        top, bottom = Fraction(number).limit_denominator(10 ** len(below[1]) - 1).as_integer_ratio()
    whole, top = divmod(top, bottom) if re.search(r"[0#?]\\? +\?+/", code) else (0, top)
    before, after = tokens[: places[0]], _TOKEN.findall(code[below.end() :])
    middle = f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)
    return "".join([*map(_literal, before), middle, *map(_literal, after)])


def _decimal(number: Decimal, tokens: Tokens) -> str:
    before, after = _split(tokens, ".")
    whole, _, part = _rounded(number * _scale(tokens), sum(token in _PLACES for token in after)).partition(".")
    zeros = [token for token in before if token in _PLACES]
    whole = whole.lstrip("0").zfill(len(zeros) - zeros.index("0") if "0" in zeros else 0)
    digits, first, written = list(whole), _first_place(before), []
    if _is_grouped(before):
        digits = [digit + "," * (k > 0 and k % 3 == 0) for k, digit in enumerate(reversed(digits))][::-1]
    for k, token in reversed(list(enumerate(before))):
        if token in _PLACES:
            taken = len(digits) if k == first else min(1, len(digits))  # the first place takes all that is left
            written += [digits.pop() for _ in range(taken)]
        elif token != "," or k < first:
            written.append(_literal(token))
    text, decimals = "".join(reversed(written)) + "".join(digits), iter(part.rstrip("0"))
    ending = [next(decimals, "0" * (t == "0")) if t in _PLACES else _literal(t) * (t != ",") for t in after]
    point = any(text for text, token in zip(ending, after, strict=True) if token in _PLACES)
    # Where the spreadsheet shows nothing for zero, an empty text would clear the field.
    return text + "0" * (not whole and (point or not number)) + "." * point + "".join(ending)
