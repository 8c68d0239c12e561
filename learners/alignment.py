"""Which words go with which action. A sentence may cover several actions, or only point at the next one's target."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np

from dsl.actions import Action
from dsl.facts import rows_around
from dsl.forms import OPERATORS, Form, Scene
from dsl.inverse import known
from dsl.kinship import counterparts, item_of, side_by_side
from dsl.page import Page
from dsl.structure import caption, markup_words, records
from dsl.text import code_words, includes
from learners.candidates import normal
from learners.language.clauses import Sentence, Span
from learners.language.deeds import Deed, attach, deeds_in
from learners.language.mentions import FEATURES, names_in
from learners.lesson import Advice, Cell, Shown
from learners.sentences import echoes, says

_VERB, _NAME, _VALUE, _MARKUP = 0.6, 2.0, 1.5, 0.5  # what a deed gains by each kind of overlap with an action
_SHARED = 0.7  # a deed also serves any action that fits it this nearly as well as its best one
_SURE = 0.9
_NO_ACTION = ("find", "pages", "again", "stop", "elsewhere")  # verbs that no action on the page bears out
_HEARD_AS = {"click": ("click", "open", "back", "seek", "pages"), "select": ("choose",), "back": ("back",)}


@dataclass(frozen=True, eq=False)
class Move:
    """A demonstrated action with its words. `cells` are its own cell, then any that pointed at its target."""

    cells: tuple[int, ...]
    position: int
    words: str
    sentence: str  # all that its cell says
    shown: Shown
    advice: Advice
    deeds: tuple[Deed, ...] = ()  # those that its words come from
    given: tuple[Form, ...] = ()  # sets that its target is known to be in, by a condition or a loop
    leads: bool = False  # whether it takes up a loop's item, and so begins no loop of its own
    theirs: tuple[Span, ...] = ()  # the words of its deeds that name only other actions

    @property
    def spot(self) -> tuple[int, int]:
        return self.cells[0], self.position

    @property
    def deed(self) -> Deed | None:
        return self.deeds[0] if self.deeds else None

    @property
    def tests(self) -> list[Span]:
        return [test for deed in self.deeds for test in deed.provisos]

    @property
    def repeats(self) -> bool:
        return any(deed.repeats for deed in self.deeds)

    @property
    def each(self) -> float:
        return max((deed.each for deed in self.deeds), default=0.0)

    def without(self, tests: Sequence[Span]) -> Move:
        """Without the words that a condition has accounted for."""
        return replace(self, words=_words(self.deeds, [*tests, *self.theirs])) if tests and self.words else self

    @property
    def scene(self) -> Scene:
        return self.shown.scene

    @property
    def page(self) -> Page:
        return self.shown.scene.page

    @property
    def op(self) -> str:
        return normal(self.shown)[0]

    @property
    def action(self) -> Action:
        return normal(self.shown)[1]

    @property
    def target(self) -> int:
        """The row that was acted on, or -1 for a key or a dialog."""
        return -1 if (row := self.action.target) is None else row

    @property
    def name(self) -> str:
        return caption(self.page, self.target) if self.target >= 0 else ""

    def within(self, **changes: Any) -> Move:
        """The same move in a scene with more context. Equal changes give the same scene, and so keep what it knows."""
        scene = self.scene
        key = tuple((name, tuple(value.items()) if name == "values" else value) for name, value in changes.items())
        shown = scene.remember(
            ("within", self.shown, key), lambda: replace(self.shown, scene=replace(scene, **changes))
        )
        return replace(self, shown=shown)

    def find(self, page: Page) -> int | None:
        """The target's row in another look, if it is still there."""
        if self.target < 0:
            return None
        rows = np.flatnonzero(page["uid"] == self.page["uid"][self.target])
        return int(rows[0]) if len(rows) else None


def used_after(scene: Scene, action: Action) -> frozenset[str]:
    """The values that have been entered, or that a target was found by, once an action is done."""
    page, target = scene.page, action.target
    entered = {action.text} if action.text and action.verb != "read" else set()
    entered |= {value for _, value in action.given}
    if target is None or action.verb == "type":
        return scene.used | entered
    shown = page.text_of(record) if (record := int(records(page)[target])) >= 0 else caption(page, target)
    return (
        scene.used | entered | {value for _, value in known(scene) if len(value) > 2 and includes(shown[:1000], value)}
    )


@dataclass(frozen=True)
class Script:
    """The moves in order, and between them the deeds that were only described."""

    lines: list[Move | Deed]
    sentences: list[Sentence]

    @property
    def moves(self) -> list[Move]:
        return [line for line in self.lines if isinstance(line, Move)]


