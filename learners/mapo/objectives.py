"""How much each rewarded program weighs in a gradient step. Rewards are 0 or 1, so no other program weighs anything.

MAPO splits the expected reward into a part inside the buffer and a part outside it. Inside, the likeliest programs
are enumerated and one draw stands for the rest. Outside, one on-policy draw counts, unless it fell in the buffer.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Objective = Literal["mapo", "mml", "iml", "reinforce", "augmented"]
CLIP = 0.1  # the least that a buffer may weigh
ENTROPY = 0.01  # the weight of the bonus for keeping options open
ENUMERATED = 2
MOST_PROGRAMS = ENUMERATED + 2


def _expectation(logp: NDArray[np.float64], random: np.random.Generator) -> dict[int, float]:
    """Unbiased weights for an expectation over programs that are listed likeliest first."""
    share = np.exp(logp - logp[0])
    share /= share.sum()
    weights = dict(enumerate(share[:ENUMERATED].tolist()))
    if rest := float(share[ENUMERATED:].sum()):
        weights[int(random.choice(range(ENUMERATED, len(share)), p=share[ENUMERATED:] / rest))] = rest
    return weights


def weigh(
    objective: Objective, clip: float, inside: Sequence[float], rewarded: bool, known: bool, random: np.random.Generator
) -> tuple[dict[int, float], float]:
    """The weights of the buffer's programs, by position, and that of the on-policy draw.

    `inside` has the buffer's log-probabilities, likeliest first. `rewarded` and `known` say whether the draw was
    right, and whether the buffer had it already. `clip` is the least that the buffer as a whole may weigh.
    """
    logp = np.array(inside, np.float64)
    if objective == "reinforce" or not len(logp):
        return {}, float(rewarded)
    if objective == "augmented":
        return {0: clip}, (1 - clip) * rewarded
    if objective == "iml":
        return _expectation(np.zeros_like(logp), random), 0.0
    mass = 1.0 if objective == "mml" else min(1.0, max(float(np.exp(logp).sum()), clip))
    weights = {i: mass * weight for i, weight in _expectation(logp, random).items()}
    # The draw is from the whole policy, so it falls outside the buffer with probability 1 - mass by itself.
    return weights, float(rewarded and not known and objective == "mapo")
