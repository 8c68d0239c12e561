"""How likely each word of a sentence is from each of some pieces."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from learners.led.chain import Floats
from learners.led.lexicon import Counts, Lexicon, Sentence
from learners.led.pieces import Sources


class Emissions:
    """A piece mixes rows of the lexicon with copies. The mixture is fixed, so this outlasts a change of parameters."""

    def __init__(self, text: str, sources: Sequence[Sources], lexicon: Lexicon) -> None:
        self.sentence = Sentence(text, lexicon)
        mixtures = [self.sentence.mixture(one) for one in sources]
        self._rows = sorted({0, *(row for shares, _ in mixtures for row in shares)})
        place = {row: k for k, row in enumerate(self._rows)}
        self._shares = np.zeros((len(sources), len(self._rows)))
        self._copies = np.zeros((len(sources), len(self.sentence.words)))
        for k, (shares, copies) in enumerate(mixtures):
            self._shares[k, [place[row] for row in shares]] = list(shares.values())
            self._copies[k] = copies

    def background(self) -> Floats:
        return self.sentence.theta(0)

    def ratios(self) -> Floats:
        """For each piece and word, how many times likelier the word is than from the background."""
        return (self._shares @ self.sentence.theta(self._rows) + self._copies) / self.background()

    def count(self, aligned: Floats, counts: Counts) -> None:
        """Share each word out among the rows of the lexicon, given how much of it is aligned to each piece."""
        theta = self.sentence.theta(self._rows)
        found = theta * (self._shares.T @ (aligned / (self._shares @ theta + self._copies)))
        found[0] += 1 - aligned.sum(axis=0)  # the spare seats
        np.add.at(counts.words, (np.array(self._rows)[:, None], self.sentence.columns), found)