def aligned(cells: Sequence[Cell]) -> list[tuple[str, Shown]]:
    """Each demonstrated action with the words that belong to it."""
    return [(move.words, move.shown) for move in script(cells).moves]


def script(cells: Sequence[Cell], reword: Callable[[str], str] = str) -> Script:
    sentences = [Sentence(reword(cell.sentence), names_in(_around(cells, k)), cell.id) for k, cell in enumerate(cells)]
    said = [
        deeds_in(one, shown=bool(cell.shown or _is_advised(cell))) for one, cell in zip(sentences, cells, strict=True)
    ]
    attach(sentences, [deed for deeds in said for deed in deeds if deed.span.tokens or deed.span.sentence.tests])
    owners = {
        id(shown): own for cell, deeds in zip(cells, said, strict=True) for shown, own in _spread(deeds, cell.shown)
    }
    _return_repeats([shown for cell in cells for shown in cell.shown], owners)
    for shown in (shown for cell in cells for shown in cell.shown):
        _settle(owners[id(shown)], shown)
    order: list[tuple[Cell, int] | Deed] = []
    for cell, deeds in zip(cells, said, strict=True):
        waiting = list(deeds)
        unshown = [deed for deed in deeds if not any(deed in owners[id(shown)] for shown in cell.shown)]
        for position, shown in enumerate(cell.shown):
            reached = max((waiting.index(deed) for deed in owners[id(shown)] if deed in waiting), default=0)
            order += [*(deed for deed in waiting[:reached] if deed in unshown), (cell, position)]
            waiting = waiting[reached:]
        order += [deed for deed in waiting if deed in unshown]
    advised = {cell.id for cell in cells if _is_advised(cell) and not cell.shown}
    kept = [
        one
        for k, one in enumerate(order)
        if not isinstance(one, Deed) or one.cell in advised or not _merged(order, k, owners)
    ]
    return Script(_lines(kept, owners), sentences)


Owners = dict[int, list[Deed]]  # by the id of a demonstrated action


def _is_advised(cell: Cell) -> bool:
    return any(advice.is_for_a_step for advice in cell.advice.values())


def _return_repeats(actions: Sequence[Shown], owners: Owners) -> None:
    """A button that an earlier cell spoke of is still that cell's when it is pressed again under words for another."""
    firsts: dict[str, Shown] = {}
    for shown in actions:
        page, target, deeds = shown.scene.page, shown.action.target, owners[id(shown)]
        if shown.action.verb != "click" or target is None or not rows_around(page, target):
            continue
        first = firsts.setdefault(caption(page, target), shown)
        spoken_for = any(deed in owners[id(other)] for other in firsts.values() if other is not shown for deed in deeds)
        if first is not shown and spoken_for and _same_control(first, shown):
            owners[id(shown)] = owners[id(first)]


def _settle(deeds: Sequence[Deed], shown: Shown) -> None:
    """Words such as "of that customer" only name a value that the action is seen to use, and are no proviso."""
    (op, action), page = normal(shown), shown.scene.page
    item = page.text_of(item_of(page, action.target))[:2000] if action.target is not None else ""
    used = [
        name for name, value in shown.scene.values.items() if value and includes(f"{action.text or ''} | {item}", value)
    ]
    names = " ".join(word for name in used for word in (*code_words(name), shown.scene.values[name]))
    for deed in deeds:
        deed.enters |= op in ("type", "select")
        for test in [
            test for test in deed.tests if test.p("kind", "is", "has") > 0.5 and test.p("negated", "no") > 0.5
        ]:
            tokens, features = test.sentence.tokens, test.sentence.features
            anchors = (
                k
                for k in test.tokens
                if features[k, [FEATURES.index(kind) for kind in ("value", "figure", "capital")]].any() and k
            )
            if (
                echoes(test.text, names)
                and test.p("place", "") > 0.2
                and all(echoes(tokens[k][0], names) for k in anchors)
            ):
                deed.tests.remove(test)
                deed.span = deed.span | test if test.sentence is deed.span.sentence else deed.span


def _around(cells: Sequence[Cell], k: int) -> list[Scene]:
    """The moments that a cell's words may speak of: its own first few, and the two on either side."""
    before, after = ([one for cell in some for one in cell.shown] for some in (cells[:k], cells[k + 1 :]))
    own = [one.scene for one in (*before[-1:], *cells[k].shown[:4], *after[:1])]
    last = (*before, *cells[k].shown)[-1:] if not after else ()
    return [*own, *(replace(one.scene, page=one.after) for one in last if one.after)]


