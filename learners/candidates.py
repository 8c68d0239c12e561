"""The action forms that are consistent with a demonstrated action, each with its prior."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dsl.actions import Action
from dsl.forms import OPERATORS, Form, Scene
from dsl.inverse import known, sources
from dsl.page import Page, State
from dsl.structure import TOGGLES, caption, control, fields, is_listed
from dsl.text import fold, includes, words
from learners.comparisons import aggregates, compares, is_superlative
from learners.lesson import Shown
from learners.prior import Weight, sources_in, weigh
from learners.search import describe
from learners.sentences import echoes, says

VALUES = 6
NAMED_LIKE_FIELD = 2.5  # an input is likelier to go into the field that shares its name
ON_PAGE, ON_PAGE_SAID = 2.0, 5.0  # what it is worth that a typed text stands on the page, and that the words say so
_FROM_PAGE = "copy copied paste shown shows displayed above below table page cell find same read"
UNEXPLAINED = 14.0  # that a form has nothing for a word which picks its target out of a list
_ORDERING = frozenset("argmax argmin best first max min mode".split())  # a list may be sorted by what it does not show
_PLACING = frozenset("last top bottom left right near".split())
_BY_PLACE = "lowest highest nearest closest furthest farthest newest latest oldest earliest recent"
_BOUNDING = frozenset("filter_gt filter_ge filter_lt filter_le".split())
_COLOURING = frozenset(["colour", "shade", "looks"])
_COLOURS = frozenset("red green blue yellow orange purple pink amber".split())
_WORKED_OUT = "copy copied paste shown displayed answer result sum total calculate count requested today tomorrow"
_STAND_IN = "§"


def normal(shown: Shown) -> tuple[str, Action]:
    """The operator for a demonstrated action, and the action with the target that the person meant."""
    action, page = shown.action, shown.scene.page
    if action.target is None or action.verb in ("read", "type", "select", "upload"):
        return action.verb, action
    target = control(page, action.target)
    action = replace(action, target=target, onto=None if action.onto is None else control(page, action.onto))
    if action.verb != "click" or page.get("role", target) not in TOGGLES:
        return action.verb, action
    checked = action.checked
    if checked is None:
        checked = "radio" in page.get("role", target) or not page.flagged(target, State.CHECKED)
    return ("tick" if checked else "untick"), replace(action, checked=checked)


def consistent(shown: Shown, sentence: str, group: Sequence[int] = ()) -> list[tuple[Form, Weight]]:
    """With a group, the forms do the action to every one of it."""
    (op, action), scene = normal(shown), shown.scene
    if op == "press":
        return [(Form(op, action.text or ""), Weight())]
    if action.target is None:
        message = scene.page.dialog.message if scene.page.dialog else ""
        replies = values(scene, action.text or "", sentence)
        return [(Form(op, q, r), one + other) for q, one in values(scene, message, "")[:3] for r, other in replies]
    targets = describe(scene, op, group or [action.target], sentence, every=bool(group))
    rest: Sequence[tuple[Form | str | None, Weight]] = [(None, Weight())]
    if op == "read":
        rest = [(action.text or "", Weight())]
    elif action.onto is not None:
        rest = [(landing.form, landing.weight) for landing in describe(scene, op, [action.onto], sentence)[:VALUES]]
    elif action.text is not None:
        text = ", ".join(action.text.splitlines()) if op == "select" else action.text
        rest = values(scene, text, sentence, action.target, loose=op == "select")
    found = []
    demands = _demands(scene, action.target, sentence, bool(group))
    for target in targets:
        for value, weight in rest:
            ops = {part.op for whole in (target.form, value) if isinstance(whole, Form) for part in whole.walk()}
            # The first thing below some other row's text is not the first of the list.
            ops -= (
                _PLACING | {"first"}
                if any(OPERATORS[op].relation for op in ops - {"same_row", "near"}) or "data" in target.weight.costs
                else set()
            )
            total = target.weight + weight
            # The value in the field, or a typed value seen again in the row, is not what the field was found by.
            shared = target.weight.credits.keys() & weight.credits.keys()
            total.charge("words left unexplained", UNEXPLAINED * sum(ops.isdisjoint(wanted) for wanted in demands))
            total.charge("value used twice", 3.0 * bool(shared))
            found.append((Form(op, target.form, *([] if value is None else [value])), total))
    return found


def _demands(scene: Scene, target: int, sentence: str, every: bool) -> list[frozenset[str]]:
    """Words that choose among records, each with the operators that could be what it means.

    A form that ignores "cheapest" is right on this page only, however well it fits the other words.
    """
    page = scene.page
    if not (every or is_listed(page, target) or page.get("role", target) == "radio"):
        return []
    own = set(words(caption(page, target))) | {word for _, value in known(scene) for word in words(value)}
    said = " ".join(word for word in sentence.split() if not set(words(word)) & own)
    ordering = _ORDERING | _PLACING if says(said, _BY_PLACE) else _ORDERING
    wanted = [(ordering, is_superlative(said)), (_BOUNDING, compares(said))]
    wanted += [(_COLOURING, every and any(word in _COLOURS for word in words(said)))]
    return [ops for ops, spoken in wanted if spoken]


def values(
    scene: Scene, text: str, sentence: str, field: int | None = None, loose: bool = False
) -> list[tuple[Form | str, Weight]]:
    """The best ways to come by a text, of which one is to keep it as it is."""
    found: list[tuple[Form | str, Weight]] = []
    for form in sources(scene, text, loose=loose):
        weight = weigh(form, scene, sentence)
        if form.op != "join":
            # Whatever is typed from the request is a value, however ordinary a word it is.
            weight.credits = {value: max(nats, 7.0) for value, nats in weight.credits.items()}
        names = [str(source.args[0]) for source in sources_in(form) if source.op == "input"]
        if field is not None and any(echoes(name, caption(scene.page, field)) for name in names):
            weight.charge("named like its field", -NAMED_LIKE_FIELD)
        found.append((form, weight))
    if field is not None and text and not any(fold(text) == fold(value) for _, value in known(scene)):
        # An option, or a text that the sentence spells out, is on the page anyway.
        copied = not set(_FROM_PAGE.split()).isdisjoint(words(sentence)) or says(sentence, "copy paste")
        if copied or not (loose or includes(sentence, text)):
            found += _from_page(scene, text, sentence, field, copied)
        for form in aggregates(scene, text, sentence):
            found.append((form, weigh(form, scene, sentence) + Weight(credits={text: ON_PAGE_SAID + 2})))
    fixed = Weight()
    if field is not None and text and not loose and not includes(sentence, text) and says(sentence, _WORKED_OUT):
        fixed.charge("words left unexplained", UNEXPLAINED)
    return [*sorted(found, key=lambda pair: -pair[1].total)[:VALUES], (text, fixed)]


def _from_page(scene: Scene, text: str, sentence: str, field: int, copied: bool) -> Iterator[tuple[Form, Weight]]:
    worth = ON_PAGE + ON_PAGE_SAID * copied + 4.0 * (len(text) > 24)
    for i in _showing(scene.page, text, field):
        content = scene.page.content(i)
        beside = Scene(scene.page, scene.request, {**scene.values, _STAND_IN: content})
        made = [form for form in sources(beside, text) if Form("input", _STAND_IN) in form.walk()][:4]
        for described in describe(scene, "read", [i], sentence)[: 3 if made else 0]:
            source = Form("text_of", described.form.child())
            for form in made:
                weight = described.weight + Weight(weigh(form, beside, sentence).costs, {text: worth})
                weight.charge("length", source.operator.cost)
                if len(text) < 3:
                    weight.charge("short value", max(0.0, described.weight.coincidence - 2) * (worth == ON_PAGE))
                if described.form.op == "the":
                    yield source if form.op == "input" else form.replace(Form("input", _STAND_IN), source), weight


def _showing(page: Page, text: str, field: int) -> list[int]:
    """A few elements that show a text, those that show nothing else first."""
    wanted = text.strip()
    has = page.where("text", lambda shown: fold(wanted) in fold(shown) and includes(shown, wanted))
    has |= page.where("value", lambda shown: includes(shown, wanted)) & fields(page)
    rows = [i for i in np.flatnonzero(has & ~page.has(State.REQUEST)).tolist()[:50] if i != field]
    if not rows:
        # A code may be shown in pieces.
        starts = np.flatnonzero(page.where("text", lambda shown: wanted.startswith(shown.replace(" ", ""))))[
            :20
        ].tolist()
        near = (j for i in starts for j in (i, int(page["parent"][i])))
        rows = [j for j in near if j >= 0 and page.text_of(j).replace(" ", "") == wanted]
    return sorted(rows, key=lambda i: len(page.content(i)))[:2]
