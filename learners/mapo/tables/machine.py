"""The computer: runs one expression at a time, keeps each result in a variable, and offers only sensible next ones.

Code assistance is syntactic (types, and no result left unused) and semantic: every offer has been run, and gave
something new. A token is a slot of the memory, which holds the variables, functions, constants and columns in order.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from dsl.errors import NoValue
from dsl.forms import OPERATORS, Form, Scene
from dsl.operators import tables as _declared  # noqa: F401
from dsl.page import Page
from dsl.tables import Rows, Table, plain
from learners.mapo.tables.mentions import Constant, constants

MOST_WORDS = 24
MOST_COLUMNS = 24
MOST_EXPRESSIONS = 4

# "match" is whichever of filter_eq, filter_in and filter_either suits its constant, and "mismatch" is its negation.
MATCHES = ("match", "mismatch", "filter_in")
COMPARISONS = ("filter_gt", "filter_ge", "filter_lt", "filter_le")
GAPS = ("filter_blank", "filter_filled")
PICKS = ("argmax", "argmin", "first_row", "last_row")
MOVES = ("previous_row", "next_row", "rows_before", "rows_after", "same_as")
AGGREGATES = ("max", "min", "sum", "average", "mode", "count_distinct")
JOINS = ("diff", "count_diff")
ANSWERS = ("hop", "hop_number", "count", *AGGREGATES, *JOINS)
FUNCTIONS = (*MATCHES, *COMPARISONS, *GAPS, *PICKS, *MOVES, *ANSWERS)
_WITHOUT_COLUMN = ("first_row", "last_row", "count", "count_diff", *MOVES[:4])
_ORDERED = (*COMPARISONS, "argmax", "argmin", "max", "min", "sum", "average", "diff", "hop_number")

VARIABLES = MOST_EXPRESSIONS - 1  # the last result is the answer, and needs no name
FIXED = (*(f"v{n}" for n in range(1, VARIABLES + 1)), "v0", *FUNCTIONS, "bound")
SLOT = {name: slot for slot, name in enumerate(FIXED)}
_NO_SCENE = Scene(Page.of([]))


class Expression(NamedTuple):
    """One line of a program, with the lines before it."""

    before: Expression | None
    function: str
    tokens: tuple[int, ...]  # of the whole program so far
    operator: str
    sources: tuple[Expression, ...]  # its arguments that are rows
    column: int | None
    texts: tuple[str | Expression, ...]
    constant: Constant | None
    value: Any
    line: int
    waiting: Expression | None  # an earlier result that has yet to be used

    def history(self) -> list[Expression]:
        return [*self.before.history(), self] if self.before else []

    @property
    def variable(self) -> int:
        return self.line - 1 if self.line else SLOT["v0"]

    @property
    def finished(self) -> bool:
        return self.function in ANSWERS

    @property
    def items(self) -> tuple[str, ...]:
        return (self.value,) if isinstance(self.value, str) else tuple(dict.fromkeys(self.value))


class Machine:
    """The programs for one question about one table."""

    def __init__(self, question: str, table: Table) -> None:
        self.table = table
        self.words = plain(question).split()[:MOST_WORDS]
        self.constants = constants(question, self.words, table)
        self._alternatives = {t for k in self.constants if "or" in self.words[k.start : k.end] for t in k.texts}
        named = [c for c, heading in enumerate(table.headers) if table.position(heading) == c]
        self.columns = named[:MOST_COLUMNS]
        self.ordered = [c for c in self.columns if table.columns[c].kind]
        self.constant_slot = {constant: slot for slot, constant in enumerate(self.constants, len(FIXED))}
        self.column_slot = {c: slot for slot, c in enumerate(self.columns, len(FIXED) + len(self.constants))}
        self.start = Expression(None, "rows", (), "rows", (), None, (), None, table.body, 0, None)
        self._filters: dict[tuple[str, Constant], list[tuple[int, str, tuple[str, ...], frozenset[int]]]] = {}

    def functions(self, last: Expression, among: Container[str] = SLOT) -> list[str]:
        """The functions that may open the next expression."""
        return [function for function in self._typed(last) if function in among and self._may_open(function, last)]

    def _typed(self, last: Expression) -> list[str]:
        if last.function == "bound":
            return list(COMPARISONS)
        room, size = MOST_EXPRESSIONS - last.line, len(last.value.indices)
        found = [*MATCHES, *COMPARISONS, *GAPS, *PICKS, *MOVES] if room > 1 else []
        if last.waiting:
            single = size == len(last.waiting.value.indices) == 1
            return [*found, "diff" if single else "count_diff"]
        found += ["hop", "hop_number", "count"]
        if size > 1:
            found += AGGREGATES
        elif room > 2 and self.ordered and last.line:
            found.append("bound")
        return found

    def _may_open(self, function: str, last: Expression) -> bool:
        if function in _ORDERED and not self.ordered:
            return False
        if function in ANSWERS or "bound" in (function, last.function):
            return True
        if function in MATCHES or function in COMPARISONS:
            return bool(self.filters(last, function))
        return bool(self._sources(function, last))

    def filters(self, last: Expression, function: str) -> list[tuple[Constant, int, str]]:
        """The constants, columns and operators with which a filter would keep some of its rows, but not all."""
        return [
            (constant, c, operator)
            for source in self._sources(function, last)
            for constant in self._unused(last, source)
            for c, operator, _, kept in self._filtered(function, constant)
            if not kept.isdisjoint(source.value.indices) and not kept.issuperset(source.value.indices)
        ]

    def _sources(self, function: str, last: Expression) -> list[Expression]:
        """The variables that a function may take: the last result, or all rows again for the second half of a join."""
        if last.function == "bound":
            return []
        size = len(last.value.indices)
        if function in MOVES:
            fits = last.line > 0 and last.function not in MOVES and (size == 1 or function in MOVES[:2])
        elif function in GAPS:
            fits = last.line == 0
        else:
            fits = size > 1 and (function in PICKS or last.function not in ("argmax", "argmin", *MOVES[:2]))
        again = 0 < last.line <= 2 and not last.waiting and (function == "match" or function in PICKS)
        return [last] * fits + [self.start] * again

    def _unused(self, last: Expression, source: Expression) -> list[Constant]:
        """Constants are used once. Successive filters commute, so they take theirs in the question's order."""
        used = [e.constant for e in last.history() if e.constant]
        after = last.constant if last.constant and (source is last or last.line == 1) else None
        return [
            c
            for c in self.constants
            if all(c.start >= u.end or c.end <= u.start or _is_decade(u, c) for u in used)
            and (after is None or c.start >= after.start)
        ]

    def _filtered(self, function: str, constant: Constant) -> list[tuple[int, str, tuple[str, ...], frozenset[int]]]:
        """For each column that a constant can filter: the operator, its texts, and the rows that it keeps."""
        if (function, constant) not in self._filters:
            found = self._filters[function, constant] = []
            for c in self.columns:
                if call := self._filter(function, constant, c):
                    rows = self._run(call[0], (self.table.body,), c, call[1])
                    if rows and 0 < len(rows.indices) < len(self.table.body.indices):
                        found.append((c, *call, frozenset(rows.indices)))
        return self._filters[function, constant]

    def _filter(self, function: str, constant: Constant, c: int) -> tuple[str, tuple[str, ...]] | None:
        column, text = self.table.columns[c], constant.texts[0]
        if function in COMPARISONS:
            dated = column.kind == "date"
            fits = constant.kind == "number" or (constant.kind == "date" and dated)
            return (function, constant.texts) if fits and column.kind else None
        if constant.kind == "pair":
            both = function == "match" and all(map(column.containing, constant.texts))
            return ("filter_either", constant.texts) if both else None
        containing = column.containing(text)
        if constant.kind == "text":
            if not containing:
                return None
            whole = next((column.texts[i] for i in sorted(containing) if column.words[i] == text), None)
        else:
            whole = text
        equal = column.equal_to(whole) if whole else frozenset()
        if function == "filter_in":
            return (function, (text,)) if equal and containing - equal else None
        if whole and equal:
            return ("filter_eq" if function == "match" else "filter_ne"), (whole,)
        return ("filter_in" if function == "match" else "filter_not_in", (text,)) if containing else None

    def _run(self, operator: str, rows: Sequence[Rows], column: int | None, texts: Sequence[str] = ()) -> Any:
        heading = () if column is None else (self.table.headers[column],)
        try:
            return OPERATORS[operator].run(_NO_SCENE, *rows, *heading, *texts)
        except NoValue:
            return None

    def expressions(self, last: Expression, function: str, only: Sequence[int] | None = None) -> Iterator[Expression]:
        """Every sensible expression that opens with this function. `only` narrows the columns that are tried."""
        opening, line = (*last.tokens, SLOT[function]), last.line + 1
        if last.function == "bound":
            assert last.column is not None
            rows = self._run(function, (self.table.body,), last.column, (last.value,))
            if rows and rows.indices:
                tokens = (*opening, SLOT["v0"], self.column_slot[last.column], last.variable)
                yield Expression(
                    last, function, tokens, function, (self.start,), last.column, (last,), None, rows, line, None
                )
        elif function in ANSWERS or function == "bound":
            sources = (last.waiting, last) if last.waiting else (last,)
            yield from self._applied(last, function, sources, None, only)
        else:
            for source in self._sources(function, last):
                waiting = last.waiting if source is last else last
                if function in MATCHES or function in COMPARISONS:
                    yield from self._narrowed(last, function, source, waiting)
                else:
                    yield from self._applied(last, function, (source,), waiting, only)

    def _narrowed(
        self, last: Expression, function: str, source: Expression, waiting: Expression | None
    ) -> Iterator[Expression]:
        given, opening = source.value.indices, (*last.tokens, SLOT[function], source.variable)
        for constant in self._unused(last, source):
            for c, operator, texts, kept in self._filtered(function, constant):
                indices = tuple([i for i in given if i in kept])
                if 0 < len(indices) < len(given):
                    tokens = (*opening, self.constant_slot[constant], self.column_slot[c])
                    rows = Rows(self.table, indices)
                    yield Expression(
                        last, function, tokens, operator, (source,), c, texts, constant, rows, last.line + 1, waiting
                    )

    def _applied(
        self,
        last: Expression,
        function: str,
        sources: tuple[Expression, ...],
        waiting: Expression | None,
        only: Sequence[int] | None,
    ) -> Iterator[Expression]:
        # "bound" reads one row's value, for the comparison that must follow: "more gold than France".
        operator, rows = "max" if function == "bound" else function, [source.value for source in sources]
        opening = (*last.tokens, SLOT[function], *[source.variable for source in sources])
        columns: Sequence[int | None] = self.ordered if operator in _ORDERED else self.columns
        if function in _WITHOUT_COLUMN:
            columns = [None]
        elif only is not None:
            columns = [c for c in columns if c in only]
        if function in ("hop", "hop_number", "mode", "max", "min"):
            columns = [c for c in columns if not self._dictates(last, c)]
        for c in columns:
            value = self._run(operator, rows, c)
            if self._tells_something(function, value, rows, c):
                tokens = opening if c is None else (*opening, self.column_slot[c])
                yield Expression(last, function, tokens, operator, sources, c, (), None, value, last.line + 1, waiting)

    def _dictates(self, last: Expression, c: int | None) -> bool:
        """Whether these rows were chosen by naming their cell in a column, so that reading it repeats the question.

        Asked "A or B?", such a program is right half of the time, and would be learned in place of the comparison.
        """
        while last.sources and last.function not in MOVES:
            if last.column == c and last.constant and last.operator in ("filter_eq", "filter_in"):
                whole = last.operator == "filter_eq" and last.constant.kind == "text"
                if whole or last.constant.texts[0] in self._alternatives:
                    return True
            last = last.sources[0]
        return False

    def _tells_something(self, function: str, value: Any, rows: Sequence[Rows], c: int | None) -> bool:
        if not value or (len(rows) == 2 and rows[0] == rows[1]):
            return False
        if isinstance(value, Rows):
            return bool(value.indices) and value != rows[0]
        if function == "hop_number":
            return bool(value != self._run("hop", rows, c))
        return any(value)

    def form(self, expression: Expression, landmark: str) -> Form:
        """The program as one form of the DSL. `landmark` is a heading by which a page's table can be found."""
        if expression.before is None:
            return Form("rows", landmark)
        heading = () if expression.column is None else (self.table.headers[expression.column],)
        texts = (text if isinstance(text, str) else self.form(text, landmark) for text in expression.texts)
        sources = (self.form(source, landmark) for source in expression.sources)
        return Form(expression.operator, *sources, *heading, *texts)


def _is_decade(used: Constant, other: Constant) -> bool:
    """ "The 1990s" gives two bounds from one word."""
    return used.kind == other.kind == "number" and used.end == other.end and other.guessed > used.guessed
