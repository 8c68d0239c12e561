"""Steps and branches that a lesson only says."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from msgspec import structs

from dsl.forms import Form, Scene, both, conjuncts
from dsl.inverse import attempt
from dsl.meanings import content_words, meanings
from dsl.operators.actions import found_for
from dsl.structure import is_listed
from dsl.tasks import ForEach, Habits, If, Node, Reading, Step, Stop, with_steps
from learners.alignment import Move
from learners.decide import errands
from learners.lesson import Advice, Cell
from learners.phrases import DONE_ANYWAY, VERBS, Part, commands, parts, quantifies
from learners.prior import is_bound
from learners.procedures.blocks import Block, Branch, inexpressible, uses
from learners.procedures.conditions import (
    NUISANCES,
    about_presence,
    about_request,
    alternatives,
    conditions,
    is_absence,
    negated,
)
from learners.procedures.guards import meanings_of
from learners.procedures.steps import Learner, anchors_of, set_of
from learners.sentences import clauses, says

BY_ANALOGY = 0.9  # how likely a described step is to act in the same record as the step that it replaces
_UNSEEN = Habits(commits=True)
_PLACE = re.compile(r"(?<=\w) \b(?:of|in|at|for|from|under|next|(?<!click )(?<!tap )on)\b")
_THE_SAME_STEP = re.compile(r"\w+ (?:it|that)(?: (?:there|from|in)\b.*)?")
_ENDS = re.compile(
    r",? and (?:that['’]?s (?:it|all)|(?:I['’]m |you['’]re |we['’]re )?(?:done|finished)|nothing else)\b.*"
)
_NO_SHORTHAND = f"{VERBS} note in on under at from with the"  # as "forward btn, name, send" is, for three steps
_THAT_CONTROL = re.compile(r"\b(?:that|its|the matching|the same) (?:icon|button|link|one)\b")


def from_words(cell: Cell, scene: Scene | None = None) -> tuple[Node, ...]:
    """A cell that stands alone, with nothing shown for it or around it."""
    if (advice := cell.advice.get(0)) and (form := advice.pinned):
        step = Step((cell.id,), cell.sentence, (Reading(form, 1.0),), None, _UNSEEN)
        return (ForEach(step.cells, form.child().child(), (step,)) if uses(form, "every") else step,)
    nodes: list[Node] = []
    for part in parts(cell.sentence):
        if part.opener == "otherwise" and nodes and isinstance(branch := nodes[-1], If):
            nodes[-1] = structs.replace(branch, otherwise=_steps((cell.id,), part))
        else:
            nodes += said(cell.id, part, scene)
    return tuple(nodes)


def said(cell: int, part: Part, scene: Scene | None) -> tuple[Node, ...]:
    """Without a scene, a condition too is read when its turn comes."""
    steps = _steps((cell,), part)
    if not part.opener or (part.opener == "when" and not about_request(part.condition)):
        return steps
    if part.opener == "if" and _is_only_presence(part) and steps and isinstance(step := steps[0], Step):
        return (If((cell,), Form("possible", step.words), steps),)
    condition = condition_in(part.condition, scene) if scene else Form("as_said", part.condition)
    if condition is None or not part.condition or (scene is None and part.instead):
        return (inexpressible((cell,), part),)
    return (If((cell,), negated(condition) if part.opener == "unless" else condition, steps),)


def as_shown_later(nodes: Sequence[Node], cell: Cell, learner: Learner) -> list[Node]:
    """The nodes, with each of a cell's described steps that a second example has since shown learned from that."""
    positions = count()

    def learned(step: Step) -> Node:
        advice = cell.advice.get(next(positions), Advice()) if step.cells == (cell.id,) else Advice()
        if not advice.examples:
            return step
        first, *others = advice.examples
        found = learner.step(
            Move(step.cells, 0, step.words, cell.sentence, first, replace(advice, examples=tuple(others)))
        )
        return structs.replace(found, shown=None) if isinstance(found, Step) else found

    return list(with_steps(tuple(nodes), learned))


def condition_in(text: str, scene: Scene) -> Form | None:
    return next((form for form in conditions(text, scene) if attempt(scene, form) is not None), None)


def _is_only_presence(part: Part) -> bool:
    """Whether a condition is that the deed can be done at all, as in "close the notice if there is one"."""
    content = content_words(part.condition)
    of_the_deed = len(content) <= 2 or not set(content).isdisjoint(content_words(part.deed))
    return about_presence(part.condition) and (of_the_deed or says(part.condition, f"{NUISANCES} dialog notice"))


def _steps(cells: tuple[int, ...], part: Part, replaced: Block | None = None) -> tuple[Node, ...]:
    """The steps that a deed names. One that takes the place of a shown step acts in the same record, if it can."""
    if part.idle:
        return ()
    if commands(part.deed, "stop abort"):
        return (Stop((), f"The lesson says to stop {part.opener} {part.condition}."),)
    steps: list[Node] = []
    for piece in _deeds(part.deed):
        shown = replaced.nodes[-1] if replaced and replaced.nodes else None
        if isinstance(shown, Step) and commands(piece) and _THE_SAME_STEP.fullmatch(piece):
            steps.append(Step(cells, piece, shown.readings, None, shown.habits))
            continue
        form = _by_analogy(piece, part, replaced) if replaced and replaced.moves and not steps else None
        step = Step(cells, piece, (Reading(form, BY_ANALOGY),) if form else (), None, _UNSEEN)
        steps.append(ForEach(cells, Form("all"), (step,)) if quantifies(piece) else step)
    return tuple(steps)


