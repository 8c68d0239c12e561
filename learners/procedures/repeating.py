"""Doing the same for every element that fits, or for each item of a list."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dsl import spans
from dsl.forms import Form
from dsl.grids import column_names
from dsl.inverse import attempt, contains
from dsl.page import Page
from dsl.structure import is_listed, make, records, targets
from dsl.tasks import ForEach, Node, Step, Stop
from dsl.text import bare, find_whole, words
from learners.alignment import Move
from learners.phrases import continues, quantifies, repeats
from learners.prior import is_bound
from learners.procedures.revealing import NEXT_PAGE, one_page_only, turns_page
from learners.procedures.steps import Learned, Learner, cells_of, made, set_of, words_of
from learners.sentences import echoes, says

LONGEST_PASS = 12
ITEM = "item"
_ALL_PAGES = re.compile(r"\b(?:next|every|each|all(?: the)?|other|later|across(?: the)?) pages?\b", re.IGNORECASE)
_COUNTING = "both two three four five first second last"
_THIS_PAGE = re.compile(r"\b(?:this|the|first|current) page\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Passes:
    """Runs of moves that do the same thing, and the page turns between them."""

    passes: list[Sequence[Move]]
    turns: list[Move]

    @property
    def moves(self) -> list[Move]:
        return [*(move for one in self.passes for move in one), *self.turns]

    @property
    def leads(self) -> list[Move]:
        return [one[0] for one in self.passes]


def _alike(one: Move, other: Move) -> bool:
    if one.op != other.op or (one.op in ("read", "press") and one.action.text != other.action.text):
        return False
    if one.target < 0:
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


def _passes(moves: Sequence[Move], length: int) -> _Passes:
    found, at = _Passes([moves[:length]], []), length
    while at < len(moves):
        turned = turns_page(moves[at]) and not turns_page(moves[0])
        block = moves[at + turned : at + turned + length]
        if len(block) < length or not all(map(_alike, moves[:length], block)):
            break
        before = found.passes[-1][-1]
        own_words = block[0].cells[0] != before.cells[0] and block[0].sentence not in ("", moves[0].sentence)
        if (
            own_words
            and not (continues(block[0].sentence) or repeats(block[0].sentence))
            and not _about_an_item(block[0], moves[0])
        ):
            break
        found.turns.extend(moves[at : at + turned])
        found.passes.append(block)
        at += turned + length
    return found


def _about_an_item(move: Move, first: Move) -> bool:
    """A teacher may give each item of a list a sentence of its own."""
    return any(_list_of([first, move]))


def _item_text(move: Move, listed: Sequence[str]) -> str | None:
    """The item that a move typed, chose, or found its target by."""
    page, record = move.page, int(records(move.page)[move.target]) if move.target >= 0 else -1
    near = [page.text_of(i) for i in range(record, int(page["end"][record]))[:60]] if record >= 0 else []
    for texts in ([move.action.text or "", move.name], near):
        if found := [item for item in listed if bare(item) in map(bare, texts)]:
            return found[0]
    return None


def _list_of(leads: Sequence[Move]) -> Iterator[tuple[Form, list[str]]]:
    """The lists, in an input or the request, that have an item for each of some moves."""
    scene = leads[0].scene
    lists = [Form("items", Form("input", name)) for name in scene.values]
    texts = [move.action.text if move.op in ("type", "select") else move.name for move in leads]
    for named in (texts, [_item_text(move, [span.text for span in spans.entities(scene.request)]) for move in leads]):
        places = [find_whole(scene.request, text or "") for text in named]
        if all(places):
            start, end = min(m.start() for m in places if m), max(m.end() for m in places if m)
            wrapped = scene.request[start - 1 : start] in ('"', "“") and scene.request[end : end + 1] in ('"', "”")
            start, end = start - wrapped, end + wrapped
            lists.append(Form("listed", scene.request[start:end], spans.context(scene.request, start, end)))
    for form in lists:
        listed = attempt(scene, form) or ()
        used = [_item_text(move, listed) for move in leads]
        if all(used) and len(set(used)) == len(used):
            yield form, [item for item in used if item]


def _for_items(learner: Learner, found: _Passes, said: bool, rest: Sequence[Move]) -> Node | None:
    first = found.leads[0]
    for over, used in _list_of(found.leads):
        listed = first.scene.evaluate(over)
        several_may_come = first.page.get("role", first.target) == "checkbox" and over.op == "listed"
        if len(listed) == 1 and not several_may_come and not (said and over.op == "items" and _plural(over)):
            continue
        if len(used) < len(listed) and not said:
            continue
        # The other items are no landmarks for this one.
        alone = (
            {"request": ""}
            if over.op == "listed" and found.leads[0].op in ("click", "tick", "untick") and len(found.passes[0]) == 1
            else {}
        )
        passes = [
            [
                move.within(
                    values={
                        **{k: v for k, v in move.scene.values.items() if Form("input", k) not in over.args},
                        ITEM: item,
                    },
                    **alone,
                )
                for move in one
            ]
            for one, item in zip(found.passes, used, strict=True)
        ]
        body = _body(learner, passes, rest, 0)
        return ForEach(cells_of(found.moves), over, tuple(_with_item(node, over, used[0], first) for node in body))
    return None


def _plural(over: Form) -> bool:
    name = str(over.child().args[0])
    return (name.endswith("s") and not name.endswith(("ss", "us"))) or "list" in name


def _with_item(node: Node, over: Form, item: str, move: Move) -> Node:
    """Whatever gave the first item in the lesson stands for the loop's item."""
    if not isinstance(node, Step):
        return node
    merged: dict[Form, float] = {}
    for reading in node.readings:
        form = reading.form
        for part in reading.form.walk():
            from_list = part.op in ("matching", "quoted", "after", "before", "word_at") and over.op == "listed"
            if (from_list or part in over.args) and bare(attempt(move.scene, part) or "") == bare(item):
                form = form.replace(part, Form("input", ITEM))
        merged[form] = merged.get(form, 0.0) + reading.p
    readings = (type(node.readings[0])(form, round(p, 4)) for form, p in sorted(merged.items(), key=lambda r: -r[1]))
    return type(node)(node.cells, node.words, tuple(readings), node.shown, node.habits)


