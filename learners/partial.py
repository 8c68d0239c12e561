"""A value that is only part of a text. "Fire" is in "Milestone: Fire drill", but is not what that text names."""

from __future__ import annotations

import re

from dsl.forms import Form, Scene
from dsl.inverse import attempt, known
from dsl.operators.descriptions import texts_of
from dsl.structure import records
from dsl.text import find_whole, fold, includes
from learners.prior import is_bound

_GOES_ON = re.compile(r"[\s_./'-]?[^\W_]")
_RECORD = 200  # elements of a record that are looked through


def edges_shown(scene: Scene, target: int) -> tuple[str, ...]:
    """The sides on which the longest value in the target's record had no further word beside it."""
    texts = _texts(scene, target)
    values = [value for _, value in known(scene) if any(includes(text, value) for text in texts)]
    value = max(values, key=len, default="")
    return max((_edges(text, value) for text in texts), key=len, default=())


def runs_on(form: Form, edges: tuple[str, ...], scene: Scene, target: int) -> str:
    """Why the target will not do, if a value finds it only as part of a longer name, unlike in the lesson."""
    for part in form.walk() if edges else ():
        if part.op == "includes" and is_bound(part) and (value := attempt(scene, part.args[0])):  # type: ignore[arg-type]
            texts = [text for text in _texts(scene, target) if includes(text, value)]
            if texts and not any(set(edges) <= set(_edges(text, value)) for text in texts):
                return f"sought “{value}”, but found it only as part of “{min(texts, key=len)}”"
    return ""


def _texts(scene: Scene, target: int) -> list[str]:
    page, record = scene.page, int(records(scene.page)[target])
    rows = range(record, min(int(page["end"][record]), record + _RECORD)) if record >= 0 else ()
    return [*texts_of(page, target), *filter(None, (page.get("text", i) for i in rows))]


def _edges(text: str, value: str) -> tuple[str, ...]:
    text = fold(text)
    if not (found := find_whole(text, fold(value))):
        return ()
    sides = {"start": text[: found.start()][::-1], "end": text[found.end() :]}
    return tuple(side for side, beyond in sides.items() if not _GOES_ON.match(beyond))