def _deeds(deed: str) -> list[str]:
    pieces: list[str] = []
    for clause in clauses(re.sub(r",?\s*\binstead\b(?! of)", "", deed)):
        shorthand = bool(pieces) and says(pieces[0], "btn button icon") and not commands(pieces[0], _NO_SHORTHAND)
        if pieces and not shorthand and not (commands(clause, VERBS) and commands(pieces[-1], f"{VERBS} note")):
            pieces[-1] += f", {clause}" if commands(clause, VERBS) else f" and {clause}"
        else:
            pieces.append(clause)
    return [piece for piece in pieces if not commands(piece, f"skip ignore {DONE_ANYWAY}")]


def _by_analogy(deed: str, part: Part, replaced: Block) -> Form | None:
    if commands(deed, "type enter write fill put paste select pick tick untick check uncheck set"):
        return None
    move, anchors = replaced.moves[0], anchors_of(replaced.form)
    if not anchors and (among := set_of(replaced.form)) and is_listed(move.page, move.target):
        anchors = [Form("same_row", one) for one in conjuncts(among) if one.op == "text" and is_bound(one)]
    for name, example in _names(deed, part.condition):
        among = both(Form("text", example), *anchors)
        if attempt(move.scene, among) is not None and len(found_for(move.scene, "click", "the", among)) == 1:
            return Form("click", Form("the", both(Form("text", name), *anchors)))
    return None


def _names(deed: str, condition: str) -> Iterator[tuple[Form | str, str]]:
    """What the deed's control may be called, each with a text by which to look for it on the lesson's page."""
    options = alternatives(condition)
    if _THAT_CONTROL.search(deed) and (says(condition, "quoted") or len(options) > 1):
        yield from ((Form("quoted", 1), option) for option in options)
        return
    said = content_words(_PLACE.split(deed)[0])[commands(deed, "click press hit tap use choose open") :]
    runs = [" ".join(said[k : k + size]) for size in (3, 2, 1) for k in range(len(said) - size + 1)]
    # Of two controls that a deed mentions, the one that does what the condition asks for is meant.
    runs = sorted(runs, key=lambda run: not errands(run) & errands(" ".join(options)) or len(errands(run)) > 1)
    yield from ((run, run) for run in runs if run not in ("icon", "button", "link"))
    if says(deed, "menu"):
        yield "more", "more"
    if len(options) == 1 and set(meanings(" ".join(said))).isdisjoint(meanings(options[0])):
        yield options[0], options[0]


@dataclass(frozen=True)
class Cases:
    """Cases that were described before the one that was shown, which opens with "otherwise" at block `start`."""

    start: int
    said: list[tuple[int, Part]]

    def covers(self, blocks: Sequence[Block], line: Move | Cell | None) -> bool:
        """The shown case is its own cell and what that opened, or all that is left if the others end the task."""
        first = next((move for block in blocks[self.start :] for move in block.moves), None)
        if line is None or first is None or all(_ENDS.search(part.deed) for _, part in self.said):
            return line is not None
        if not isinstance(line, Move) or line.cells[0] == first.cells[0]:
            return isinstance(line, Move)
        after = first.shown.after
        stayed = after is not None and first.find(after) is not None and line.find(after) is not None
        return stayed and line.find(first.page) is None

    def around(self, blocks: list[Block]) -> list[Block]:
        for cell, part in self.said:
            blocks = with_branch(blocks, (cell,), replace(part, deed=_ENDS.sub("", part.deed)), self.start)
        return blocks


def with_branch(blocks: Sequence[Block], cells: tuple[int, ...], part: Part, start: int | None = None) -> list[Block]:
    """The blocks so far, with a branch that takes the place of the last of them, or of all from `start`."""
    start = _replaced_from(blocks, part) if start is None else start
    nodes = (*blocks[start].nodes, *(node for block in blocks[start + 1 :] for node in block.tree()))
    whole = replace(blocks[start], nodes=nodes, moves=tuple(move for block in blocks[start:] for move in block.moves))
    branched = _branched(whole, cells, part) or Block((inexpressible(cells, part), *whole.tree()), whole.moves)
    return [*blocks[:start], branched]


def _branched(block: Block, cells: tuple[int, ...], part: Part) -> Block | None:
    steps = _steps(cells, part, block)
    if part.opener == "otherwise":
        if block.condition:
            return replace(block, otherwise=steps)
        if len(block.nodes) == 1 and isinstance(only := block.nodes[0], If) and not only.otherwise:
            return replace(block, nodes=(structs.replace(only, otherwise=steps),))
        return None
    found = meanings_of(part, block) if block.moves else []
    if is_absence(part.condition) and (among := set_of(block.form)):
        found.insert(0, negated(Form("exists", among)))
    # The lesson did not take this branch, so its condition did not hold.
    condition = next((form for form in found if attempt(block.moves[0].scene, form) is False), None)
    return replace(block, others=(*block.others, Branch(cells, condition, steps))) if condition else None


def _replaced_from(blocks: Sequence[Block], part: Part) -> int:
    """Back to the case that it is another of; else the last cell, and a step that only opened what is to be skipped."""
    start = len(blocks) - 1
    for k in range(start, -1, -1):
        block = blocks[k]
        another_case = part.opener == "otherwise" or (block.is_by_request and about_request(part.condition))
        if (block.condition and another_case) or (k == start and (block.condition or block.others)):
            return k
    while start and blocks[start].moves and blocks[start - 1].moves:
        move, before = blocks[start].moves[0], blocks[start - 1].moves[-1]
        opened = move.find(before.page) is None and before.find(move.page) is not None
        if before.cells[0] != move.cells[0] and not (opened and says(part.deed, "skip without directly straight")):
            break
        start -= 1
    return start
