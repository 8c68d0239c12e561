"""The paper's Table 2: from a sentence alone, is the first action the one that the teacher then showed?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dsl.actions import Action
from dsl.forms import Scene
from learners.alignment import Move, script
from learners.lesson import Cell, Shown
from learners.training import is_met


@dataclass(frozen=True)
class Trial:
    """A cell's whole sentence, after any that only led up to it, in the scene of its first action."""

    words: str
    shown: Shown

    @property
    def scene(self) -> Scene:
        return self.shown.scene

    def is_met_by(self, action: Action) -> bool:
        return is_met(self.shown, action)


def trials(cells: Sequence[Cell]) -> Iterator[Trial]:
    """One for each cell that has words and an action. What the earlier steps did is known, as it is in a replay."""
    firsts = {move.cells[0]: move.shown for move in script(cells) if isinstance(move, Move) and move.position == 0}
    lead: list[str] = []
    for cell in cells:
        if cell.shown and cell.sentence:
            yield Trial(". ".join([*lead, cell.sentence]), firsts[cell.id])
        lead = [] if cell.shown else [*lead, cell.sentence.rstrip(".")]
