"""Branches: a shown step with a condition, a step that is only sometimes needed, and branches that are only said."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dsl.forms import Form, Scene, both, conjuncts
from dsl.inverse import attempt, contains
from dsl.meanings import content_words, meanings
from dsl.operators.actions import found_for
from dsl.operators.superlatives import superlatives_in
from dsl.structure import is_listed
from dsl.tasks import ForEach, Habits, If, Node, Reading, Step, Stop, Until, walk
from dsl.text import words
from learners.alignment import Move
from learners.phrases import VERBS, Part, commands, quantifies
from learners.prior import is_bound
from learners.procedures.conditions import about_presence, about_request, alternatives, conditions, negated
from learners.procedures.revealing import searches
from learners.procedures.steps import anchors_of, set_of
from learners.sentences import clauses, says

BY_ANALOGY = 0.9  # how likely a described step is to act in the same record as the step that it replaces
OVERLAY = Form("overlay")
_ALREADY = "ticked checked unticked unchecked selected enabled active activated on off set"
_ABSENT = re.compile(
    r"\b(?:nothing|no (?:\w+ )?(?:results?|match(?:es)?|such)|(?:not|t|cannot) (?:be )?"
    r"(?:there|one of|among|available|found|"
    r"find|listed|exist|shown|showing|visible|see|(?:in|on) the (?:list|table|results|page)))\b"
)
_NUISANCE = "cookie cookies consent banner popup newsletter advert survey tour"


@dataclass(frozen=True)
class Block:
    """The nodes for some moves. `condition` is set where the lesson took this branch of several."""

    nodes: tuple[Node, ...]
    moves: tuple[Move, ...] = ()
    condition: Form | None = None
    others: tuple[tuple[Form, tuple[Node, ...], tuple[int, ...]], ...] = ()  # the branches that replace it
    otherwise: tuple[Node, ...] | None = None

    def tree(self) -> tuple[Node, ...]:
        nodes, cells = self.nodes, tuple(dict.fromkeys(cell for node in self.nodes for cell in node.cells))
        if self.condition:
            # Where the teacher went through the cases, a request that fits none of them is not theirs to skip.
            lost = (Stop((), "None of the cases that were taught applies here."),) if self.others else ()
            by_request = any(part.op in ("asks", "quoted") for part in self.condition.walk())
            rest = self.otherwise if self.otherwise is not None else lost if by_request else ()
            nodes = (If(cells, self.condition, nodes, rest),)
        for condition, then, theirs in reversed(self.others):
            nodes = (If(theirs, condition, then, nodes),)
        return nodes

    @property
    def form(self) -> Form | None:
        steps = (
            node for node in walk(self.nodes) if isinstance(node, Step) and node.readings and node.shown is not None
        )
        return next((step.readings[0].form for step in steps), None)


def inexpressible(cells: tuple[int, ...], part: Part) -> Stop:
    said = " ".join(filter(None, (part.opener, part.condition or part.deed)))
    return Stop(cells, f"tutor cannot express “{said}”. Name an input, words of the request, or a text on the page.")


def needs_no_branch(part: Part, block: Block) -> bool:
    """Whether the step's own reading already does what a condition says."""
    form, text = block.form, part.condition
    if any(isinstance(node, Until) for node in block.nodes) and (
        not about_request(text) or searches(block.moves[0].sentence)
    ):
        return True
    if form is None or form.op in ("accept", "dismiss"):
        return True
    if superlatives_in(text) and any(inner.op == "superlative" for inner in form.walk()):
        return True
    if form.op in ("tick", "untick", "select") and says(text, "already yet") and says(text, _ALREADY):
        return True
    if form.op in ("tick", "untick") and re.search(r"\b(?:un)?(?:ticked|checked)\b", text):
        return True
    if any(isinstance(node, ForEach) for node in block.nodes):
        return True
    if part.idle and is_absence(part):
        return False
    chooses = is_bound(form) and (part.trailing or part.idle) and (about_request(text) or says(text, "given"))
    return chooses and not (part.instead and not part.idle) and not _names_an_input(text, block.moves[0].scene)


def _names_an_input(text: str, scene: Scene) -> bool:
    return any(set(words(name)) <= set(words(text)) for name in scene.values)


