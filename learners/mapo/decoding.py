"""Runs the programmer on numpy, for many prompts at once. Programs that start alike share that work."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from learners.mapo import network
from learners.mapo.episodes import Node, Program, Prompt, pad_prompts, pad_steps
from learners.mapo.network import Policy
from learners.neural.layers import NUMPY, Array

NEGLIGIBLE = 10.0  # nats below the best prefix


class Trace(NamedTuple):
    """A program so far, with how it was reached."""

    node: Node
    logp: float
    before: Trace | None = None
    choice: int = -1  # a position in the choices of the node before

    @property
    def token(self) -> int:
        return self.before.node.choices[self.choice] if self.before else -1

    def steps(self) -> list[Trace]:
        """From the first choice to the last."""
        return [*self.before.steps(), self] if self.before else []


# Given a prompt's position, its open traces and their choices' log-probabilities: the (trace, choice) pairs to follow.
Chooser = Callable[[int, Sequence[Trace], Array], Iterable[tuple[int, int]]]
Onlooker = Callable[[Trace, Array, Array], None]  # a trace, its choices' log-probabilities, and its attention


class Decoder:
    """Encodes its prompts once, for any number of walks."""

    def __init__(self, policy: Policy, prompts: Sequence[Prompt]) -> None:
        self._policy = policy
        self._memory = network.encode(NUMPY, policy.weights, pad_prompts(prompts, policy.vocabulary))

    def walk(self, roots: Sequence[Node], chooser: Chooser, onlooker: Onlooker | None = None) -> list[list[Trace]]:
        """For each prompt, the traces that the chooser followed to their end, likeliest first."""
        weights, memory = self._policy.weights, self._memory
        ended = [[] if root.choices else [Trace(root, 0.0)] for root in roots]
        live = {q: [Trace(root, 0.0)] for q, root in enumerate(roots) if root.choices}
        state, places = network.begin(np, weights, memory, 1), np.array([[q, 0] for q in live])[:, None]
        while live:
            if len(live) < len(memory.keys):
                memory = network.Memory(*(array[list(live)] for array in self._memory))
            state = network.State(*(array[places[..., 0], places[..., 1]] for array in state))
            choices = max(len(trace.node.choices) for traces in live.values() for trace in traces)
            rows = [[(trace.token, trace.node) for trace in traces] for traces in live.values()]
            steps = pad_steps(rows, places.shape[1], choices, self._policy.flags)
            state = network.advance(np, weights, memory, state, steps)
            logp, looked = network.choose(NUMPY, weights, memory, state, steps)
            following: dict[int, list[Trace]] = {}
            parents: dict[int, list[tuple[int, int]]] = {}
            for row, (q, traces) in enumerate(live.items()):
                for i, trace in enumerate(traces if onlooker else ()):
                    assert onlooker is not None
                    onlooker(trace, logp[row, i, : len(trace.node.choices)], looked[row, i])
                for i, choice in chooser(q, traces, logp[row]):
                    trace = traces[i]
                    grown = Trace(trace.node.child(choice), trace.logp + logp.item(row, i, choice), trace, choice)
                    if grown.node.choices:
                        following.setdefault(q, []).append(grown)
                        parents.setdefault(q, []).append((row, i))
                    else:
                        ended[q].append(grown)
            live, width = following, max(map(len, following.values()), default=0)
            places = np.array([found + found[:1] * (width - len(found)) for found in parents.values()])
        return [sorted(traces, key=lambda trace: -trace.logp) for traces in ended]


def prefixes(programs: Iterable[Program]) -> set[Program]:
    return {program[:n] for program in programs for n in range(1, len(program) + 1)}


def beam(width: int, within: Sequence[Container[Program]] | None = None, margin: float = NEGLIGIBLE) -> Chooser:
    """Follow the likeliest prefixes; with `within`, only those of each prompt's known programs."""

    def chooser(q: int, traces: Sequence[Trace], logp: Array) -> list[tuple[int, int]]:
        allowed = None if within is None else within[q]
        offers = [
            (trace.logp + row[choice], i, choice)
            for i, (trace, row) in enumerate(zip(traces, logp[: len(traces)].tolist(), strict=True))
            for choice, slot in enumerate(trace.node.choices)
            if allowed is None or (*trace.node.program, slot) in allowed
        ]
        best = nlargest(width, offers)
        return [(i, choice) for score, i, choice in best if score >= best[0][0] - margin]

    return chooser


def sample(random: np.random.Generator, spent: Sequence[Container[Program]] | None = None) -> Chooser:
    """Draw one program from the policy; with `spent`, one that starts with none of a prompt's used-up prefixes."""

    def chooser(q: int, traces: Sequence[Trace], logp: Array) -> list[tuple[int, int]]:
        node = traces[0].node
        order = np.argsort(-logp[0, : len(node.choices)] - random.gumbel(size=len(node.choices))).tolist()
        fresh = (c for c in order if spent is None or (*node.program, node.choices[c]) not in spent[q])
        return [] if (choice := next(fresh, None)) is None else [(0, choice)]

    return chooser


def spend(trace: Trace, spent: set[Program]) -> None:
    """Systematic exploration's record: a program that was tried, and each prefix that this leaves nothing below."""
    while trace.before:
        node = trace.before.node
        spent.add((*node.program, trace.token))
        if not all((*node.program, slot) in spent for slot in node.choices):
            return
        trace = trace.before
