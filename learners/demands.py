"""Words that choose among records, each with the operators that could be what it means.

A form that ignores "cheapest" is right on this page only, however well it fits the other words.
"""

from __future__ import annotations

import re
from itertools import pairwise

from dsl.forms import OPERATORS, Form, Scene
from dsl.inverse import known
from dsl.structure import caption, is_listed
from dsl.text import words
from learners.comparisons import compares, denied_cells, is_superlative, measuring_columns
from learners.prior import SOURCES, Weight
from learners.sentences import says

_ORDERING = frozenset("argmax argmin best max min mode".split())
_PLACING = frozenset("last top bottom left right near".split())
_BOUNDING = frozenset("filter_gt filter_ge filter_lt filter_le".split())
_COLOURING = frozenset(["colour", "shade", "looks"])
_DENYING = frozenset(["not", "filter_ne"])
_NARROWING = frozenset("same_row in_rows not state includes starts ends mentioned under".split()) | _COLOURING | SOURCES
_BY_PLACE = "lowest highest nearest closest furthest farthest newest latest oldest earliest recent"
_OF_THE_REQUEST = "request requested asked asks named mentioned they"
_MARKS = "dot flag light badge mark marker circle status"
_COLOURS = frozenset("red green blue yellow orange purple pink amber".split())
_RESTRICTS = re.compile(
    r"\b(?:every|each|all)(?: \w+){1,4}? (?:(?:that|which) (?:is|are|was|were|has|have)(?! there| shown| listed| left)"
    r"|whose|between|before|after|\w+ed (?:in|on|by|before|after|as|since))\b"
)
_RUNNER_UP = re.compile(r"\b(?:second|third|2nd|3rd|two|three)[ -](?:\w{3,}est|most|least)\b")


def demands(scene: Scene, target: int, sentence: str, every: bool) -> list[frozenset[str]]:
    page = scene.page
    if not (every or is_listed(page, target) or page.get("role", target) == "radio"):
        return []
    own = set(words(caption(page, target))) | {word for _, value in known(scene) for word in words(value)}
    said = " ".join(word for word in sentence.split() if not set(words(word)) & own)
    ordering = _ORDERING
    if not measuring_columns(scene, target, said):  # a list may be sorted by what it does not show
        ordering |= {"first"} | (_PLACING if says(said, _BY_PLACE) else set())
    coloured = [after for word, after in pairwise([*words(said), ""]) if word in _COLOURS]
    wanted = [
        (ordering, is_superlative(said)),
        (_BOUNDING, compares(said)),
        (_COLOURING, bool(coloured) and (every or says(" ".join(coloured), _MARKS))),
        (_DENYING, bool(denied_cells(scene, target, sentence))),
        (_NARROWING, every and bool(_RESTRICTS.search(said.lower()))),
        (SOURCES | {"mentioned"}, every and bool(scene.request) and says(said, _OF_THE_REQUEST)),
        (frozenset[str](), bool(_RUNNER_UP.search(said.lower()))),  # no operator ranks beyond the first
    ]
    return [ops for ops, spoken in wanted if spoken]


def operators_in(target: Form, weight: Weight, value: Form | str | None) -> set[str]:
    """The first thing below some other row, or in half of the page, is not the first of the list and does not count."""
    ops = {part.op for whole in (target, value) if isinstance(whole, Form) for part in whole.walk()}
    placed = any(OPERATORS[op].relation for op in ops - {"same_row", "near"})
    if "partial match" in weight.costs:
        ops -= {"includes", "starts", "ends"}
    if "data" in weight.costs:
        ops -= _NARROWING - SOURCES  # a record's data that nobody named narrows by accident
    return ops - _PLACING - {"first"} if placed or {"data", "unsaid"} & weight.costs.keys() else ops
