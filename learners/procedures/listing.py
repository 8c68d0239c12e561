"""Doing the same for each item of a list that an input or the request gives."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs

from dsl import spans
from dsl.forms import Form
from dsl.inverse import attempt
from dsl.operators.request import spans_of
from dsl.structure import records
from dsl.tasks import ITEM, ForEach, Reading, Step, with_steps
from dsl.text import bare, find_whole
from learners.alignment import Move
from learners.errands import values_in
from learners.habits import habits_of
from learners.procedures.passes import LONGEST_PASS, Passes, body_of
from learners.procedures.steps import Learned, Learner, cells_of, made


def for_items(learner: Learner, found: Passes, said: bool, rest: Sequence[Move]) -> ForEach | None:
    first = found.leads[0]
    ticks = first.op in ("tick", "untick") and first.page.get("role", first.target) == "checkbox"
    for over, used in lists_for(found.leads):
        listed = first.scene.evaluate(over)
        several_may_come = ticks if over.op == "listed" else (said or ticks) and _plural(over)
        if (len(listed) == 1 and not several_may_come) or (len(used) < len(listed) and not said):
            continue
        passes = [_with_only(one, over, item) for one, item in zip(found.passes, used, strict=True)]
        body = tuple(body_of(learner, replace(found, passes=[*passes]), rest, 0))
        return ForEach(cells_of(found.moves), over, with_steps(body, partial(_with_item, over, used[0], first)))
    return None


def path(learner: Learner, moves: Sequence[Move]) -> Learned | None:
    """Going down menus or folders by a path that is given as one value, and may be of any depth."""
    scene = moves[0].scene
    if ">" not in scene.request + "".join(scene.values.values()):
        return None
    for depth in range(min(len(moves), LONGEST_PASS), 1, -1):
        *way, last = levels = moves[:depth]
        pattern = re.compile(r"\s*>\s*".join(re.escape(move.name) for move in levels))
        given = [Form("input", name) for name, value in scene.values.items() if pattern.fullmatch(value)]
        given += [form for found in pattern.findall(scene.request) for form in spans_of(scene, found)]
        if given and all(move.name and move.op in ("click", "hover") for move in levels):
            enter = Form(way[0].op, Form("the", Form("text", Form("input", ITEM))))
            end = Form(last.op, Form("the", Form("text", Form("end_of", given[0]))))
            loop = ForEach(
                cells_of(way), Form("steps_of", given[0]), (made(way[0].cells, way[0].words, enter, way[0].position),)
            )
            step = Step(last.cells, last.words, (Reading(end, 1.0),), last.position, habits_of(last, moves[depth:]))
            return Learned((loop, step), depth)
    return None


def _with_only(moves: Sequence[Move], over: Form, item: str) -> list[Move]:
    """A pass that knows its own item and not the list, whose other items are no landmarks for it."""
    only_clicks = over.op == "listed" and len(moves) == 1 and moves[0].action.text is None
    return [
        move.within(
            values={name: text for name, text in move.scene.values.items() if Form("input", name) not in over.args}
            | {ITEM: item},
            request="" if only_clicks else move.scene.request,
        )
        for move in moves
    ]


def item_text(move: Move, listed: Sequence[str]) -> str | None:
    """The item that a move typed, chose, or found its target by."""
    page, record = move.page, int(records(move.page)[move.target]) if move.target >= 0 else -1
    near = [page.text_of(i) for i in range(record, int(page["end"][record]))[:60]] if record >= 0 else []
    for texts in ([move.action.text or "", move.name, *values_in(move.action)], near):
        if found := [item for item in listed if bare(item) in map(bare, texts)]:
            return found[0]
    return None


def lists_for(leads: Sequence[Move]) -> Iterator[tuple[Form, list[str]]]:
    """The lists, in an input or the request, that have an item for each of some moves."""
    scene = leads[0].scene
    lists = [Form("items", Form("input", name)) for name in scene.values]
    texts = [move.action.text if move.op in ("type", "select") else move.name for move in leads]
    for named in (texts, [item_text(move, [span.text for span in spans.entities(scene.request)]) for move in leads]):
        places = [find_whole(scene.request, text or "") for text in named]
        if all(places):
            start, end = min(m.start() for m in places if m), max(m.end() for m in places if m)
            wrapped = scene.request[start - 1 : start] in ('"', "“") and scene.request[end : end + 1] in ('"', "”")
            start, end = start - wrapped, end + wrapped
            lists.append(Form("listed", scene.request[start:end], spans.context(scene.request, start, end)))
    for form in lists:
        listed = attempt(scene, form) or ()
        used = [item_text(move, listed) for move in leads]
        if all(used) and len(set(used)) == len(used):
            yield form, [item for item in used if item]


def _plural(over: Form) -> bool:
    name = str(over.child().args[0])
    return (name.endswith("s") and not name.endswith(("ss", "us"))) or "list" in name


def _with_item(over: Form, item: str, move: Move, node: Step) -> Step:
    """Whatever gave the first item in the lesson stands for the loop's item."""
    merged: dict[Form, float] = {}
    for reading in node.readings:
        form = reading.form
        for part in reading.form.walk():
            from_list = part.op in ("matching", "quoted", "after", "before", "word_at") and over.op == "listed"
            if (from_list or part in over.args) and bare(attempt(move.scene, part) or "") == bare(item):
                form = form.replace(part, Form("input", ITEM))
        merged[form] = merged.get(form, 0.0) + reading.p
    readings = (Reading(form, round(p, 4)) for form, p in sorted(merged.items(), key=lambda r: -r[1]))
    return structs.replace(node, readings=tuple(readings))
