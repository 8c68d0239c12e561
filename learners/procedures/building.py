"""Reading a lesson in order. Each kind of procedure is offered the moves left, and the first to fit takes some."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from dsl.forms import Form, Scene, conjuncts
from dsl.operators.superlatives import superlatives_in
from dsl.tasks import ForEach, Node, Stop, Task, Until
from learners.alignment import Move, script
from learners.expectations.inputs import inputs_given
from learners.lesson import Cell
from learners.phrases import DONE_ANYWAY, VERBS, Part, commands, continues, parts, quantifies, repeats, says_again
from learners.prior import is_bound
from learners.procedures import cases, described, guards, listing, nesting, repeating, revealing, steering, switches
from learners.procedures.blocks import Block, inexpressible, uses
from learners.procedures.conditions import about_request, is_absence
from learners.procedures.steps import Learned, Learner, set_of
from learners.protocol import Backend
from learners.sentences import says


def learn(cells: Sequence[Cell], backend: Backend) -> Task:
    return learn_by(Learner(backend), cells)


def learn_by(learner: Learner, cells: Sequence[Cell]) -> Task:
    lines = script(cells)
    lines = [line for before, line in pairwise([None, *lines]) if line and not _is_said_already(before, line)]
    if (first := next((line for line in lines if isinstance(line, Move)), None)) is None:
        return Task(tuple(node for line in lines if isinstance(line, Cell) for node in described.from_words(line)))
    return Task(_Builder(learner, lines).build(), first.scene.request, inputs_given(cells))


class _Builder:
    def __init__(self, learner: Learner, lines: list[Move | Cell], *, in_pass: bool = False) -> None:
        self.learner, self.lines, self.in_pass = learner, lines, in_pass
        self.blocks: list[Block] = []
        self.earlier: list[Move] = []
        # What was said before the step that it is about.
        self.search: Cell | None = None
        self.branches: list[tuple[int, Part]] = []
        self.cases: described.Cases | None = None

    def build(self) -> tuple[Node, ...]:
        at = 0
        while at < len(self.lines):
            self._end_cases(line := self.lines[at])
            if isinstance(line, Cell):
                self._described(line, self._run_from(at + 1)[0])
                at += 1
            else:
                at += self._shown(at)
        self._end_cases(None)
        nodes = [
            node for block in self.blocks for node in block.tree(ends=block is self.blocks[-1] and not self.in_pass)
        ]
        for cell in (line for line in self.lines if isinstance(line, Cell) and line.advice):
            nodes = described.as_shown_later(nodes, cell, self.learner)
        # What cannot be expressed is known now, so a run must not start work that it cannot finish.
        stops = {node.reason: node for node in reversed(nodes) if isinstance(node, Stop)}
        return (*reversed(stops.values()), *(node for node in nodes if not isinstance(node, Stop)))

    def _end_cases(self, following: Move | Cell | None) -> None:
        if self.cases and not self.cases.covers(self.blocks, following):
            self.blocks, self.cases = self.cases.around(self.blocks), None

    def _pass(self, lines: list[Move | Cell]) -> tuple[Node, ...]:
        return _Builder(self.learner, lines, in_pass=True).build()

    def _run_from(self, start: int) -> tuple[list[Move], Cell | None]:
        """The moves up to the next cell that has none, and that cell."""
        moves: list[Move] = []
        for line in self.lines[start:]:
            if isinstance(line, Cell):
                return moves, line
            moves.append(line)
        return moves, None

    def _shown(self, at: int) -> int:
        """Take the lines from a move on that belong together, and give how many they are."""
        learner, (moves, after) = self.learner, self._run_from(at)
        learned = (
            steering.calendar(learner, moves)
            or steering.counter(learner, moves)
            or steering.slider(moves)
            or listing.path(learner, moves)
            or revealing.reveal(learner, moves)
            or steering.persistence(learner, moves)
        )
        if not learned and (
            whole := switches.by_input(learner, moves[0], moves[1:]) or self._branching_loop(at, moves)
        ):
            inside = tuple(line for line in self.lines[at : at + whole.count] if isinstance(line, Move))
            self.blocks.append(Block(whole.nodes, inside))  # its conditions are all within it already
            self.earlier += inside
            return whole.count
        if not learned and not self.in_pass:
            learned = repeating.repetition(learner, moves, again=after is not None and says_again(after.sentence))
        learned = learned or self._single(moves)
        taken, left = moves[: learned.count], moves[learned.count :]
        self._add(Block(learned.nodes, tuple(taken)))
        for cell, part in self.branches if not revealing.is_said_search(self.blocks[-1].nodes) else ():
            self.blocks = described.with_branch(self.blocks, (cell,), part)
        self.search, self.branches = None, []
        for cell, sentence in {move.cells[0]: move.sentence for move in taken}.items():
            if not left or left[0].cells[0] != cell:
                self._asides(cell, sentence)
        self.earlier += taken
        return learned.count

    def _branching_loop(self, at: int, moves: Sequence[Move]) -> Learned | None:
        if self.in_pass:
            return None
        return cases.by_cases(self.learner, moves) or nesting.nested_loop(self.learner, self.lines[at:], self._pass)

    def _single(self, moves: Sequence[Move]) -> Learned:
        move, search = moves[0], None
        if isinstance(step := self.learner.step(move, moves[1:]), Stop):
            return Learned((step,), 1)
        by_chance = uses(step.readings[0].form, "any", "first") or {"data", "unsaid"} & set(
            self.learner.candidates(move)[0].prior
        )
        if quantifies(move.words) and by_chance and not says(move.words, "one random anything"):
            return Learned((Stop(move.cells, "tutor cannot express which elements are meant."),), 1)
        if self.search:
            search = revealing.described_search((self.search.id,), self.search.sentence, step, move.scene)
        elif revealing.searches(move.sentence) and move.position == 0:
            search = revealing.described_search(move.cells, move.sentence, step, move.scene)
        elif repeats(move.words) and not says(move.words, DONE_ANYWAY):
            return Learned((inexpressible(move.cells, Part(move.words)),), 1)
        before = search or revealing.implied_search(move, step, self.earlier)
        return Learned((before, step) if before else (step,), 1)

    def _add(self, block: Block) -> None:
        move, last = block.moves[0], self.blocks[-1] if self.blocks else Block(())
        # A condition that opens a sentence is on all the actions of its cell.
        if last.condition and last.moves[0].cells == move.cells and not parts(move.sentence)[0].trailing:
            self.blocks[-1] = replace(last, nodes=last.nodes + block.nodes, moves=last.moves + block.moves)
        elif longer := guards.in_the_same_notice(last, block):
            self.blocks[-1] = longer
        else:
            self.blocks.append(guards.guarded(block, self.earlier[-1] if self.earlier else None))

    def _asides(self, cell: int, sentence: str) -> None:
        """The branches that a shown cell's sentence goes on to describe."""
        for part in parts(sentence)[1:]:
            block = self.blocks[-1]
            needless = bool(part.idle or superlatives_in(part.condition)) and guards.is_covered(part, block)
            if part.opener and part.instead and not needless and not revealing.is_said_search(block.nodes):
                self.blocks = described.with_branch(self.blocks, (cell,), part)

    def _described(self, cell: Cell, following: Sequence[Move]) -> None:
        sentence, last = cell.sentence, self.blocks[-1] if self.blocks else Block(())
        alternative = any(part.condition and says(part.deed, "instead") for part in parts(sentence))
        if any(advice.pinned for advice in cell.advice.values()):
            self.blocks.append(Block(described.from_words(cell, self._scene(following))))
        elif last.nodes and isinstance(loop := last.nodes[-1], ForEach) and says(sentence, "page pages"):
            self.blocks[-1] = replace(last, nodes=(repeating.with_pages(loop),))
        elif revealing.searches(sentence) and following:
            self.search = cell
        elif (continues(sentence) or repeats(sentence)) and not alternative and not says(sentence, DONE_ANYWAY):
            if not last.has(ForEach, Until):
                self.blocks.append(Block((inexpressible((cell.id,), Part(sentence)),)))
        else:
            for part in parts(sentence):
                self._described_part(cell.id, part, following)

    def _described_part(self, cell: int, part: Part, following: Sequence[Move]) -> None:
        last = self.blocks[-1] if self.blocks else Block(())
        if commands(part.deed, DONE_ANYWAY) or steering.goes_either_way(last.nodes, part.deed):
            return
        if part.condition and following and [one.opener for one in parts(following[0].sentence)[:1]] == ["otherwise"]:
            self.cases = self.cases or described.Cases(len(self.blocks), [])
            self.cases.said.append((cell, part))
            return
        if part.idle and (not part.opener or not last.moves or guards.is_covered(part, last)):
            return
        absent = is_absence(part.condition) and bool(following)
        # Where the request chose the last target, a case of the request is another choice and no further step.
        chosen = last.form is not None and _is_chosen(last.form) and not says(part.deed, "also too then afterwards")
        if part.condition and (start := guards.errand_replaced(part, self.blocks)) is not None:
            self.blocks = described.with_branch(self.blocks, (cell,), part, start)
            return
        another_case = guards.on_the_same_subject(part, last) is not None
        only_names_it = superlatives_in(part.condition) or not (part.instead or commands(part.deed, VERBS))
        if chosen and part.opener and only_names_it and not another_case:
            return
        clicks = chosen and commands(part.deed, "click press hit tap choose pick open use")
        another_case |= (last.is_by_request or clicks) and about_request(part.condition)
        if part.opener and (part.instead or absent or another_case):
            if following and (not self.earlier or (absent and not _looks_up(last))):
                self.branches.append((cell, part))
            else:
                self.blocks = described.with_branch(self.blocks or [last], (cell,), part)
        elif part.opener or commands(part.deed):
            self.blocks.append(Block(described.said(cell, part, self._scene(following))))

    def _scene(self, following: Sequence[Move]) -> Scene:
        """Where the lesson stood when a cell with no actions was said."""
        if following or not self.earlier:
            return next(line for line in (*following, *self.lines) if isinstance(line, Move)).scene
        last = self.earlier[-1]
        return replace(last.scene, page=last.shown.after or last.page, current=None)


def _looks_up(block: Block) -> bool:
    """Whether a block's target is a given record, which may be what a condition finds missing."""
    among = set_of(block.form)
    return among is not None and is_bound(among)


def _is_chosen(form: Form) -> bool:
    """Whether the request, or a figure on the page, says which control a step clicks."""
    pieces = conjuncts(among) if form.op == "click" and (among := set_of(form)) else []
    own = (part for part in pieces if not part.operator.relation)
    return any(uses(part, "matching", "quoted", "superlative", "describes") for part in own)


def _is_said_already(before: Move | Cell | None, line: Move | Cell) -> bool:
    """ "If it is on the first page there is no need" adds nothing to a search, and must not part it from its find."""
    searched = isinstance(before, Move) and revealing.searches(before.sentence)
    return searched and isinstance(line, Cell) and not line.advice and all(part.idle for part in parts(line.sentence))