def _merged(order: Sequence[tuple[Cell, int] | Deed], k: int, owners: Owners) -> bool:
    """Let a deed that has no action of its own speak of another's, if that is all that it does."""
    deed = order[k]
    assert isinstance(deed, Deed)
    sides = (order[:k][::-1], order[k + 1 :])
    before, after = ([one[0].shown[one[1]] for one in side if not isinstance(one, Deed)] for side in sides)
    earlier = list(dict.fromkeys(one for shown in before for one in owners[id(shown)]))
    later = list(dict.fromkeys(one for shown in after for one in owners[id(shown)]))
    if deed.verb in ("again", "pages") and (earlier or later):
        # It speaks of the loop that the words have opened, or else of everything so far.
        for one in [one for one in earlier if one.each > 0.5][:1] or earlier or later[:1]:
            one.again, one.pages = one.again or deed.verb == "again", one.pages or deed.verb == "pages"
        ([one for one in earlier if one.each > 0.5] or earlier or later)[0].tests += [
            test for test in deed.tests if test.best("mode") != "until" and test.best("kind") != "present"
        ]
        return True
    following = next((one for one in order[k + 1 :] if not (isinstance(one, Deed) and one.verb == "find")), None)
    meant = following if isinstance(following, Deed) else next(iter(owners[id(after[0])]), None) if after else None
    plain = deed.link != "else" and not any(test.best("place") for test in deed.sure_provisos)
    if meant is not None and (deed.verb == "find" or (plain and _announces(deed, following, after))):
        # The first case that is said need not be the first that is shown.
        beside = [one for one in later if one.span.sentence is meant.span.sentence and one.span.tokens]
        meant = min(beside, key=lambda one: one.span.tokens[0]) if meant in beside and meant.link == "else" else meant
        meant.pointers, meant.tests = [*meant.pointers, *deed.pointers, deed], [*deed.tests, *meant.tests]
        return True
    named = deed.span.sentence.features[list(deed.span.tokens), FEATURES.index("control")].any()
    trailing = deed.sure_provisos and all(test.best("place") != ">" for test in deed.sure_provisos)
    if earlier and trailing and not named and deed.link != "else" and deed.verb in ("click", "choose", "tick", "open"):
        earlier[0].tests += deed.tests  # "I chose those because…" gives a reason for what was done
        return True
    doubtful = deed.span.surest("deed") < _SURE or not deed.span.content
    if doubtful and deed.sure_provisos and not named and deed.link != "else" and (earlier or later):
        # Words that are hardly a deed must not take a proviso away from the step that was shown.
        beside = [one for one in (*earlier[:1], *later[:1]) if one.cell == deed.cell]
        (beside or later or earlier)[0].tests += deed.tests
        return True
    # Words may also sum up a step that is shown elsewhere in the lesson.
    fits = [(_fit(deed, shown), -n, shown) for n, shown in enumerate((*before, *after)) if owners[id(shown)]]
    best = max(fits, key=lambda fit: fit[:2], default=None)
    if deed.verb == "find" and earlier and not best:
        best = (_VALUE, 0, before[0])
    restates = plain and deed.link != "+" and deed.verb != "seek" and best is not None
    if restates and best and (best[0] >= _NAME or deed.verb == "find") and not _names_another(deed, best[2]):
        other = owners[id(best[2])][0]
        other.tests, other.again = [*other.tests, *deed.tests], other.again or deed.each > 0.5
        return True
    return False


def _announces(deed: Deed, following: object, after: Sequence[Shown]) -> bool:
    if isinstance(following, Deed) or deed.verb == "seek" or deed.repeats:
        return False
    wordless = isinstance(following, tuple) and not following[0].sentence.strip()
    return wordless or (_fit(deed, after[0]) >= _VALUE and not _names_another(deed, after[0]))


def _names_another(deed: Deed, shown: Shown) -> bool:
    """ "Type the name" does not restate a click on Name."""
    op = normal(shown)[0]
    return deed.span.p("verb", "type", "choose", "upload", "read") > 0.8 and op == "click"


def _words(deeds: Sequence[Deed], without: Sequence[Span] = ()) -> str:
    return ", ".join(filter(None, (deed.words(without) for deed in deeds)))


