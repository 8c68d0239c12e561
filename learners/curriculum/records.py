"""Records for a desk, drawn at random, and what a marked-up test says of them.

Tests are worked out here on typed values, apart from tutor's own language, so a fault there cannot pass as right.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random
from typing import Any

from learners.curriculum.markup import Column, Desk, Test

TODAY = date(2027, 2, 17)
Record = dict[str, Any]
RANKS = ("max", "min", "top", "bottom")
_FIRST = (
    "Abe Bea Cai Dara Eli Fran Gus Hana Ivo Jude Kit Lena Milo Nia Omar Pia Quin Rui Sol Tess Uma Vic Wyn Yara".split()
)
_LAST = "Acre Boon Crane Dale Epps Frost Gage Hale Ives Joyce Kerr Lund Marr Noble Orr Pike Rowe Sand Tate Voss".split()
_TRADES = "Ltd Supplies Partners Group Trading Works Services".split()
_DATES = ("%Y-%m-%d", "%d %b %Y", "%b %d, %Y", "%d %B %Y", "%d.%m.%Y")
_MONEY = ("£{:,.2f}", "${:,.2f}", "€{:,.0f}", "{:.2f}", "{:,.0f}", "{:,.2f} USD")


def draw(column: Column, random: Random, near: Sequence[Any] = ()) -> Any:
    """A value, which is often one of `near` or next to it, since the limits are where readings differ."""
    if column.sometimes_blank and random.random() < 0.3:
        return None
    if near and random.random() < 0.35:
        value, step = random.choice(near), random.choice([-3, -1, 0, 0, 1, 3])
        return value if isinstance(value, str) else value + (timedelta(step) if isinstance(value, date) else step)
    match column.kind:
        case "code":
            return f"{''.join(column.details)}{random.randrange(1000, 9999)}"
        case "person":
            return f"{random.choice(_FIRST)} {random.choice(_LAST)}"
        case "firm":
            return f"{random.choice(_LAST)} {random.choice(_TRADES)}"
        case "money" | "number":
            return random.randint(*map(int, column.details))
        case "date":
            return TODAY + timedelta(random.randint(*map(int, column.details)))
    return random.choice(column.details)


def spelling(desk: Desk, random: Random) -> Callable[[str, Any], str]:
    """How one application writes the value under a heading."""
    dates, money, blank = random.choice(_DATES), random.choice(_MONEY), random.choice(["", "", "-", "—"])
    bare_codes = random.random() < 0.3

    def show(heading: str, value: Any) -> str:
        if bare_codes and value and desk.columns[heading].kind == "code":
            return str(value)[-4:]
        if value is None or isinstance(value, date):
            return blank if value is None else value.strftime(dates)
        return money.format(value) if desk.columns[heading].kind == "money" else str(value)

    return show


def literal(test: Test, desk: Desk) -> Any:
    """The value that a test turns on, if it is the same in every run."""
    column, operand = desk.columns[desk.inputs.get(test.subject[1:], "") or test.subject], test.operand
    if test.kind in ("next", "last", "older", "later"):
        return TODAY + timedelta(int(operand) * (1 if test.kind in ("next", "later") else -1))
    if test.kind in (*RANKS, "blank") or (operand[0] in "@$" and not operand[1:2].isdigit()):
        return None
    if column.kind == "date":
        return TODAY if operand == "today" else date.fromisoformat(operand)
    if column.kind in ("money", "number") and test.kind != "has":
        return float(operand) if "." in operand else int(operand)
    return operand


@dataclass
class Instance:
    """A desk's records on one day, and a run's inputs."""

    desk: Desk
    rows: list[Record]
    inputs: dict[str, Any] = field(default_factory=dict)

    def passes(self, test: Test, row: Record) -> bool:
        value = self.inputs[test.subject[1:]] if test.subject[0] == "$" else row[test.subject]
        other = literal(test, self.desk)
        if other is None and test.operand[:1] in ("@", "$"):
            other = (row if test.operand[0] == "@" else self.inputs)[test.operand[1:]]
        if test.kind in ("blank", "is", "has"):
            has = test.kind == "has" and str(other).lower() in str(value or "").lower()
            return (has or (test.kind != "has" and value == other)) != test.negated
        if value is None or other is None:
            return False
        low, high = {"next": (TODAY, other), "last": (other, TODAY)}.get(test.kind, (None, None))
        holds = low <= value <= high if low else value > other if test.kind in ("over", "later") else value < other
        return bool(holds) != test.negated

    def chosen(self, tests: Sequence[Test], among: Sequence[int]) -> list[int]:
        """ "Or" binds more tightly than "and", and a rank is taken among those that pass the rest."""
        groups: list[list[Test]] = []
        for test in (test for test in tests if test.kind not in RANKS):
            groups += [] if groups and "or" in test.flags else [[]]
            groups[-1].append(test)
        found = [k for k in among if all(any(self.passes(test, self.rows[k]) for test in group) for group in groups)]
        for test in (test for test in tests if test.kind in RANKS):
            values, place = {k: self.rows[k][test.subject] for k in found}, int(test.operand or 1)
            order = sorted((v for v in values.values() if v is not None), reverse=test.kind in ("max", "top"))
            found = [k for k in found if values[k] in order[place - 1 if test.kind in ("max", "min") else 0 : place]]
        return found


def instance(desk: Desk, tests: Sequence[Test], size: int, random: Random) -> Instance:
    near: dict[str, list[Any]] = {}
    for test in (test for test in tests if test.subject and test.kind != "has"):
        if (value := literal(test, desk)) is not None:
            near.setdefault(test.subject, []).append(value)
    inputs = {
        name: draw(desk.columns[column], random, near.get(f"${name}", ())) for name, column in desk.inputs.items()
    }
    rows = []
    for _ in range(size):
        row = {heading: draw(column, random, near.get(heading, ())) for heading, column in desk.columns.items()}
        for test in (test for test in tests if test.subject in row and test.operand[:1] in ("@", "$")):
            if (other := (row if test.operand[0] == "@" else inputs).get(test.operand[1:])) is not None:
                row[test.subject] = draw(desk.columns[test.subject], random, [other])
        rows.append(row)
    return Instance(desk, rows, inputs)