def conditional(block: Block, part: Part) -> Block:
    """A shown block under the condition that its sentence gives. The condition must have held in the lesson."""
    move, form = block.moves[0], block.form
    found = [c if part.opener == "if" or part.opener == "when" else negated(c) for c in _meanings(part, block)]
    if part.opener == "when":
        found = [
            c
            for c in found
            if any(inner.op in ("input", "asks", "quoted") for inner in c.walk()) and not anchors_of(form)
        ]
    holding = next((condition for condition in found if attempt(move.scene, condition)), None)
    if part.opener != "unless" and about_presence(part.condition) and _speaks_of_target(part, holding, move):
        return optional(block) if part.opener == "if" or _in_overlay(move) else block
    if holding is not None:
        return Block(block.nodes, block.moves, holding)
    return block if part.opener == "when" else Block((inexpressible(move.cells, part),), block.moves)


def _speaks_of_target(part: Part, holding: Form | None, move: Move) -> bool:
    on_values = holding is not None and any(inner.op in ("input", "asks", "less", "equals") for inner in holding.walk())
    return (
        not on_values
        and (holding is None or _in_overlay(move))
        and not re.search(r"\bno\b|n'?t\b|\bnot\b", part.condition)
    )


def _meanings(part: Part, block: Block) -> list[Form]:
    return list(conditions(part.condition, block.moves[0].scene, anchors_of(block.form)))


def _in_overlay(move: Move) -> bool:
    return move.target >= 0 and contains(move.scene, OVERLAY, move.target)


def is_nuisance(move: Move, before: Move | None) -> bool:
    """A notice that was in the way, and that no action of the lesson called up."""
    if move.op != "click" or not _in_overlay(move) or not move.shown.after or move.find(move.shown.after) is not None:
        return False
    if before is not None and move.find(before.page) is None and before.page.url == move.page.url:
        return before.op == "type" and says(move.words, _NUISANCE)
    return says(move.words, _NUISANCE) or any("cookie" in text.casefold() for text in move.page.strings)


def optional(block: Block) -> Block:
    move, among = block.moves[0], set_of(block.form)
    if among is None:
        return block
    nodes = block.nodes
    if _in_overlay(move) and isinstance(step := nodes[0], Step):
        # The page beneath may have an Accept of its own.
        among = both(among, OVERLAY)
        aimed = [(reading, set_of(reading.form)) for reading in step.readings]
        readings = tuple(
            Reading(r.form.replace(r.form.child(), Form(r.form.child().op, both(s, OVERLAY))), r.p)
            for r, s in aimed
            if s
        )
        nodes = (Step(step.cells, step.words, readings, step.shown, step.habits), *nodes[1:])
    return Block((If(move.cells, Form("exists", among), nodes),), block.moves)


def described(cells: tuple[int, ...], part: Part, replaced: Block | None = None) -> tuple[Node, ...]:
    """The steps that a deed names. One that takes the place of a shown step acts in the same record, if it can."""
    if part.idle:
        return ()
    if commands(part.deed, "stop abort give"):
        return (Stop((), f"The lesson says to stop {part.opener} {part.condition}."),)
    pieces: list[str] = []
    for clause in clauses(re.sub(r",?\s*\binstead\b(?! of)", "", part.deed)):
        if pieces and not commands(clause, VERBS):
            pieces[-1] += f" and {clause}"
        else:
            pieces.append(clause)
    steps: list[Node] = []
    for piece in (piece for piece in pieces if not commands(piece, "skip ignore")):
        again = replaced and re.fullmatch(r"\w+ (?:it|that)(?: (?:there|from|in)\b.*)?", piece) and commands(piece)
        if replaced and again and isinstance(shown := replaced.nodes[-1], Step):
            steps.append(Step(cells, piece, shown.readings, None, shown.habits))
            continue
        form = _by_analogy(piece, part, replaced) if replaced and not steps else None
        step = Step(cells, piece, (Reading(form, BY_ANALOGY),) if form else (), None, Habits(commits=True))
        steps.append(ForEach(cells, Form("all"), (step,)) if quantifies(piece) else step)
    return tuple(steps)