def _lines(order: Sequence[tuple[Cell, int] | Deed], owners: Owners) -> list[Move | Deed]:
    lines: list[Move | Deed] = []
    before: Move | None = None
    for one in order:
        if isinstance(one, Deed):
            lines.append(one)
            continue
        cell, position = one
        shown, advice = cell.shown[position], cell.advice.get(position, Advice())
        deeds = tuple(owners[id(shown)])
        ids = tuple(dict.fromkeys([cell.id, *(pointer.cell for deed in deeds for pointer in deed.pointers)]))
        theirs = tuple(_for_others(deed, shown, cell, owners) for deed in deeds)
        move = Move(ids, position, _words(deeds, theirs), cell.sentence, shown, advice, deeds, theirs=theirs)
        if before:
            move = move.within(current=before.find(move.page), used=used_after(before.scene, before.action))
        lines.append(before := _without_own_reads(move, [line for line in lines[-8:] if isinstance(line, Move)]))
    return lines


def _for_others(deed: Deed, shown: Shown, cell: Cell, owners: Owners) -> Span:
    """In "enter the street and town", the street is no landmark for the town."""

    def names(one: Shown) -> str:
        if one.action.target is None or one.action.verb not in ("type", "select", "read"):
            return ""
        given = [name for name, value in one.scene.values.items() if value == one.action.text]
        if not given and one.action.verb != "read":
            return ""  # the words may say how its text is made
        return " ".join([caption(one.scene.page, one.action.target)[:80], *given, one.action.text or ""])

    sentence, own = deed.span.sentence, names(shown)
    others = " ".join(names(one) for one in cell.shown[:20] if deed in owners[id(one)] and one is not shown)
    said = {k: sentence.tokens[k][0] for k in range(len(sentence.tokens))} if own and others.strip() else {}
    ours = {k for k, word in said.items() if echoes(word, own)}
    return sentence.span(k for k, word in said.items() if ours and k not in ours and echoes(word, others))


def _without_own_reads(move: Move, earlier: Sequence[Move]) -> Move:
    """What was read of a record is no way to find that record, which may have a namesake."""
    if not rows_around(move.page, move.target) or move.op not in ("read", "click"):
        return move
    item, reads = item_of(move.page, move.target), (one for one in earlier if one.op == "read")
    own = {one.action.text for one in reads if (row := one.find(move.page)) is not None and move.page.holds(item, row)}
    return move.within(values={k: v for k, v in move.scene.values.items() if k not in own}) if own else move


def _fit(deed: Deed, shown: Shown) -> float:
    (op, action), scene, clause = normal(shown), shown.scene, deed.words()
    heard = deed.span.p("verb", *_HEARD_AS.get(op, (op,)), *["choose", "click"] * (op in ("tick", "untick")))
    score = _VERB * (heard + says(clause, " ".join(OPERATORS[op].cues))) / 2 + _VERB * heard * (op != "click")
    texts = [PurePath(action.text or "").stem if op == "call" else action.text or ""]
    if action.target is not None:
        name = caption(scene.page, action.target)[:80]
        score += _NAME * min(2, len(echoes(clause, name))) ** 0.5
        score += _MARKUP * bool(echoes(clause, " ".join(markup_words(scene.page, action.target))))
        texts.append(name)
    names = [key for key, value in scene.values.items() if value and value in texts]
    return float(score + _VALUE * any(echoes(clause, text) for text in (texts[0], *names)))


