"""The parser as a backend: it scores the forms that are found for it, proposes its own, and shows its attention."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp

import numpy as np
from numpy.typing import NDArray

from dsl.forms import Form, Scene
from learners.protocol import Candidate, Evidence, Frame, Grid
from learners.semparse.beam import search
from learners.semparse.parser import Parser
from learners.semparse.reading import read_form
from learners.semparse.scoring import Fit
from learners.semparse.sentence import split
from learners.semparse.writing import Writer, choices

_RIVALS = 6
_NO_WORD = "(no word)"


class SemParse:
    def __init__(self, name: str, parser: Parser) -> None:
        self.name, self.parser = name, parser

    def score(self, words: str, forms: Sequence[Form], scene: Scene) -> NDArray[np.float64]:
        return np.asarray(self._fit(words, forms, scene).scores if forms else [], np.float64)

    def propose(self, words: str, scene: Scene) -> Sequence[Form]:
        return [candidate.form for candidate in self._decoded(words, scene, constrained=True)]

    def baseline(self, words: str, scene: Scene) -> list[Candidate]:
        """The paper's parser: the beam's forms by their own probability, with no grammar, search or prior."""
        return self._decoded(words, scene, constrained=False)

    def _decoded(self, words: str, scene: Scene, *, constrained: bool) -> list[Candidate]:
        found: dict[Form, float] = {}
        for hypothesis in search(self.parser, split(words), constrained=constrained):
            if form := read_form(hypothesis.written, words, scene):
                found[form] = found.get(form, 0.0) + exp(hypothesis.nats)
        return sorted((Candidate(form, p) for form, p in found.items()), key=lambda candidate: -candidate.p)

    def _fit(self, words: str, forms: Sequence[Form], scene: Scene) -> Fit:
        said, writer, known = split(words), Writer(words, scene), self.parser.vocabulary.index
        return Fit(self.parser, said, [choices(writer.write(form), said, known) for form in forms])

    def explain(self, words: str, form: Form, scene: Scene) -> Evidence:
        """A frame for each token: where the decoder looked, what it credits the token to, and what else it weighed."""
        fit, said = self._fit(words, [form], scene), [word or _NO_WORD for word in split(words)]
        heard, written = fit.heard, [str(choice) for choice in fit.tree.choices]
        factors = {"unexpected tokens": float(fit.losses[0])}
        for word, nats in zip(said, fit.credits[0].tolist(), strict=True):
            name = word if word == _NO_WORD else f"“{word}”"
            factors[name] = factors.get(name, 0.0) + nats
        frames = []
        for node, choice in enumerate(fit.tree.choices[1:], 1):
            rivals = [k for k in np.argsort(-heard.following[node - 1])[:_RIVALS] if heard.following[node - 1, k] > 0]
            names, so_far = [self.parser.vocabulary.tokens[k] for k in rivals], written[1 : node + 1]
            grids = [
                Grid("Attention", so_far, said, heard.attention[:node].astype(float)),
                Grid("Copied from, or credited to", so_far, said, heard.alignment[1 : node + 1].astype(float)),
                Grid("Likeliest tokens", ["p"], names, heard.following[node - 1 : node, rivals].astype(float)),
            ]
            notes = {
                "made by": "copying" if choice.word else "writing",
                "p": f"{heard.chance[node]:.3f}",
                "p without the words": f"{fit.baseline[node]:.3f}",
                "gain": f"{fit.gains[node]:.2f}",
            }
            frames.append(Frame(f"Token {node}: {choice}", grids, notes))
        return Evidence(factors, frames)
