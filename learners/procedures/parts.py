"""A body while it is being built: the runs that show it, and the parts that they have been cut into."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from dsl.forms import Form, Scene
from dsl.tasks import Node
from learners.alignment import Move
from learners.conditions.cases import Outcome
from learners.language.deeds import Deed


@dataclass(frozen=True, eq=False)
class Run:
    """One example of a body: the whole lesson, or a loop's pass. A record that was left alone has no moves."""

    moves: Sequence[Move]
    start: Scene
    record: int = -1  # the pass's, on the page at its start
    untouched: Outcome = "not taken"  # what it shows that nothing was done here

    def scene_after(self, done: Sequence[Move]) -> Scene:
        """Where the run stood once some of its first moves were done."""
        if len(done) < len(self.moves):
            return self.moves[len(done)].scene
        if not done:
            return self.start
        last = done[-1]
        values = {**last.scene.values, **last.action.outputs(last.page)}
        return last.scene.remember(
            ("after", last.shown),
            lambda: replace(last.scene, page=last.shown.after or last.page, values=values, current=None),
        )


@dataclass(frozen=True, eq=False)
class Part:
    """Some moves of some runs, or with none, a deed that was only described. A lone step has no `nodes` yet."""

    moves: Mapping[Run, Sequence[Move]]
    deeds: Sequence[Deed]
    nodes: tuple[Node, ...] | None = None

    @property
    def first(self) -> Move:
        return next(iter(self.moves.values()))[0]

    @property
    def deed(self) -> Deed | None:
        return self.deeds[0] if self.deeds else None

    @property
    def link(self) -> str:
        return self.deed.link if self.deed else "new"

    @property
    def cells(self) -> tuple[int, ...]:
        shown = (cell for moves in self.moves.values() for move in moves for cell in move.cells)
        return tuple(dict.fromkeys([*shown, *(deed.cell for deed in self.deeds)]))


# Builds a loop's body from its passes, the deeds that were only described among them, and the lead if that is learned.
Body = Callable[[Sequence[Run], tuple[Node, ...] | None], tuple[Node, ...]]
IN_THAT_RECORD = Form("same_row", Form("current"))
