"""From a notebook's cells to a task: the loops and branches around its steps are found from the words and the actions.

Each kind of procedure is offered the moves that are left, and the first that accounts for some of them takes them.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from dsl.forms import Form, Scene
from dsl.inverse import attempt
from dsl.operators.superlatives import superlatives_in
from dsl.tasks import ForEach, Habits, If, Node, Reading, Step, Stop, Task, Until
from learners.alignment import Move, script
from learners.lesson import Cell
from learners.phrases import Part, commands, continues, parts, quantifies, repeats
from learners.prior import is_bound
from learners.procedures import branching, revealing, steering
from learners.procedures.branching import Block
from learners.procedures.conditions import conditions, negated
from learners.procedures.repeating import repetition, with_pages
from learners.procedures.steps import Learned, Learner, set_of
from learners.protocol import Backend
from learners.sentences import says

__all__ = ["Learner", "learn", "learn_by"]


def learn(cells: Sequence[Cell], backend: Backend) -> Task:
    return learn_by(Learner(backend), cells)


def learn_by(learner: Learner, cells: Sequence[Cell]) -> Task:
    lines = script(cells)
    moves = [line for line in lines if isinstance(line, Move)]
    if not moves:
        return Task(tuple(node for line in lines if isinstance(line, Cell) for node in _from_words(line)))
    return Task(_Builder(learner, lines).build(), moves[0].scene.request)


def _from_words(cell: Cell) -> tuple[Node, ...]:
    if (advice := cell.advice.get(0)) and advice.pinned:
        step = Step((cell.id,), cell.sentence, (Reading(advice.pinned, 1.0),), None, Habits(commits=True))
        every = any(part.op == "every" for part in advice.pinned.walk())
        return (ForEach(step.cells, advice.pinned.child().child(), (step,)) if every else step,)
    return tuple(node for part in parts(cell.sentence) for node in _said(cell.id, part, None))


def _said(cell: int, part: Part, scene: Scene | None) -> tuple[Node, ...]:
    """A part that stands alone, with nothing shown for it."""
    steps = branching.described((cell,), part)
    if not part.opener or part.opener == "when":
        return steps
    if part.opener == "if" and branching.is_only_presence(part) and steps and isinstance(step := steps[0], Step):
        return (If((cell,), Form("possible", step.words), steps),)
    found = list(conditions(part.condition, scene)) if scene and part.condition else []
    if scene is None or (condition := next((c for c in found if attempt(scene, c) is not None), None)) is None:
        return (branching.inexpressible((cell,), part),)
    return (If((cell,), negated(condition) if part.opener == "unless" else condition, steps),)


class _Builder:
    def __init__(self, learner: Learner, lines: list[Move | Cell]) -> None:
        self.learner, self.lines = learner, lines
        self.blocks: list[Block] = []
        self.waiting: list[tuple[int, Part]] = []  # what was said before the step that it is about

    def build(self) -> tuple[Node, ...]:
        at = 0
        while at < len(self.lines):
            if isinstance(line := self.lines[at], Cell):
                self._described(line, at)
                at += 1
            else:
                at += self._shown(at)
        nodes = tuple(node for block in self.blocks for node in block.tree())
        # What cannot be expressed is known now, so a run must not start work that it cannot finish.
        return (
            nodes
            if not (stops := [node for node in nodes if isinstance(node, Stop)])
            else (*stops, *(n for n in nodes if n not in stops))
        )

    def _moves(self, start: int) -> list[Move]:
        return [
            line
            for line in takewhile(lambda line: isinstance(line, Move), self.lines[start:])
            if isinstance(line, Move)
        ]

    def _shown(self, at: int) -> int:
        moves, learner = self._moves(at), self.learner
        earlier = [line for line in self.lines[:at] if isinstance(line, Move)]
        after = self.lines[at + len(moves)] if at + len(moves) < len(self.lines) else None
        last_cell = moves[0].cells[0] == moves[-1].cells[0] and moves[0].position == 0
        promised = isinstance(after, Cell) and _says_again(after.sentence) and (last_cell or quantifies(moves[0].words))
        learned = (
            steering.calendar(learner, moves)
            or steering.counter(learner, moves)
            or revealing.reveal(learner, moves)
            or steering.persistence(learner, moves)
            or repetition(learner, moves, len(moves) if promised else 0)
            or self._single(moves, earlier)
        )
        block = self._under_conditions(Block(learned.nodes, tuple(moves[: learned.count])), earlier)
        self.blocks.append(block)
        for cell, part in self.waiting:
            if not any(isinstance(node, Until) for node in block.nodes):
                self.blocks = branching.with_branch(self.blocks, (cell,), part)
        self.waiting = []
        ended = {
            move.cells[0]: move
            for move in block.moves
            if all(m.cells[0] != move.cells[0] for m in moves[learned.count :])
        }
        for cell, move in ended.items():
            self._asides(cell, move)
        return learned.count

    def _single(self, moves: Sequence[Move], earlier: Sequence[Move]) -> Learned:
        move = moves[0]
        step = self.learner.step(move, moves[1:])
        if isinstance(step, Stop):
            return Learned((step,), 1)
        said = [(cell, part) for cell, part in self.waiting if not part.opener]
        self.waiting = [pair for pair in self.waiting if pair not in said]
        said += (
            [(move.cells[0], Part(move.sentence))] if revealing.searches(move.sentence) and move.position == 0 else []
        )
        if said:
            search = revealing.described_search((said[0][0],), said[0][1].deed, step, move.scene)
        elif repeats(move.words) and not says(move.words, "wait scroll"):
            return Learned((branching.inexpressible(move.cells, Part(move.words)),), 1)
        else:
            search = revealing.implied_search(move, step, earlier)
        return Learned((search, step) if search else (step,), 1)

    def _under_conditions(self, block: Block, earlier: Sequence[Move]) -> Block:
        move = block.moves[0]
        if move.position and self.blocks and (before := self.blocks[-1]).moves and before.moves[0].cells == move.cells:
            part = next(iter(parts(move.sentence)), None)
            if before.condition and part and not part.trailing:
                self.blocks.pop()
                return Block(before.nodes + block.nodes, before.moves + block.moves, before.condition)
        found = [part for k, part in enumerate(parts(move.sentence)) if part.condition and not (k and part.instead)]
        found = [p for p in found if move.position == 0 or p.trailing]
        found = [
            p
            for p in found
            if not p.trailing
            or set(p.deed.split()[-2:]) <= set(move.words.replace(",", "").split()) | set(move.words.split())
        ]
        if part := next((part for part in found if not branching.needs_no_branch(part, block)), None):
            return branching.conditional(block, part)
        return branching.optional(block) if branching.is_nuisance(move, earlier[-1] if earlier else None) else block

    def _asides(self, cell: int, move: Move) -> None:
        """The branches that a shown cell's sentence goes on to describe."""
        for part in parts(move.sentence)[1:]:
            block = self.blocks[-1]
            steered = any(isinstance(node, Until) for node in block.nodes)
            if (
                part.opener
                and part.instead
                and not steered
                and not (
                    part.condition
                    and branching.needs_no_branch(part, block)
                    and (part.idle or superlatives_in(part.condition))
                )
            ):
                self.blocks = branching.with_branch(self.blocks, (cell,), part)

    def _described(self, cell: Cell, at: int) -> None:
        sentence, following = cell.sentence, self._moves(at + 1)
        last = self.blocks[-1] if self.blocks else None
        looped = last is not None and any(isinstance(node, ForEach | Until) for node in last.nodes)
        alternative = any(part.condition and says(part.deed, "instead") for part in parts(sentence))
        if cell.advice:
            self.blocks.append(Block(_from_words(cell)))
        elif last and looped and isinstance(loop := last.nodes[-1], ForEach) and says(sentence, "page pages"):
            self.blocks[-1] = Block((with_pages(loop),), last.moves, last.condition)
        elif revealing.searches(sentence) and following:
            self.waiting.append((cell.id, Part(sentence)))
        elif (continues(sentence) or repeats(sentence)) and not alternative and not says(sentence, "wait scroll"):
            if not looped:
                self.blocks.append(Block((branching.inexpressible((cell.id,), Part(sentence)),)))
        else:
            for part in parts(sentence):
                self._described_part(cell.id, part, following)

    def _described_part(self, cell: int, part: Part, following: Sequence[Move]) -> None:
        shown = [move for block in self.blocks for move in block.moves]
        last = self.blocks[-1] if self.blocks and self.blocks[-1].moves else None
        if last and part.condition and part.idle and branching.needs_no_branch(part, last):
            return
        if part.idle and (last is None or not part.opener):
            return
        absent = branching.is_absence(part) and bool(following)
        if part.opener and (part.instead or absent or (last and last.condition)):
            forwards = last is None or (absent and not _looks_up(last))
            if forwards and following:
                self.waiting.append((cell, part))
            else:
                self.blocks = branching.with_branch(self.blocks or [Block(())], (cell,), part)
        elif part.opener or commands(part.deed):
            scene = following[0].scene if following else _after(shown[-1]) if shown else None
            self.blocks.append(Block(_said(cell, part, scene)))


def _looks_up(block: Block) -> bool:
    """Whether a block's target is a given record, which may be what a condition finds missing."""
    among = set_of(block.form)
    return among is not None and is_bound(among)


def _says_again(sentence: str) -> bool:
    return continues(sentence) and not repeats(sentence) and not any(part.opener for part in parts(sentence))


def _after(move: Move) -> Scene:
    return Scene(move.shown.after or move.page, move.scene.request, move.scene.values)
