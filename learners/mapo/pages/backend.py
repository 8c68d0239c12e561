"""The `mapo` backend: the page programmer's score, with the table programmer's opinion of any table expression."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dsl.forms import Form, Scene
from learners.mapo.episodes import pad_prompts
from learners.mapo.network import Policy
from learners.mapo.pages import evidence, network
from learners.mapo.pages.reading import Programs, read
from learners.mapo.tables.asking import agreement
from learners.neural.layers import NUMPY, Array
from learners.protocol import Evidence

TABLE_NATS = 3.0  # for a table expression that the table programmer is sure of
_AT_ONCE = 128  # forms; the arrays of a long sentence and many forms would outgrow the processor's cache


class Mapo:
    def __init__(self, name: str, policy: Policy) -> None:
        self.name, self._policy = name, policy

    def _credits(self, words: str, forms: Sequence[Form], scene: Scene) -> Array:
        """[forms, lines, words]."""
        prompt, programs = read(words, forms, scene)
        prompts = pad_prompts([prompt], self._policy.vocabulary)
        return network.credits(NUMPY, self._policy.weights, prompts, Programs(*(a[None] for a in programs)))[0]

    def score(self, words: str, forms: Sequence[Form], scene: Scene) -> NDArray[np.float64]:
        scores = TABLE_NATS * np.array(agreement(words, forms, scene), np.float64)
        for start in range(0, len(forms), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            scores[some] += self._credits(words, forms[some], scene).max(axis=1).sum(axis=1)
        return scores

    def propose(self, words: str, scene: Scene) -> Sequence[Form]:
        return ()

    def explain(self, words: str, form: Form, scene: Scene) -> Evidence:
        paid = self._credits(words, [form], scene)[0].astype(np.float64)
        factors = evidence.factors(form, paid)
        if agreed := agreement(words, [form], scene)[0]:
            factors["the table programmer agrees"] = TABLE_NATS * agreed
        return Evidence(factors, evidence.frames(words, form, scene, paid, self))
