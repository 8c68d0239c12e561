"""What a training run is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from learners.mapo.actor import Actor, Example
from learners.mapo.network import Policy
from learners.mapo.objectives import CLIP, Objective


@dataclass(frozen=True)
class Curriculum:
    """What is to be learned. `held_out` examples are only ever tested."""

    name: str
    actor: type[Actor[Any]]
    examples: Sequence[Example]
    held_out: Sequence[Example]
    digest: str  # differs whenever the examples do
    common: int  # how many examples must have a word for it to get a vector of its own


@dataclass(frozen=True)
class Settings:
    steps: int
    seed: int = 0
    objective: Objective = "mapo"
    clip: float = CLIP
    batch: int = 32
    width: int = 128
    rate: float = 0.003
    checkpoints: int = 10
    actors: int = 1


class Point(NamedTuple):
    """One point of a learning curve. `reward` is the share of on-policy draws that were right since the last."""

    step: int
    reward: float
    accuracy: float | None
    seconds: float  # of CPU, in the learner and all actors, without the search


class Trained(NamedTuple):
    policy: Policy
    curve: list[Point]
    covered: float  # the share of the examples for which the search found a program
    search_seconds: float
