"""The leaves of a task: a step learned from a move, or made from a form."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from dsl.forms import Form, conjuncts
from dsl.tasks import Habits, Node, Reading, Step, Stop
from learners.alignment import Move
from learners.habits import habits_of
from learners.prior import is_bound
from learners.protocol import Backend, Candidate
from learners.ranking import rank_shown

READINGS, MASS = 24, 0.99  # a step keeps at most so many readings, and no more than hold this much of the posterior
LEAST = 0.4  # with less than this in its readings, a step was not understood


@dataclass(frozen=True)
class Learned:
    """The nodes for a run of moves, and how many moves that was."""

    nodes: tuple[Node, ...]
    count: int


@dataclass(frozen=True)
class Learner:
    backend: Backend
    # By cell and position: each move as its step was last learned, in any loop's scene and with any group.
    stepped: dict[tuple[int, int], tuple[Move, tuple[int, ...]]] = field(default_factory=dict, compare=False)

    def candidates(self, move: Move, group: Sequence[int] = ()) -> Sequence[Candidate]:
        key = ("candidates", move.shown, move.words, move.advice, self.backend, tuple(group))
        return move.scene.remember(
            key, lambda: rank_shown(move.words, move.shown, self.backend, move.advice, group).candidates
        )

    def readings(self, move: Move, group: Sequence[int] = ()) -> tuple[Reading, ...]:
        kept: list[Reading] = []
        for one in self.candidates(move, group)[:READINGS]:
            if sum(reading.p for reading in kept) < MASS:
                kept.append(Reading(one.form, round(one.p, 4)))
        return tuple(kept)

    def best(self, move: Move) -> Form | None:
        return next((reading.form for reading in self.readings(move)), None)

    def step(self, move: Move, later: Sequence[Move] = (), group: Sequence[int] = ()) -> Step | Stop:
        readings = self.readings(move, group)
        self.stepped[move.cells[0], move.position] = move, tuple(group)
        if sum(reading.p for reading in readings) < LEAST:
            if move.op == "type" and readings and move.action.text == readings[0].form.args[-1]:
                return Stop(move.cells, "tutor cannot tell where that text came from. Make it an input, or say it.")
            what = "which elements are meant" if group else "why that element was chosen"
            return Stop(move.cells, f"tutor cannot express {what}. Say what singles it out, or pin a reading.")
        return Step(move.cells, move.words, readings, move.position, habits_of(move, later))


def made(cells: tuple[int, ...], words: str, form: Form, shown: int | None = None, commits: bool = False) -> Step:
    """A step whose form follows from the procedure around it."""
    return Step(cells, words, (Reading(form, 1.0),), shown, Habits(commits=commits))


def cells_of(moves: Iterable[Move]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(cell for move in moves for cell in move.cells))


def words_of(moves: Iterable[Move]) -> str:
    return ", ".join(dict.fromkeys(move.words for move in moves if move.words))


def set_of(form: Form | None) -> Form | None:
    """The elements among which an action form finds its target."""
    target = form.args[0] if form and form.args else None
    return target.child() if isinstance(target, Form) and target.op in ("the", "any", "every") else None


def anchors_of(form: Form | None) -> list[Form]:
    """The parts of a form's target that say which record is meant."""
    pieces = conjuncts(among) if (among := set_of(form)) else []
    return [p for p in pieces if p.op == "in_rows" or (p.operator.relation and (is_bound(p) or "current()" in str(p)))]
