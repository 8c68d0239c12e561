"""The programmer: an encoder, and a decoder whose vocabulary is a memory of keys.

A token's score is its key against the decoder's output, plus what the words that refer to it and its own flags add.
The chosen key is the next input. A variable's key is the decoder's state when its expression was closed.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from learners.mapo.episodes import Node, Prompt, Prompts, Steps
from learners.neural import archive, vectors
from learners.neural.layers import Array, Compute, Initialiser, Weights, attention, bigru, dense, gru, log_softmax

WORD_WIDTH = 48
DROPOUT = 0.2


class Memory(NamedTuple):
    encoded: Array  # [prompts, words, width]
    present: Array
    keys: Array  # [prompts, slots, width]
    links: Array  # [prompts, words, slots * kinds]
    summary: Array


class State(NamedTuple):
    hidden: Array  # [prompts, programs, width]
    variables: Array  # [prompts, programs, variables, width]


@dataclass(frozen=True)
class Policy:
    weights: Weights
    vocabulary: Mapping[str, int]  # words, and slot names in angle brackets; 0 is any other

    @property
    def flags(self) -> tuple[int, int]:
        """How many flags a node has for its state, and for each choice."""
        return self.weights["situation.w"].shape[0], self.weights["flags.w"].shape[1]

    def save(self, path: Path, record: Mapping[str, Any]) -> None:
        halves = {name: array.astype(np.float16) for name, array in self.weights.items()}
        archive.save(path, halves, {**record, "vocabulary": dict(self.vocabulary)})

    @classmethod
    def load(cls, path: Path) -> Policy:
        weights, record = archive.load(path)
        return cls(weights, msgspec.convert(record["vocabulary"], dict[str, int]))


def add_encoder(new: Initialiser, words: int, features: int, width: int) -> None:
    new.table("words", words + 1, WORD_WIDTH)
    new.dense("word", vectors.WIDTH + WORD_WIDTH + features, width)
    new.bigru("encoder", width, width)


def read_words(compute: Compute, weights: Weights, prompts: Prompts, *features: Array) -> Array:
    """Each word in its context."""
    xp, drop = compute.xp, compute.drop
    meaning = xp.concat([3 * prompts.word_vectors, weights["words"][prompts.word_ids]], axis=-1)
    meaning = drop(meaning, DROPOUT) * drop(prompts.present[..., None], DROPOUT / 4)
    words = dense(weights, "word", xp.concat([meaning, prompts.word_features, *features], axis=-1))
    return drop(bigru(compute, weights, "encoder", words, prompts.present) + xp.tanh(words) / 2, DROPOUT)


def initial_weights(prompt: Prompt, node: Node, words: int, variables: int, width: int, seed: int) -> Weights:
    """Weights that fit a world of which this prompt and node are examples."""
    new, kinds = Initialiser(seed), prompt.links.shape[-1]
    slot_features = prompt.slot_features.shape[-1]
    add_encoder(new, words, prompt.word_features.shape[-1] + slot_features, width)
    new.table("variables", variables, width)
    new.dense("slot", prompt.slot_vectors.shape[-1] + WORD_WIDTH + slot_features + width, width)
    new.dense("key", width, width)
    new.dense("start", width, width)
    new.dense("situation", len(node.state), width)
    new.gru("decoder", width, width)
    new.dense("query", width, width)
    new.dense("output", 3 * width, width)
    new.dense("pointer", width, width)
    new.dense("choice", width, width, 0.1)
    new.dense("gates", width, 2 * kinds, 0.1)
    new.dense("flags", width, len(node.features) // len(node.choices), 0.1)
    return new.weights


def encode(compute: Compute, weights: Weights, prompts: Prompts) -> Memory:
    xp, drop = compute.xp, compute.drop
    reference = xp.max(prompts.links, axis=-1) ** 2  # squared, so that faint likenesses do not add up

    def pooled(strengths: Array, values: Array) -> Array:
        return strengths @ values / xp.maximum(xp.sum(strengths, axis=-1, keepdims=True), 1.0)

    encoded = read_words(compute, weights, prompts, pooled(reference.mT, prompts.slot_features))
    parts = [3 * prompts.slot_vectors, 3 * weights["words"][prompts.slot_ids], prompts.slot_features]
    slots = dense(weights, "slot", xp.concat([*parts, pooled(reference, encoded)], axis=-1))
    keys = dense(weights, "key", drop(xp.maximum(slots, 0), DROPOUT))
    summary = xp.tanh(dense(weights, "start", pooled(prompts.present[:, None, :], encoded)))
    links = xp.moveaxis(prompts.links, 2, 1).reshape(*prompts.present.shape, -1)
    return Memory(encoded, prompts.present, keys, links, summary)


def begin(xp: Any, weights: Weights, memory: Memory, programs: int) -> State:
    hidden = xp.repeat(memory.summary, programs, axis=1)
    return State(hidden, xp.zeros((*hidden.shape[:2], *weights["variables"].shape), dtype=hidden.dtype))


def advance(xp: Any, weights: Weights, memory: Memory, state: State, steps: Steps) -> State:
    """Read the token that was chosen last, and keep a key for the variable that it defined."""
    names = xp.arange(state.variables.shape[2])
    chosen = xp.astype(steps.previous[..., None] == xp.arange(memory.keys.shape[1]), xp.float32)
    key = chosen @ memory.keys + xp.sum(chosen[..., : names.shape[0], None] * state.variables, axis=2)
    hidden = gru(xp, weights, "decoder", state.hidden, key + _situation(xp, weights, steps))
    bound = (steps.binds[..., None] == names)[..., None]
    return State(hidden, xp.where(bound, hidden[:, :, None] + weights["variables"], state.variables))


def _situation(xp: Any, weights: Weights, steps: Steps) -> Array:
    return dense(weights, "situation", xp.astype(steps.state, xp.float32))


def choose(compute: Compute, weights: Weights, memory: Memory, state: State, steps: Steps) -> tuple[Array, Array]:
    """The log-probability of each valid token, and the attention over the words."""
    xp = compute.xp
    count, slots = state.hidden.shape[:2], memory.keys.shape[1]
    looked = attention(xp, 2 * dense(weights, "query", state.hidden), memory.encoded, memory.present)
    seen = xp.concat([state.hidden, looked @ memory.encoded, _situation(xp, weights, steps)], axis=-1)
    output = compute.drop(xp.tanh(dense(weights, "output", seen)), DROPOUT)

    wanted = dense(weights, "choice", output)
    scores = wanted @ memory.keys.mT
    recalled = xp.sum(wanted[:, :, None] * state.variables, axis=-1)
    scores = xp.concat([scores[..., : recalled.shape[-1]] + recalled, scores[..., recalled.shape[-1] :]], axis=-1)

    pointed = attention(xp, 2 * dense(weights, "pointer", output), memory.encoded, memory.present)
    gates = 4 * dense(weights, "gates", output).reshape(*count, 2, -1, 1)
    for head, spread in enumerate((looked, pointed)):
        scores = scores + ((spread @ memory.links).reshape(*count, slots, -1) @ gates[:, :, head])[..., 0]

    flagged = xp.astype(steps.features, xp.float32) @ dense(weights, "flags", output)[..., None]
    scores = xp.take_along_axis(scores, xp.maximum(steps.choices, 0), axis=-1) + flagged[..., 0]
    return log_softmax(xp, scores, steps.choices >= 0), (looked + pointed) / 2


class Batch(NamedTuple):
    """Weighted programs. `steps` and `taken` start with [time, prompts, programs]; `taken` is -1 past the end."""

    prompts: Prompts
    steps: Steps
    taken: Array
    weight: Array  # [prompts, programs]


def likelihood(compute: Compute, weights: Weights, batch: Batch) -> tuple[Array, Array]:
    """Each program's log-probability, and the mean entropy of its steps."""
    xp = compute.xp
    memory = encode(compute, weights, batch.prompts)
    length, prompts, programs = batch.taken.shape

    def step(state: State, row: tuple[Array, Array, Array]) -> tuple[State, Array]:
        state = advance(xp, weights, memory, state, Steps(*row, None, None))
        return state, state.hidden

    def together(array: Array) -> Array:
        return xp.moveaxis(array, 0, 1).reshape(prompts, length * programs, *array.shape[3:])

    # Only the recurrence is sequential. A variable is never rebound, so its last key serves every step.
    last, hidden = compute.scan(step, begin(xp, weights, memory, programs), tuple(batch.steps[:3]))
    state = State(together(hidden), xp.tile(last.variables, (1, length, 1, 1)))
    logp = choose(compute, weights, memory, state, Steps(*map(together, batch.steps)))[0]
    taken = together(batch.taken)[..., None]
    chosen = xp.sum(xp.where(taken == xp.arange(logp.shape[-1]), logp, 0), axis=-1)
    entropy = -xp.sum(xp.where(taken >= 0, xp.exp(logp) * logp, 0), axis=-1)
    chosen, entropy = (xp.sum(x.reshape(prompts, length, programs), axis=1) for x in (chosen, entropy))
    return chosen, entropy / xp.maximum(xp.sum(batch.taken >= 0, axis=0), 1)
