"""Speculating a loop: the runs of moves that would be its passes, one for each item of a list."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from dsl import facts, kinship
from dsl.forms import Form
from dsl.inverse import contains
from dsl.structure import caption, fields
from dsl.tasks import ITEM
from learners.alignment import Move
from learners.procedures.revealing import turns_page

LONGEST_PASS = 40


@dataclass(frozen=True)
class Passes:
    """Each starts with its lead, the move that takes up an item. `turns` are the page turns between them."""

    passes: list[list[Move]]
    turns: list[Move] = field(default_factory=list)

    @property
    def moves(self) -> list[Move]:
        return [*(move for one in self.passes for move in one), *self.turns]

    @property
    def leads(self) -> list[Move]:
        return [one[0] for one in self.passes]


def alike(one: Move, other: Move) -> bool:
    """Whether two moves could be one step, in two passes."""
    if one.op != other.op or (one.op in ("read", "press", "call") and one.action.text != other.action.text):
        return False
    if one.target < 0 or other.target < 0:
        return one.target == other.target
    if one.op == "read":
        return True
    if one.op in ("tick", "untick") and one.page.get("role", one.target) == other.page.get("role", other.target):
        return one.name == other.name or kinship.same_list(one.page, one.target, other.page, other.target)
    if one.op in ("type", "select") and one.name != other.name and not facts.rows_around(one.page, one.target):
        return False
    return kinship.counterparts(one.page, one.target, other.page, other.target)


def one_step(one: Move, other: Move) -> bool:
    """Whether two moves are one step of a body. Two buttons that stand side by side do different things."""
    if one.leads and other.leads and ITEM in one.scene.values:
        return one.op == other.op
    if one.op != "click" or one.name in one.scene.values.values():
        return alike(one, other)
    return alike(one, other) and not kinship.side_by_side(one.page, one.target, other.name)


def in_same_item(one: Move, other: Move) -> bool:
    if min(one.target, other.target) < 0:
        return False
    item = kinship.find_item(one.page, one.target, other.page)
    return item is not None and other.page.holds(item, other.target)


def takes_another(passes: Sequence[Sequence[Move]], move: Move) -> bool:
    """Whether a move takes up a further item of the first lead's list, in the same way or as another case."""
    first = passes[0][0]
    if min(first.target, move.target) < 0 or not kinship.same_list(first.page, first.target, move.page, move.target):
        return False
    recent = [passes[0], *passes[1:][-3:]]
    if any(in_same_item(one[0], move) for one in recent):
        return False
    if any(alike(one[0], move) for one in recent):
        return speaks_on(first, move)
    another_case = move.deed is not None and move.deed.link == "else"
    same_cell = move.cells[0] in {one[0].cells[0] for one in recent} or not move.words
    listed = bool(facts.rows_around(move.page, move.target)) and move.name != first.name
    return listed and move.op == first.op == "click" and (another_case or (same_cell and move.deed != first.deed))


def speaks_on(first: Move, move: Move) -> bool:
    """A move with words of its own is a step of its own, unless they only say to go on."""
    deed = move.deed
    if deed is None or move.cells[0] == first.cells[0] or not move.words or move.words == first.words:
        return True
    of_a_set = max(first.each, move.each) > 0.5 and not deed.sure_provisos
    return deed.span.p("verb", "again", "pages") > 0.15 or deed.link == "else" or of_a_set


def _brings_more(lead: Move, move: Move) -> bool:
    """Whether a move turns the page of a lead's list, whatever its control is called."""
    after = move.shown.after
    if turns_page(move) or move.op != "click" or after is None or move.shown.sent or lead.target < 0:
        return turns_page(move)
    if facts.rows_around(move.page, move.target) or not kinship.shows_list(lead.page, lead.target, move.page):
        return False
    firsts = (table.row_elements[0] for table in facts.lists(after))
    same_kind = any(kinship.same_list(lead.page, lead.target, after, row) for row in firsts)
    return same_kind and not kinship.shows_list(lead.page, lead.target, after)


