"""A page's lists of records: the thing that stands for each record, the one at a position, and their unnamed fields."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dsl import grids
from dsl.forms import Form, Scene, both
from dsl.inverse import attempt
from dsl.page import Mask, Page, derived
from dsl.structure import first_class, targets, things
from dsl.tables import Table
from dsl.text import code_words
from learners.proposals.parts import Part
from learners.proposals.said import Said

_LISTS, _FIELDS, _COUNTED, _ROWS_SEEN = 2, 8, 12, 300


@derived
def _lists(page: Page) -> list[Table]:
    return sorted((table for table in grids.tables(page) if len(table) > 1), key=len, reverse=True)


def _lead(page: Page, row: int) -> int:
    """A record's first link, or else its first text."""
    within = slice(row, int(page["end"][row]))
    worded = targets(page)[within] & (page["text"][within] != 0)
    links = targets(page)[within] & _links(page)[within]
    return row + int((links if links.any() else worded).argmax())


@derived
def _links(page: Page) -> Mask:
    return page.among("role", "link")


@derived
def leads(page: Page) -> Mask:
    """What a person clicks to open each record."""
    return page.only([_lead(page, row) for table in _lists(page) for row in table.row_elements[:_ROWS_SEEN]])


def _ways_to(page: Page, i: int) -> Iterator[Form]:
    """Forms that may give this element's fellows in the other records."""
    names, columns = grids.column_names(page)
    own, parent = Form("tag", page.get("tag", i)), int(page["parent"][i])
    if columns[i] >= 0:
        column = Form("column", names[columns[i]])
        yield both(Form("role", "link"), column) if _links(page)[i] else column
    yield from (Form("word", word) for word in code_words(first_class(page, i))[::-1])
    yield own
    for word in code_words(first_class(page, parent))[::-1]:
        yield both(own, Form("inside", Form("word", word)))
    yield both(own, Form("inside", Form("tag", page.get("tag", parent))))


def _one_in_each(scene: Scene, members: list[int]) -> Form | None:
    for form in _ways_to(scene.page, members[0]):
        mask = attempt(scene, form)
        if mask is not None and things(scene.page, mask)[: len(members) + 1].tolist()[:_ROWS_SEEN] == members:
            return form
    return None


def _lead_forms(scene: Scene) -> list[Form]:
    page = scene.page
    each = ([_lead(page, row) for row in table.row_elements[:_ROWS_SEEN]] for table in _lists(page)[:_LISTS])
    return [form for members in each if (form := _one_in_each(scene, members))]


def listed(scene: Scene, said: Said) -> Iterator[Part]:
    """ "The second result" is the second of the records' leads, and "the year of the second" lies in its record."""
    picks = said.cue("first") | said.cue("last") | sum(said.cue(f"nth:{n}") for n in range(2, _COUNTED + 1))
    noun = said.cue("a record") or (picks and said.saying("open", "view"))
    for k, lead in enumerate(scene.remember("leads", lambda: _lead_forms(scene))):
        yield Part(lead, "name", 0, {"lead unsaid": 1, "lead of a result": bool(noun), "lesser list": k})
        for name, value in scene.values.items() if said.cue("nth") else ():
            if value.isdecimal():
                row = Form("same_row", Form("nth", lead, Form("input", name)))
                yield Part(row, "rank", said.cue("nth") | said.echo(name), {"counted record": 1}, value)
        for n in range(2, _COUNTED + 1):
            if bits := said.cue(f"nth:{n}"):
                traits = {"counted record": 1, "lesser list": k}
                yield Part(Form("same_row", Form("nth", lead, str(n))), "rank", bits, traits)


def unnamed_fields(scene: Scene) -> Iterator[Part]:
    """For a read whose words name no column, as in "note when it left"."""
    yield from (Part(form, "column", 0, {"column unsaid": 1}) for form in _field_forms(scene.page))


@derived
def _field_forms(page: Page) -> list[Form]:
    found = []
    for table in _lists(page)[:_LISTS]:
        row = table.row_elements[0]
        for i in (np.flatnonzero(page["text"][row : page["end"][row]]) + row)[:_FIELDS].tolist():
            found.append(next(_ways_to(page, i)))
    return list(dict.fromkeys(found))
