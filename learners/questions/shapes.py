"""Questions about a task's shape: what some words provide, how often a step is done, and where it belongs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from math import log2

from learners.procedures.choices import Weighed
from learners.questions.records import Choice, Question

_CHOICES, _SLIGHT = 5, 0.04


def about_shapes(weighed: Sequence[Weighed]) -> Iterator[Question]:
    """Unexplained words come first, since no run can start until they are settled."""
    for one in sorted(weighed, key=lambda one: not one.stops):
        answers = [way for way in one.alternatives if way.answer and (way.p >= _SLIGHT or one.stops)]
        answers = [*answers[: _CHOICES - 1], *answers[_CHOICES - 1 :][-1:]]
        total = sum(way.p for way in answers) or 1.0
        gain = 1.0 if one.stops else -sum(way.p / total * log2(way.p / total) for way in answers)
        if len(answers) > 1 or (one.stops and answers):
            choices = tuple(
                Choice(way.english, 0.0 if one.stops else way.p / total, advice=way.answer) for way in answers
            )
            key = f"{one.cell}.{one.position}.shape.{blake2b(one.question.encode(), digest_size=4).hexdigest()}"
            yield Question(key, "shape", one.cell, one.position, one.question, choices, gain + one.stops)