def leading_turns(moves: Sequence[Move]) -> int:
    """How many pages were turned before the first of a set, where those pages had none of it."""
    start = next((k for k, move in enumerate(moves) if not turns_page(move)), 0)
    lead = moves[start]
    listed = start > 0 and lead.each > 0.5 and facts.rows_around(lead.page, lead.target)
    return start if listed and moves[0].deed in (None, lead.deed) else 0


def passes_from(moves: Sequence[Move], leads: Callable[[Sequence[Sequence[Move]], Move], bool]) -> Passes:
    """The passes that the first move leads. All that lies between two leads is a pass, but for turns of the page."""
    start = leading_turns(moves)
    found, waiting = Passes([[moves[start]]], list(moves[:start])), list[Move]()
    for move in moves[start + 1 :]:
        if leads(found.passes, move):
            while waiting and _brings_more(found.leads[-1], waiting[-1]) and not turns_page(moves[start]):
                found.turns.append(waiting.pop())
            found.passes[-1] += waiting
            found.passes.append([move])
            waiting = []
        elif len(waiting := [*waiting, move]) > LONGEST_PASS:
            break
    for k, move in enumerate(waiting):
        if not (_goes_on(found, move) if move.advice.inside is None else move.advice.inside):
            # The teacher may turn the last pages to show that they have nothing more.
            found.turns.extend(waiting[k:] if all(map(turns_page, waiting[k:])) and _spans_pages(found) else ())
            break
        found.passes[-1].append(move)
    return found


def _spans_pages(found: Passes) -> bool:
    return bool(found.turns) or found.leads[0].each > 0.5


def _goes_on(found: Passes, move: Move) -> bool:
    """Whether a move belongs to the last pass."""
    this, earlier = found.passes[-1], found.passes[:-1]
    lead = this[0]
    if turns_page(move) and not is_away(lead, move):
        return False
    beside = in_same_item(lead, move) and facts.rows_around(move.page, move.target)
    opens = not earlier or any(is_away(one[0], other) for one in earlier for other in one[1:])
    if beside or _answers(move) or (opens and is_away(lead, move)):
        return not earlier or not _has_ended(this, earlier) or in_same_item(lead, move)
    if earlier:
        times = [sum(alike(other, move) for other in one[1:]) for one in (this, *earlier)]
        return times[0] < max(times[1:])
    if is_away(lead, this[-1]):
        return False  # the list is back
    if lead.deed and lead.deed.again:
        return move.deed is None or move.deed.again or move.cells[0] == lead.cells[0]
    gathers = lead.op in ("tick", "untick")  # boxes are ticked for one action on them all
    gathers |= bool(facts.rows_around(lead.page, lead.target)) and is_at_hand(move, lead)
    if gathers or move.deed is None:
        return False
    return move.deed.link in ("+", "else") or (move.deed is lead.deed and bool(fields(lead.page)[lead.target]))


def _has_ended(this: Sequence[Move], earlier: Sequence[Sequence[Move]]) -> bool:
    """A pass that has done what all the others ended with is over, even if the list has gone with its last item."""
    return len(this) > 1 and all(
        len(one) > 1 and alike(one[-1], this[-1]) and one[-1].name == this[-1].name for one in earlier
    )


def is_away(lead: Move, move: Move) -> bool:
    """Whether a move is on a page that its pass's lead opened."""
    if lead.target < 0 or lead is move or kinship.shows_list(lead.page, lead.target, move.page):
        return False
    # The list may only have lost its last item.
    return move.page.url != lead.page.url or not is_at_hand(move, lead)


def is_at_hand(move: Move, first: Move) -> bool:
    """Whether a move could have been made on the page that an earlier one was."""
    if move.target < 0:
        left = first.shown.after is not None and first.shown.after.url != first.page.url and not first.shown.sent
        return move.op not in ("accept", "dismiss", "press") and not (move.op == "back" and left)
    page = first.page
    alike = np.flatnonzero(page.among("tag", move.page.get("tag", move.target)))[:500].tolist()
    return move.find(page) is not None or (bool(move.name) and any(caption(page, i) == move.name for i in alike))


def _answers(move: Move) -> bool:
    """Whether a move is in a dialog, which belongs to the action that opened it."""
    return move.op in ("accept", "dismiss") or (move.target >= 0 and contains(move.scene, Form("overlay"), move.target))
