"""Inverse semantics: from an element or a text, the forms that give it. The result stays factored."""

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
                yield (text,)
                yield from ((source,) for source in sources(self.scene, text, loose=True))


@dataclass(frozen=True)
class Link:
    """A relation that holds between the target and an anchor. `before` are the relation's arguments before that."""

    op: str
    before: tuple[str, ...]
    anchor: int

    def form(self, description: Form) -> Form:
        return Form(self.op, *self.before, description)


def links(scene: Scene, element: int) -> tuple[Link, ...]:
    """The relations in which an element stands. With `features` of it and of each anchor, that is every flat form."""

    def find() -> tuple[Link, ...]:
        inverses = ((op.name, invert) for op in OPERATORS.values() if op.relation for invert in op.inverses)
        found = ((name, args) for name, invert in inverses for args in invert(Sought(scene, element)))
        return tuple(dict.fromkeys(Link(name, args[:-1], args[-1]) for name, args in found))

    return scene.remember(("links", element), find)


def guesses(scene: Scene, element: int, words: str = "") -> tuple[Form, ...]:
    """The features of an element before they are checked, which on a large page is the slow part."""
    sought = Sought(scene, element, words=words)
    return scene.remember(("guesses", element, words), lambda: tuple(_inverted(sought, Type.ELEMENTS)))


def features(scene: Scene, element: int, words: str = "") -> tuple[Form, ...]:
    """The sets that contain an element and say nothing of any other."""
    return tuple(form for form in guesses(scene, element, words) if contains(scene, form, element))


def contains(scene: Scene, form: Form, element: int) -> bool:
    return (mask := attempt(scene, form)) is not None and bool(mask[element])


def sources(scene: Scene, text: str, *, loose: bool = False, words: str = "") -> tuple[Form, ...]:
    """The values that equal a text: inputs, parts of the request, and what can be made of those."""

    def find() -> tuple[Form, ...]:
        sought, alike = Sought(scene, text=text, words=words, loose=loose), bare if loose else str
        forms = [*_inverted(sought, Type.TEXT)]
        if loose and bare(text) != text.casefold():
            forms += _inverted(replace(sought, text=bare(text)), Type.TEXT)
        given = ((form, attempt(scene, form)) for form in dict.fromkeys(forms))
        return tuple(form for form, value in given if value is not None and alike(value) == alike(text))

    return scene.remember(("sources", text, loose, words), find) if text and (scene.request or scene.values) else ()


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
