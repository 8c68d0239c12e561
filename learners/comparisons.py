"""The inverse of the table language and of negation: which comparisons single out a row, or give a number.

These spaces are large and full of accidents, so only what the words or the request hint at is tried.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from dsl import grids
from dsl.forms import OPERATORS, Form, Scene, both
from dsl.inverse import attempt, known, sources
from dsl.meanings import content_words
from dsl.operators.superlatives import SUPERLATIVES, superlatives_in
from dsl.spans import DATE, NUMBER
from dsl.structure import TOGGLES, caption, targets
from dsl.tables import Column, Table
from dsl.text import bare, fold, includes, words
from learners.phrases import without_verb
from learners.prior import Weight, sources_in, weigh
from learners.sentences import echoes, says

_ORDERINGS = ("argmax", "argmin")
_BOUNDS = ("filter_gt", "filter_ge", "filter_lt", "filter_le")
_AGGREGATES = ("sum", "average", "max", "min", "mode", "count_distinct")
_NEGATION = """not except isn aren doesn don hasn haven without other others rest else but unless no non skip apart
    besides excluding"""
_POSITIONAL = frozenset(["top", "first", "last", "bottom"])
_SUPERLATIVE = re.compile(r"\w{3,}est|most|least|best|worst|max(?:imum)?|min(?:imum)?")
_NOT_SUPERLATIVE = frozenset(
    "request interest suggest contest invest manifest digest forest harvest protest honest".split()
)
_TIMELY = "oldest newest latest earliest recent recently lately soonest date longest"
_FIGURE = r" (?:\W?\d|(?:that|so|as) m(?:any|uch)\b|the (?:\w+ )?(?:limit|amount|threshold|budget|date)\b)"
_STATED = {
    "filter_ge": rf"(?:at least|no less than){_FIGURE}|\d or (?:more|over|above|higher)\b",
    "filter_le": rf"(?:at most|no more than|up to){_FIGURE}|\d or (?:less|fewer|under|below|lower)\b",
    "filter_gt": rf"\b(?:over|above|exceeds?|after|(?:more|greater|higher|larger|bigger|later|newer) than){_FIGURE}",
    "filter_lt": rf"\b(?:under|below|before|(?:less|fewer|lower|smaller|cheaper|earlier|older) than){_FIGURE}",
}
_BETWEEN = re.compile(rf"\bbetween{_FIGURE}", re.IGNORECASE)
_DENIAL = re.compile(
    r"(?:\bnot|n['’]t|\bexcept(?: for)?|\bnon)[ -](?:the |yet |been |already )*(?=(.{3,40}))|\bun(\w{3,})", re.I
)
_SIGN = re.compile(r"[$€£¥₹]\d")
_PEAK = 3.0  # what it is worth that a row is the extreme that the words speak of


def _hinted(scene: Scene, sentence: str, ops: tuple[str, ...]) -> list[str]:
    said = " ".join(word for word in f"{sentence} {scene.request}".split() if fold(word) not in _POSITIONAL)
    cued = [op for op in ops if says(said, " ".join(cue for cue in OPERATORS[op].cues if cue not in _POSITIONAL))]
    if _BETWEEN.search(sentence):
        cued = [op for op in cued if op not in _BOUNDS] + [op for op in ("filter_ge", "filter_le") if op in ops]
    elif stated := [op for op, pattern in _STATED.items() if re.search(pattern, sentence, re.IGNORECASE)][:1]:
        cued = [op for op in cued if op not in _BOUNDS] + [op for op in stated if op in ops]
    return [op for op in ops if op in cued or (op in _ORDERINGS and is_superlative(said))]


def is_superlative(text: str) -> bool:
    return any(_SUPERLATIVE.fullmatch(word) and word not in _NOT_SUPERLATIVE for word in words(text))


def compares(sentence: str) -> bool:
    return any(re.search(pattern, sentence, re.IGNORECASE) for pattern in (*_STATED.values(), _BETWEEN.pattern))


def measuring_columns(scene: Scene, element: int, sentence: str) -> list[tuple[str, str]]:
    """The ordering and the heading for each column that could say which row is "cheapest" or "newest"."""
    place = grids.row_of(scene.page, element) if superlatives_in(sentence) else None
    ways = [SUPERLATIVES[word] for word in superlatives_in(sentence)]
    columns = place[0].columns if place and len(place[0]) > 1 else ()
    return [(pick.__name__, column.heading) for pick, measures in ways for column in columns if measures(column)]


def denied_cells(scene: Scene, element: int, sentence: str) -> list[tuple[str, str]]:
    """The headings and texts of other rows' cells that the words rule out: "not paid", "unpaid", "except Ann's"."""
    if not _DENIAL.search(sentence) or (place := grids.row_of(scene.page, element)) is None:
        return []
    table, row = place
    denials = [found[1] or found[2] for found in _DENIAL.finditer(sentence)]
    return [
        (column.heading, text)
        for column in table.columns
        for text in _some_texts(column)
        if len(text) > 2 and any(bare(said).startswith(bare(text)) and includes(said, text) for said in denials)
        if not any(fold(text) in fold(theirs.texts[row]) for theirs in table.columns)
    ]


