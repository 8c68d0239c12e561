"""An actor owns some examples and their buffers. It explores, and turns the policy's programs into weighted batches."""

from __future__ import annotations

import gc
import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from time import process_time
from typing import Any, Generic, Protocol, TypeVar

from learners.mapo.episodes import Program, Prompt, lexeme
from learners.mapo.network import Policy
from learners.mapo.objectives import Objective
from learners.neural.layers import Array, Compute, Weights


class Episode(Protocol):
    """One example, ready to be played."""

    @property
    def prompt(self) -> Prompt: ...

    def search(self) -> list[Program]:
        """Rewarded programs, found without the policy."""


E = TypeVar("E", bound=Episode)


class Example(Protocol):
    """What is sent to an actor."""

    def episode(self) -> Any: ...


@dataclass
class Memory(Generic[E]):
    episode: E
    buffer: set[Program] = field(default_factory=set)
    spent: set[Program] = field(default_factory=set)  # what systematic exploration will not try again


class Actor(ABC, Generic[E]):
    """A world's subclass says how programs are drawn and scored there."""

    def __init__(self, examples: Mapping[int, Example]) -> None:
        self._examples = examples
        self._memories: dict[int, Memory[E]] = {}
        self._found: list[tuple[int, Program]] = []

    @staticmethod
    @abstractmethod
    def loss(compute: Compute, weights: Weights, batch: Any) -> Array: ...

    @staticmethod
    @abstractmethod
    def initial_weights(episode: E, words: int, width: int, seed: int) -> Weights: ...

    @abstractmethod
    def act(
        self, policy: Policy, numbers: Sequence[int], objective: Objective, clip: float, seed: Sequence[int]
    ) -> tuple[Any, float]:
        """A batch for these examples, and the share of their on-policy draws that were rewarded."""

    @abstractmethod
    def test(self, policy: Policy, numbers: Sequence[int]) -> int:
        """How many of these examples the policy gets right."""

    @staticmethod
    def clock() -> tuple[int, float]:
        """This process, which other actors may share, and the CPU time that it has used."""
        return os.getpid(), process_time()

    def memory(self, number: int) -> Memory[E]:
        if number not in self._memories:
            self._memories[number] = Memory(self._examples[number].episode())
        return self._memories[number]

    def search(self, numbers: Sequence[int]) -> dict[int, list[Program]]:
        found = {number: self.memory(number).episode.search() for number in numbers}
        # Millions of cached objects would otherwise be walked by every full collection.
        gc.collect()
        gc.freeze()
        return found

    def remember(self, buffers: Mapping[int, Sequence[Program]]) -> None:
        for number, programs in buffers.items():
            if number in self._examples:
                self._store(number, programs)

    def _store(self, number: int, programs: Sequence[Program]) -> None:
        self.memory(number).buffer.update(programs)

    def _discover(self, number: int, program: Program) -> None:
        self._store(number, [program])
        self._found.append((number, program))

    def discoveries(self) -> list[tuple[int, Program]]:
        """The rewarded programs that the policy has found since this was last asked."""
        found, self._found = self._found, []
        return found

    def census(self, numbers: Sequence[int]) -> Counter[str]:
        """How many of these examples have each word and each slot name."""
        prompts = [self.memory(number).episode.prompt for number in numbers]
        return Counter(x for p in prompts for x in {*map(lexeme, p.words), *(f"<{name}>" for name in p.names if name)})
