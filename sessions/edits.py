"""The changes that can be made to a session. Each gives a new session; none touches its task."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from dsl.errors import TutorError
from dsl.forms import Scene
from dsl.text import placeholder
from learners.lesson import Advice, Cell, Shown
from sessions.session import Session


def place(session: Session, cell: int) -> int:
    """Where the cell with this id stands, from 0."""
    for index, one in enumerate(session.cells):
        if one.id == cell:
            return index
    raise TutorError("That cell is no longer there.")


def find(session: Session, cell: int) -> Cell:
    return session.cells[place(session, cell)]


def add_cell(session: Session, sentence: str, at: int | None = None) -> tuple[Session, int]:
    """Also gives the new cell's id."""
    cell, cells = Cell(max((cell.id for cell in session.cells), default=0) + 1, sentence), list(session.cells)
    at = len(cells) if at is None else at
    cells.insert(at, cell)
    return _stale_from(replace(session, cells=tuple(cells)), at + 1), cell.id


def reword(session: Session, cell: int, sentence: str) -> Session:
    return _stale_from(put(session, replace(find(session, cell), sentence=sentence)), place(session, cell))


def add_action(session: Session, cell: int, shown: Shown) -> Session:
    old = find(session, cell)
    return _stale_from(put(session, replace(old, shown=(*old.shown, shown))), place(session, cell) + 1)


def keep_actions(session: Session, cell: int, positions: Sequence[int]) -> Session:
    """Drop the cell's other actions, with what was said about them."""
    return _stale_from(put(session, _with_only(find(session, cell), positions)), place(session, cell))


def split(session: Session, cell: int, position: int) -> tuple[Session, int]:
    """Move the actions from `position` on into a new cell without words. Also gives that cell's id."""
    old = find(session, cell)
    changed, new = add_cell(session, "", place(session, cell) + 1)
    rest = replace(_with_only(old, range(position, len(old.shown))), id=new, sentence="")
    return replace(put(put(changed, _with_only(old, range(position))), rest), stale=session.stale), new


def move(session: Session, cell: int, to: int) -> Session:
    cells, start = list(session.cells), place(session, cell)
    to = max(0, min(to, len(cells) - 1))
    cells.insert(to, cells.pop(start))
    return session if to == start else _stale_from(replace(session, cells=tuple(cells)), min(start, to))


def delete(session: Session, cell: int) -> Session:
    rest = tuple(one for one in session.cells if one.id != cell)
    return _stale_from(replace(session, cells=rest, stale=session.stale - {cell}), place(session, cell))


def advice(session: Session, cell: int, position: int) -> Advice:
    return find(session, cell).advice.get(position, Advice())


def advise(session: Session, cell: int, position: int, said: Advice) -> Session:
    old = find(session, cell)
    return put(session, replace(old, advice={**old.advice, position: said}))


def put(session: Session, cell: Cell) -> Session:
    """Replace the cell that has this one's id."""
    return replace(session, cells=tuple(cell if old.id == cell.id else old for old in session.cells))


def given(session: Session) -> dict[str, str]:
    """The values that the demonstration starts with."""
    return {**session.inputs, **{name: placeholder(name) for name in session.secrets}}


def outputs(actions: Iterable[Shown]) -> dict[str, str]:
    """What these actions read. Of several readings under one name, the last."""
    return {name: value for shown in actions for name, value in shown.action.outputs(shown.scene.page).items()}


def rescened(session: Session, corrected: str = "") -> Session:
    """Give each action the request, inputs and earlier outputs that now come before it.

    An action keeps the request and the values that it was shown with, except for the `corrected` input: under others it
    would have been another action. One whose scene is right already is kept, since the learner knows it by identity.
    """
    values, cells = given(session), []
    for cell in session.cells:
        actions = []
        for shown in cell.shown:
            own = {name: text for name, text in shown.scene.values.items() if name in session.inputs}
            own.pop(corrected, None)
            actions.append(_in_scene(shown, shown.scene.request or session.request, values | own))
            values = values | outputs([shown])
        cells.append(cell if tuple(actions) == cell.shown else replace(cell, shown=tuple(actions)))
    return replace(session, cells=tuple(cells))


def _in_scene(shown: Shown, request: str, values: Mapping[str, str]) -> Shown:
    if (shown.scene.request, shown.scene.values) == (request, values):
        return shown
    return replace(shown, scene=Scene(shown.scene.page, request, values, today=shown.scene.today))


def _with_only(cell: Cell, positions: Sequence[int]) -> Cell:
    said = {new: cell.advice[old] for new, old in enumerate(positions) if old in cell.advice}
    return replace(cell, shown=tuple(cell.shown[position] for position in positions), advice=said)


def _stale_from(session: Session, index: int) -> Session:
    return replace(session, stale=session.stale | {cell.id for cell in session.cells[index:]})
