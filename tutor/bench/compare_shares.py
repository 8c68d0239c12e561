"""What the comparison's two tables share: intervals, and a backend that ignores the words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dsl.forms import Form, Scene
from learners.protocol import Evidence

_RESAMPLES = 2000


def interval(lessons: Sequence[Sequence[float]]) -> str:
    """A mean with its 95% bootstrap interval. Whole lessons are resampled, as the results of one go together."""
    totals = np.array([(sum(results), len(results)) for results in lessons if results])
    if not len(totals):
        return "-"
    drawn = totals[np.random.default_rng(0).integers(len(totals), size=(_RESAMPLES, len(totals)))].sum(axis=1)
    low, high = np.percentile(100 * drawn[:, 0] / drawn[:, 1], [2.5, 97.5])
    return f"{totals[:, 0].sum() / totals[:, 1].sum():.1%} ({low:.0f} to {high:.0f})"


class Wordless:
    """Finds every form equally fitting, and so leaves the ranking to the shared search and prior."""

    name = "wordless"

    def score(self, words: str, forms: Sequence[Form], scene: Scene) -> NDArray[np.float64]:
        return np.zeros(len(forms))

    def propose(self, words: str, scene: Scene) -> Sequence[Form]:
        return ()

    def explain(self, words: str, form: Form, scene: Scene) -> Evidence:
        return Evidence({})
