"""The E-step: mean-field inference over one example's variables and alignments (the paper's eq. 6 to 8).

With q the product of one distribution for each variable, and b the distribution of alignments, the bound is

    E_q E_b [log p(words, alignments | values)] + H(b) - KL(q || prior) - penalty * E_q [number of invalid pairs]

Given b and the anchor's q, the other variables are independent, so each update below is exact coordinate ascent.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dsl.forms import Scene
from learners.led.chain import ROLE_NUMBER, SEATS, Floats
from learners.led.emissions import Emissions
from learners.led.lexicon import Counts, Lexicon
from learners.led.pieces import Sources, sources
from learners.led.space import Space

ITERATIONS = 20
_SETTLED = 1e-3  # nats


class Inference:
    """All the variables' values lie end to end in `q`. It keeps its state, so each E-step starts from the last."""

    def __init__(self, words: str, space: Space, scene: Scene, lexicon: Lexicon) -> None:
        self.space, self._lexicon = space, lexicon
        variables = space.variables
        values = [value for variable in variables for value in variable.values]
        self.emissions = Emissions(
            words, [Sources((), ()) if v is None else sources(v, scene) for v in values], lexicon
        )
        sizes = [len(variable.values) for variable in variables]
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._owner = np.repeat(np.arange(len(variables)), sizes)
        self._role = np.array([ROLE_NUMBER[variable.role] for variable in variables])
        self._members = np.eye(len(SEATS))[self._role]
        self._seats = np.maximum(SEATS, self._members.sum(axis=0))
        free = [np.ones((size, len(space.anchors)), bool) for size in sizes]
        self._invalid = 1.0 - np.vstack(
            [f if v.valid is None else v.valid for v, f in zip(variables, free, strict=True)]
        )
        self.q = np.concatenate([variable.prior for variable in variables])
        self._log_prior = np.log(self.q)
        self._anchor_prior = np.array([max(1, len(space.anchors) - 1), *[1] * (len(space.anchors) - 1)], float)
        self._anchor_prior /= self._anchor_prior.sum()
        self.q_anchor = self._anchor_prior
        # Averaging logs over a vague q would drown a copied word, so the first alignments average probabilities.
        self._align(self._by_variable(self.q[:, None] * self.emissions.ratios()))

    def of_variable(self, k: int) -> Floats:
        return np.asarray(self.q[self._owner == k])

    def iterate(self, penalty: float, most: int = ITERATIONS) -> Iterator[float]:
        """Update in turn until the bound settles, giving it after each round."""
        logs, last = np.log(self.emissions.ratios()), -np.inf
        background = float(np.log(self.emissions.background()).sum())
        for _ in range(most):
            fit = (self.aligned[self._owner] * logs).sum(axis=1)
            self.q = self._softmax(self._log_prior + fit - penalty * self._invalid @ self.q_anchor)
            odds = np.log(self._anchor_prior) - penalty * self.q @ self._invalid
            self.q_anchor = np.exp(odds - np.logaddexp.reduce(odds))
            bound = background + self._align(np.exp(self._by_variable(self.q[:, None] * logs)))
            bound -= _divergence(self.q, self._log_prior) + _divergence(self.q_anchor, np.log(self._anchor_prior))
            yield (bound := bound - penalty * float(self.q @ self._invalid @ self.q_anchor))
            if bound - last < _SETTLED:
                return
            last = bound

    def count(self, counts: Counts) -> None:
        """Add this example's expected counts."""
        self.emissions.count(self.q[:, None] * self.aligned[self._owner], counts)
        counts.roles[:-1] += self._moves
        counts.roles[-1] += self.roles[:1].sum(axis=0)

    def _align(self, ratios: Floats) -> float:
        """The best b for these ratios of variables by words, and the bound's terms in b."""
        totals = ratios.T @ self._members + self._seats - self._members.sum(axis=0)
        self.by_role: Floats = totals / self._seats
        likelihood, self.roles, self._moves = self._lexicon.chain.posterior(self.by_role)
        self.aligned: Floats = ratios * (self.roles / totals).T[self._role]
        return likelihood

    def _by_variable(self, rows: Floats) -> Floats:
        return np.add.reduceat(rows, self._starts)

    def _softmax(self, odds: Floats) -> Floats:
        return np.exp(odds - np.logaddexp.reduceat(odds, self._starts)[self._owner])


def _divergence(q: Floats, log_prior: Floats) -> float:
    return float(q @ (np.log(np.maximum(q, 1e-300)) - log_prior))
