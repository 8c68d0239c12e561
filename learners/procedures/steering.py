"""Pressing until something shows the wanted value: a calendar's month, a counter's or slider's number, or a text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from dsl.forms import Form, Scene, both
from dsl.inverse import attempt, features, sources
from dsl.operators.actions import found_for
from dsl.operators.navigation import arrows
from dsl.page import Page, State
from dsl.spans import NUMBER
from dsl.structure import fields, gaps
from dsl.tasks import If, Node, Step, Until
from dsl.text import includes
from learners.alignment import Move
from learners.phrases import repeats
from learners.prior import weigh
from learners.procedures.blocks import uses
from learners.procedures.conditions import conditions
from learners.procedures.steps import Learned, Learner, cells_of, made, set_of, words_of
from learners.search import GEOMETRIC, describe
from learners.sentences import says

_GAUGE_PIXELS = 150  # a counter's arrows stand this close to it
_WAYS = "up down left right prev previous back next forward minus plus other opposite"
_SLIDING = frozenset("ArrowRight ArrowLeft ArrowUp ArrowDown PageUp PageDown Home End".split())


def _is_arrow(move: Move) -> bool:
    return move.op == "click" and move.target in arrows(move.page)


def _steer(moves: Sequence[Move], done: Form, behind: Form, beside: Form) -> Until:
    """`behind` holds while the forward arrow is needed, and the arrows are those near `beside`."""
    cells, words = cells_of(moves), words_of(moves)
    presses = (
        Form("click", Form("the", both(Form("arrow", way), Form("near", beside)))) for way in ("forward", "back")
    )
    shown = {arrows(move.page).get(move.target): move.position for move in moves[:1]}
    forward, back = (made(cells, words, form, shown.get(str(form.child().child().child().args[0]))) for form in presses)
    return Until(cells, done, (If(cells, behind, (forward,), (back,)),))


def goes_either_way(nodes: Sequence[Node], deed: str) -> bool:
    """Whether some words only name the other arrow, of a loop that chooses between the two anyway."""
    steered = any(isinstance(node, Until) and isinstance(node.body[0], If) for node in nodes)
    return steered and says(deed, _WAYS) and says(deed, "arrow arrows key button one way instead")


def calendar(learner: Learner, moves: Sequence[Move]) -> Learned | None:
    """A click on the day of a given date needs that month showing, whether or not the lesson had to turn to it."""
    turns = list(takewhile(_is_arrow, moves))
    if len(turns) == len(moves) or (move := moves[len(turns)]).op != "click" or not move.name[-2:].strip().isalnum():
        return None
    if not move.page.text_of(move.target).isdecimal() or attempt(move.scene, Form("month_shown")) is None:
        return None
    days = [form for form in features(move.scene, move.target) if form.op == "day"]
    if not days or move.advice.pinned:
        return None
    day = days[0]
    month = Form("date", *day.child().args[:2], "%Y-%m")
    loop = _steer(turns or [move], Form("exists", day), Form("less", Form("month_shown"), month), Form("calendar"))
    pick = made(move.cells, move.words, Form("click", Form("the", day)), move.position)
    return Learned((loop, pick), len(turns) + 1)


def counter(learner: Learner, moves: Sequence[Move]) -> Learned | None:
    presses = list(takewhile(lambda move: _is_arrow(move) and moves[0].find(move.page) == move.target, moves))
    if not presses or (aim := _aim(presses, presses[0].target)) is None:
        return None
    first, (row, wanted) = presses[0], aim
    arrow = Form("arrow", arrows(first.page)[first.target])
    for shows in _descriptions(first, row):
        if found_for(first.scene, "click", "the", both(arrow, Form("near", shows))) == (first.target,):
            value = Form("number_shown", shows)
            loop = _steer(presses, Form("equals", value, wanted), Form("less", value, wanted), shows)
            return Learned((loop,), len(presses))
    return None


def slider(moves: Sequence[Move]) -> Learned | None:
    """The same with the keyboard: whatever has the focus moves one step for each arrow key."""
    presses = list(takewhile(lambda move: move.op == "press" and move.action.text in _SLIDING, moves))
    focused = np.flatnonzero(presses[0].page.has(State.FOCUSED)).tolist() if presses else []
    if not focused or (aim := _aim(presses, focused[-1])) is None:
        return None
    first, (row, wanted) = presses[0], aim
    if (shows := next(_descriptions(first, row), None)) is None:
        return None
    cells, words, value = cells_of(presses), words_of(presses), Form("number_shown", shows)
    keys = ("ArrowUp", "ArrowDown") if first.action.text in ("ArrowUp", "ArrowDown") else ("ArrowRight", "ArrowLeft")
    forward, back = (
        made(cells, words, Form("press", key), first.position if key == first.action.text else None) for key in keys
    )
    loop = Until(cells, Form("equals", value, wanted), (If(cells, Form("less", value, wanted), (forward,), (back,)),))
    return Learned((loop,), len(presses))


def _aim(presses: Sequence[Move], control: int) -> tuple[int, Form | str] | None:
    """The element that shows the number which some presses changed, and the given value that they brought it to."""
    first, words, after = presses[0], words_of(presses), presses[-1].shown.after
    if after is None or first.advice.pinned or (gauge := _gauge(first.page, control, after)) is None:
        return None
    row, reached = gauge
    given = sorted(sources(first.scene, reached), key=lambda form: -weigh(form, first.scene, words).total)
    wanted: list[Form | str] = [*given, *([reached] if repeats(words) and includes(words, reached) else [])]
    # One press that happens to reach an input's value may be only that.
    if not wanted or (len(presses) == 1 and not repeats(words) and not fields(first.page)[row]):
        return None
    return row, wanted[0]


def persistence(learner: Learner, moves: Sequence[Move]) -> Learned | None:
    """Pressing one control until the page shows what the words say."""
    first = moves[0]
    presses = list(
        takewhile(lambda move: move.op == "click" and move.name == first.name and move.cells == first.cells, moves)
    )
    ending = re.search(r"\b(?:until+|till?)\b(.+)", first.sentence, re.IGNORECASE)
    if not (presses and ending and (after := presses[-1].shown.after)) or not isinstance(
        step := learner.step(first), Step
    ):
        return None
    ended = Scene(after, first.scene.request, first.scene.values)
    for condition in conditions(ending[1].strip(" ."), ended):
        if attempt(ended, condition) and not any(attempt(move.scene, condition) for move in presses):
            return Learned((Until(cells_of(presses), condition, (step,)),), len(presses))
    return None


def _gauge(page: Page, control: int, after: Page) -> tuple[int, str] | None:
    """The number in or beside a control that the presses changed, and what it came to."""
    rows = np.flatnonzero(fields(page) | page.where("text", NUMBER.fullmatch) | page.where("value", NUMBER.fullmatch))
    apart = gaps(page, control, rows)
    for i in rows[np.argsort(apart, kind="stable")][: int((apart <= _GAUGE_PIXELS).sum())].tolist():
        for j in np.flatnonzero(after["uid"] == page["uid"][i]).tolist():
            if after.content(j) != page.content(i) and NUMBER.fullmatch(after.content(j)):
                return i, after.content(j)
    return None


def _descriptions(move: Move, row: int) -> Iterator[Form]:
    """A gauge cannot be known by what it shows, nor by where a handle that moves lies."""
    for described in describe(move.scene, "read", [row], move.words):
        among = set_of(Form("read", described.form))
        fleeting = "data" in described.weight.costs or (move.op == "press" and among and uses(among, *GEOMETRIC))
        single = among and described.form.op == "the" and found_for(move.scene, "read", "the", among) == (row,)
        if among and single and not fleeting:
            yield among
