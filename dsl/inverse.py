"""Inverse semantics: from an element or a text, the forms that give it. The result is factored, never multiplied out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from dsl.errors import NoValue
from dsl.forms import OPERATORS, Form, Scene, Type
from dsl.spans import context, entities
from dsl.text import bare


@dataclass(frozen=True)
class Sought:
    """What an operator's inverse is asked for: an element, or a text. `words` may suggest which literals to try."""

    scene: Scene
    element: int = -1
    text: str = ""
    words: str = ""
    loose: bool = False  # whether the text is to be matched against a caption, so that case and decoration may differ

    def get(self, column: str) -> str:
        return self.scene.page.get(column, self.element)

    def naming(self, *texts: str) -> Iterator[tuple[Form | str]]:
        """Each text as a literal, and as every value that equals it."""
        for text in dict.fromkeys(filter(None, texts)):
            if len(text) <= 200:
                yield from ((source,) for source in (text, *sources(self.scene, text, loose=True)))


@dataclass(frozen=True)
class Link:
    """A relation that holds between the target and an anchor. `before` are the relation's arguments before that."""

    op: str
    before: tuple[str, ...]
    anchor: int
    features: tuple[Form, ...]

    def form(self, description: Form) -> Form:
        return Form(self.op, *self.before, description)


@dataclass(frozen=True)
class Space:
    """All the flat descriptions of a target: any of its features, with any links, each under any of its features."""

    element: int
    features: tuple[Form, ...]
    links: tuple[Link, ...]


def space(scene: Scene, element: int, words: str = "") -> Space:
    sought, links = Sought(scene, element, words=words), []
    for operator in OPERATORS.values():
        for invert in operator.inverses if operator.relation else ():
            for *before, anchor in dict.fromkeys(invert(sought)):
                links.append(Link(operator.name, tuple(before), anchor, features(scene, anchor, words)))
    return Space(element, features(scene, element, words), tuple(links))


def features(scene: Scene, element: int, words: str = "") -> tuple[Form, ...]:
    """The sets that contain an element and say nothing of any other."""

    def find() -> tuple[Form, ...]:
        forms = _inverted(Sought(scene, element, words=words), Type.ELEMENTS)
        return tuple(form for form in forms if (mask := attempt(scene, form)) is not None and mask[element])

    return scene.remember(("features", element, words), find)


def sources(scene: Scene, text: str, *, loose: bool = False) -> tuple[Form, ...]:
    """The values that equal a text: inputs, parts of the request, and what can be made of those."""

    def find() -> tuple[Form, ...]:
        sought, alike = Sought(scene, text=text, loose=loose), bare if loose else str
        forms = [*_inverted(sought, Type.TEXT)]
        if loose and bare(text) != text.casefold():
            forms += _inverted(replace(sought, text=bare(text)), Type.TEXT)
        given = ((form, attempt(scene, form)) for form in dict.fromkeys(forms))
        return tuple(form for form, value in given if value is not None and alike(value) == alike(text))

    return scene.remember(("sources", text, loose), find) if text and (scene.request or scene.values) else ()


def known(scene: Scene) -> tuple[tuple[Form, str], ...]:
    """The values at hand, each with its plainest form: the inputs, and what looks like a value in the request."""

    def find() -> tuple[tuple[Form, str], ...]:
        found = [(Form("input", name), value) for name, value in scene.values.items() if value]
        for span in entities(scene.request):
            found.append((Form("matching", span.text, context(scene.request, span.start, span.end)), span.text))
        return tuple(pair for pair in found if pair[1])

    return scene.remember("known", find)


def attempt(scene: Scene, form: Form | str) -> Any:
    """A form's meaning, or None where it has none."""
    try:
        return scene.evaluate(form)
    except NoValue:
        return None


def _inverted(sought: Sought, gives: Type) -> Iterator[Form]:
    for operator in OPERATORS.values():
        if operator.gives is gives and not operator.relation:
            for invert in operator.inverses:
                yield from (Form(operator.name, *args) for args in dict.fromkeys(invert(sought)))
