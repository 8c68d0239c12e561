"""A question, and what an answer to it does."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from dsl.actions import Action
from dsl.errors import TutorError
from dsl.forms import Form
from learners.lesson import Advice, Shown

Kind = Literal["element", "reason", "value", "word", "date", "shape"]


@dataclass(frozen=True)
class Choice:
    english: str
    p: float = 0.0
    target: int | None = None  # the element to mark: a row of the page that the question is about
    forms: tuple[Form, ...] = field(default=(), repr=False)  # the readings that it stands for, best first
    meaning: str = ""  # what it says that the question's word means
    action: Action | None = None  # in a run: what to do now
    example: Shown | None = field(default=None, repr=False, compare=False)  # what it would do on an imagined page
    advice: Advice | None = field(default=None, repr=False)  # what it says of the task's shape


@dataclass(frozen=True)
class Question:
    """About the action at position `shown` of a cell. `key` is the same whenever the same thing is asked."""

    key: str
    kind: Kind
    cell: int
    shown: int
    text: str
    choices: tuple[Choice, ...]
    gain: float = 0.0  # in bits: what the answer is expected to tell about later actions
    others: tuple[Form, ...] = field(default=(), repr=False)  # the readings that no choice stands for
    word: str = ""


def answered(advice: Advice, question: Question, choice: int) -> Advice:
    """The advice with every reading rejected that would act against the answer. `choice` counts from 0."""
    if not 0 <= choice < len(question.choices):
        raise TutorError(f"Answer with a number from 1 to {len(question.choices)}.")
    asked = {form for one in question.choices for form in one.forms}.union(question.others)
    chosen = question.choices[choice]
    if said := chosen.advice:
        told = {name: value for name in ("inside", "repeated") if (value := getattr(said, name)) is not None}
        return replace(advice, meant=(*advice.meant, *said.meant), **told)
    examples = (*advice.examples, chosen.example) if chosen.example else advice.examples
    return replace(advice, rejected=advice.rejected | asked.difference(chosen.forms), examples=examples)
