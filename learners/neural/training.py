"""The learner that the neural backends share: Adam on JAX, with averaged weights, checkpoints and resuming."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from dsl.errors import TutorError
from learners.neural import archive
from learners.neural.layers import Array, Compute, Weights

try:
    import jax
    import optax
except ImportError as error:
    raise TutorError("Training needs JAX. Install tutor with its [train] extra.") from error

Loss = Callable[[Compute, Weights, Any], Array]


@dataclass(frozen=True)
class Schedule:
    steps: int
    seed: int = 0
    rate: float = 0.002  # at its peak; it falls to a tenth by the last step
    decay: float = 0.05  # of the weights, as a share of the rate
    averaged: float = 0.05  # the share of the steps that the final weights are averaged over


def _halved(one: Array, other: Array) -> Array:
    half = jax.numpy.bfloat16
    return jax.numpy.dot(one.astype(half), other.astype(half), preferred_element_type=jax.numpy.float32)


# In half precision, which recent processors multiply three times as fast, on the way back too.
_rough_dot = jax.custom_vjp(_halved)
_rough_dot.defvjp(
    lambda one, other: (_halved(one, other), (one, other)),
    lambda given, slope: (
        _halved(slope, given[1].T),
        _halved(jax.lax.optimization_barrier(given[0].T), slope),  # type: ignore[no-untyped-call]
    ),
)


def _compute(key: Array) -> Compute:
    uses = count()

    def drop(x: Array, rate: float) -> Array:
        return x * jax.random.bernoulli(jax.random.fold_in(key, next(uses)), 1 - rate, x.shape) / (1 - rate)

    return Compute(jax.numpy, jax.lax.scan, drop, _rough_dot)


class Learner:
    """Holds the weights. A batch is any tree of arrays, and each new set of shapes is compiled once."""

    def __init__(self, loss: Loss, weights: Weights, schedule: Schedule) -> None:
        warm = max(1, min(50, schedule.steps // 10))
        rate = optax.warmup_cosine_decay_schedule(
            schedule.rate / 10, schedule.rate, warm, max(schedule.steps, warm + 1), schedule.rate / 10
        )
        optimiser = optax.chain(optax.clip_by_global_norm(5.0), optax.adamw(rate, weight_decay=schedule.decay))
        span = max(1.0, schedule.averaged * schedule.steps)

        def update(state: Any, batch: Any, step: Array) -> tuple[Any, Array]:
            now, average, moments = state
            compute = _compute(jax.random.fold_in(jax.random.key(schedule.seed), step))
            value, gradient = jax.value_and_grad(lambda at: loss(compute, at, batch))(now)
            change, moments = optimiser.update(gradient, moments, now)
            now = optax.apply_updates(now, change)
            share = 1 / jax.numpy.minimum(span, step / 4 + 1)
            return (now, optax.incremental_update(now, average, share), moments), value

        self.step = 0
        self._update = jax.jit(update, donate_argnums=0)
        self._state = jax.tree.map(jax.numpy.array, (weights, weights, optimiser.init(weights)))

    def update(self, batch: Any) -> float:
        """Take one step, and return the loss before it."""
        self._state, value = self._update(self._state, batch, self.step)
        self.step += 1
        return float(value)

    @property
    def weights(self) -> Weights:
        return {name: np.array(array) for name, array in self._state[0].items()}

    @property
    def average(self) -> Weights:
        """A running average of the recent weights, which is steadier than the last ones: these are the ones to use."""
        return {name: np.array(array) for name, array in self._state[1].items()}

    def save(self, path: Path, run: str, progress: Mapping[str, Any]) -> None:
        """Write a checkpoint. `run` identifies the data and settings, and `progress` is the caller's own."""
        arrays = {str(i): np.asarray(leaf) for i, leaf in enumerate(jax.tree.leaves(self._state))}
        archive.save(path, arrays, {"run": run, "step": self.step, "progress": progress})

    def resume(self, path: Path, run: str) -> dict[str, Any]:
        """Carry on from a checkpoint of the same run, if there is one, and return its progress."""
        if not path.exists():
            return {}
        arrays, record = archive.load(path)
        if record.get("run") != run:
            raise TutorError(f"{path} is a checkpoint of other data or settings. Remove it, or train elsewhere.")
        self._state = jax.tree.unflatten(jax.tree.structure(self._state), [arrays[str(i)] for i in range(len(arrays))])
        self.step = record["step"]
        return dict(record["progress"])
