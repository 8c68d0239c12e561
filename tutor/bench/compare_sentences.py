"""The paper's Table 2: from a sentence alone, is the first action the one that the teacher then showed?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dsl.actions import Action
from dsl.forms import Scene
from dsl.page import Page
from learners.candidates import normal
from learners.lesson import Cell, Shown


@dataclass(frozen=True)
class Trial:
    """A cell's whole sentence, after any that only led up to it, in the scene of its first action."""

    words: str
    shown: Shown

    @property
    def scene(self) -> Scene:
        return self.shown.scene

    def is_met_by(self, action: Action) -> bool:
        """An output's name is not in the sentence, so a read is right if it gives the same text from the same place."""
        wanted, page = normal(self.shown)[1], self.scene.page
        if action.verb == wanted.verb == "read" and action.target is not None and wanted.target is not None:
            nested = page.holds(action.target, wanted.target) or page.holds(wanted.target, action.target)
            return nested and page.content(action.target) == page.content(wanted.target)
        return normal(Shown(self.scene, action))[1] == wanted


def trials(cells: Sequence[Cell]) -> Iterator[Trial]:
    """One for each cell that has words and an action. What the earlier steps did is known, as it is in a replay."""
    lead: list[str] = []
    earlier: list[Shown] = []
    for cell in cells:
        if not cell.shown:
            lead.append(cell.sentence.rstrip("."))
            continue
        if cell.sentence:
            first = cell.shown[0]
            used = frozenset(one.action.text for one in earlier if one.action.text)
            current = _still_there(earlier[-1], first.scene.page) if earlier else None
            scene = replace(first.scene, current=current, used=used)
            yield Trial(". ".join([*lead, cell.sentence]), replace(first, scene=scene))
        lead, earlier = [], [*earlier, *cell.shown]


def _still_there(shown: Shown, page: Page) -> int | None:
    target = normal(shown)[1].target
    rows = np.flatnonzero(page["uid"] == shown.scene.page["uid"][target]) if target is not None else []
    return int(rows[0]) if len(rows) else None
