"""Combining sets of elements, and picking from them by order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

import numpy as np

from dsl.errors import NoValue
from dsl.forms import Form, Scene, Type, conjuncts, inverse, operator, preference
from dsl.inverse import Sought, attempt
from dsl.meanings import CARDINALS, ORDINALS
from dsl.page import Indices, Mask, State
from dsl.structure import records, targets, things
from dsl.text import fold

E, TEXT = Type.ELEMENTS, Type.TEXT


def preferred(scene: Scene, form: Form, rows: Indices) -> Indices:
    """Of a set's members, those that fit it best: the whole text before a loose one, the nearest before the rest."""
    for part in conjuncts(form):
        for prefer in part.operator.preferences if len(rows) > 1 else ():
            best = prefer(scene, rows, *part.args)
            rows = best if len(best) else rows
    return rows


def members(scene: Scene, form: Form) -> Indices:
    return scene.remember(("members", form), lambda: preferred(scene, form, things(scene.page, scene.evaluate(form))))


def noun_phrase(english: str) -> str:
    """Give a description that has only modifiers something to modify."""
    if english.startswith("what "):
        return f"element that says {english}"
    modifier = (
        english.split(" ")[0] in "in at that with under below above left right near after not named spelt".split()
    )
    return f"element {english}" if modifier else english


def position(text: str) -> int:
    """The number that "3", "3rd", "third" or "three" stands for."""
    word = fold(text)
    if word in ORDINALS:
        return ORDINALS.index(word) + 1
    if word in CARDINALS:
        return CARDINALS.index(word)
    if (digits := word.lstrip("#").rstrip("stndrh.")).isdecimal():
        return int(digits)
    raise NoValue(f"“{text}” is not a position")


@operator("and", (E, E), E, lambda *parts: " ".join(dict.fromkeys(parts)), cost=0.0)
def _and(scene: Scene, *parts: Mask) -> Mask:
    """The elements in all of the sets. It is written `a & b`."""
    return reduce(np.logical_and, parts)


@operator("all", (), E, "field", cost=2.5)
def _all(scene: Scene) -> Mask:
    """Every element, so that `type(the(all()), …)` types into the only field."""
    return ~scene.page.has(State.REQUEST)


@inverse("all")
def _(sought: Sought) -> Iterator[tuple[()]]:
    yield ()


@operator("not", (E,), E, "that is not {0}", "not except isn aren doesn don without other but unless no non", cost=3.0)
def _not(scene: Scene, excluded: Mask) -> Mask:
    """The elements outside a set."""
    return ~excluded & ~scene.page.has(State.REQUEST)


@operator("if_given", (E,), E, "{0} (if given)", "if given any no", cost=0.0, lazy=True)
def _if_given(scene: Scene, wanted: Form) -> Mask:
    """A set, or no constraint at all where its value is not in the request."""
    mask = attempt(scene, wanted)
    return ~scene.page.nothing() if mask is None else np.asarray(mask)


@operator("or_else", (E, E), E, "{0}, or else {1}", cost=3.0, lazy=True)
def _or_else(scene: Scene, usual: Form, other: Form) -> Mask:
    """The first set, or where it is empty the second. Mending a step that a page has changed for gives this."""
    found = members(scene, usual) if attempt(scene, usual) is not None else ()
    return scene.page.only(found if len(found) else members(scene, other))


@operator("cases", (E, E, E), E, "{1} {0}, or in any other row {2}", "otherwise else rest", cost=3.0)
def _cases(scene: Scene, where: Mask, there: Mask, elsewhere: Mask) -> Mask:
    """The second set within the first, and the third outside it. A loop takes only one of them in each record."""
    record = records(scene.page)
    dealt_with = np.isin(record, record[list(scene.done)]) & (record >= 0)
    return np.asarray(np.where(where, there, elsewhere) & ~dealt_with)


@operator("current", (), E, "that one", "it that this same its their her his them", cost=2.0)
def _current(scene: Scene) -> Mask:
    """The element that a loop is at, or else the target of the step before."""
    if scene.current is None:
        raise NoValue("what the step before acted on is no longer there")
    return scene.page.only([scene.current])


@inverse("current")
def _(sought: Sought) -> Iterator[tuple[()]]:
    if sought.element == sought.scene.current:
        yield ()


@operator("in_turn", (E,), E, "{0} whose turn it is", cost=3.0)
def _in_turn(scene: Scene, among: Mask) -> Mask:
    """The member that a loop deals with next, or its last once none is left."""
    rows = things(scene.page, among).tolist()
    return scene.page.only([i for i in rows if i not in scene.done][:1] or rows[-1:])


@operator("first", (E,), E, lambda s: f"first {noun_phrase(s)}", "first top 1st topmost leftmost", cost=3.5)
def _first(scene: Scene, among: Mask) -> Mask:
    """The first of a set, in reading order."""
    return scene.page.only(things(scene.page, among)[:1])


@operator("last", (E,), E, lambda s: f"last {noun_phrase(s)}", "last bottom final end lowest rightmost", cost=4.0)
def _last(scene: Scene, among: Mask) -> Mask:
    """The last of a set."""
    return scene.page.only(things(scene.page, among)[-1:])


@operator(
    "nth",
    (E, TEXT),
    E,
    lambda s, k: f"{noun_phrase(s)} at {k if k.startswith('the position') else 'position ' + k.strip('“”')}",
    "position counting nth numbered",
    cases={str(k): f"{word} {k}{'nd' if k == 2 else 'rd' if k == 3 else 'th'}" for k, word in enumerate(ORDINALS, 1)},
    cost=5.0,
    lazy=True,
)
def _nth(scene: Scene, among: Form, place: Form | str) -> Mask:
    """The member at a position, counted from 1 and on from any pages that were turned (the paper's HasNumericIndex)."""
    index = position(scene.evaluate(place)) - 1 - passed(scene, among)
    return scene.page.only(things(scene.page, scene.evaluate(among))[index : index + 1] if index >= 0 else [])


@operator("some", (E, TEXT), E, "of the first {1} that are {0}", "only many first", cost=2.0)
def _some(scene: Scene, among: Mask, count: str) -> Mask:
    """The first so many of a set. A loop over them ends after that many passes, and needs there to be that many."""
    rows, wanted = things(scene.page, among), position(count)
    if len(rows) < wanted:
        raise NoValue(f"only {len(rows)} fit")
    return scene.page.only(rows[:wanted])


def passed(scene: Scene, among: Form) -> int:
    masks = ((turned.page, attempt(turned, among)) for turned in scene.earlier)
    return sum(len(things(page, mask)) for page, mask in masks if mask is not None)


def _side(name: str, start: str, size: str, sign: int, cues: str) -> None:
    def run(scene: Scene) -> Mask:
        page = scene.page
        middle, shown = page[start] + page[size] / 2, targets(page)
        if not shown.any():
            return shown
        return np.asarray(sign * (middle - (middle[shown].min() + middle[shown].max()) / 2) >= 0)

    def outmost(scene: Scene, rows: Indices) -> Indices:
        edge = sign * scene.page[start][rows]
        return np.asarray(rows[edge >= edge.max() - 2])

    run.__doc__ = f"The elements in the {name} half of the page; of several, those furthest that way."
    operator(name, (), E, f"at the {name}", cues, cost=5.0)(run)
    inverse(name)(lambda sought: [()])
    preference(name)(outmost)


_side("top", "y", "height", -1, "top upper above high corner")
_side("bottom", "y", "height", 1, "bottom lower end down foot")
_side("left", "x", "width", -1, "left leftmost")
_side("right", "x", "width", 1, "right rightmost corner")
