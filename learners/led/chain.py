"""Which role each word comes from: a hidden Markov chain over a, f0, r, f1 and ft.

A role has a fixed number of seats, one for each of its variables and one to spare, and a word takes any seat of its
role alike. An empty seat gives background words. Plain LED is the chain whose every row is the same.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dsl.forms import ROLES

Floats = NDArray[np.float64]
SEATS = np.array([2, 8, 2, 4, 2])
ROLE_NUMBER = {role: k for k, role in enumerate(ROLES)}


@dataclass(frozen=True)
class Chain:
    start: Floats
    steps: Floats  # from the row's role to the column's

    def word_by_word(self, emissions: Floats) -> Floats:
        """The forward algorithm on (..., words, roles): each word's log-probability given those before it."""
        found, ahead = np.zeros(emissions.shape[:-1]), self.start
        for t in range(emissions.shape[-2]):
            joint = ahead * emissions[..., t, :]
            found[..., t] = total = joint.sum(axis=-1)
            ahead = (joint / total[..., None]) @ self.steps
        return np.log(found)

    def posterior(self, emissions: Floats) -> tuple[float, Floats, Floats]:
        """Forward and backward: the log-likelihood, each word's role, and the expected count of each transition."""
        forward, totals, ahead = np.empty_like(emissions), np.empty(len(emissions)), self.start
        for t, emitted in enumerate(emissions):
            joint = ahead * emitted
            totals[t] = joint.sum()
            forward[t] = joint / totals[t]
            ahead = forward[t] @ self.steps
        scaled, backward = emissions / totals[:, None], np.ones_like(emissions)
        for t in range(len(emissions) - 2, -1, -1):
            backward[t] = self.steps @ (scaled[t + 1] * backward[t + 1])
        moves = self.steps * (forward[:-1].T @ (scaled * backward)[1:])
        return float(np.log(totals).sum()), forward * backward, moves

    def best_path(self, emissions: Floats) -> list[int]:
        """Viterbi."""
        if not len(emissions):
            return []
        best = [np.log(self.start * emissions[0])]
        for emitted in emissions[1:]:
            best.append((best[-1][:, None] + np.log(self.steps)).max(axis=0) + np.log(emitted))
        path = [int(best[-1].argmax())]
        for _, earlier in pairwise(reversed(best)):
            path.append(int((earlier + np.log(self.steps[:, path[-1]])).argmax()))
        return path[::-1]
