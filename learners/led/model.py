"""LED as a backend. For a whole form the alignments are summed out exactly, so scoring needs no approximation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dsl.forms import ROLES, Form, Scene
from learners.led.chain import ROLE_NUMBER, SEATS, Floats
from learners.led.emissions import Emissions
from learners.led.lexicon import Lexicon
from learners.led.pieces import Piece, pieces, sources
from learners.protocol import Evidence, Grid

_SHOWN = 1.0  # a key with fewer expected words than this has learned nothing to show


@dataclass(frozen=True)
class Seated:
    """Some forms against one sentence. Ratios are to the background's probability of each word."""

    pieces: Sequence[Piece]
    ratios: Floats  # pieces by words
    totals: Floats  # forms by words by roles: the sum over the role's seats
    seats: Floats  # forms by 1 by roles

    @property
    def by_role(self) -> Floats:
        return self.totals / self.seats


@dataclass(frozen=True)
class Led:
    name: str
    parameters: Lexicon

    def score(self, words: str, forms: Sequence[Form], scene: Scene) -> Floats:
        """log p(words | form), less the log-probability of the same words from the background alone."""
        return np.asarray(self.parameters.chain.word_by_word(self.seated(words, forms, scene).by_role).sum(axis=-1))

    def seated(self, words: str, forms: Sequence[Form], scene: Scene) -> Seated:
        numbers: dict[Piece, int] = {}
        places = [(k, numbers.setdefault(p, len(numbers))) for k, form in enumerate(forms) for p in pieces(form)]
        has = np.zeros((len(forms), len(numbers)))
        has[[k for k, _ in places], [number for _, number in places]] = 1
        ratios = Emissions(words, [sources(piece.form, scene) for piece in numbers], self.parameters).ratios()
        members = np.eye(len(ROLES))[[ROLE_NUMBER[piece.role] for piece in numbers]]
        taken = (has @ members)[:, None, :]
        seats = np.maximum(SEATS, taken)
        return Seated(
            list(numbers), ratios, np.tensordot(has, ratios[:, :, None] * members[:, None], 1) + seats - taken, seats
        )

    def propose(self, words: str, scene: Scene) -> Sequence[Form]:
        """LED only weighs forms that are grounded in the page, and the shared search finds those."""
        return ()

    def explain(self, words: str, form: Form, scene: Scene) -> Evidence:
        from learners.led.evidence import evidence

        return evidence(self, words, form, scene)

    def lexicon(self) -> Grid:
        """The paper's Figure 6, for every key that the training data had, the most used first."""
        lexicon = self.parameters
        used = lexicon.counts.words.sum(axis=1)
        rows = [k for k in np.argsort(-used, kind="stable").tolist() if k and used[k] >= _SHOWN]
        keys = [lexicon.keys[k] for k in rows]
        return Grid("Lexicon: p(word | key)", keys, lexicon.words[1:], lexicon.theta[rows, 1:])

    def transitions(self) -> Grid:
        """The paper's Table 3. Without syntax every row is the same."""
        return Grid("Transitions: p(next role | role)", ROLES, ROLES, self.parameters.chain.steps)
