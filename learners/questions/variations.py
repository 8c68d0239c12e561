"""What next time may look like: other values, another request, other rows, a changed label."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dsl.forms import Form, Scene
from dsl.inverse import attempt
from dsl.page import Page, State
from dsl.structure import fields, interactive, is_listed, records
from dsl.text import includes
from learners.questions.copying import places, showing_another
from learners.questions.pages import WORDING, rearranged, retexted, rows_around
from learners.questions.values import Value, invented, peers, scrambled, swapped, values_in

# How likely each change is to be met in a later run.
OTHER_DATA, OTHER_ROWS = 0.6, 0.6
OTHER_LAYOUT, REWORDED, RELABELLED = 0.1, 0.1, 0.03
_DATA = re.compile(r"\w@\w|\d\d")  # outside any record, an address or a number is still somebody's data


@dataclass(frozen=True, eq=False)
class Variation:
    scene: Scene
    weight: float
    value: Value | None = None  # the value that differs, where nothing else does
    new: str = ""
    real: bool = False  # whether the new value is one that the page offers
    copied: bool = False  # whether only the texts differ that some reading copies


def variations(scene: Scene, target: int | None, forms: Sequence[Form], sentence: str = "") -> list[Variation]:
    """`forms` say which of the run's values are worth varying, and the sentence says what is likely to stay."""
    values = values_in(scene, forms)
    found = [one for value in values for one in _other_values(scene, target, value)]
    if any(not value.name for value in values):
        found.append(Variation(replace(scene, request=f"Please {scene.request} Thank you."), REWORDED))
    if target is not None:
        found += _other_sources(scene, forms)
        found += _other_rows(scene, target)
        found += _other_neighbours(scene, target, values)
        found += _other_wording(scene, target, values, sentence)
    return found


def _other_values(scene: Scene, target: int | None, value: Value) -> Iterator[Variation]:
    page, made_up = scene.page, invented(value.text)
    if peer := next(peers(page, value.text, target), None):
        yield Variation(value.changed(scene, peer), value.varies / 2, value, peer, real=True)
    showing = page.where("text", lambda text: includes(text, value.text))
    showing |= page.where("label", lambda text: includes(text, value.text))
    on_page = bool(peer) or bool((showing & ~page.has(State.REQUEST)).any())
    for new in made_up if not peer else ():
        yield Variation(value.changed(scene, new), value.varies / len(made_up) / (1 + on_page), value, new)
    if on_page:
        renamed = retexted(page, ~page.nothing(), lambda text: swapped(text, value.text, made_up[-1]))
        yield Variation(replace(value.changed(scene, made_up[-1]), page=renamed), value.varies / 2)


def _other_sources(scene: Scene, forms: Sequence[Form]) -> Iterator[Variation]:
    """What a reading copies from the page is as likely to change as an input is."""
    page, copies = scene.page, [form for form in forms if places(form)]
    if not copies or not (typed := getattr(getattr(attempt(scene, copies[0]), "action", None), "text", None)):
        return
    found = [mask for form in copies for place in places(form) if (mask := attempt(scene, place)) is not None]
    copied = page.subtrees(np.logical_or.reduce(found)) & ~page.has(State.REQUEST)
    # A field with no label of its own is captioned by whatever stands before it.
    captioned = np.isin(page["label"], page["text"][copied]) & (page["label"] != 0)
    changed = retexted(page, copied | captioned, lambda text: showing_another(text, typed))
    yield Variation(replace(scene, page=changed), 1.0, copied=True)


def _other_neighbours(scene: Scene, target: int, values: Sequence[Value]) -> Iterator[Variation]:
    """What the rows have in common today, such as "In stock", one of them may lack."""
    page = scene.page
    rows = rows_around(page, target) if is_listed(page, target) else []
    if not (others := [row for row in rows if not page.holds(row, target)]):
        return
    own = {page.get(column, target) for column in WORDING}
    row = page.subtrees(page.only(others[:1]))
    changed = retexted(page, row, lambda text: text if text in own or _shows(text, values) else scrambled(text))
    yield Variation(replace(scene, page=changed), OTHER_DATA / 2)


def _shows(text: str, values: Sequence[Value]) -> bool:
    return any(includes(text, value.text) for value in values)


def _other_rows(scene: Scene, target: int) -> Iterator[Variation]:
    page = scene.page
    if len(rows := rows_around(page, target)) < 2:
        return
    own = next(row for row in rows if page.holds(row, target))
    other = rows[-1] if own == rows[0] else rows[0]
    exchanged = [other if row == own else own if row == other else row for row in rows]
    weight = (OTHER_ROWS if is_listed(page, target) else OTHER_LAYOUT) / 3
    for order in (exchanged, [other, *rows], [*rows, other]):
        moved, origin = rearranged(page, rows, order)
        current = None if scene.current is None else int(np.flatnonzero(origin == scene.current)[0])
        done = frozenset(np.flatnonzero(np.isin(origin, list(scene.done))).tolist())
        yield Variation(replace(scene, page=moved, current=current, done=done), weight)


def _other_wording(scene: Scene, target: int, values: Sequence[Value], sentence: str) -> Iterator[Variation]:
    page = scene.page

    def changed(text: str) -> str:
        return text if _shows(text, values) else scrambled(text)

    def but_for_the_said(text: str) -> str:
        return " ".join(word if includes(sentence, word) else scrambled(word) for word in text.split(" "))

    own = page.subtrees(page.only([target]))
    if (data := _data(page, target)).any():
        yield Variation(replace(scene, page=retexted(page, data, changed)), OTHER_DATA / 2)
        kept = retexted(page, data, lambda text: text if changed(text) == text else but_for_the_said(text))
        yield Variation(replace(scene, page=kept), OTHER_DATA / 2)
    elif (loose := page.where("text", _DATA.search) & ~page.has(State.REQUEST)).any():
        yield Variation(replace(scene, page=retexted(page, loose, changed)), OTHER_DATA / 2)
    if not data[target]:
        captions = own | ((page["text"] == page["label"][target]) & (page["text"] != 0))
        yield Variation(replace(scene, page=retexted(page, captions, changed)), RELABELLED)


def _data(page: Page, target: int) -> np.ndarray:
    """The texts in the target's row that no other row repeats. A form's rows hold captions, and those stay."""
    record = int(records(page)[target])
    if record < 0 or (fields(page)[target] and page.get("role", record) != "row"):
        return page.nothing()
    rows = len(rows_around(page, target))
    repeats = np.bincount(page["text"], minlength=1)[page["text"]]
    once = (repeats == 1) | ((2 * repeats <= rows) & ~interactive(page))
    if not is_listed(page, target):
        once &= ~interactive(page)  # a panel's buttons say the same for every record
    return np.asarray(page.subtrees(page.only([record])) & (page["text"] != 0) & once)
