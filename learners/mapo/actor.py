"""An actor owns some examples and their buffers. It explores, and turns the policy's programs into weighted batches."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from learners.mapo import decoding
from learners.mapo.decoding import Decoder, Trace
from learners.mapo.episodes import Node, Program, Prompt, Steps, lexeme, pad_prompts, pad_steps, round_up
from learners.mapo.network import Batch, Policy
from learners.mapo.objectives import MOST_PROGRAMS, Objective, weigh

BUFFER_BEAM = 12  # a buffer's probability is summed over this many prefixes at a time; the rest adds little
TEST_BEAM = 8


class Episode(Protocol):
    """One example, ready to be played."""

    @property
    def prompt(self) -> Prompt: ...

    def root(self, keep: set[Program]) -> Node:
        """The empty program. Nodes on the prefixes in `keep` will be visited again, and are worth caching."""

    def search(self) -> list[Program]:
        """Rewarded programs, found without the policy."""

    def rewards(self, node: Node) -> bool: ...

    def solved(self, traces: Sequence[Trace]) -> bool:
        """Whether the answer that a beam stands for is right."""


class Example(Protocol):
    """What is sent to an actor."""

    def episode(self) -> Episode: ...


@dataclass(frozen=True)
class Padding:
    """The multiples to which a world's batches are padded."""

    words: int
    slots: int
    choices: int
    steps: int


@dataclass
class _Memory:
    episode: Episode
    buffer: set[Program] = field(default_factory=set)
    prefixes: set[Program] = field(default_factory=set)
    spent: set[Program] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.root = self.episode.root(self.prefixes)

    def add(self, programs: Sequence[Program]) -> None:
        self.buffer.update(programs)
        self.prefixes.update(decoding.prefixes(programs))


class Actor:
    def __init__(self, examples: Mapping[int, Example], padding: Padding) -> None:
        self._examples, self._padding = examples, padding
        self._memories: dict[int, _Memory] = {}
        self._found: list[tuple[int, Program]] = []

    def _memory(self, number: int) -> _Memory:
        if number not in self._memories:
            self._memories[number] = _Memory(self._examples[number].episode())
        return self._memories[number]

    def search(self, numbers: Sequence[int]) -> dict[int, list[Program]]:
        found = {number: self._memory(number).episode.search() for number in numbers}
        # Millions of cached objects would otherwise be walked by every full collection.
        gc.collect()
        gc.freeze()
        return found

    def remember(self, buffers: Mapping[int, Sequence[Program]]) -> None:
        for number, programs in buffers.items():
            if number in self._examples:
                self._memory(number).add(programs)

    def discoveries(self) -> list[tuple[int, Program]]:
        """The rewarded programs that the policy has found since this was last asked."""
        found, self._found = self._found, []
        return found

    def census(self, numbers: Sequence[int]) -> Counter[str]:
        """How many of these examples have each word and each slot name."""
        prompts = [self._memory(number).episode.prompt for number in numbers]
        return Counter(x for p in prompts for x in {*map(lexeme, p.words), *(f"<{name}>" for name in p.names if name)})

    def act(
        self, policy: Policy, numbers: Sequence[int], objective: Objective, clip: float, seed: Sequence[int]
    ) -> tuple[Batch, float]:
        """A batch for these examples, and the share of their on-policy draws that were rewarded."""
        random = np.random.default_rng(seed)
        memories = [self._memory(number) for number in numbers]
        prompts, roots = [m.episode.prompt for m in memories], [m.root for m in memories]
        decoder = Decoder(policy, prompts)
        explored = decoder.walk(roots, decoding.sample(random, [m.spent for m in memories]))
        for number, memory, traces in zip(numbers, memories, explored, strict=True):
            for trace in traces:
                self._judge(number, trace)
                decoding.spend(trace, memory.spent)
        inside = decoder.walk(roots, self._replay(objective, random, memories))
        drawn = decoder.walk(roots, decoding.sample(random))
        weighted, rewards = [], 0
        for number, memory, traces, (draw,) in zip(numbers, memories, inside, drawn, strict=True):
            known = draw.node.program in memory.buffer
            rewarded = self._judge(number, draw)
            rewards += rewarded
            traces = [trace for trace in traces if trace.node.program in memory.buffer]
            weights, outside = weigh(objective, clip, [trace.logp for trace in traces], rewarded, known, random)
            pairs = [*((traces[i], weight) for i, weight in weights.items()), (draw, outside)]
            weighted.append([(trace.steps(), weight) for trace, weight in pairs if weight])
        gc.collect(1)
        gc.freeze()
        return self._batch(policy, prompts, weighted), rewards / len(numbers)

    def _replay(self, objective: Objective, random: np.random.Generator, memories: list[_Memory]) -> decoding.Chooser:
        within = [memory.prefixes for memory in memories]
        if objective in ("iml", "reinforce"):
            # IML weighs a buffer's programs alike, so a uniform sample stands for it. REINFORCE has no use for one.
            count = BUFFER_BEAM if objective == "iml" else 0
            buffers = [sorted(memory.buffer) for memory in memories]
            within = [decoding.prefixes(b[i] for i in random.permutation(len(b))[:count]) for b in buffers]
            return decoding.beam(BUFFER_BEAM, within, np.inf)
        return decoding.beam(BUFFER_BEAM, within)

    def _judge(self, number: int, trace: Trace) -> bool:
        memory, program = self._memories[number], trace.node.program
        if program not in memory.buffer and memory.episode.rewards(trace.node):
            memory.add([program])
            self._found.append((number, program))
        return program in memory.buffer

    def _batch(self, policy: Policy, prompts: list[Prompt], weighted: list[list[tuple[list[Trace], float]]]) -> Batch:
        padding = self._padding
        paths = [path for group in weighted for path, _ in group]
        length = round_up(max(map(len, paths), default=0), padding.steps)
        nodes = (step.before.node for path in paths for step in path if step.before)
        choices = round_up(max((len(node.choices) for node in nodes), default=0), padding.choices)
        taken = np.full((length, len(prompts), MOST_PROGRAMS), -1, np.int32)
        weight = np.zeros(taken.shape[1:], np.float32)
        rows: list[list[tuple[int, Node] | None]] = [[None] * MOST_PROGRAMS for _ in range(length * len(prompts))]
        for q, group in enumerate(weighted):
            for k, (path, weight[q, k]) in enumerate(group):
                for t, step in enumerate(path):
                    assert step.before is not None
                    rows[t * len(prompts) + q][k] = (step.before.token, step.before.node)
                    taken[t, q, k] = step.choice
        flat = pad_steps(rows, MOST_PROGRAMS, choices, policy.flags)
        steps = Steps(*(array.reshape(length, len(prompts), *array.shape[1:]) for array in flat))
        return Batch(pad_prompts(prompts, policy.vocabulary, padding.words, padding.slots), steps, taken, weight)

    def test(self, policy: Policy, numbers: Sequence[int]) -> int:
        """How many of these examples the policy gets right."""
        solved = 0
        for start in range(0, len(numbers), 64):
            memories = [self._memory(number) for number in numbers[start : start + 64]]
            decoder = Decoder(policy, [m.episode.prompt for m in memories])
            beams = decoder.walk([m.root for m in memories], decoding.beam(TEST_BEAM))
            solved += sum(m.episode.solved(traces) for m, traces in zip(memories, beams, strict=True))
        return solved
