"""What a step's readings would do next time, and how much an answer would tell about that."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dsl.forms import Form, Scene, Type
from dsl.inverse import attempt
from dsl.operators.actions import found_for
from learners.questions.variations import Variation

Aspect = Literal["target", "value"]
Labels = NDArray[np.intp]
CHOICES, SLIGHT = 4, 0.02  # so many choices are offered, of those with this share
FINER = 0.15  # the bits that further choices must add


@dataclass(frozen=True, eq=False)
class Split:
    """A question without its words: which of their outcomes on one variation is the right one."""

    aspect: Aspect
    variation: Variation
    gain: float
    further: tuple[Variation, ...] = ()  # readings that differ on any of these are separate choices too


def part(form: Form, aspect: Aspect) -> Form | str | None:
    """The part of an action form that a question is about. A key press has neither, and a click has no value."""
    takes = form.kinds
    if aspect == "target":
        return form.child() if takes[:1] == (Type.TARGET,) else None
    value = form.args[-1] if form.args else 0
    return value if len(takes) == 2 and takes[1] is not Type.WORD and not isinstance(value, int) else None


def outcome(form: Form, aspect: Aspect, scene: Scene) -> tuple[int, ...] | str | None:
    """The elements that a reading would act on, or the text that it would enter. None where it would stop."""
    piece = part(form, aspect)
    if not isinstance(piece, Form):
        return piece
    if piece.operator.gives is not Type.TARGET:
        text: str | None = attempt(scene, piece)
        return text
    op = "attribute" if form.op == "read" and form.args[2:] else form.op
    return scene.remember(("aimed", op, piece), lambda: _aimed(scene, op, piece))


def _aimed(scene: Scene, op: str, target: Form) -> tuple[int, ...] | str | None:
    if attempt(scene, target.child()) is None:
        return None
    found = found_for(scene, op, target.op, target.child())
    if not found or (target.op == "the" and len(found) > 1):
        return None
    if op == "read":
        # A cell and the span in it read alike.
        return "\n".join(map(scene.page.content, found if target.op == "every" else found[:1]))
    return found if target.op == "every" else found[:1]


def labels(outcomes: Sequence[Hashable]) -> Labels:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(one, len(numbers)) for one in outcomes], np.intp)


def entropy(p: NDArray[np.float64], classes: Labels) -> float:
    shares = np.bincount(classes, p)
    shares = shares[shares > 0]
    return float(-(shares * np.log2(shares)).sum())


def splits(
    forms: Sequence[Form], p: NDArray[np.float64], aspect: Aspect, imagined: Sequence[Variation]
) -> Iterator[Split]:
    """Each distinct question, with the mutual information of its answer and the action, summed over the variations."""
    if len({part(form, aspect) for form in forms}) < 2:
        return
    acts = [labels([outcome(form, aspect, one.scene) for form in forms]) for one in imagined]
    doubts = [entropy(p, classes) for classes in acts]

    def gain(answer: Labels) -> float:
        doubt = entropy(p, answer)
        shared = (doubt + its - entropy(p, answer * len(forms) + act) for act, its in zip(acts, doubts, strict=True))
        return sum(one.weight * bits for one, bits in zip(imagined, shared, strict=True))

    distinct: dict[bytes, tuple[Split, Labels]] = {}
    for variation, answer in zip(imagined, acts, strict=True):
        if answer.any() and answer.tobytes() not in distinct:
            distinct[answer.tobytes()] = Split(aspect, variation, gain(answer)), answer
    yield from (split for split, _ in distinct.values())
    if aspect == "target" and distinct and (finer := _refined(list(distinct.values()), p, gain)).further:
        yield finer


def _refined(simple: Sequence[tuple[Split, Labels]], p: NDArray[np.float64], gain: Callable[[Labels], float]) -> Split:
    """The best question with its choices divided by other variations.

    A choice is put in the words of its best reading, so a likely reason that it also covers would not be seen.
    """
    best, answer = max(simple, key=lambda pair: pair[0].gain)
    for other, theirs in sorted(simple, key=lambda pair: -pair[0].gain):
        joint = labels((answer * len(p) + theirs).tolist())
        if (np.bincount(joint, p) >= SLIGHT).sum() <= CHOICES and (bits := gain(joint)) >= best.gain + FINER:
            best, answer = replace(best, gain=bits, further=(*best.further, other.variation)), joint
    return best
