"""The page programmer's network. It shares the table programmer's encoder, and has keys and variables as that does.

A token earns nats only from the words that refer to it, and each word pays once, to the token that accounts for it
best. So a longer form gains nothing by its length, and a form's score does not depend on its rivals.
"""

from __future__ import annotations

import numpy as np

from learners.mapo.episodes import Prompt, Prompts
from learners.mapo.network import WORD_WIDTH, add_encoder, read_words
from learners.mapo.pages.reading import LINKS, PLACES, VARIABLES, Programs
from learners.neural.layers import Array, Compute, Initialiser, Weights, dense, gru

_LEAST, _MOST = np.array(list(LINKS.values()), np.float32).T


def initial_weights(prompt: Prompt, words: int, width: int, seed: int) -> Weights:
    new = Initialiser(seed)
    add_encoder(new, words, prompt.word_features.shape[-1], width)
    new.dense("key", WORD_WIDTH + prompt.slot_features.shape[-1], width)
    new.dense("place", PLACES, width)
    new.gru("decoder", width, width)
    new.dense("query", width, width, 0.3)
    for name, inputs in (("state", width), ("word", width), ("slot", prompt.slot_features.shape[-1])):
        new.dense(f"gate.{name}", inputs, len(LINKS), 0.1)
    return new.weights


def credits(compute: Compute, weights: Weights, prompts: Prompts, programs: Programs) -> Array:
    """What each word would pay each token, in nats: [prompts, programs, time, words]."""
    xp = compute.xp
    encoded = read_words(compute, weights, prompts)
    keys = dense(weights, "key", xp.concat([3 * weights["words"][prompts.slot_ids], prompts.slot_features], axis=-1))
    chosen = xp.arange(len(keys))[:, None, None], xp.maximum(programs.tokens, 0)
    places = xp.astype(programs.places[..., None] >> xp.arange(PLACES) & 1, xp.float32)
    states = _decode(compute, weights, keys[chosen] + dense(weights, "place", places), programs)

    queries = dense(weights, "query", states).reshape(len(keys), -1, keys.shape[-1])
    attended = (queries @ encoded.mT).reshape(*states.shape[:3], -1, 1) * keys.shape[-1] ** -0.5
    by_token = dense(weights, "gate.state", states) + 3 * dense(weights, "gate.slot", prompts.slot_features)[chosen]
    gates = attended + by_token[..., None, :] + dense(weights, "gate.word", encoded)[:, None, None]
    paid = xp.max(prompts.links[chosen] * (_LEAST + (_MOST - _LEAST) / 2 * (1 + xp.tanh(gates / 2))), axis=-1)
    return paid * (programs.tokens >= 0)[..., None]


def _decode(compute: Compute, weights: Weights, given: Array, programs: Programs) -> Array:
    """Each expression is read from the keys of its arguments, and the state that results is its own variable's key."""
    xp = compute.xp
    names = xp.arange(VARIABLES)[:, None]

    def step(variables: Array, row: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        key, binds, takes = row[0], row[1][..., None, None], row[2][..., None, None]
        arguments = xp.sum(xp.where((names >= binds) & (names < binds + takes), variables, 0), axis=-2)
        state = gru(xp, weights, "decoder", arguments, key)
        return xp.where(names == binds, state[..., None, :], variables), state

    start = xp.zeros((*given.shape[:2], VARIABLES, given.shape[-1]), dtype=given.dtype)
    rows = tuple(xp.moveaxis(array, 2, 0) for array in (given, programs.binds, programs.takes))
    return xp.moveaxis(compute.scan(step, start, rows)[1], 0, 2)


def scores(compute: Compute, weights: Weights, prompts: Prompts, programs: Programs) -> Array:
    """[prompts, programs]."""
    return compute.xp.sum(compute.xp.max(credits(compute, weights, prompts, programs), axis=2), axis=-1)
