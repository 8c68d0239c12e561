"""The table language, for tables on pages and in files alike. A column is named by its heading."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container
from itertools import pairwise
from math import fsum
from operator import ge, gt, le, lt

from dsl import grids
from dsl.errors import NoValue
from dsl.forms import Scene, Type, operator
from dsl.quantities import spell_number
from dsl.tables import Rows

ROWS, WORD, TEXT, LIST = Type.ROWS, Type.WORD, Type.TEXT, Type.LIST
COLUMN, FILTER = (ROWS, WORD), (ROWS, WORD, TEXT)
MOST = "most highest largest biggest greatest maximum top longest latest newest recent expensive priciest dearest"
LEAST = "least lowest smallest fewest minimum shortest earliest oldest cheapest soonest fastest quickest"


@operator("rows", (WORD,), ROWS, "the rows", "row rows table", cost=0.5)
def all_rows(scene: Scene, column: str) -> Rows:
    """The rows of the one table that has this heading, without its totals."""
    found = [table for table in grids.tables(scene.page) if table.position(column) is not None]
    if len(found) != 1:
        raise NoValue(f'{len(found) or "No"} tables have a column "{column}".')
    return found[0].body


@operator("hop", COLUMN, LIST, "the {1} of {0}", "of column", cost=0.5)
def hop(scene: Scene, rows: Rows, column: str) -> tuple[str, ...]:
    """The cells of these rows in one column."""
    texts = rows.table.column(column).texts
    return tuple([texts[i] for i in rows.indices])


@operator("hop_number", COLUMN, LIST, "the number in the {1} of {0}", "number year", cost=3)
def hop_number(scene: Scene, rows: Rows, column: str) -> tuple[str, ...]:
    """The numbers in these rows' cells, without units. Of dates, the years."""
    numbers = rows.table.column(column).numbers
    return tuple([spell_number(n) for i in rows.indices if (n := numbers[i]) is not None])


def _extreme_in_english(end: str) -> Callable[[str, str], str]:
    return lambda rows, column: f"the row with the {end} {column}" + ("" if rows == "the rows" else f", of {rows}")


def _extreme(rows: Rows, column: str, pick: Callable[[list[float]], float]) -> Rows:
    sizes = rows.table.column(column).sizes
    known = [size for i in rows.indices if (size := sizes[i]) is not None]
    if not known:
        raise NoValue(f'The column "{column}" has nothing that can be put in order.')
    best = pick(known)
    return Rows(rows.table, tuple([i for i in rows.indices if sizes[i] == best]))


@operator("argmax", COLUMN, ROWS, _extreme_in_english("highest"), MOST)
def argmax(scene: Scene, rows: Rows, column: str) -> Rows:
    """The rows with the highest number, latest date or longest duration in a column."""
    return _extreme(rows, column, max)


@operator("argmin", COLUMN, ROWS, _extreme_in_english("lowest"), LEAST)
def argmin(scene: Scene, rows: Rows, column: str) -> Rows:
    """The rows with the lowest number, earliest date or shortest duration in a column."""
    return _extreme(rows, column, min)


def _within(rows: Rows, chosen: Container[int], wanted: bool = True) -> Rows:
    return Rows(rows.table, tuple([i for i in rows.indices if (i in chosen) == wanted]))


@operator("filter_eq", FILTER, ROWS, "{0} whose {1} is {2}", "is whose with equals exactly")
def filter_eq(scene: Scene, rows: Rows, column: str, text: str) -> Rows:
    """The rows whose whole cell is the text, or an equal number or date."""
    return _within(rows, rows.table.column(column).equal_to(text))


@operator("filter_ne", FILTER, ROWS, "{0} whose {1} is not {2}", "not other except besides isn't", cost=2.5)
def filter_ne(scene: Scene, rows: Rows, column: str, text: str) -> Rows:
    """The rows that `filter_eq` leaves out."""
    return _within(rows, rows.table.column(column).equal_to(text), False)


@operator("filter_in", FILTER, ROWS, "{0} whose {1} contains {2}", "contains containing mentions includes", cost=2)
def filter_in(scene: Scene, rows: Rows, column: str, text: str) -> Rows:
    """The rows whose cell contains the text, as whole words."""
    return _within(rows, rows.table.column(column).containing(text))