def _spread(deeds: Sequence[Deed], shown: Sequence[Shown]) -> list[tuple[Shown, list[Deed]]]:
    """Each action's deeds. A deed that no action bears out was only described."""
    real = [deed for deed in deeds if deed.verb not in _NO_ACTION] or list(deeds[-1:])
    if not shown or not real:
        return [(one, []) for one in shown]
    if deeds[0].verb == "find" and deeds[0] not in real and _opens(shown[0]) and _fit(real[0], shown[0]) < _VALUE:
        real = [deeds[0], *real] if real[0].verb != "open" and len(shown) > 1 else real  # "look at each one"
    for deed in real[1:]:
        deed.instead = deed.enters = any(_names_another_option(deed, one) for one in shown)
    firsts: list[Shown] = []
    twins: list[Shown] = []
    for ours in shown:
        twins.append(next((one for one in firsts if _same_control(one, ours)), ours))
        firsts += [ours] * (twins[-1] is ours)
    if len(shown) > len(real) + 1 and len(firsts) < len(shown):  # a loop's passes, of which the words tell one
        told = {id(one): own for one, own in _spread(deeds, firsts)}
        return [(one, told[id(twin)]) for one, twin in zip(shown, twins, strict=True)]
    fits = np.array([[_fit(deed, one) for one in shown] for deed in real])
    readers = [deed for deed in real if deed.verb == "read"]
    for k, one in enumerate(shown):  # the way back, and the only reading that is said, need no name to be known
        own = [_returns(deed, one, shown[0]) or (one.action.verb == "read" and readers == [deed]) for deed in real]
        fits[:, k] = np.where(own, fits[:, k] + _VALUE, 0.0) if any(own) else fits[:, k]
    owned = (fits >= _VALUE) & (fits >= _SHARED * fits.max(axis=1, keepdims=True))
    cases = np.cumsum([k > 0 and _is_another_case(deed, real[:k]) for k, deed in enumerate(real)])
    # An action is of one case, and where no name says which, of the first.
    best = cases[np.where(fits.max(axis=0) >= _VALUE, fits.argmax(axis=0), 0)]
    opening = next((k for k, deed in enumerate(real) if any(test.best("place") for test in deed.sure_provisos)), 0)
    shared = [k < opening or deed.link == "anyway" for k, deed in enumerate(real)]
    owned &= (cases[:, None] == best) | np.array(shared)[:, None]
    taken = set(cases[owned.any(axis=1)].tolist()) or {int(cases[(fits - 0.2 * cases[:, None]).max(axis=1).argmax()])}
    rows = [k for k, case in enumerate(cases.tolist()) if case in taken or k < opening]
    path = _in_order(fits[rows])
    for k, action in zip(rows, path, strict=True):
        spare = not owned[:, action].any() or not _stands_alone(real[k])
        owned[k, action] |= spare and not owned[k].any()
    for action in np.flatnonzero(~owned.any(axis=0)).tolist():
        twin = next((k for k in range(action) if _same_control(shown[k], shown[action])), None)
        earlier = [k for k, theirs in zip(rows, path, strict=True) if theirs <= action]
        row = earlier[-1] if earlier else rows[0]
        entered = any(one.action.text and fit >= _VALUE for one, fit in zip(shown, fits[row], strict=True))
        if twin is not None:
            owned[:, action] = owned[:, twin]
        else:
            # A button that the sentence forgot is not described by what it says of the field before.
            owned[row, action] = shown[action].action.verb != "click" or fits[row, action] >= _VERB / 2 or not entered
    return [
        (one, [deed for deed, ours in zip(real, column, strict=True) if ours])
        for one, column in zip(shown, owned.T, strict=True)
    ]


def _names_another_option(deed: Deed, shown: Shown) -> bool:
    target, chosen = shown.action.target, shown.action.text or ""
    labels = shown.scene.page.options.get(target, ()) if target is not None and chosen else ()
    named = [label for label in labels[:200] if len(label) > 2 and includes(deed.words(), label)]
    return bool(named) and chosen not in named and deed.span.p("verb", "choose") > 0.5


def _returns(deed: Deed, shown: Shown, first: Shown) -> bool:
    """Whether a deed is the way back, and an action leads to the page that the cell began on."""
    home = shown.after is not None and shown.after.url == first.scene.page.url != shown.scene.page.url
    return deed.verb == "back" and home and not shown.sent


def _opens(shown: Shown) -> bool:
    """Whether an action follows a record's link to a page of its own."""
    page, target = shown.scene.page, shown.action.target
    left = shown.after is not None and shown.after.url != page.url and not shown.sent
    return left and target is not None and bool(rows_around(page, target))


def _is_another_case(deed: Deed, before: Sequence[Deed]) -> bool:
    provided = any(test.best("place") for test in deed.sure_provisos)
    return deed.link == "else" or (provided and deed.link != "+" and any(one.sure_provisos for one in before))


def _stands_alone(deed: Deed) -> bool:
    """Whether a deed that fits no action is a step of its own, and not more words for the one beside it."""
    return deed.verb == "seek" or any(test.best("place") for test in deed.sure_provisos)


def _same_control(one: Shown, other: Shown) -> bool:
    (op, ours), (their_op, theirs) = normal(one), normal(other)
    if op != their_op or ours.target is None or theirs.target is None:
        return op == their_op and ours.text == theirs.text
    if op == "read":
        return ours.text == theirs.text
    if op != "click" or side_by_side(one.scene.page, ours.target, caption(other.scene.page, theirs.target)):
        return False
    return counterparts(one.scene.page, ours.target, other.scene.page, theirs.target)


def _in_order(fits: np.ndarray) -> list[int]:
    """For each clause an action, never going back, with the best fit in all. Ties go to an even spread."""
    rows, columns = fits.shape
    total = fits - 0.1 * np.abs(np.linspace(0, 1, rows)[:, None] - np.linspace(0, 1, columns))
    for k in range(1, rows):
        total[k] += np.maximum.accumulate(total[k - 1])
    path = [int(total[-1].argmax())]
    for k in range(rows - 2, -1, -1):
        path.append(int(total[k, : path[-1] + 1].argmax()))
    return path[::-1]
