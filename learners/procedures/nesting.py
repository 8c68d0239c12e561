"""Loops whose passes differ, because a step inside them has a condition or is only described."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from dsl.tasks import ForEach, Node, Stop
from learners.alignment import Move
from learners.lesson import Cell
from learners.phrases import parts, quantifies, says_again
from learners.procedures.listing import lists_for
from learners.procedures.passes import Passes, alike, said_pass
from learners.procedures.repeating import loop_over
from learners.procedures.revealing import turns_page
from learners.procedures.steps import Learned, Learner

Line = Move | Cell


def nested_loop(
    learner: Learner, lines: Sequence[Line], build: Callable[[list[Line]], tuple[Node, ...]]
) -> Learned | None:
    """The loop that some lines open with, and how many lines it takes. `build` reads a pass as a lesson of its own."""
    first = lines[0]
    if not isinstance(first, Move) or not (length := _first_pass(first, lines)):
        return None
    passes, turns, count = _further_passes(first, lines, length)
    pattern = next((one for one in passes if any(_branches(line, one[0]) for line in one[1:])), None)
    if pattern is None:
        return None

    def body(moves: Sequence[Move]) -> tuple[Node, ...]:
        """The moves are the pattern's last ones, as the loop sees them."""
        seen = {(move.cells, move.position): move for move in moves}
        return build([line for old in pattern if (line := _as_seen(old, seen)) is not None])

    lead, *rest = _moves(pattern)
    others = (_moves(one) for one in passes if one is not pattern)
    found = Passes([[replace(lead, words=first.words), *rest], *others], turns, body)
    if not (nodes := loop_over(learner, found, True, [])):
        return None
    # What cannot be expressed in a pass must stop the run before the first of them.
    stops = [inner for node in nodes if isinstance(node, ForEach) for inner in node.body if isinstance(inner, Stop)]
    return Learned((*stops, *nodes), count)


def _as_seen(line: Line, seen: dict[tuple[tuple[int, ...], int], Move]) -> Line | None:
    return seen.get((line.cells, line.position)) if isinstance(line, Move) else line


def _moves(lines: Sequence[Line]) -> list[Move]:
    return [line for line in lines if isinstance(line, Move)]


def _branches(line: Line, lead: Line) -> bool:
    """A condition before the loop's first action says which records it is for, and is no branch."""
    found = parts(line.sentence)
    shares_a_cell = isinstance(line, Move) and isinstance(lead, Move) and line.cells[0] == lead.cells[0]
    return any(
        part.opener not in ("", "when") and not (shares_a_cell and part.trailing) for part in found[shares_a_cell:]
    )


def _first_pass(first: Move, lines: Sequence[Line]) -> int:
    """Up to where the teacher starts again, or else to the move that brings the list back. 0 where there is no loop."""
    moves, said = _moves(lines), quantifies(first.words)
    for k, line in enumerate(lines[1:], 1):
        if isinstance(line, Move) and line.cells[0] != first.cells[0] and _leads_again(first, line):
            if said or says_again(line.sentence):
                return k
        elif isinstance(line, Cell) and said and says_again(line.sentence):
            return k
    return lines.index(moves[said_pass(moves) - 1]) + 1 if said else 0


def _leads_again(first: Move, move: Move) -> bool:
    if first.target < 0 or move.target < 0:
        return False
    if first.op in ("type", "select"):
        return alike(first, move) and any(lists_for([first, move]))
    if first.op == "click" and _is_fixed(first):
        return first.name == move.name and alike(first, move)
    return alike(first, move) and move.page.get("role", move.target) != "button"


def _is_fixed(move: Move) -> bool:
    """Whether a control has the same name in every record."""
    return bool(move.name and move.page.among("text", move.name).sum() > 1)


def _further_passes(first: Move, lines: Sequence[Line], length: int) -> tuple[list[list[Line]], list[Move], int]:
    """All the passes that were shown, the page turns between them, and how many lines that is."""
    passes, turns = [list(lines[:length])], list[Move]()
    for count, line in enumerate(lines[length:], length):
        if isinstance(line, Cell):
            if not says_again(line.sentence):
                return passes, turns, count
        elif _leads_again(first, line):
            passes.append([line])
        elif turns_page(line):
            turns.append(line)
        elif len(passes) > 1 and _is_part_of(line, passes[-1], passes[0]):
            passes[-1].append(line)
        else:
            return passes, turns, count
    return passes, turns, len(lines)


def _is_part_of(move: Move, this: Sequence[Line], first: Sequence[Line]) -> bool:
    """A later pass is over once it has done what the first one ended with."""
    done, ending = _moves(this), _moves(first)[-1]
    over = ending is first[0] or (len(done) > 1 and done[-1].name == ending.name and alike(ending, done[-1]))
    known = any(one.name == move.name and alike(one, move) for one in _moves(first)[1:])
    return move.cells == done[0].cells or (not over and (known or _branches(move, this[0])))
