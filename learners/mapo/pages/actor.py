"""The actor for pages. Code assistance leaves few enough programs to list, so the policy is normalised over them.

The policy is the shared prior times the exponential of the network's score, which is how tutor ranks with it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from dsl.inverse import attempt
from learners.lesson import Shown
from learners.mapo.actor import Actor
from learners.mapo.episodes import Program, Prompts, pad_prompts, stacked
from learners.mapo.network import Policy
from learners.mapo.objectives import ENTROPY, Objective, weigh
from learners.mapo.pages import network
from learners.mapo.pages.reading import Programs, lines, read
from learners.mapo.pages.space import space
from learners.neural.layers import IMPOSSIBLE, NUMPY, Array, Compute, Weights, log_softmax
from learners.training import is_met

PROGRAMS, LINES, WORDS, SLOTS = 64, 12, 24, 128  # the one shape to which examples are cut or padded


class Demonstration(NamedTuple):
    """Words, and the action that they led to. No form is given."""

    words: str
    shown: Shown

    def episode(self) -> Step:
        return Step(*self)


class Step:
    def __init__(self, sentence: str, shown: Shown) -> None:
        words, offered, inverted, priors = space(sentence, shown.scene, shown)
        priors = {form: priors[form] for form in sorted(priors, key=str) if len(lines(form)) <= LINES}
        priors = dict(sorted(priors.items(), key=lambda pair: pair[0] not in offered)[:PROGRAMS])
        self.shown, self.forms, self.prior = shown, list(priors), np.array(list(priors.values()), np.float32)
        self.names: list[Program] = [(crc32(str(form).encode()),) for form in self.forms]
        self.prompt, self.programs = read(words, self.forms, shown.scene, WORDS)
        self._inverted = [k for k, form in enumerate(self.forms) if form in inverted]
        self.offered = np.array([form in offered for form in self.forms], bool)

    def search(self) -> list[Program]:
        return [self.names[k] for k in self._inverted if self.rewards(k)]

    def rewards(self, k: int) -> bool:
        intent = attempt(self.shown.scene, self.forms[k])
        return intent is not None and intent.action is not None and is_met(self.shown, intent.action)


class Batch(NamedTuple):
    prompts: Prompts
    programs: Programs
    prior: Array  # [prompts, programs]; IMPOSSIBLE for padding
    weight: Array


def _log_policy(compute: Compute, weights: Weights, batch: Batch) -> Array:
    fits = network.scores(compute, weights, batch.prompts, batch.programs)
    return log_softmax(compute.xp, batch.prior + fits, batch.prior > IMPOSSIBLE)


def _batch(policy: Policy, steps: Sequence[Step]) -> Batch:
    tokens = stacked([step.programs.tokens + 1 for step in steps], PROGRAMS, LINES) - 1
    rest = (stacked([step.programs[k] for step in steps], PROGRAMS, LINES) for k in range(1, len(Programs._fields)))
    prior = np.where(tokens[..., 0] >= 0, stacked([step.prior for step in steps], PROGRAMS), np.float32(IMPOSSIBLE))
    prompts = pad_prompts([step.prompt for step in steps], policy.vocabulary, WORDS, SLOTS)
    return Batch(prompts, Programs(tokens, *rest), prior, np.zeros_like(prior))


class PageActor(Actor[Step]):
    @staticmethod
    def loss(compute: Compute, weights: Weights, batch: Batch) -> Array:
        xp, logp = compute.xp, _log_policy(compute, weights, batch)
        return -xp.sum((batch.weight - ENTROPY * xp.exp(logp)) * logp) / len(logp)

    @staticmethod
    def initial_weights(episode: Step, words: int, width: int, seed: int) -> Weights:
        return network.initial_weights(episode.prompt, words, width, seed)

    def act(
        self, policy: Policy, numbers: Sequence[int], objective: Objective, clip: float, seed: Sequence[int]
    ) -> tuple[Batch, float]:
        random, rewards = np.random.default_rng(seed), 0
        batch = _batch(policy, [self.memory(number).episode for number in numbers])
        for number, logp, row in zip(numbers, _log_policy(NUMPY, policy.weights, batch), batch.weight, strict=True):
            memory = self.memory(number)
            names = memory.episode.names
            if not names:
                continue
            explored, drawn = np.argsort(-logp[: len(names)] - random.gumbel(size=(2, len(names)))).tolist()
            if untried := [k for k in explored if names[k] not in memory.spent and names[k] not in memory.buffer]:
                memory.spent.add(names[untried[0]])
                self._judge(number, untried[0])
            inside = sorted((k for k, name in enumerate(names) if name in memory.buffer), key=lambda k: -logp[k])
            known, rewarded = drawn[0] in inside, self._judge(number, drawn[0])
            weights, row[drawn[0]] = weigh(objective, clip, logp[inside], rewarded, known, random)
            for position, weight in weights.items():
                row[inside[position]] += weight
            rewards += rewarded
        return batch, rewards / len(numbers)

    def _judge(self, number: int, k: int) -> bool:
        memory = self.memory(number)
        if memory.episode.names[k] not in memory.buffer and memory.episode.rewards(k):
            self._discover(number, memory.episode.names[k])
        return memory.episode.names[k] in memory.buffer

    def test(self, policy: Policy, numbers: Sequence[int]) -> int:
        """From the words alone: what only the demonstration could have suggested is left out."""
        solved = 0
        for step in (self.memory(number).episode for number in numbers):
            if step.offered.any():
                logp = _log_policy(NUMPY, policy.weights, _batch(policy, [step]))[0, : len(step.forms)]
                solved += step.rewards(int(np.where(step.offered, logp, -np.inf).argmax()))
        return solved
