"""Shown steps that are not always taken: those with a condition, and those for a notice that only sometimes comes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from dsl.forms import OPERATORS, Form, both
from dsl.inverse import attempt, contains, known
from dsl.operators.superlatives import superlatives_in
from dsl.tasks import ForEach, If, Reading, Step, Stop
from dsl.text import includes, words
from learners.alignment import Move
from learners.decide import errands
from learners.phrases import DONE_ANYWAY, Part, commands, parts, shown_words
from learners.prior import is_bound
from learners.procedures.blocks import Block, Branch, inexpressible, uses
from learners.procedures.conditions import (
    NUISANCES,
    about_presence,
    about_request,
    alternatives,
    any_of,
    conditions,
    is_absence,
    is_blank,
    negated,
)
from learners.procedures.revealing import is_said_search, searches
from learners.procedures.steps import anchors_of, set_of
from learners.sentences import says

OVERLAY = Form("overlay")
_OPPOSITES = {"lower": "upper", "argmin": "argmax", "first": "last", "tick": "untick", "plus": "minus"}
_ABOUT_IT = re.compile(r"(?:it|that)(?: is|['’]s| says| shows)(?! not| over| under| above| below)\b", re.IGNORECASE)
_MAKING_SURE = re.compile(
    r"\b(?:make sure|ensure|verify|check(?= that| it['’]s| it is))(?: that)? (.+?)(?=[,.;]| and | then | before |$)",
    re.I,
)
_SET = r"\b(?:selected|(?:en|dis)abled|(?:in)?activ\w+|on|off|set)\b"
_STATE = re.compile(rf"\b(?:un)?(?:ticked|checked)\b|\b(?:already|yet)\b.*{_SET}|{_SET} (?:already|yet)\b")


def guarded(block: Block, before: Move | None) -> Block:
    """A block under whatever condition its sentence, or the page, puts on it."""
    move = block.moves[0]
    for k, part in enumerate(parts(move.sentence)):
        # A trailing condition is on the action that the words just before it are about.
        ours = set(words(part.deed)[-2:]) <= set(words(move.words)) if part.trailing else move.position == 0
        if k and part.condition and not part.trailing and shown_words(move.sentence) != move.words:
            ours = includes(move.words, " ".join(words(part.deed)[:2]))  # one in mid-sentence is on what follows it
        if part.trailing and ours and (varied := _with_variant(block, part)):
            return varied
        if part.condition and ours and not (k and part.instead) and not is_covered(part, block):
            return _conditional(block, part)
    return _optional(block) if _is_nuisance(move, before) else _made_sure(block)


def _made_sure(block: Block) -> Block:
    """What the teacher checks before a click, a run checks too, as far as it can be expressed."""
    move = block.moves[0]
    if move.op != "click" or move.position or not (said := _MAKING_SURE.search(f"{move.words}. {move.sentence}")):
        return block
    if any(includes(said[1], value) for _, value in known(move.scene)):
        return block  # that is the record's own name, which is checked anyway
    found = conditions(said[1], move.scene, anchors_of(block.form))
    if (holding := next((form for form in found if attempt(move.scene, form)), None)) is None:
        return block
    refusal = Stop((), f"The lesson says to make sure that {said[1]}, and here that is not so.")
    return replace(block, nodes=(If(move.cells, holding, (), (refusal,)), *block.nodes))


def is_covered(part: Part, block: Block) -> bool:
    """Whether the block already does what a condition says, by its loop or by its own reading."""
    form, text = block.form, part.condition
    if commands(part.deed, DONE_ANYWAY):
        return True
    if is_said_search(block.nodes) and (not about_request(text) or searches(block.moves[0].sentence)):
        return True
    if form is None or form.op in ("accept", "dismiss"):
        return True
    if block.has(ForEach):
        return is_bound(form) or not (about_request(text) and block.moves[0].scene.request)
    if superlatives_in(text) and uses(form, "superlative"):
        return True
    if form.op in ("tick", "untick", "select") and (_STATE.search(text) or says(" ".join(words(text)[-1:]), "already")):
        return True
    names_an_input = any(set(words(name)) <= set(words(text)) for name in block.moves[0].scene.values)
    if names_an_input or is_absence(text) or not is_bound(form):
        return False
    return (part.idle or (part.trailing and not part.instead)) and (
        about_request(text) or says(text, "given specified")
    )


def on_the_same_subject(part: Part, block: Block) -> Form | None:
    """After "if its state is New", "if it is Used" speaks of the state too."""
    test, options = block.condition, alternatives(part.condition)
    if (
        part.opener != "if"
        or test is None
        or test.op != "equals"
        or not options
        or _ABOUT_IT.match(part.condition) is None
    ):
        return None
    return any_of([Form("equals", test.args[0], option) for option in options])


def errand_replaced(part: Part, blocks: Sequence[Block]) -> int | None:
    """Where the lesson began on its own errand, if a case is for another: to forward is not also to reply."""
    wanted = errands(" ".join(alternatives(part.condition)))
    if not (wanted and about_request(part.condition)) or says(part.deed, "also too afterwards"):
        return None
    for k, block in enumerate(blocks):
        asked = str(block.condition.args[0]) if block.condition and block.condition.op == "asks" else ""
        taught = errands(block.moves[0].scene.request) - wanted if block.moves else frozenset[str]()
        if errands(asked) or (taught and taught & errands(block.moves[0].name)):
            return k
    return None


def in_the_same_notice(last: Block, block: Block) -> Block | None:
    """A notice may take several actions to get rid of, and they all go when it does not come."""
    notice, move = last.nodes[-1] if last.nodes else None, block.moves[0]
    if not isinstance(notice, If) or not uses(notice.condition, "overlay") or last.moves[0].cells != move.cells:
        return None
    if not _in_overlay(move) or last.moves[-1].find(move.page) is None:
        return None
    longer = structs.replace(notice, then=notice.then + block.nodes)
    return replace(last, nodes=(*last.nodes[:-1], longer), moves=last.moves + block.moves)


def meanings_of(part: Part, block: Block) -> list[Form]:
    found = list(conditions(part.condition, block.moves[0].scene, anchors_of(block.form)))
    if (case := on_the_same_subject(part, block)) is not None:
        found.insert(0, case)
    if (entered := _entered_input(block)) and (blank := is_blank(part.condition)) is not None:
        found.insert(0, Form("equals", entered, "") if blank else negated(Form("equals", entered, "")))
    return [negated(form) if part.opener == "unless" else form for form in found]


def _conditional(block: Block, part: Part) -> Block:
    """The condition must have held in the lesson. "When" is mostly about time, so it is one only about a value."""
    move, found = block.moves[0], meanings_of(part, block)
    stated = next((form for form in found if form.op == "exists" and attempt(move.scene, form)), None)
    if stated and _in_overlay(move) and (part.opener == "if" or says(move.sentence, "whenever")):
        # A notice that is known by its words may come at any moment.
        in_a_notice = Form("exists", both(stated.child(), OVERLAY))
        if attempt(move.scene, in_a_notice) and not about_presence(part.condition):
            return replace(block, nodes=(If(move.cells, in_a_notice, block.nodes),))
    if part.opener == "when":
        found = [form for form in found if uses(form, "input", "asks", "quoted") and not anchors_of(block.form)]
    holding = next((form for form in found if attempt(move.scene, form)), None)
    of_target = holding is None or (_in_overlay(move) and not uses(holding, "input", "asks", "less", "equals"))
    # To skip a given record that is not there, the teacher must have said that it may not be.
    needed = says(part.condition, "needed necessary need") and block.form is not None and is_bound(block.form)
    if needed and holding is None:
        return block
    if part.opener != "unless" and about_presence(part.condition) and of_target:
        return (
            _optional(block) if part.opener == "if" or _in_overlay(move) or says(part.condition, NUISANCES) else block
        )
    if holding is not None:
        return replace(block, condition=holding)
    return block if part.opener == "when" else replace(block, nodes=(inexpressible(move.cells, part),))


def _with_variant(block: Block, part: Part) -> Block | None:
    """ "In lower case, or in capitals if it says so": the same step, with one operator for its opposite."""
    _, found, other = part.deed.partition(", or ")
    step, form = block.nodes[-1], block.form
    if not found or form is None or not isinstance(step, Step) or uses(form, "superlative"):
        return None
    condition = next((c for c in meanings_of(part, block) if attempt(block.moves[0].scene, c) is False), None)
    for old, new in (*_OPPOSITES.items(), *((b, a) for a, b in _OPPOSITES.items())):
        if condition and uses(form, old) and says(other, " ".join(set(OPERATORS[new].cues) - set(OPERATORS[old].cues))):
            readings = tuple(Reading(_swapped(one.form, old, new), one.p) for one in step.readings)
            variant = structs.replace(step, words=other, readings=readings, shown=None)
            return replace(block, others=(Branch(step.cells, condition, (*block.nodes[:-1], variant)),))
    return None


def _swapped(form: Form, old: str, new: str) -> Form:
    args = (_swapped(arg, old, new) if isinstance(arg, Form) else arg for arg in form.args)
    return Form(new if form.op == old else form.op, *args)


def _entered_input(block: Block) -> Form | None:
    value = block.form.args[-1] if block.form and block.form.op in ("type", "select", "upload") else None
    return next((part for part in value.walk() if part.op == "input"), None) if isinstance(value, Form) else None


def _in_overlay(move: Move) -> bool:
    return move.target >= 0 and contains(move.scene, OVERLAY, move.target)


def _is_nuisance(move: Move, before: Move | None) -> bool:
    """A notice that was in the way, and that no action of the lesson called up."""
    after = move.shown.after
    if move.op != "click" or not _in_overlay(move) or after is None or move.find(after) is not None:
        return False
    if before is not None and move.find(before.page) is None and before.page.url == move.page.url:
        return before.op == "type" and says(move.words, NUISANCES)
    return says(move.words, NUISANCES) or any("cookie" in text.casefold() for text in move.page.strings)


def _optional(block: Block) -> Block:
    move, nodes = block.moves[0], block.nodes
    if (among := set_of(block.form)) is None:
        return block
    if _in_overlay(move) and isinstance(step := nodes[0], Step):
        # The page beneath may have an Accept of its own.
        among = both(among, OVERLAY)
        readings = tuple(Reading(_in_an_overlay(reading.form), reading.p) for reading in step.readings)
        nodes = (structs.replace(step, readings=readings), *nodes[1:])
    return replace(block, nodes=(If(move.cells, Form("exists", among), nodes),))


def _in_an_overlay(form: Form) -> Form:
    target = form.child()
    return form.replace(target, Form(target.op, both(target.child(), OVERLAY)))