def _body(learner: Learner, passes: Sequence[Sequence[Move]], rest: Sequence[Move], start: int) -> list[Node]:
    """Each step of the first pass, with the later passes as further examples of it."""
    steps: list[Node] = []
    for k in range(start, len(passes[0])):
        move, others = passes[0][k], tuple(one[k].shown for one in passes[1:4])
        move = replace(move, advice=replace(move.advice, examples=move.advice.examples + others))
        steps.append(learner.step(move, [*passes[0][k + 1 :], *rest]))
    return steps


def _same_element(move: Move, page: Page) -> int | None:
    """Where a later pass's target was in the first look, even if the list has been drawn again since."""
    if (row := move.find(page)) is not None or (record := int(records(move.page)[move.target])) < 0:
        return row
    text, offset = move.page.text_of(record), move.target - record
    roots = np.flatnonzero((records(page) == np.arange(len(page))) & page.among("tag", move.page.get("tag", record)))
    return next((i + offset for i in roots[:2000].tolist() if page.text_of(i) == text), None)


def _for_elements(learner: Learner, found: _Passes, said: bool, rest: Sequence[Move]) -> tuple[Node, ...]:
    first, cells = found.leads[0], cells_of(found.moves)
    group = list(dict.fromkeys(row for move in found.leads if (row := _same_element(move, first.page)) is not None))
    if first.target < 0 or (len(group) < len(found.leads) and not found.turns and len(group) < 2):
        return ()
    alone = all(move.op != first.op or move.cells != first.cells for move in rest)
    if len(found.leads) == 1 and not (alone and _one_of_several(first) and (first.position == 0 or first.op != "type")):
        return ()
    about_all = [move for move in found.moves if len(found.passes[0]) == 1 and not turns_page(move)]
    lead = learner.step(replace(first, words=words_of([first, *about_all])), [*found.passes[0][1:], *rest], group)
    if isinstance(lead, Stop):
        return (lead,) if said and len(found.leads) > 1 else ()
    over = set_of(lead.readings[0].form)
    if over is None or not (said or is_bound(over) or first.op == "read"):
        return ()
    passes = [[one[0], *(move.within(current=one[0].find(move.page)) for move in one[1:])] for one in found.passes]
    loop = ForEach(cells, over, (lead, *_body(learner, passes, rest, 1)))
    return _across_pages(loop, found)


