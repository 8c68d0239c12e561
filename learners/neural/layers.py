"""Layers as pure functions of a flat mapping of named weights."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any  # numpy's or JAX's; the array API has no common static type
Weights = dict[str, Array]
IMPOSSIBLE = -1e9  # the score of a padded choice; finite, so that its gradient is too


def _loop(step: Callable[[Any, Any], tuple[Any, Array]], carry: Any, inputs: Sequence[Array]) -> tuple[Any, Array]:
    outputs = []
    for row in zip(*inputs, strict=True):
        carry, output = step(carry, row)
        outputs.append(output)
    return carry, np.stack(outputs)


@dataclass(frozen=True)
class Compute:
    """All that differs between running and training.

    `scan(step, carry, inputs)` folds over the first axis of a tuple of arrays, and `drop(x, rate)` is dropout.
    """

    xp: Any = np
    scan: Callable[..., tuple[Any, Array]] = _loop
    drop: Callable[[Array, float], Array] = lambda x, rate: x
    rough_dot: Callable[[Array, Array], Array] = np.dot  # of two matrices, where three digits will do


NUMPY = Compute()


class Initialiser:
    """Collects seeded starting weights, a layer at a time."""

    def __init__(self, seed: int) -> None:
        self.weights: Weights = {}
        self._random = np.random.default_rng(seed)

    def table(self, name: str, rows: int, width: int, scale: float = 0.1) -> None:
        self.weights[name] = self._random.normal(0, scale, (rows, width)).astype(np.float32)

    def dense(self, name: str, inputs: int, outputs: int, gain: float = 1.0) -> None:
        self.table(f"{name}.w", inputs, outputs, gain / inputs**0.5)
        self.weights[f"{name}.b"] = np.zeros(outputs, np.float32)

    def gru(self, name: str, inputs: int, width: int) -> None:
        self.dense(f"{name}.input", inputs, 3 * width)
        self.dense(f"{name}.state", width, 3 * width)

    def bigru(self, name: str, inputs: int, width: int) -> None:
        self.gru(f"{name}.forward", inputs, width // 2)
        self.gru(f"{name}.backward", inputs, width // 2)


def dense(weights: Weights, name: str, x: Array) -> Array:
    # One large product is several times faster in numpy than a stack of small ones.
    flat = x.reshape(-1, x.shape[-1]) @ weights[f"{name}.w"] + weights[f"{name}.b"]
    return flat.reshape(*x.shape[:-1], -1)


def gru(xp: Any, weights: Weights, name: str, state: Array, x: Array) -> Array:
    """The next state of a gated recurrent unit."""
    return _gated(xp, weights, name, state, dense(weights, f"{name}.input", x))


def _gated(xp: Any, weights: Weights, name: str, state: Array, given: Array) -> Array:
    n, held = state.shape[-1], dense(weights, f"{name}.state", state)
    gates = 0.5 + 0.5 * xp.tanh(0.5 * (given[..., : 2 * n] + held[..., : 2 * n]))
    fresh = xp.tanh(given[..., 2 * n :] + gates[..., :n] * held[..., 2 * n :])
    return fresh + gates[..., n:] * (state - fresh)


def bigru(compute: Compute, weights: Weights, name: str, x: Array, present: Array) -> Array:
    """Read [batch, time, inputs] in both directions. `present` is 1 for a word and 0 for padding."""
    xp = compute.xp
    x, present = xp.moveaxis(x, 1, 0), present.T[..., None]

    def read(unit: str, order: int) -> Array:
        def step(state: Array, row: tuple[Array, Array]) -> tuple[Array, Array]:
            state = _gated(xp, weights, unit, state, row[0]) * row[1]
            return state, state

        start = xp.zeros((x.shape[1], weights[f"{unit}.state.w"].shape[0]), dtype=x.dtype)
        return compute.scan(step, start, (dense(weights, f"{unit}.input", x)[::order], present[::order]))[1][::order]

    return xp.moveaxis(xp.concat([read(f"{name}.forward", 1), read(f"{name}.backward", -1)], axis=-1), 0, 1)


def log_softmax(xp: Any, scores: Array, allowed: Array) -> Array:
    """Over the last axis, among the allowed entries."""
    scores = xp.where(allowed, scores, IMPOSSIBLE)
    scores = scores - xp.max(scores, axis=-1, keepdims=True)
    return scores - xp.log(xp.sum(xp.exp(scores), axis=-1, keepdims=True))


def attention(xp: Any, queries: Array, keys: Array, present: Array) -> Array:
    """[batch, queries, width] against [batch, time, width] gives each query's distribution over time."""
    return xp.exp(log_softmax(xp, queries @ keys.mT * keys.shape[-1] ** -0.5, present[:, None, :] > 0))
