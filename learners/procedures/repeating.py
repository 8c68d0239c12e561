"""Doing the same for every element that fits."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dsl import spans
from dsl.forms import Form
from dsl.grids import column_names
from dsl.inverse import attempt, sources
from dsl.meanings import CARDINALS
from dsl.page import Page
from dsl.structure import is_listed, records, targets
from dsl.tasks import ForEach, Node, Step, Stop
from dsl.text import fold, includes, words
from learners.alignment import Move
from learners.phrases import continues, quantifies, repeats, without_verb
from learners.prior import is_bound
from learners.procedures.copying import with_each_row_s_value
from learners.procedures.listing import for_items, item_text, lists_for
from learners.procedures.passes import Passes, body_of, runs, said_pass
from learners.procedures.revealing import NEXT_PAGE, one_page_only, turns_page
from learners.procedures.steps import Learned, Learner, cells_of, made, set_of, words_of
from learners.sentences import echoes, says

_ALL_PAGES = re.compile(r"\b(?:next|every|each|all(?: the)?|other|later|across(?: the)?) pages?\b", re.IGNORECASE)
_FIRST = re.compile(r"\bthe (?:first|top)\b(?! name)", re.IGNORECASE)
_PLURAL = re.compile(r"the (?:\w+ )?(\w+[^su\W]s)(?= (?:that|which|whose|with|from|over|under)\b|\.?$)", re.IGNORECASE)
_COUNTING = "both two three four five first second last"
_THIS_PAGE = re.compile(r"\b(?:this|the|first|current) page\b", re.IGNORECASE)


def repetition(learner: Learner, moves: Sequence[Move], *, again: bool = False) -> Learned | None:
    """`again` is whether the sentence after these moves says to do the same for the rest, though that is not shown."""
    promised = len(moves) if again and _is_one_pass(moves) else 0
    if promised:
        moves = [replace(moves[0], words=_FIRST.sub("each", moves[0].words)), *moves[1:]]
    if (pinned := moves[0].advice.pinned) and all(part.op != "every" for part in pinned.walk()):
        return None
    only = promised or (said_pass(moves) if quantifies(moves[0].words) else 1)
    for found in [*runs(moves, lambda *leads: any(lists_for(leads))), Passes([moves[:only]], [])]:
        several, rest = len(found.passes) > 1, moves[len(found.moves) :]
        text = " ".join(move.sentence for move in found.moves) if several else words_of(found.leads)
        said = (
            bool(promised or _how_many(found) or _in_the_plural(found.leads[0]))
            or quantifies(text)
            or (several and (continues(text) or repeats(text)))
        )
        if nodes := loop_over(learner, found, said, rest):
            return Learned(nodes, len(found.moves))
    return None


def _in_the_plural(move: Move) -> bool:
    """ "Chase the overdue orders" means all of them, though the lesson had only one."""
    found = _PLURAL.match(without_verb(move.words))
    if not found or move.target < 0 or not is_listed(move.page, move.target) or echoes(move.name, found[1]):
        return False
    page = move.page
    titles = (page.text_of(i) for i in np.flatnonzero(page.among("role", "heading"))[:20].tolist())
    singular = any(fold(name) == fold(found[1])[:-1] for name in column_names(page)[0])
    return found[1] == "ones" or singular or any(includes(title, found[1]) for title in titles)


def _is_one_pass(moves: Sequence[Move]) -> bool:
    first, *rest = moves
    from_the_first = _FIRST.search(first.words) and not any(_FIRST.search(move.words) for move in rest)
    return bool(from_the_first) or quantifies(first.words) or (first.position == 0 and first.cells == moves[-1].cells)


def loop_over(learner: Learner, found: Passes, said: bool, rest: Sequence[Move]) -> tuple[Node, ...]:
    """A loop over a list, or else over elements. `said` is whether the words speak of one."""
    if loop := for_items(learner, found, said, rest):
        return (loop,)
    return _for_elements(learner, found, said or _by_a_rule(found), rest) if said or len(found.passes) > 1 else ()


def _for_elements(learner: Learner, found: Passes, said: bool, rest: Sequence[Move]) -> tuple[Node, ...]:
    first, cells = found.leads[0], cells_of(found.moves)
    group = list(dict.fromkeys(row for move in found.leads if (row := same_element(move, first.page)) is not None))
    if first.target < 0 or (len(group) < len(found.leads) and not found.turns and len(group) < 2):
        return ()
    alone = all(move.op != first.op or move.cells != first.cells for move in rest)
    if len(found.leads) == 1 and not (alone and _one_of_several(first) and (first.position == 0 or first.op != "type")):
        return ()
    about_all = [move for move in found.moves if len(found.passes[0]) == 1 and not turns_page(move)]
    if (count := _how_many(found)) is not None:
        first = first.within(done=frozenset(range(max(group) + 1, len(first.page))))  # the rest were not to be done
    lead = learner.step(replace(first, words=words_of([first, *about_all])), [*found.passes[0][1:], *rest], group)
    if isinstance(lead, Step) and first.op in ("type", "select"):
        lead = with_each_row_s_value(lead, found.leads)
        if isinstance(lead, Stop) and said:
            return (lead,)
    if isinstance(lead, Stop):
        return (lead,) if said and len(found.leads) > 1 else ()
    over = set_of(lead.readings[0].form)
    if over is None or not (said or is_bound(over) or first.op == "read"):
        return ()
    passes = [[one[0], *(move.within(current=one[0].find(move.page)) for move in one[1:])] for one in found.passes]
    body = (lead, *body_of(learner, replace(found, passes=[*passes]), rest, 1))
    loop = ForEach(cells, over if count is None else Form("some", over, count), body)
    if count is not None:
        return (loop,)
    return across_pages(loop, found)


def _how_many(found: Passes) -> Form | str | None:
    """The number that says how many passes there are, if the words speak of one."""
    first, count = found.leads[0], len(found.passes)
    given = [form for form in sources(first.scene, str(count)) if form.op in ("input", "matching")]
    spelt = "|".join([str(count), *CARDINALS[count : count + 1]])
    if count > 1 and re.search(rf"\b(?:first|top) (?:{spelt})\b", first.sentence, re.IGNORECASE):
        return given[0] if given else str(count)
    names = " ".join(str(form.args[0]) for form in given if form.op == "input")
    return (
        given[0]
        if given
        and first.op != "type"
        and (says(f"{first.sentence} {names}", "only") or re.search(r"\b(?:as|that|so) m[ae]ny\b", first.sentence))
        and count > 1
        else None
    )


def same_element(move: Move, page: Page) -> int | None:
    """Where a later pass's target was in the first look, even if the list has been drawn again since."""
    if (row := move.find(page)) is not None or (record := int(records(move.page)[move.target])) < 0:
        return row
    text, offset = move.page.text_of(record), move.target - record
    roots = np.flatnonzero((records(page) == np.arange(len(page))) & page.among("tag", move.page.get("tag", record)))
    return next((i + offset for i in roots[:2000].tolist() if page.text_of(i) == text), None)


def _one_of_several(move: Move) -> bool:
    page = move.page
    alike = (page["tag"] == page["tag"][move.target]) & targets(page)
    names_the_control = says(move.name, "all every each") or (echoes(move.words, "head header") and move.op == "tick")
    listed = records(page)[move.target] >= 0 or (page.get("role", move.target) != "button" and alike.sum() > 2)
    return bool(listed) and not names_the_control


def _by_a_rule(found: Passes) -> bool:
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
    named = {item_text(move, names) for move in found.leads} - {None}
    return len(named) < len(found.leads)


def across_pages(loop: ForEach, found: Passes) -> tuple[Node, ...]:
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