def _some_texts(column: Column) -> list[str]:
    return list(dict.fromkeys(column.texts))[:60]


def _selections(scene: Scene, table: Table, heading: str, sentence: str, row: int | None) -> list[Form]:
    """All the rows, and those that have a cell which is a run's value or is named in the words."""
    everything = Form("rows", heading)
    found = [everything]
    if row is not None:
        denied = denied_cells(scene, table.row_elements[row], sentence)
        found += [Form("filter_ne", everything, *cell) for cell in denied]
    for column in table.columns:
        for text in [column.texts[row]] if row is not None else _some_texts(column):
            named: list[Form | str] = [text] if len(text) > 2 and includes(without_verb(sentence), text) else []
            values = [*sources(scene, text, loose=True)[:1]] or named
            if len(set(column.texts)) == 1 and not any(isinstance(v, Form) and v.op == "input" for v in values):
                continue
            found += [Form("filter_eq", everything, column.heading, value) for value in values]
    return found[:6]


def _bounds(scene: Scene, sentence: str) -> list[Form | str]:
    given = [form for form, text in known(scene) if len(NUMBER.findall(text)) == 1 or DATE.fullmatch(text)]
    return [*given, *(DATE.findall(sentence) or NUMBER.findall(sentence))][:4]


def row_choices(scene: Scene, element: int, sentence: str) -> Iterator[tuple[Form, Weight]]:
    """Sets that hold an element because of how its row compares with the others."""
    ops = _hinted(scene, sentence, (*_ORDERINGS, *_BOUNDS, "previous_row", "next_row", "filter_blank"))
    bounds = _bounds(scene, sentence)
    if superlatives_in(scene.request) and not says(sentence, "under over least most than above below"):
        ops = [op for op in ops if op not in _BOUNDS]
    ops = [op for op in ops if bounds or op not in _BOUNDS]
    if "row" not in words(sentence):
        ops = [op for op in ops if not op.endswith("_row")]
    if (place := grids.row_of(scene.page, element)) is None:
        return
    table, row = place
    measuring = measuring_columns(scene, element, sentence)
    choices = [Form("best", word) for word in superlatives_in(sentence)]
    choices += [Form("filter_ne", Form("rows", cell[0]), *cell) for cell in denied_cells(scene, element, sentence)]
    choices += _either(table, without_verb(sentence))
    choices += [Form("best", Form("superlative"))] if superlatives_in(scene.request) else []
    bounded = [
        Form(op, Form("rows", column.heading), column.heading, bound)
        for column in table.columns
        for op, bound in product(ops, bounds)
        if op in _BOUNDS and column.kind is not None and _is_measured_in(column, table, bound, sentence)
    ]
    choices += bounded
    within = [rows for rows in bounded if row in getattr(attempt(scene, rows), "indices", ())] * compares(sentence)
    for column in table.columns if ops else ():
        everything, heading = Form("rows", column.heading), column.heading
        if "filter_blank" in ops and echoes(sentence, heading):
            choices.append(Form("filter_blank", everything, heading))
        for op, step in (("previous_row", 1), ("next_row", -1)):
            for value in sources(scene, column.texts[row + step]) if op in ops and 0 <= row + step < len(table) else ():
                choices.append(Form(op, Form("filter_eq", everything, heading, value)))
        if column.kind is not None:
            among = _selections(scene, table, heading, sentence, row)
            several = [
                rows for rows in among if rows == everything or len(getattr(attempt(scene, rows), "indices", ())) > 1
            ]
            several += within[:4]
            if any(rows != everything for rows in several):
                # The oldest open order is not the oldest order, which happens to be open.
                several = [rows for rows in several if rows != everything]
                choices = [choice for choice in choices if choice.op != "best" or isinstance(choice.args[0], Form)]
            orderings = [op for op in ops if op in _ORDERINGS and (not measuring or (op, heading) in measuring)]
            choices += [Form(op, rows, heading) for op in orderings for rows in several]
    for choice in choices:
        if (rows := attempt(scene, choice)) is not None and row in rows.indices:
            form = Form("in_rows", choice)
            weight = weigh(form, scene, sentence)
            if choice.op in (*_ORDERINGS, "best"):
                weight.charge("extreme", -_PEAK * (choice.op == "best" or "unsaid" not in weight.costs))
            if choice.op in _ORDERINGS and not measuring and not echoes(sentence, heading := str(choice.args[1])):
                dated = next(column.kind == "date" for column in table.columns if column.heading == heading)
                weight.charge("unsaid", 3.0 * (dated != says(f"{sentence} {scene.request}", _TIMELY)))
            if choice.op in _ORDERINGS and _only_numbers_them(table, str(choice.args[1]), sentence):
                weight.charge("unsaid", 6.0)
            if choice.op in _BOUNDS and not (
                _SIGN.search(sentence) or echoes(sentence, str(choice.args[1])) or any(sources_in(choice))
            ):
                weight.charge("unsaid", 2.0)
            yield form, weight


