"""From the table language to expressions. The taught page says whether the rows are a table's or are cards."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from dsl.english import english
from dsl.forms import Form, Scene, Type
from dsl.inverse import attempt
from dsl.operators.superlatives import SUPERLATIVES
from dsl.structure import first_class, make
from dsl.tables import Rows, Table
from dsl.text import fold
from tutor.export.examples import PLAIN, Example, frame_of
from tutor.export.helpers.site import Stopped
from tutor.export.helpers.texts import size
from tutor.export.source import Inexpressible, literal

_ORDERS = {"gt": ">", "ge": ">=", "lt": "<", "le": "<="}
_TEXTUAL = {
    "hop": "cell_texts({0}, {1})",
    "first_row": "{0}.first",
    "last_row": "{0}.last",
    "count": "str({0}.count())",
    "filter_eq": "where({0}, {1}, lambda cell: same_cell(cell, {2}))",
    "filter_ne": "where({0}, {1}, lambda cell: not same_cell(cell, {2}))",
    "filter_in": "where({0}, {1}, containing({2}).search)",
    "filter_not_in": "where({0}, {1}, lambda cell: not containing({2}).search(cell))",
    "filter_blank": 'where({0}, {1}, lambda cell: cell.casefold() in ("", "-", "–", "—", "n/a"))',
    "filter_filled": 'where({0}, {1}, lambda cell: cell.casefold() not in ("", "-", "–", "—", "n/a"))',
}
_NUMERIC = {
    "argmax": "extreme({0}, {1}, max)",
    "argmin": "extreme({0}, {1}, min)",
    "max": "digits(max(map(number, filter(None, cell_texts({0}, {1})))))",
    "min": "digits(min(map(number, filter(None, cell_texts({0}, {1})))))",
    "sum": "digits(sum(map(number, filter(None, cell_texts({0}, {1}))), Decimal()))",
    **{
        f"filter_{name}": f"where({{0}}, {{1}}, lambda cell: cell and size(cell) {sign} size({{2}}))"
        for name, sign in _ORDERS.items()
    },
}
OPERATORS = frozenset([*_TEXTUAL, *_NUMERIC, "rows", "best"])


def expression(form: Form, scenes: Sequence[Scene], value: Callable[[Form | str | int], str]) -> str:
    taught = _taught(form if form.op in ("rows", "best") else form.child(), scenes)
    if form.op == "best":
        return value(_spelt_out(form, taught))
    if form.op == "rows":
        return _all_rows(str(form.args[0]), taught)
    if form.op in _NUMERIC and taught:
        _check_sizes(form, taught[1])
    parts = [
        literal(_heading(str(arg), taught)) if kind is Type.WORD else value(arg)
        for arg, kind in zip(form.args, form.operator.takes, strict=True)
    ]
    return (_TEXTUAL | _NUMERIC)[form.op].format(*parts)


Taught = tuple[Example, Table] | None  # a table on a taught page, with its first row


def _taught(form: Form, scenes: Sequence[Scene]) -> Taught:
    source = next((part for part in form.walk() if part.op in ("rows", "best")), form)
    for scene in scenes:
        if isinstance(rows := attempt(scene, source), Rows) and len(rows.table):
            return Example(scene, rows.table.row_elements[0]), rows.table
    return None


def _spelt_out(form: Form, taught: Taught) -> Form:
    """A fixed word such as "cheapest", as an end of the column that it measured in the lesson."""
    if not taught or not isinstance(word := form.args[0], str):
        raise Inexpressible(english(form))
    pick, measures = SUPERLATIVES[fold(word)]
    heading = next(column.heading for column in taught[1].columns if measures(column))
    return Form(pick.__name__, Form("rows", heading), heading)


def _all_rows(heading: str, taught: Taught) -> str:
    row = taught[0] if taught else None
    if row is None or row.get("role") == "row":
        return f"table_rows({frame_of(row)}, {literal(heading)})"
    kinds = [make(row.page, i) for i in (int(row.page["parent"][row.element]), row.element)]
    if not all(PLAIN.fullmatch(name) for kind in kinds for name in kind.split(".")):
        raise Inexpressible("these cards")
    return f"cards({frame_of(row)}, {literal(' > '.join(kinds))})"


def _heading(name: str, taught: Taught) -> str:
    if not taught or taught[0].get("role") == "row":
        return name
    page, column = taught[0].page, taught[1].position(name)
    cells = [row[column] for row in taught[1].cell_elements if column is not None and row[column] >= 0]
    if not (cells and PLAIN.fullmatch(name)):
        raise Inexpressible(f"the part “{name}” of a card")
    tag = page.get("tag", cells[0])
    if first_class(page, cells[0]):
        return f"css=.{name}"
    return f"css={tag}:not([class])" if name == tag else f"css=.{name} > {tag}:not([class])"


def _check_sizes(form: Form, table: Table) -> None:
    """The script reads plain numbers and ISO dates. It would take "Mar 3" or "2 h" for a mere number."""
    cells = table.column(str(form.args[1]))
    filled = [i for i in table.body.indices if cells.texts[i]]
    if form.op not in ("max", "min", "sum") and all(re.fullmatch(r"\d{4}-\d\d-\d\d", cells.texts[i]) for i in filled):
        return
    try:
        if all(float(size(cells.texts[i])) == cells.sizes[i] for i in filled):
            return
    except Stopped:
        pass
    raise Inexpressible(f"the order of the values under “{form.args[1]}”")