def _by_analogy(deed: str, part: Part, replaced: Block) -> Form | None:
    if not commands(deed, "click press hit tap use choose open") or not replaced.moves:
        return None
    scene, anchors = replaced.moves[0].scene, anchors_of(replaced.form)
    if not anchors and (among := set_of(replaced.form)) and is_listed(scene.page, replaced.moves[0].target):
        anchors = [Form("same_row", part) for part in conjuncts(among) if part.op == "text" and is_bound(part)]
    said = content_words(
        re.split(r"\b(?:of|in|on|at|for|from|under|next)\b", deed.replace(" on ", " ", deed.split()[1:2] == ["on"]))[0]
    )[1:]
    named = [" ".join(said[k : k + size]) for size in (3, 2, 1) for k in range(len(said) - size + 1)]
    names: list[tuple[Form | str, str]] = [(name, name) for name in named if name not in ("icon", "button", "link")]
    names += [("more", "more")] if says(deed, "menu") else []
    options = alternatives(part.condition)
    if re.search(r"\b(?:that|its|the matching|the same) (?:icon|button|link|one)\b", deed) and says(
        part.condition, "quoted"
    ):
        names = [(Form("quoted", 1), option) for option in options]
    elif len(options) == 1 and not any(set(meanings(name)) & set(meanings(options[0])) for name in named):
        names.append((options[0], options[0]))
    for value, example in names:
        among = both(Form("text", example), *anchors)
        if attempt(scene, among) is not None and len(found_for(scene, "click", "the", among)) == 1:
            return Form("click", Form("the", both(Form("text", value), *anchors)))
    return None


def with_branch(blocks: Sequence[Block], cells: tuple[int, ...], part: Part) -> list[Block]:
    """The blocks so far, with a branch that takes the place of the last of them."""
    start = _replaced_from(blocks, part)
    taken = blocks[start]
    nodes = (*taken.nodes, *(node for block in blocks[start + 1 :] for node in block.tree()))
    moves = tuple(move for block in blocks[start:] for move in block.moves)
    whole = Block(nodes, moves, taken.condition, taken.others, taken.otherwise)
    steps = described(cells, part, whole)
    if part.opener == "otherwise":
        if whole.condition:
            return [*blocks[:start], Block(nodes, moves, whole.condition, whole.others, steps)]
        if len(nodes) == 1 and isinstance(only := nodes[0], If) and not only.otherwise:
            return [*blocks[:start], Block((If(only.cells, only.condition, only.then, steps),), moves)]
    elif moves:
        found = [negated(c) if part.opener == "unless" else c for c in _meanings(part, whole)]
        if is_absence(part) and (among := set_of(whole.form)):
            found.insert(0, Form("unless", Form("exists", among)))
        if condition := next((c for c in found if attempt(moves[0].scene, c) is False), None):
            return [
                *blocks[:start],
                Block(nodes, moves, whole.condition, (*whole.others, (condition, steps, cells)), whole.otherwise),
            ]
    return [*blocks[:start], Block((inexpressible(cells, part), *whole.tree()), moves)]


def _replaced_from(blocks: Sequence[Block], part: Part) -> int:
    """Back to the last branching; else the last cell, and any step that only opened the menu that is to be skipped."""
    start = len(blocks) - 1
    for k in range(start, -1, -1):
        if blocks[k].condition or (blocks[k].others and k == start):
            return k
    while start and blocks[start].moves and blocks[start - 1].moves:
        move, before = blocks[start].moves[0], blocks[start - 1].moves[-1]
        opened = move.find(before.page) is None and before.find(move.page) is not None
        if before.cells[0] != move.cells[0] and not (opened and says(part.deed, "skip without directly straight")):
            break
        start -= 1
    return start


def is_only_presence(part: Part) -> bool:
    """Whether a condition is that the deed can be done at all, as in "close the notice if there is one"."""
    echoed = set(content_words(part.condition)) & set(content_words(part.deed))
    pronoun = len(content_words(part.condition)) <= 2 or says(part.condition, _NUISANCE + " dialog notice")
    return (
        about_presence(part.condition)
        and bool(echoed or pronoun)
        and not re.search(r"\bno\b|n'?t\b|\bnot\b", part.condition)
    )


def is_absence(part: Part) -> bool:
    """Whether a condition is that what is sought is not there."""
    return bool(_ABSENT.search(" ".join(words(part.condition))))
