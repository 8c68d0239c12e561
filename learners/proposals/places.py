"""Sets of elements by where they stand to something that the sentence names, or by how their row compares."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dsl import grids
from dsl.forms import Form, Scene
from dsl.inverse import attempt
from dsl.operators.superlatives import superlatives_in
from dsl.spans import DATE, NUMBER
from dsl.structure import fields, interactive, records, targets
from dsl.tables import Table
from dsl.text import bare
from learners.proposals.index import Phrase, index_of
from learners.proposals.parts import Part
from learners.proposals.said import Said, lowest
from learners.proposals.weights import Traits, merged

_DIRECTIONS = ("below", "above", "left_of", "right_of", "near")
_LANDMARKS = {
    "footer": "footer",
    "header": "header banner",
    "nav": "navigation nav menu",
    "aside": "sidebar",
    "table": "table",
    "thead": "header head",
}
_COINCIDENCES = ("value on page", "first value", "request word on page", "in the request")
_BOUNDS = ("filter_gt", "filter_lt")
_TABLES, _FEW = 4, 12


def around(scene: Scene, said: Said, anchor: Part) -> Iterator[Part]:
    page, mask = scene.page, attempt(scene, anchor.form)

    clicked = said.cue("own:click") & (0 if said.verb is None else 1 << said.verb)
    is_object = bool(anchor.said & clicked << 1) and bool(interactive(page)[mask & targets(page)].all())

    def placed(op: str, kind: str, traits: Traits, cue: int = 0) -> Part:
        # Something lies beside any value on the page, so that is no coincidence.
        own = {name: n for name, n in anchor.traits.items() if kind != "place" or name not in _COINCIDENCES}
        own["object as anchor"] = is_object
        return Part(Form(op, anchor.form), kind, anchor.said | cue, merged(own, traits), anchor.value, anchor.rival)

    few = np.count_nonzero(mask) <= _FEW
    is_field = bool(fields(page)[mask].any()) or any(p.op == "label" for p in _captions(scene, anchor))
    if anchor.kind in ("name", "look") and (records(page)[mask] >= 0).any():
        yield placed("same_row", "row", {"in a record": 1, "anchor is a field": is_field})
    if anchor.kind == "name" and few:
        yield placed("under", "section", {"in a section": 1})
        if anchor.said and not (interactive(page) | fields(page))[mask].all():
            # "Total: <b>4</b>" holds its value, where a term is followed by its definition.
            yield placed(
                "inside" if page["own"][mask].any() else "follows",
                "place",
                {"after a caption": 1, "anchor is a field": is_field},
            )
    if anchor.kind == "markup":
        yield placed("inside", "section", {"in a section": 1})
    for op in _DIRECTIONS if few and anchor.said else ():
        if cue := said.cue(op) & ~anchor.said & ~(1 << (said.verb or 0) >> 1):
            leading = cue & said.before(anchor.said, 4)
            # In "Find Ann. Click the link left of it", the anchor comes first.
            pointed = lowest(anchor.said) < lowest(cue) and said.words[lowest(anchor.said)].clause < said.clause
            if leading or pointed or anchor.kind != "markup":
                fit = "placed as said" if leading or pointed else "placed loosely"
                yield placed(op, "place", {fit: 1, "anchor is a field": is_field and op == "near"}, cue)


def _captions(scene: Scene, anchor: Part) -> list[Phrase]:
    literal = next(iter(anchor.form.args), None)
    return index_of(scene.page).whole.get(bare(literal), []) if isinstance(literal, str) else []


def regions(scene: Scene, said: Said) -> Iterator[Part]:
    for tag, names in _LANDMARKS.items():
        if bits := said.saying(*names.split()):
            yield Part(Form("inside", Form("tag", tag)), "section", bits, {"in a section": 1})
    if scene.current is not None and records(scene.page)[scene.current] >= 0:
        yield Part(Form("same_row", Form("current")), "row", said.cue("anaphor"), {"same record": 1})


def compared(scene: Scene, said: Said, names: list[Part]) -> Iterator[Part]:
    """The rows that are first or last, highest or lowest, or past a bound."""
    asked = scene.remember("superlatives", lambda: superlatives_in(scene.request))
    ends = [op for op in ("first_row", "last_row", "argmax", "argmin", *_BOUNDS) if said.cue(op)]
    for word in superlatives_in(said.text):
        yield _rows(Form("best", word), said.quote(word), {"compares": 1})
    if asked:
        yield _rows(Form("best", Form("superlative")), said.echo(asked[0]), {"value on page": 1})
    counted = {k: bits for k in range(2, _FEW + 1) if (bits := said.cue(f"nth:{k}") & said.saying("row", "line") >> 1)}
    for table in sorted(grids.tables(scene.page), key=len, reverse=True)[:_TABLES] if ends or counted else ():
        if len(table) > 1 and table.columns:
            yield from _in_table(scene, said, table, ends, names)
            for k, bits in counted.items():
                cell = Form("nth", Form("column", max(table.headers[:2], key=len)), str(k))
                yield Part(Form("same_row", cell), "rank", bits | bits << 1, {"counted row": 1})


def _rows(rows: Form, said: int, traits: Traits) -> Part:
    return Part(Form("in_rows", rows), "rank", said, traits)


def _in_table(scene: Scene, said: Said, table: Table, ends: list[str], names: list[Part]) -> Iterator[Part]:
    everything = Form("rows", table.columns[-1].heading)
    yield from (_rows(Form(op, everything), said.cue(op), {"position": 1}) for op in ends if op.endswith("_row"))
    among = [(everything, 0)]
    for part in names:
        text = bare(attempt(scene, part.form.args[0]) or "") if part.form.op == "text" else None  # type: ignore[arg-type]
        holding = (column for column in table.columns if column.keys.count(text or "\0") > 1)
        among += [(Form("filter_eq", everything, column.heading, part.form.args[0]), part.said) for column in holding]
    numbers = [(span.text, bits) for span, bits in said.names if NUMBER.search(span.text) or DATE.search(span.text)]
    for column in (column for column in table.columns if column.kind is not None):
        heading = said.echo(column.heading)
        odd = not heading and (column.kind == "date") != bool(said.cue("in time"))
        traits = {"compares": 1, "measure unsaid": (not heading) + odd}
        for op in ends:
            cue = said.cue(op) & ~said.saying("top")
            for rows, bits in among[:3] if op.startswith("arg") and cue else ():
                yield _rows(Form(op, rows, column.heading), cue | heading | bits, traits)
            for text, bits in numbers if op in _BOUNDS else ():
                if leading := cue & said.before(bits, 3):
                    yield _rows(Form(op, everything, column.heading, text), leading | heading | bits, traits)
