"""Beam search for a sentence's forms, within the grammar or, as in the paper, without it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dsl.text import words
from learners.neural.layers import IMPOSSIBLE, log_softmax
from learners.semparse.grammar import BEGINNING, COPY, START, Stack, advance
from learners.semparse.network import TINY
from learners.semparse.parser import Parser
from learners.semparse.reading import Written

WIDTH = 8
LONGEST = 36


class Hypothesis(NamedTuple):
    written: tuple[Written, ...]
    nats: float
    stack: Stack


def search(parser: Parser, said: tuple[str, ...], *, constrained: bool, width: int = WIDTH) -> list[Hypothesis]:
    """Complete sequences, likeliest first. Unconstrained, an ungrammatical one takes its place in the beam and dies."""
    vocabulary, memory = parser.vocabulary, parser.encode(said)
    size, copy = len(vocabulary.tokens), vocabulary.index[COPY]
    copyable = np.array([bool(words(word)) for word in said])
    live, done = [Hypothesis((), 0.0, BEGINNING)], list[Hypothesis]()
    states, picks = memory.start, np.array([vocabulary.index[START]])
    for _ in range(LONGEST):
        copied = (picks[:, None] - size == np.arange(len(said))).astype(np.float32)
        states = parser.moved(memory, states, np.where(picks < size, picks, copy), copied)
        ahead = parser.outlook(memory, states)
        allowed = vocabulary.allowed([one.stack[0] for one in live]) if constrained else True
        writes = log_softmax(np, ahead.logits, allowed)
        pointed = parser.alignment(memory, ahead.attention, np.full(len(live), copy))
        copies = np.where(copyable, writes[:, [copy]] + np.log(pointed + TINY), IMPOSSIBLE)
        writes[:, copy] = IMPOSSIBLE
        totals = np.hstack([writes, copies]) + np.array([[one.nats] for one in live])
        floor = done[width - 1].nats if len(done) >= width else IMPOSSIBLE / 2
        grown: list[Hypothesis] = []
        origins: list[tuple[int, int]] = []
        for flat in np.argsort(-totals, axis=None)[:width].tolist():
            row, pick = divmod(flat, totals.shape[1])
            stack = advance(live[row].stack, vocabulary.tokens[pick] if pick < size else COPY)
            if stack is None or totals[row, pick] < floor:
                continue
            written = (*live[row].written, vocabulary.tokens[pick] if pick < size else pick - size)
            (grown if stack else done).append(Hypothesis(written, float(totals[row, pick]), stack))
            origins += [(row, pick)] if stack else []
        done.sort(key=lambda one: -one.nats)
        if not grown:
            break
        rows, picks = np.array(origins).T
        live, states = grown, states[rows]
    return done[:width]