@operator("filter_not_in", FILTER, ROWS, "{0} whose {1} lacks {2}", "not without other besides except", cost=3)
def filter_not_in(scene: Scene, rows: Rows, column: str, text: str) -> Rows:
    """The rows that `filter_in` leaves out."""
    return _within(rows, rows.table.column(column).containing(text), False)


@operator("filter_either", (*FILTER, TEXT), ROWS, "{0} whose {1} contains {2} or {3}", "or either and", cost=3)
def filter_either(scene: Scene, rows: Rows, column: str, one: str, other: str) -> Rows:
    """The rows whose cell contains either text."""
    cells = rows.table.column(column)
    return _within(rows, cells.containing(one) | cells.containing(other))


@operator("filter_blank", COLUMN, ROWS, "{0} with no {1}", "no without blank empty missing", cost=2.5)
def filter_blank(scene: Scene, rows: Rows, column: str) -> Rows:
    """The rows whose cell is empty, a dash or "n/a"."""
    filled = rows.table.column(column).filled
    return Rows(rows.table, tuple([i for i in rows.indices if not filled[i]]))


@operator("filter_filled", COLUMN, ROWS, "{0} that have a {1}", "has have any filled", cost=3)
def filter_filled(scene: Scene, rows: Rows, column: str) -> Rows:
    """The rows that `filter_blank` leaves out."""
    return _within(rows, set(filter_blank(scene, rows, column).indices), False)


def _declare_comparison(name: str, holds: Callable[[float, float], bool], english: str, cues: str) -> None:
    def compare(scene: Scene, rows: Rows, column: str, text: str) -> Rows:
        cells, bound = rows.table.column(column).against(text)
        return Rows(rows.table, tuple([i for i in rows.indices if (n := cells[i]) is not None and holds(n, bound)]))

    compare.__doc__ = f"The rows whose number, date or duration is {english} the text's."
    operator(name, FILTER, ROWS, f"{{0}} whose {{1}} is {english} {{2}}", cues, cost=2)(compare)


_declare_comparison("filter_gt", gt, "above", "more over above greater higher larger after later exceeds than")
_declare_comparison("filter_ge", ge, "at least", "least minimum since from more between")
_declare_comparison("filter_lt", lt, "below", "less under below fewer lower smaller cheaper before earlier than")
_declare_comparison("filter_le", le, "at most", "most maximum until within less between")


@operator("first_row", (ROWS,), ROWS, "the first of {0}", "first top topmost", cost=2)
def first_row(scene: Scene, rows: Rows) -> Rows:
    """The first of these rows."""
    return Rows(rows.table, rows.indices[:1])


@operator("last_row", (ROWS,), ROWS, "the last of {0}", "last bottom final", cost=2)
def last_row(scene: Scene, rows: Rows) -> Rows:
    """The last of these rows."""
    return Rows(rows.table, rows.indices[-1:])


def _neighbours(rows: Rows, step: int) -> Rows:
    body, given = rows.table.body.indices[::step], set(rows.indices)
    found = [after for before, after in pairwise(body) if before in given and after not in given]
    return Rows(rows.table, tuple(found[::step]))


@operator("previous_row", (ROWS,), ROWS, "the row before {0}", "previous before above preceding prior", cost=2)
def previous_row(scene: Scene, rows: Rows) -> Rows:
    """The row just above each run of these rows."""
    return _neighbours(rows, -1)


@operator("next_row", (ROWS,), ROWS, "the row after {0}", "next after below following under", cost=2)
def next_row(scene: Scene, rows: Rows) -> Rows:
    """The row just below each run of these rows."""
    return _neighbours(rows, 1)


@operator("rows_before", (ROWS,), ROWS, "all rows before {0}", "before above preceding prior", cost=3)
def rows_before(scene: Scene, rows: Rows) -> Rows:
    """Every row above the first of these."""
    return _within(rows.table.body, range(min(rows.indices, default=0)))


@operator("rows_after", (ROWS,), ROWS, "all rows after {0}", "after below following under", cost=3)
def rows_after(scene: Scene, rows: Rows) -> Rows:
    """Every row below the last of these."""
    return _within(rows.table.body, range(max(rows.indices, default=len(rows.table)) + 1), False)


@operator("same_as", COLUMN, ROWS, "the other rows with the same {1} as {0}", "same equal tied also", cost=2)
def same_as(scene: Scene, rows: Rows, column: str) -> Rows:
    """The other rows that agree with this one row in a column."""
    row, keys = _single(rows), rows.table.column(column).keys
    return Rows(rows.table, tuple([i for i in rows.table.body.indices if i != row and keys[i] == keys[row]]))


