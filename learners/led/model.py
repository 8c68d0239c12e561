"""How well a form fits a sentence: each word comes from one of the form's keys, or from the background."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dsl.forms import Form, Role, Scene, Type
from dsl.inverse import attempt
from dsl.meanings import FUNCTION_WORDS
from dsl.spans import GAP
from dsl.text import code_words, words
from learners.protocol import Evidence
from learners.sentences import likeness

SLOTS = 6


@dataclass(frozen=True)
class Key:
    """Something in a form that words can align to: an operator, or a string whose words may be copied."""

    role: Role
    name: str
    vocabulary: tuple[str, ...]
    copy: bool = False


def keys(form: Form, scene: Scene, role: Role = "f0") -> Iterator[Key]:
    operator = form.operator
    own: Role = "a" if operator.gives is Type.ACTION else "ft" if operator.gives is Type.TEXT else role
    own = "r" if operator.relation else own
    case = next((arg for arg in form.args if not isinstance(arg, Form)), "")
    cues = tuple(operator.cases.get(case, "").split()) or operator.cues
    if cues:
        yield Key(own, f"{form.op}:{case}" if case in operator.cases else form.op, cues)
    for text in _copied(form, scene):
        if said := tuple(word for word in code_words(text)[:12] if word not in FUNCTION_WORDS) or words(text)[:3]:
            yield Key(own, "copy", said, copy=True)
    for arg in form.args:
        if isinstance(arg, Form):
            yield from keys(arg, scene, "f1" if operator.relation else role)


def _copied(form: Form, scene: Scene) -> list[str]:
    if form.op in ("input", "matching", "quoted", "after", "before", "word_at", "number", "asked_colour"):
        value = attempt(scene, form) or ""
        if form.op == "matching":
            before, _, after = str(form.args[1]).partition(GAP)
            return [value, " ".join([*words(before)[-1:], *words(after)[:1]])]
        return [value, *(arg for arg in form.args if isinstance(arg, str))]
    if form.op in ("picture", "date", "role", "tag", "same", "nth"):
        return []
    return [arg for arg in form.args if isinstance(arg, str)]


class Led:
    def __init__(self, name: str) -> None:
        self.name = name

    def score(self, words_: str, forms: Sequence[Form], scene: Scene) -> NDArray[np.float64]:
        said = words(words_)
        background = np.array([0.04 if word in FUNCTION_WORDS else 0.002 for word in said])
        ratios: dict[Key, NDArray[np.float64]] = {}
        scores = []
        for form in forms:
            total = np.ones(len(said))
            for key in dict.fromkeys(keys(form, scene)):
                if key not in ratios:
                    match = np.array([max(likeness(word, cue) for cue in key.vocabulary) for word in said])
                    share = 1 / len(key.vocabulary) if key.copy else 0.3 / max(3, len(key.vocabulary))
                    ratios[key] = match * share / background / SLOTS
                total = total + ratios[key]
            scores.append(np.log(total).sum())
        return np.array(scores)

    def propose(self, words_: str, scene: Scene) -> Sequence[Form]:
        return ()

    def explain(self, words_: str, form: Form, scene: Scene) -> Evidence:
        return Evidence({"words": float(self.score(words_, [form], scene)[0])})
