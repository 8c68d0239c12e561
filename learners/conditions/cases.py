"""What a demonstration shows of a condition: records and moments where it held or did not, and their values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from dsl import facts
from dsl.forms import Form, Scene
from dsl.inverse import attempt
from dsl.page import Page
from dsl.structure import interactive
from dsl.tables import Column, Table
from dsl.text import code_words, words

# A row that was "passed over" stands before one that was taken, and one that was "not reached" after the last.
Outcome = Literal["taken", "not taken", "passed over", "not reached", "beside"]
_SIGNS = "$€£¥₹"


@dataclass(frozen=True, eq=False)
class Case:
    """`element` is in the record that the condition is about, or is -1 where that is the page or the run."""

    scene: Scene
    element: int
    outcome: Outcome

    @cached_property
    def about(self) -> Scene:
        return self.scene.about(self.element)


@dataclass(frozen=True, eq=False)
class Subject:
    """Something that a test may be about: a column, a captioned value or an input."""

    form: Form
    name: str  # what a person may call it
    column: Column  # every value that the lesson saw it have
    source: Literal["record", "page", "input"]
    named: bool = True
    first: bool = False  # whether it is its record's first value
    topical: bool = False

    @cached_property
    def values(self) -> list[str]:
        return list(dict.fromkeys(t for t, filled in zip(self.column.texts, self.column.filled, strict=True) if filled))

    @cached_property
    def measure(self) -> str:
        if self.column.kind == "date" or (self.column.kind == "duration" and any("ago" in t for t in self.values)):
            return "date"
        if self.column.kind is None or all(text[:1].isalpha() and " " not in text for text in self.values):
            return "words"
        priced = any(set(text) & set(_SIGNS) or text.split()[0][-3:-2] == "." for text in self.values[:5])
        return "money" if priced else "number"


def _tables(page: Page) -> list[Table]:
    return [*facts.lists(page), facts.own_facts(page).table]


def subjects(cases: Sequence[Case], seen: Sequence[Page] = ()) -> Iterator[Subject]:
    """`seen` are other pages of the lesson, whose columns of the same name show what else a value may be."""
    first = next((case for case in cases if case.outcome in ("taken", "not taken")), cases[0])
    pages = {id(page): page for page in (*(case.scene.page for case in cases), *seen)}.values()
    tables, scene = [table for page in pages for table in _tables(page)], first.about
    places = [(row.table, "record") for row in scene.subject[:2]] + [(facts.own_facts(scene.page).table, "page")]
    done = set()
    for table, source in places:
        for k, heading in enumerate(table.headers):
            named, form = not heading.startswith(facts.UNCAPTIONED), Form("value", heading)
            if heading in done or attempt(scene, form) is None or (source == "page" and not named and scene.subject):
                continue
            done.add(heading)
            if source == "page" and scene.subject and attempt(scene, form) in scene.values.values():
                continue  # a search box that repeats an input
            texts = list(table.columns[k].texts[:200])
            elements = [row[k] for row in table.cell_elements if row[k] >= 0]
            if not named and len({*texts} - {""}) == 1 and interactive(scene.page)[elements].all():
                continue  # a link that offers the same in every record
            for other in (other for other in tables if other is not table and other.position(heading) is not None):
                texts += other.column(heading).texts[:200]
            texts += [label for row in table.cell_elements[:1] for label in scene.page.options.get(row[k], ())]
            name = heading if named else " ".join([*code_words(heading), *_shared_words(texts)])
            first_value = k == 0 and (source == "record" or not named)
            if named or any(texts):
                yield Subject(form, name, Column(heading, texts), source, named, first_value)  # type: ignore[arg-type]
    for name in scene.values:
        texts = [case.scene.values.get(name, "") for case in cases]
        yield Subject(
            Form("input", name), " ".join(code_words(name)), Column(name, list(dict.fromkeys(texts))), "input"
        )


def _shared_words(texts: Sequence[str]) -> list[str]:
    """ "4 in stock" and "12 in stock" carry their own heading."""
    said = [set(words(text)) for text in texts if text]
    return sorted(set.intersection(*said)) if len(set(texts)) > 1 and said else []