def _only_numbers_them(table: Table, heading: str, sentence: str) -> bool:
    """The largest order is not the one with the highest number, though that column is headed Order."""
    texts = table.column(heading).texts
    serial = heading == table.headers[0] and all(map(str.isdecimal, texts)) and len(set(texts)) == len(texts)
    rivals = sum(column.kind == "number" for column in table.columns) > 1
    return serial and rivals and says(sentence, "largest biggest smallest") and not says(sentence, "number id")


def _either(table: Table, sentence: str) -> list[Form]:
    """ "Overdue or Paid": two values of one column."""
    found = []
    for column in table.columns if says(sentence, "or") else ():
        named = [text for text in _some_texts(column) if len(text) > 2 and includes(sentence, text)]
        found += [Form("filter_either", Form("rows", column.heading), column.heading, *named)] * (len(named) == 2)
    return found


def _is_measured_in(column: Column, table: Table, bound: Form | str, sentence: str) -> bool:
    """ "$500" bounds a column of money and "2027" one of dates, where the table has such a column."""

    def fits(one: Column) -> bool:
        if sign := re.search(rf"([$€£¥₹]){re.escape(str(bound))}", sentence):
            return any(sign[1] in text for text in (one.heading, *one.texts[:5]))
        return one.kind == "date" and bool(re.search(rf"\b(?:before|after|since) {re.escape(str(bound))}", sentence))

    return fits(column) or not any(map(fits, table.columns))


def aggregates(scene: Scene, text: str, sentence: str) -> Iterator[Form]:
    """Values of a whole column or table that equal a text."""
    ops = _hinted(scene, sentence, ("count", *_AGGREGATES))
    decimals = len(text.partition(".")[2])
    for table in grids.tables(scene.page)[:8] if ops and len(text) < 40 else ():
        among = _selections(scene, table, table.headers[-1], sentence, None)
        forms = [Form("count", rows) for rows in among if "count" in ops]
        forms += [Form(op, rows, h) for op in ops if op != "count" for rows in among for h in table.headers]
        for form in forms:
            fitting = (f for f in (form, Form("amount", form, decimals)) if attempt(scene, f) == text)
            yield from list(fitting)[:1]


def exclusions(scene: Scene, element: int, sentence: str) -> Iterator[tuple[Form, Weight]]:
    """Sets that hold an element because it, or its row, lacks something that the words or the run's values name."""
    if not set(_NEGATION.split()) & set(words(f"{sentence} {scene.request}")) and not says(
        sentence, "except without excluding"
    ):
        return
    page, (names, columns) = scene.page, grids.column_names(scene.page)
    said, seen = set(content_words(without_verb(sentence))), set()
    denied = [Form("state", state) for state in ("checked", "selected")]
    if says(sentence, "other others rest else listed"):
        denied += [Form("one_of", Form("items", Form("input", name))) for name in scene.values]
        denied += [Form("mentioned")] if scene.request and page.get("role", element) in TOGGLES else []
    for i in np.flatnonzero(targets(page))[:3000].tolist():
        text = caption(page, i)
        if not text or len(text) > 60 or (bare(text), columns[i]) in seen:
            continue
        seen.add((bare(text), columns[i]))
        named: list[Form | str] = [text] if said & set(words(text)) and includes(sentence, bare(text)) else []
        given = any(bare(text) == bare(value) for _, value in known(scene))
        for value in sources(scene, text, loose=True)[:1] if given else named:
            anchor = both(Form("text", value), *([Form("column", names[columns[i]])] if columns[i] >= 0 else []))
            denied += [Form("text", value), Form("label", value), Form("same_row", anchor)]
    for form in denied:
        if (mask := attempt(scene, form)) is not None and mask.any() and not mask[element]:
            yield Form("not", form), weigh(Form("not", form), scene, sentence)
