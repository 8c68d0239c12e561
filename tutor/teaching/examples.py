"""A second demonstration, on another instance. Its actions narrow the cells that are there already."""

from __future__ import annotations

from dataclasses import dataclass, replace

from dsl.actions import Action
from dsl.errors import TutorError
from learners.lesson import Shown
from sessions import edits
from sessions.session import Session
from tutor.teaching.notebook import Spot


@dataclass
class Example:
    url: str
    request: str
    values: dict[str, str]  # its inputs, and the outputs read so far
    remaining: list[Spot]  # the actions that have not been shown again yet

    @classmethod
    def of(cls, session: Session, url: str) -> Example:
        spots = [Spot(cell.id, position) for cell in session.cells for position in range(len(cell.shown))]
        if not spots:
            raise TutorError("Show the task once before you give another example of it.")
        return cls(url, session.request, edits.given(session), spots)

    def match(self, session: Session, action: Action) -> Spot:
        """The next action of the first demonstration that is of this kind. Those before it were not needed here."""
        cells = {cell.id: cell for cell in session.cells}
        for spot in self.remaining:
            shown = cells[spot.cell].shown[spot.position :] if spot.cell in cells else ()
            if shown and shown[0].action.verb == action.verb:
                return spot
        raise TutorError(f"No step that is left is a {action.verb}, so this one was not kept. /done ends the example.")

    def add(self, session: Session, spot: Spot, shown: Shown) -> Session:
        del self.remaining[: self.remaining.index(spot) + 1]
        self.values = self.values | edits.outputs([shown])
        said = edits.advice(session, *spot)
        return edits.advise(session, *spot, replace(said, examples=(*said.examples, shown)))
