"""The network: a bidirectional encoder, and a decoder with attention and copying.

One softmax covers every pair of a token and a position of the sentence. Summed over the positions it is the chance
of writing the token. The pairs of the token `<copy>` are the chances of copying each word. A word that is a cue of an
operator raises their pair, so an operator that no label uses can still be written.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from learners.neural import vectors
from learners.neural.layers import Array, Compute, Initialiser, Weights, attention, bigru, dense, gru, log_softmax

WIDTH, EMBEDDING = 64, 40
SHAPES = 5  # flags of how a word is written
_DROPOUT = 0.25
_MOST_AFFINITY = 6.0
TINY = 1e-20


class Source(NamedTuple):
    """Sentences, as [batch, position, ...]."""

    features: Array  # each word's vector and shape
    cues: Array  # how surely it is a cue of each token
    present: Array


class Memory(NamedTuple):
    states: Array
    affinity: Array  # of each position for each token, as a factor
    present: Array
    start: Array  # the decoder's first state


class Outlook(NamedTuple):
    """What the decoder expects next, as [batch, time, ...]."""

    logits: Array
    attention: Array


class Batch(NamedTuple):
    source: Source
    tokens: Array  # [batch, time], beginning with <start>
    copied: Array  # [batch, time, position]: the words that each token is a copy of, or zeros
    counted: Array  # [batch, time - 1]: 1 for a token and 0 for padding


def initial(tokens: int, seed: int) -> Weights:
    new = Initialiser(seed)
    new.table("tokens", tokens, EMBEDDING, 0.3)
    new.dense("word", vectors.WIDTH + SHAPES, EMBEDDING, 3.0)
    new.bigru("encoder", 2 * EMBEDDING, WIDTH)
    new.gru("decoder", EMBEDDING, WIDTH)
    new.dense("start", WIDTH, WIDTH)
    new.dense("copied", WIDTH, EMBEDDING)
    new.dense("query", WIDTH, WIDTH)
    new.dense("mix", 2 * WIDTH, WIDTH)
    new.dense("write", WIDTH, tokens)
    new.dense("affinity", WIDTH, tokens, 0.1)
    return new.weights | {"cue": np.array([3.0], np.float32)}


def encode(compute: Compute, weights: Weights, source: Source) -> Memory:
    xp = compute.xp
    hints = source.cues @ weights["tokens"] / xp.sqrt(1 + xp.sum(source.cues, axis=-1, keepdims=True))
    words = compute.drop(xp.concat([dense(weights, "word", source.features), hints], axis=-1), _DROPOUT)
    states = compute.drop(bigru(compute, weights, "encoder", words, source.present), _DROPOUT)
    learned = _MOST_AFFINITY * xp.tanh(dense(weights, "affinity", states) / _MOST_AFFINITY)
    start = xp.tanh(dense(weights, "start", states[:, 0]))
    return Memory(states, xp.exp(learned + weights["cue"] * source.cues), source.present, start)


def fed(xp: Any, weights: Weights, memory: Memory, tokens: Array, copied: Array) -> Array:
    """The decoder's input after each token. After a copy it includes the state of the word that was copied."""
    shares = copied / (xp.sum(copied, axis=-1, keepdims=True) + TINY)
    return weights["tokens"][tokens] + shares @ dense(weights, "copied", memory.states)


def moved(xp: Any, weights: Weights, state: Array, x: Array) -> Array:
    return gru(xp, weights, "decoder", state, x)


def outlook(compute: Compute, weights: Weights, memory: Memory, states: Array) -> Outlook:
    xp = compute.xp
    attended = attention(xp, dense(weights, "query", states), memory.states, memory.present)
    mixed = xp.tanh(dense(weights, "mix", xp.concat([states, attended @ memory.states], axis=-1)))
    return Outlook(
        dense(weights, "write", compute.drop(mixed, _DROPOUT)) + xp.log(attended @ memory.affinity), attended
    )


def alignment(xp: Any, memory: Memory, attended: Array, tokens: Array) -> Array:
    """[batch, time, position]: the attention once it is known which token was written."""
    joint = attended * memory.affinity.mT[xp.arange(tokens.shape[0])[:, None], tokens]
    return joint / xp.sum(joint, axis=-1, keepdims=True)


def loss(compute: Compute, weights: Weights, batch: Batch) -> Array:
    """Nats for each form. The softmax is over all tokens: as in the paper, training knows nothing of the grammar."""
    xp, memory = compute.xp, encode(compute, weights, batch.source)
    inputs = compute.drop(fed(xp, weights, memory, batch.tokens[:, :-1], batch.copied[:, :-1]), _DROPOUT)

    def step(state: Array, row: tuple[Array]) -> tuple[Array, Array]:
        state = moved(xp, weights, state, row[0])
        return state, state

    states = xp.moveaxis(compute.scan(step, memory.start, (xp.moveaxis(inputs, 1, 0),))[1], 0, 1)
    ahead, wanted, copied = outlook(compute, weights, memory, states), batch.tokens[:, 1:], batch.copied[:, 1:] > 0
    written = xp.take_along_axis(log_softmax(xp, ahead.logits, True), wanted[..., None], axis=-1)[..., 0]
    pointed = xp.sum(alignment(xp, memory, ahead.attention, wanted) * copied, axis=-1)
    total = written + xp.log(xp.where(xp.any(copied, axis=-1), pointed + TINY, 1.0))
    return -xp.sum(total * batch.counted) / wanted.shape[0]