def _single(rows: Rows) -> int:
    if len(rows.indices) != 1:
        raise NoValue(f"One row was expected, and {len(rows.indices)} were found.")
    return rows.indices[0]


@operator("count", (ROWS,), TEXT, "the number of {0}", "count many number")
def count(scene: Scene, rows: Rows) -> str:
    """How many rows there are."""
    return str(len(rows.indices))


def _tally(rows: Rows, column: str) -> Counter[str]:
    cells = rows.table.column(column)
    return Counter([cells.texts[i] for i in rows.indices if cells.filled[i]])


@operator("count_distinct", COLUMN, TEXT, "the number of different {1} in {0}", "different distinct unique", cost=3)
def count_distinct(scene: Scene, rows: Rows, column: str) -> str:
    """How many different values these rows have in a column."""
    return str(len(_tally(rows, column)))


@operator("mode", COLUMN, TEXT, "the commonest {1} of {0}", "most common commonest frequent often", cost=2)
def mode(scene: Scene, rows: Rows, column: str) -> str:
    """The one value that occurs most often in a column."""
    top = _tally(rows, column).most_common(2)
    if not top or (len(top) == 2 and top[0][1] == top[1][1]):
        raise NoValue(f'No single value is the commonest in the column "{column}".')
    return top[0][0]


def _spelt(rows: Rows, column: str) -> str:
    """A plain number without its trimmings; a date, duration or size as its cell has it."""
    cells, row = rows.table.column(column), rows.indices[0]
    value = cells.numbers[row]
    return spell_number(value) if value is not None and value == cells.sizes[row] else cells.texts[row]


@operator("max", COLUMN, TEXT, "the highest {1} of {0}", MOST, cost=2)
def maximum(scene: Scene, rows: Rows, column: str) -> str:
    """The highest value in a column."""
    return _spelt(argmax(scene, rows, column), column)


@operator("min", COLUMN, TEXT, "the lowest {1} of {0}", LEAST, cost=2)
def minimum(scene: Scene, rows: Rows, column: str) -> str:
    """The lowest value in a column."""
    return _spelt(argmin(scene, rows, column), column)


def _addends(rows: Rows, column: str) -> list[float]:
    cells = rows.table.column(column)
    sizes = [size for i in rows.indices if (size := cells.sizes[i]) is not None]
    if not sizes or cells.kind == "date":
        raise NoValue(f'The column "{column}" has no numbers in these rows.')
    return [size / cells.unit for size in sizes]


@operator("sum", COLUMN, TEXT, "the sum of the {1} of {0}", "sum total add combined altogether together")
def total(scene: Scene, rows: Rows, column: str) -> str:
    """The sum of the numbers in a column."""
    return spell_number(fsum(_addends(rows, column)))


@operator("average", COLUMN, TEXT, "the average {1} of {0}", "average mean", cost=2)
def average(scene: Scene, rows: Rows, column: str) -> str:
    """The mean of the numbers in a column."""
    addends = _addends(rows, column)
    return spell_number(fsum(addends) / len(addends))


@operator("diff", (ROWS, *COLUMN), TEXT, "the difference in {2} between {0} and {1}", "difference between gap", cost=2)
def diff(scene: Scene, one: Rows, other: Rows, column: str) -> str:
    """How far apart two single rows are in a column. Dates are days apart within a year, and else calendar years."""
    if one.table is not other.table:
        raise NoValue("The two rows are in different tables.")
    cells, i, j = one.table.column(column), _single(one), _single(other)
    a, b, unit = cells.sizes[i], cells.sizes[j], cells.unit
    if cells.kind == "date" and (cells.numbers[i] != cells.numbers[j] and abs((a or 0) - (b or 0)) >= 365 * unit):
        a, b, unit = cells.numbers[i], cells.numbers[j], 1
    if a is None or b is None:
        raise NoValue(f'One of the two rows has no number in the column "{column}".')
    return spell_number(abs(a - b) / unit)


@operator("count_diff", (ROWS, ROWS), TEXT, "the difference in number between {0} and {1}", "difference more", cost=3)
def count_diff(scene: Scene, one: Rows, other: Rows) -> str:
    """How many more rows one set has than the other."""
    return str(abs(len(one.indices) - len(other.indices)))
