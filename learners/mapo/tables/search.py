"""Fills a question's buffer before training: forwards over sets of rows, then backwards from the answer.

The last expression is found by inverse semantics: only columns that hold the answer are read, and arithmetic is only
tried for a number. The search, unlike the programmer, tries a function only if the question has a cue for it.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence
from typing import Protocol

from learners.mapo.tables.machine import ANSWERS, SLOT, Expression, Machine

MOST_STATES = 1200
MOST_PROGRAMS = 200

_SUPERLATIVE = r"\w+est|most|least|best|worst|top|bottom|maximum|minimum|first|last|leader|won|winner"
_COMPARATIVE = r"\w\w\w+er|more|less|than|worse"
_ORDER = "next|previous\\w*|after|before|above|below|prior|follow\\w*|preced\\w*|succe\\w*|behind|ahead|under|second"
_CUES = {
    "mismatch": "not|other|besides?|except|t|aside|outside|excluding|another|else|non|without|no|same|also|apart",
    "filter_gt": "more|than|above|after|over|exceed\\w*|since|past|between|later",
    "filter_ge": "least|more|since|between|from|above|higher|greater|through|later|\\d+0s|minimum|better|over",
    "filter_lt": "less|than|below|before|under|prior|previous|between|until|\\d+0s|fewer",
    "filter_le": "most|less|between|to|top|through|until|fewer|under|within|better|below|lower|earlier",
    "filter_blank": "no|not|t|without|blank|unknown|missing|never",
    "filter_filled": "have|has|had|with|any",
    "argmax": f"{_SUPERLATIVE}|{_COMPARATIVE}|recent\\w*|or",
    "argmin": f"{_SUPERLATIVE}|{_COMPARATIVE}|or",
    "first_row": "first|top|1st|earliest|earlier|best|highest|oldest|next|after|before|or|begin\\w*|start\\w*|last|"
    "latest|recent\\w*|winner|won|debut|a|an|one|another|other",
    "last_row": "last|bottom|final|latest|later|recent\\w*|worst|lowest|newest|previous|before|prior|after|or|first",
    "previous_row": _ORDER + "|last",
    "next_row": _ORDER,
    "rows_before": "before|above|prior|ahead|preced\\w*|previous|until|better|higher",
    "rows_after": "after|below|behind|follow\\w*|since|under|lower|worse",
    "same_as": "same|equal\\w*|tied?|also|as|other|besides|shared?|along",
    "bound": "than|least|as|above|below|before|after",
    "count": "many|number|total|count|amount|how|times",
    "count_distinct": "many|number|different|unique|distinct",
    "sum": "total|combined?|all|sum|together|altogether|many|much|number|overall|long",
    "average": "average|mean",
    "mode": "most|more|common\\w*|frequent\\w*|often|majority|top|greatest|largest|highest|twice|multiple",
    "max": _SUPERLATIVE,
    "min": _SUPERLATIVE,
    "diff": "differen\\w*|more|than|between|long|after|before|apart|less|compared|much|span|from|until",
}
_CUES["count_diff"] = "differen\\w*|more|less|fewer"
_PATTERNS = {function: re.compile(rf"\b(?:{cues})\b") for function, cues in _CUES.items()}
_READS = ("hop", "mode")


class Gold(Protocol):
    """The known answer to a question."""

    @property
    def numeric(self) -> bool: ...

    def has(self, item: str) -> bool: ...

    def accepts(self, items: Sequence[str]) -> bool: ...


def search(machine: Machine, gold: Gold) -> list[tuple[int, ...]]:
    """The tokens of programs that give the answer, shortest first."""
    said, columns = " ".join(machine.words), machine.table.columns
    uncued = {function for function, pattern in _PATTERNS.items() if not pattern.search(said)}
    holding = [c for c in machine.columns if any(map(gold.has, columns[c].texts))]
    if not gold.numeric:
        uncued |= {"diff", "count_diff", "count", "count_distinct", "sum", "average", "hop_number"}
        if not holding:
            return []
    cued = set(SLOT) - uncued
    joins = not {"diff", "count_diff"} <= uncued
    found: list[tuple[int, ...]] = []
    barren: set[tuple[int, ...]] = set()  # rows from which no single expression gives the answer
    queue, states = deque([machine.start]), 0

    def answers(last: Expression, functions: Sequence[str]) -> list[Expression]:
        right: list[Expression] = []
        for function in functions:
            only = holding if function in _READS or not gold.numeric else None
            if function != "hop_number" or not right:
                right += [e for e in machine.expressions(last, function, only) if gold.accepts(e.items)]
        return right

    while queue and len(found) < MOST_PROGRAMS:
        last = queue.popleft()
        alone = last.waiting is None and last.function != "bound"
        fruitless = alone and last.value.indices in barren
        if fruitless and states >= MOST_STATES:
            continue
        functions = machine.functions(last, cued if states < MOST_STATES else cued.intersection(ANSWERS))
        if not fruitless:
            right = answers(last, [f for f in functions if f in ANSWERS])
            found += [expression.tokens for expression in right]
            if alone and not right:
                barren.add(last.value.indices)
        for function in functions:
            if function not in ANSWERS:
                grown = [e for e in machine.expressions(last, function) if joins or e.waiting is None]
                queue += grown
                states += len(grown)
    return found
