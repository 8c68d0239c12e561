"""Runs of moves that repeat one another, which are the passes of a loop."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dsl.forms import Form
from dsl.grids import column_names
from dsl.inverse import contains
from dsl.page import Page
from dsl.structure import make, records
from dsl.tasks import Node
from learners.alignment import Move
from learners.phrases import continues, repeats
from learners.procedures.revealing import turns_page
from learners.procedures.steps import Learner

LONGEST_PASS = 12


@dataclass(frozen=True)
class Passes:
    """Runs of moves that do the same thing, and the page turns between them."""

    passes: list[Sequence[Move]]
    turns: list[Move]
    body: Callable[[Sequence[Move]], Sequence[Node]] | None = None  # reads the first pass, where the passes differ

    @property
    def moves(self) -> list[Move]:
        return [*(move for one in self.passes for move in one), *self.turns]

    @property
    def leads(self) -> list[Move]:
        return [one[0] for one in self.passes]


def runs(moves: Sequence[Move], same_list: Callable[[Move, Move], bool]) -> list[Passes]:
    """The ways in which the first moves repeat, those that cover most first."""
    tried = (_passes(moves, length, same_list) for length in range(1, min(LONGEST_PASS, len(moves) // 2) + 1))
    return sorted((one for one in tried if len(one.passes) > 1), key=lambda one: -len(one.moves))


def _passes(moves: Sequence[Move], length: int, same_list: Callable[[Move, Move], bool]) -> Passes:
    found, at = Passes([moves[:length]], []), length
    while at < len(moves):
        turned = turns_page(moves[at]) and not turns_page(moves[0])
        block = moves[at + turned : at + turned + length]
        if len(block) < length or not all(map(alike, moves[:length], block)):
            break
        lead, before = block[0], found.passes[-1][-1]
        own_words = lead.cells[0] != before.cells[0] and lead.sentence not in ("", moves[0].sentence)
        # A teacher may give each item of a list a sentence of its own.
        if own_words and not (continues(lead.sentence) or repeats(lead.sentence) or same_list(moves[0], lead)):
            break
        found.turns.extend(moves[at : at + turned])
        found.passes.append(block)
        at += turned + length
    return found


def alike(one: Move, other: Move) -> bool:
    if one.op != other.op or (one.op in ("read", "press", "call") and one.action.text != other.action.text):
        return False
    if one.target < 0 or one.find(other.page) == other.target:
        return True
    if any(one.page.get(column, one.target) != other.page.get(column, other.target) for column in ("tag", "role")):
        return False
    if one.op in ("tick", "untick", "read") or (one.name and one.name == other.name):
        return True
    if one.op in ("type", "select"):
        return bool(_column(one)) and _column(one) == _column(other)
    return make(one.page, one.target) == make(other.page, other.target)


def _column(move: Move) -> str:
    names, of_element = column_names(move.page)
    code = of_element[move.target]
    return names[code] if code >= 0 else re.sub(r"\d+", "", move.page.get("field", move.target))


def said_pass(moves: Sequence[Move]) -> int:
    """How long the only pass that was shown is: until the list is back, or the cell that says "for each" ends."""
    first = moves[0]
    left = first.target >= 0 and len(moves) > 1 and first.find(moves[1].page) is None
    if left and not _shows_list(first, moves[1].page):
        return next((k for k, move in enumerate(moves) if k and _shows_list(first, move.page)), len(moves))
    if re.match(r"\W*(?:for|with|on) (?:each|every|all)\b", first.sentence, re.IGNORECASE):
        return sum(move.cells == first.cells for move in moves)
    return next((k for k, move in enumerate(moves) if k and not _answers(move)), len(moves))


def _shows_list(move: Move, page: Page) -> bool:
    record = int(records(move.page)[move.target])
    if record < 0:
        return True
    theirs = [i for i in move.page.children(int(move.page["parent"][record])) if i != record][:5]
    texts = {move.page.text_of(i) for i in theirs}
    roots = np.flatnonzero(records(page) == np.arange(len(page)))[:200].tolist()
    return not theirs or any(page.text_of(i) in texts for i in roots)


def _answers(move: Move) -> bool:
    """Whether a move is in a dialog, which belongs to the action that opened it."""
    return move.op in ("accept", "dismiss") or (move.target >= 0 and contains(move.scene, Form("overlay"), move.target))


def body_of(learner: Learner, found: Passes, rest: Sequence[Move], start: int) -> list[Node]:
    """Each step of the first pass, with the later passes as further examples of it."""
    passes = found.passes
    if found.body:
        return list(found.body(passes[0][start:]))
    steps: list[Node] = []
    for k in range(start, len(passes[0])):
        move, others = passes[0][k], tuple(one[k].shown for one in passes[1:4])
        move = replace(move, advice=replace(move.advice, examples=move.advice.examples + others))
        steps.append(learner.step(move, [*passes[0][k + 1 :], *rest]))
    return steps
