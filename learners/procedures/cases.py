"""One control or another for each record: "remind the overdue ones and archive the rest"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from dsl.expectations import Confirmed
from dsl.forms import Form, both, conjuncts
from dsl.inverse import contains
from dsl.structure import caption, interactive, is_listed, records
from dsl.tasks import ForEach, Habits, Reading, Step
from learners.alignment import Move
from learners.habits import habits_of
from learners.phrases import continues, parts, quantifies
from learners.procedures.passes import Passes
from learners.procedures.repeating import across_pages, same_element
from learners.procedures.steps import Learned, Learner, cells_of, set_of
from learners.sentences import echoes

_THE_REST = re.compile(r"\b(?:otherwise|else|instead|if not|the rest|(?:the|all) others?|remaining)\b", re.IGNORECASE)
_SURE = 0.95  # of a reading that every shown pass bears out


def by_cases(learner: Learner, moves: Sequence[Move]) -> Learned | None:
    first = moves[0]
    if first.op != "click" or not first.name or not is_listed(first.page, first.target) or first.advice.pinned:
        return None
    shown = list(takewhile(lambda move: _goes_on(first, move), moves))
    said = ". ".join(dict.fromkeys(text for move in shown for text in (move.words, move.sentence) if text))
    names = list(dict.fromkeys(move.name for move in shown)) + _described(first, shown)
    if len(names) != 2 or not (quantifies(said) or len(shown) > 2):
        return None
    rows = {move: row for move in shown if (row := same_element(move, first.page)) is not None}
    if len({int(records(first.page)[row]) for row in rows.values()}) < len(shown):
        return None
    filters = {name: next(_filters(learner, first, said, name, rows), None) for name in names}
    # "Not overdue" says the same as "overdue", less plainly.
    chosen, other = sorted(names, key=lambda name: (filters[name] is None, "not(" in str(filters[name])))
    rest = Form("all") if _THE_REST.search(said) else filters[other]
    if (where := filters[chosen]) is None or rest is None:
        return None
    over = Form("cases", where, Form("text", chosen), both(Form("text", other), *([] if rest.op == "all" else [rest])))
    if not all(contains(first.scene, over, row) for row in rows.values()):
        return None
    # The two controls may be confirmed in different words.
    seen = habits_of(first, moves[1:]).checks
    habits = Habits(commits=True, expects=tuple(one for one in seen if not isinstance(one, Confirmed)))
    step = Step(first.cells, first.sentence, (Reading(Form("click", Form("every", over)), _SURE),), 0, habits)
    loop = ForEach(cells_of(shown), over, (step,))
    return Learned(across_pages(loop, Passes([[move] for move in shown], [])), len(shown))


def _goes_on(first: Move, move: Move) -> bool:
    ours = move.cells[0] == first.cells[0] or not move.sentence or continues(move.sentence)
    ours = ours or any(part.opener == "otherwise" for part in parts(move.sentence))
    return ours and move.op == "click" and bool(move.name) and is_listed(move.page, move.target)


def _described(first: Move, shown: Sequence[Move]) -> list[str]:
    """The controls of the record that "otherwise" names, and that no pass has used."""
    page, record = first.page, int(records(first.page)[first.target])
    deeds = " ".join(part.deed for part in parts(first.sentence) if part.opener == "otherwise")
    names = {caption(page, i) for i in range(record, int(page["end"][record])) if interactive(page)[i]}
    return [name for name in names - {move.name for move in shown} if name and echoes(deeds, name)]


def _filters(learner: Learner, first: Move, said: str, name: str, rows: dict[Move, int]) -> Iterator[Form]:
    """What the words say of the records in which one of the controls was used, likeliest first."""
    group = sorted(row for move, row in rows.items() if move.name == name)
    if not group:
        return
    lead = replace(first, words=said, shown=replace(first.shown, action=replace(first.action, target=group[0])))
    for candidate in learner.candidates(lead, group)[:8]:
        among = set_of(candidate.form)
        pieces = [part for part in conjuncts(among) if part.op in ("same_row", "in_rows", "not")] if among else []
        if pieces and "data" not in candidate.prior:
            where = both(*pieces)
            if all(contains(first.scene, where, row) == (row in group) for row in rows.values()):
                yield where
