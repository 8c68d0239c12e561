"""How much each reading weighs when choosing a question. A posterior from one example is too sure of itself."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dsl.forms import Form
from learners.alignment import Move
from learners.prior import sources_in
from learners.protocol import Candidate
from learners.sentences import echoes, says

TEMPER = 0.6  # the power that the posterior is raised to
UNSPOKEN = 0.5  # the share of a coincidence's credit that is withheld where the words say nothing of that value
READINGS, FAINT = 40, 0.01  # so many readings are weighed, of those with this much of the best one's weight


def beliefs(move: Move, candidates: Sequence[Candidate]) -> tuple[list[Form], NDArray[np.float64]]:
    """All the forms, the weightiest first, and the probabilities of those first ones that are worth weighing."""
    withheld = [
        0.0 if _is_spoken(one.form, move) else UNSPOKEN * max(0.0, one.prior.get("coincidence", 0.0))
        for one in candidates
    ]
    weights = (np.array([one.p for one in candidates]) * np.exp(-np.array(withheld))) ** TEMPER
    order = np.argsort(-weights, kind="stable")
    best = weights[order[:READINGS]]
    best = best[best >= FAINT * best[:1]]
    return [candidates[k].form for k in order.tolist()], best / best.sum()


def _is_spoken(form: Form, move: Move) -> bool:
    """Whether the words, or the field's caption, name an input that a form uses or refer to the request."""
    return any(
        echoes(f"{move.words} {move.name}", str(source.args[0]))
        if source.op == "input"
        else says(move.words, " ".join(source.operator.cues))
        for source in sources_in(form)
    )
