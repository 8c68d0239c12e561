"""What training is, for every backend, and where its result is kept.

A backend's package has a module `training` with a function `train` that fits `Trainer`, and its `load(name, path)`
reads what that wrote. Weights that a person has trained take the place of the shipped ones.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from platformdirs import user_data_path

from learners.backends import BACKENDS
from learners.lesson import Cell
from learners.protocol import Backend


@dataclass(frozen=True)
class Course:
    """One run of training. A backend that takes long keeps a checkpoint beside `path`, and resumes from it."""

    name: str
    lessons: Sequence[Sequence[Cell]]
    path: Path
    seed: int = 0
    report: Callable[[str], None] = lambda _: None
    tables: Path | None = None  # an unpacked WikiTableQuestions folder, for a backend that learns from it
    ray: bool = False  # whether actors run on Ray, for a backend that has actors


class Trainer(Protocol):
    def __call__(self, course: Course) -> None: ...


def train(course: Course) -> None:
    trainer: Trainer = import_module(f"{BACKENDS[course.name]}.training").train
    trainer(course)


def load_trained(name: str, path: Path) -> Backend:
    backend: Backend = import_module(BACKENDS[name]).load(name, path)
    return backend


def shipped_weights(name: str) -> Path:
    package = find_spec(BACKENDS[name])
    assert package and package.origin
    return Path(package.origin).with_name(f"{name}.npz")


def own_weights(name: str) -> Path:
    return user_data_path("tutor") / "weights" / f"{name}.npz"


def weights(name: str) -> Path:
    """The file that a backend loads by default."""
    return own_weights(name) if own_weights(name).exists() else shipped_weights(name)
