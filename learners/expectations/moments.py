"""The moments of a run at which something is verified, each with what is known then."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from dsl.actions import Action
from dsl.expectations import Expectation
from dsl.forms import Form, Scene
from dsl.page import Page
from dsl.structure import caption
from dsl.tasks import Task


class Unmet(NamedTuple):
    """`refused` says that the site said no. What is not `final` may yet come right."""

    reason: str
    refused: bool = False
    final: bool = False


@dataclass(frozen=True)
class Starting:
    """Before the first step. `needed` are the inputs that any reading, or any called task, refers to."""

    task: Task
    scene: Scene
    needed: Collection[str]


@dataclass(frozen=True)
class Aiming:
    """An action has been chosen, and not yet done."""

    scene: Scene
    action: Action
    form: Form

    @property
    def target(self) -> int:
        return -1 if self.action.target is None else self.action.target


@dataclass(frozen=True)
class Holding:
    """A field has been filled in. `stage` is "filled", "left" as the sending click begins, or "saved"."""

    entered: str
    held: str
    how: str  # the action, in English
    stage: str
    order: str = ""  # of day and month


@dataclass(frozen=True)
class Sending:
    """A form is about to be sent. `blank` is the page before anything was filled in on it."""

    blank: Scene
    page: Page


class Request(NamedTuple):
    """One that an action made. `fault` is why it failed, if it did, and `body` the start of what it sent."""

    method: str
    path: str
    writes: bool
    fault: str = ""
    body: str = ""

    def __str__(self) -> str:
        return f"{self.method} {self.path}: {self.fault}"

    def __repr__(self) -> str:
        return str(self)  # a body may hold a password


class Consequences(Protocol):
    """What the browser saw follow from an action."""

    @property
    def sent(self) -> bool: ...
    @property
    def navigated(self) -> bool: ...
    @property
    def unfinished(self) -> bool: ...
    @property
    def downloads(self) -> Sequence[Path]: ...
    @property
    def requests(self) -> Sequence[Request]: ...
    @property
    def written(self) -> Sequence[str]: ...
    @property
    def alerts(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Following:
    """An action has been done. `earned` says that an earlier one of this run was confirmed in the same words."""

    before: Scene
    action: Action
    after: Page
    effect: Consequences
    expected: Sequence[Expectation]
    earned: bool = False

    @property
    def target(self) -> int:
        return -1 if self.action.target is None else self.action.target

    @property
    def caption(self) -> str:
        return "" if self.action.target is None else caption(self.before.page, self.action.target)


Moment = Starting | Aiming | Holding | Sending | Following