def _one_of_several(move: Move) -> bool:
    page = move.page
    alike = (page["tag"] == page["tag"][move.target]) & targets(page)
    names_the_control = says(move.name, "all every each") or (echoes(move.words, "head header") and move.op == "tick")
    listed = records(page)[move.target] >= 0 or (page.get("role", move.target) != "button" and alike.sum() > 2)
    return bool(listed) and not names_the_control


def _across_pages(loop: ForEach, found: _Passes) -> tuple[Node, ...]:
    """A list that fitted one page in the lesson may not next time. Ticks and typed values would not survive a turn."""
    first, sentences = found.leads[0], " ".join(move.sentence for move in found.moves)
    if not found.turns and not _ALL_PAGES.search(sentences):
        if (
            attempt(first.scene, NEXT_PAGE).any()
            or _THIS_PAGE.search(sentences)
            or not is_listed(first.page, first.target)
        ):
            return (loop,)
        if found.passes[0][-1].op in ("tick", "untick", "type", "select"):
            return (one_page_only(loop.cells), loop)
    return (with_pages(loop),)


def with_pages(loop: ForEach) -> ForEach:
    turn = made(loop.cells, "go to the next page", Form("click", Form("any", NEXT_PAGE)))
    return ForEach(loop.cells, loop.over, loop.body, (turn,))


def repetition(learner: Learner, moves: Sequence[Move], promised: int = 0) -> Learned | None:
    """`promised` is the length of a pass that a later sentence says to repeat, though that was not shown."""
    if (pinned := moves[0].advice.pinned) and all(part.op != "every" for part in pinned.walk()):
        return None
    tried = [_passes(moves, length) for length in range(1, min(LONGEST_PASS, len(moves) // 2) + 1)]
    options = sorted((one for one in tried if len(one.passes) > 1), key=lambda one: -len(one.moves))
    options += [_Passes([moves[: promised or _said_pass(moves)]], [])]
    for found in options:
        text = words_of(found.leads) if len(found.passes) == 1 else " ".join(move.sentence for move in found.moves)
        said = bool(promised) or quantifies(text) or (len(found.passes) > 1 and (continues(text) or repeats(text)))
        rest = moves[len(found.moves) :]
        if node := _for_items(learner, found, said, rest):
            return Learned((node,), len(found.moves))
        if (said or len(found.passes) > 1) and (
            nodes := _for_elements(learner, found, said or _by_a_rule(found), rest)
        ):
            return Learned(nodes, len(found.moves))
    return None


def _by_a_rule(found: _Passes) -> bool:
    """Several records were dealt with under one sentence, which neither names nor counts them."""
    first = found.leads[0]
    if len({move.cells[0] for move in found.moves}) > 1 or first.target < 0 or says(first.sentence, _COUNTING):
        return False
    if not is_listed(first.page, first.target) and not (
        first.op in ("tick", "untick") and says(first.sentence, "whatever anything only")
    ):
        return False
    given = [*spans.entities(first.sentence), *spans.entities(first.scene.request)]
    names = [*(span.text for span in given), *first.scene.values.values(), *words(first.sentence)]
    named = {_item_text(move, names) for move in found.leads} - {None}
    return len(named) < len(found.leads)


def _said_pass(moves: Sequence[Move]) -> int:
    """How long the only pass that was shown is: until the list is back, or the cell that says "for each" ends."""
    first = moves[0]
    if (
        first.target >= 0
        and len(moves) > 1
        and first.find(moves[1].page) is None
        and not _shows_list(first, moves[1].page)
    ):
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
