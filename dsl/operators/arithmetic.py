"""Numbers and dates that are worked out from other values, or spelt in another way."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import permutations
from operator import add, mul, sub

from dsl import dates, quantities
from dsl.errors import NoValue
from dsl.forms import Form, Scene, Type, inverse, operator
from dsl.inverse import Sought, attempt, known
from dsl.meanings import CARDINALS
from dsl.spans import NUMBER
from dsl.text import words

TEXT, WORD, INTEGER = Type.TEXT, Type.WORD, Type.INTEGER
Arguments = Iterator[tuple[Form | str | int, ...]]
_SUM = re.compile(r"(?<![\w.-])(\d+(?:\.\d+)?) ?([-+x×*−]) ?(\d+(?:\.\d+)?)(?![\w-])")
_TERM = r"(-?\d+(?:\.\d+)?|[a-z_?□])"
_EQUATION = re.compile(rf"(?<![\w.]){_TERM} ([-+−]) {_TERM} = (-?\d+(?:\.\d+)?)(?![\w-])")
_FACTORS = {"double": "2", "twice": "2", "triple": "3", "half": "0.5", "halve": "0.5"}
ARITHMETIC: list[str] = []  # the operators that combine two numbers
_DAYS = {"day": 1, "days": 1, "week": 7, "weeks": 7, "fortnight": 14}


@operator(
    "date", (TEXT, WORD, WORD), TEXT, lambda v, *_: f"{v} as a date or time", "date time day month year", cost=1.0
)
def _date(scene: Scene, text: str, order: str, spelling: str) -> str:
    """A date or time, or a part of one, in another spelling. The order, "dmy" or "mdy", settles 03/04."""
    return dates.respell(text, order, spelling)


@inverse("date")
def _(sought: Sought) -> Arguments:
    for form, text in known(sought.scene) if len(sought.text) < 30 else ():
        for order in dates.orders(text) if text != sought.text else ():
            yield from ((form, order, spelling) for spelling in dates.SPELLINGS)
            for days in _intervals(sought.words):
                later = Form("days_after", Form("date", form, order, "%Y-%m-%d"), days)
                yield from ((later, "", spelling) for spelling in dates.SPELLINGS)


def _intervals(sentence: str) -> list[int]:
    """The numbers of days, either way, that "30 days", "two weeks" or "the day after" may mean."""
    counts = [1, *(int(number) for number in stated(sentence) if number.isdecimal())]
    units = {_DAYS[word] for word in words(sentence) if word in _DAYS}
    return [sign * unit * count for unit in sorted(units) for count in counts if count < 1000 for sign in (1, -1)]


@operator("days_after", (TEXT, INTEGER), TEXT, "{1} days after {0}", "days week weeks later after before earlier next")
def _days_after(scene: Scene, day: str, days: int) -> str:
    """The date so many days later, or earlier for a negative number."""
    try:
        return (date.fromisoformat(day) + timedelta(days)).isoformat()
    except (ValueError, OverflowError):
        raise NoValue(f"“{day}” is not a date as 2027-03-08 is") from None


def _decimal(text: str) -> Decimal:
    if (value := quantities.number(text)) is None:
        raise NoValue(f"“{text}” has no number in it")
    return Decimal(quantities.spell_number(value))


@operator("amount", (TEXT, INTEGER), TEXT, "the number in {0}", "number amount digits without", cost=2.0)
def _amount(scene: Scene, text: str, decimals: int) -> str:
    """The number in a text, without currency, units or separators, and with at least so many decimals."""
    value = _decimal(text)
    return f"{value:.{max(decimals, -int(value.as_tuple().exponent))}f}"


def _numbers(sought: Sought) -> list[Form]:
    wanted = NUMBER.fullmatch(sought.text) and not any(text == sought.text for _, text in known(sought.scene))
    return [form for form, text in known(sought.scene) if wanted and len(NUMBER.findall(text)) == 1]


@inverse("amount")
def _(sought: Sought) -> Arguments:
    yield from ((form, len(sought.text.partition(".")[2])) for form in _numbers(sought))


def stated(sentence: str) -> list[str]:
    """The numbers that a sentence gives. A percentage may be taken, taken off or put on."""
    found = NUMBER.findall(sentence)
    found += [
        _FACTORS.get(word) or str(CARDINALS.index(word)) for word in words(sentence) if word in (*_FACTORS, *CARDINALS)
    ]
    for share in (Decimal(percent) / 100 for percent in re.findall(r"(\d+(?:\.\d+)?) ?(?:%|per ?cent)", sentence)):
        found += [str(share), str(1 - share), str(1 + share)]
    return [*dict.fromkeys(found)]


def _arithmetic(name: str, combine: Callable[[Decimal, Decimal], Decimal], cues: str) -> None:
    def run(scene: Scene, one: str, other: str) -> str:
        return quantities.spell_number(float(combine(_decimal(one), _decimal(other))))

    def invert(sought: Sought) -> Arguments:
        numbers = _numbers(sought)[:8]
        pairs: list[tuple[Form, Form | str]] = list(permutations(numbers, 2))
        pairs += [(form, number) for form in numbers for number in stated(sought.words)]
        yield from (
            pair for pair in pairs if name in ("minus", "divided_by") or pair[::-1] not in pairs[: pairs.index(pair)]
        )

    def invert_padded(sought: Sought) -> Arguments:
        if decimals := len(sought.text.partition(".")[2]):
            sums = (Form(name, *pair) for pair in invert(sought))
            yield from ((form, decimals) for form in sums if attempt(sought.scene, form) != sought.text)

    ARITHMETIC.append(name)
    run.__doc__ = f"One number {name.replace('_', ' ')} another."
    operator(name, (TEXT, TEXT), TEXT, f"{{0}} {name.replace('_', ' ')} {{1}}", cues, cost=4.0)(run)
    inverse(name)(invert)
    inverse("amount")(invert_padded)


def _divided(one: Decimal, other: Decimal) -> Decimal:
    if not other:
        raise NoValue("nothing can be divided by 0")
    return one / other


@operator("rounded", (TEXT, INTEGER), TEXT, "{0} to {1} decimal places", "round rounded nearest", cost=2.0)
def _rounded(scene: Scene, text: str, decimals: int) -> str:
    """A number with exactly so many decimals. A half is rounded up."""
    value = _decimal(text)
    if not 0 <= decimals <= 9 or abs(value) > 10**15:
        raise NoValue(f"“{text}” cannot be rounded to {decimals} decimals")
    return f"{value.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP):f}"


@operator("plus_days", (TEXT, TEXT), TEXT, "{1} days after {0}", "days later after plus")
def _plus_days(scene: Scene, day: str, days: str) -> str:
    """The date as many days later as a value says."""
    return _days_after(scene, day, int(_decimal(days)))


@operator("days_between", (TEXT, TEXT), TEXT, "the days from {0} to {1}", "days nights between from since until")
def _days_between(scene: Scene, start: str, end: str) -> str:
    """How many days it is from one date to another."""
    first, last = (date.fromisoformat(_days_after(scene, day, 0)) for day in (start, end))
    return str((last - first).days)


@operator("worked_out", (TEXT,), TEXT, "the result of {0}", "solve result answer calculate work", cost=1.0)
def _worked_out(scene: Scene, text: str) -> str:
    """The result of the one sum, difference or product that a text has, such as "12 x 4", or its missing term."""
    if (equation := _EQUATION.search(text)) and bool(NUMBER.match(equation[1])) != bool(NUMBER.match(equation[3])):
        one, sign, other, result = equation.groups()
        if NUMBER.match(other):
            return str(scene.evaluate(Form("minus" if sign == "+" else "plus", result, other)))
        return str(scene.evaluate(Form("minus", result, one) if sign == "+" else Form("minus", one, result)))
    if len(found := _SUM.findall(text)) != 1:
        raise NoValue(f"“{text}” is not one sum")
    one, sign, other = found[0]
    return str(scene.evaluate(Form({"+": "plus", "-": "minus", "−": "minus"}.get(sign, "times"), one, other)))


def has_sum(text: str) -> bool:
    return bool(_SUM.search(text) or _EQUATION.search(text))


@inverse("worked_out")
def _(sought: Sought) -> Arguments:
    yield from ((form,) for form, text in known(sought.scene) if has_sum(text) and not dates.orders(text))


_arithmetic("plus", add, "plus add sum total increase more")
_arithmetic("minus", sub, "minus subtract less difference remaining reduce take")
_arithmetic("times", mul, "times multiply product double twice half percent off total")
_arithmetic("divided_by", _divided, "divided divide split share shared per each between average")
