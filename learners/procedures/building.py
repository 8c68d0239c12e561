"""The search for a task's tree: speculate what the next moves begin, check that on the stored pages, keep the best.

A loop's passes are runs of one body, which is built by the same search, so loops and branches nest to any depth.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import log, log1p

import numpy as np
from msgspec import structs

from dsl.english import describe
from dsl.structure import targets
from dsl.tasks import Chat, ForEach, If, Node, Stop, Task, Until
from dsl.text import shorten
from learners.alignment import Move, Script, script
from learners.expectations.inputs import inputs_given
from learners.language.clauses import Span
from learners.language.deeds import Deed
from learners.language.marks import chat_in
from learners.lesson import Advice, Cell
from learners.procedures import described, guards, listing, loops, revealing, steering, switches
from learners.procedures.branches import Arrangement
from learners.procedures.choices import Alternative, Weighed
from learners.procedures.parts import Part, Run
from learners.procedures.passes import Passes, alike, leading_turns, one_step, passes_from, takes_another
from learners.procedures.steps import Learned, Learner, uses
from learners.protocol import Backend
from learners.scoring import shipped_model
from learners.vocabulary import heard

Left = Mapping[Run, Sequence[Move]]


def learn(cells: Sequence[Cell], backend: Backend) -> Task:
    return learn_by(Learner(backend), cells)


def learn_by(learner: Learner, cells: Sequence[Cell]) -> Task:
    said = script(cells, lambda sentence: heard(sentence, learner.backend)[0])
    lines = [line for line in said.lines if not (isinstance(line, Move) and _is_stray(line))]
    learner.cells, learner.moves = cells, [line for line in lines if isinstance(line, Move)]
    if not learner.moves:
        nodes = described.from_words(learner, [line for line in lines if isinstance(line, Deed)])
        return _finished(learner, said, nodes)
    first = learner.moves[0]
    nodes = _Builder(learner, lines).body([Run(learner.moves, first.scene)], None, in_pass=False)
    for cell in (cell for cell in cells if cell.advice and not cell.shown):
        nodes = tuple(described.as_shown_later(nodes, cell, learner))
    return _finished(learner, said, (*map(guards.unexplained, _dropped(learner, said)), *nodes))


def _dropped(learner: Learner, said: Script) -> Iterator[Span]:
    """The provisos that nothing in the task accounts for."""
    own = [deed.span for move in said.moves for deed in move.deeds]
    for test in (test for sentence in said.sentences for test in sentence.tests if test not in learner.used):
        binds = test.best("kind") not in ("worked", "present", "already") and test.best("mode") != "until"
        settled = any(test.text in words for words, _ in learner.settled) or any(
            not (test - span).tokens for span in own
        )
        if binds and test.surest("test") > 0.9 and not settled:
            yield test


def _is_stray(move: Move) -> bool:
    """A click on blank space that changed nothing, and that no words ask for."""
    page, after, i = move.page, move.shown.after, move.shown.action.target
    if move.op != "click" or i is None or after is None or move.shown.sent or targets(page)[i] or move.advice.pinned:
        return False
    same = len(page) == len(after) and all(
        (page[column] == after[column]).all() for column in ("uid", "text", "classes", "value")
    )
    return same and page["end"][i] - i > 3 and page.url == after.url


def _stops_first(nodes: Sequence[Node]) -> tuple[Node, ...]:
    """What cannot be expressed is known now, so a run must not start work that it cannot finish."""
    stops: dict[str, Stop] = {}

    def without(nodes: Sequence[Node]) -> tuple[Node, ...]:
        kept: list[Node] = []
        for node in nodes:
            match node:
                case Stop() if node.cells:
                    stops.setdefault(node.reason, node)
                case ForEach() | Until():
                    kept.append(structs.replace(node, body=without(node.body)))
                case If():
                    kept.append(structs.replace(node, then=without(node.then), otherwise=without(node.otherwise)))
                case _:
                    kept.append(node)
        return tuple(kept)

    rest = without(nodes)
    return (*stops.values(), *rest)


def _finished(learner: Learner, said: Script, nodes: Sequence[Node]) -> Task:
    body = _stops_first(nodes)
    doubted = {stop.words: stop.cells[0] for stop in body if isinstance(stop, Stop) and stop.words}
    learner.weighed[:] = [
        one
        for one in learner.weighed
        if not one.stops or any(shorten(words, 40).rstrip("…") in one.question for words in doubted)
    ]
    for words, cell in doubted.items():
        if not any(one.stops and shorten(words, 40).rstrip("…") in one.question for one in learner.weighed):
            learner.weighed.append(Weighed(cell, 0, guards.question([words]), [guards.waiver([words])], True))
    deeds = [deed for move in said.moves for deed in move.deeds]
    spans = [one.span for deed in deeds for one in (deed, *deed.pointers)]
    for sentence in said.sentences:
        spans += [
            *sentence.deeds,
            *(test for test in sentence.tests if test not in learner.idle and (test in learner.used or test.is_a_test)),
        ]
    chat = (Chat(sentence.cell, words) for sentence in said.sentences for words in chat_in(sentence, spans))
    if not learner.moves:
        return Task(body, chat=tuple(chat))
    return Task(body, learner.moves[0].scene.request, inputs_given(learner.cells), chat=tuple(chat))


@dataclass(frozen=True)
class _Proposal:
    """One way to read the next moves of some runs. `nodes` builds it, and is None for a single step."""

    name: str
    counts: Mapping[Run, int]
    features: Mapping[str, float]
    nodes: Callable[[], tuple[Node, ...]] | None = None


class _Builder:
    def __init__(self, learner: Learner, lines: Sequence[Move | Deed]) -> None:
        self.learner, self.model = learner, shipped_model("procedures")
        # Each deed that was only described, by the move that it was said after.
        self._unshown: dict[tuple[int, int] | None, list[Deed]] = {}
        spot: tuple[int, int] | None = None
        for line in lines:
            if isinstance(line, Move):
                spot = line.spot
            else:
                self._unshown.setdefault(spot, []).append(line)

    def body(self, runs: Sequence[Run], lead: tuple[Node, ...] | None, *, in_pass: bool = True) -> tuple[Node, ...]:
        """With a `lead`, each run's first move has been learned already."""
        left: dict[Run, Sequence[Move]] = {run: run.moves for run in runs}
        parts = self._cases_before(runs[0].moves[0]) if in_pass and lead is None else []
        while any(left.values()):
            if lead is not None and len(left[runs[0]]) == len(runs[0].moves):
                taken, nodes = {run: run.moves[:1] for run in runs}, lead
            else:
                best = self._best(group := _next_runs(left))
                if "has cases" not in best.features:
                    parts += self._cases_before(next(iter(group.values()))[0], everything=True)
                taken = {run: left[run][:count] for run, count in best.counts.items()}
                nodes = best.nodes() if best.nodes else None  # type: ignore[assignment]
            moves = [move for some in taken.values() for move in some]
            own = moves if nodes is None or nodes is lead else [move for move in moves if move.deed is moves[0].deed]
            parts.append(Part(taken, list(dict.fromkeys(deed for move in own for deed in move.deeds)), nodes))
            left |= {run: left[run][len(some) :] for run, some in taken.items()}
            later = [moves[0] for moves in left.values() if moves]
            # What is said just before a move may be a case of the loop that the move begins.
            kept = {
                before[-1].spot
                for move in later
                if move.deed and move.deed.link == "else" and (before := self.learner.before(move))
            }
            spots = [spot for move in moves if (spot := move.spot) not in kept or in_pass]
            parts += self._described(spots, only_cases=in_pass and not later)
        return Arrangement(self.learner, parts, runs, in_pass).nodes()

    def _described(self, spots: Sequence[tuple[int, int] | None], *, only_cases: bool = False) -> list[Part]:
        """At a pass's end, only what goes on from its last deed is in the loop."""
        parts = []
        for spot in spots:
            waiting = self._unshown.get(spot, [])
            while waiting and not (only_cases and waiting[0].link not in ("else", "+") and waiting[0].verb != "back"):
                parts.append(Part({}, [waiting.pop(0)]))
        return parts

    def _said_before(self, move: Move) -> list[Deed]:
        before = self.learner.before(move)
        return self._unshown.get(before[-1].spot if before else None, [])

    def _cases_before(self, move: Move, *, everything: bool = False) -> list[Part]:
        waiting, parts = self._said_before(move), []
        while waiting and (everything or (move.deed and move.deed.link == "else")):
            parts.append(Part({}, [waiting.pop(0)]))
        return parts

    def _best(self, left: Left) -> _Proposal:
        proposals = list(self._proposals(left))
        scores = np.array([self.model.score(one.features) for one in proposals])
        shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
        if len(proposals) > 1:
            first, order = next(iter(left.values()))[0], np.argsort(-scores, kind="stable").tolist()
            ways = [
                Alternative(
                    one.name, shares[k], self.model.shares(one.features), Advice(repeated=one.nodes is not None)
                )
                for k in order
                if (one := proposals[k])
            ]
            question = f"How often is this done: {describe(first.action, first.page)}?"
            self.learner.weighed.append(Weighed(first.cells[0], first.position, question, ways))
        return proposals[int(scores.argmax())]

    def _proposals(self, left: Left) -> Iterator[_Proposal]:
        learner, moves = self.learner, next(iter(left.values()))
        first = moves[0]
        if leading_turns(moves) and (loops_only := list(self._loops(left))):
            yield from loops_only
            return
        yield _Proposal("once", dict.fromkeys(left, 1), {})
        if first.advice.repeated is False:
            return
        untils = (
            steering.calendar,
            steering.counter,
            steering.slider,
            listing.path,
            revealing.reveal,
            steering.persistence,
        )
        for learned in filter(None, (speculate(learner, moves) for speculate in (*untils, switches.by_input))):
            counts = {run: _covering(theirs, moves[: learned.count]) for run, theirs in left.items()}
            features = {"the pages bear it out": 1.0, "moves accounted for": log1p(learned.count)}
            yield _Proposal("until the page shows what is wanted", counts, features, partial(self._adopted, learned))
        if first.leads or (first.given and not first.each > 0.5):
            return
        said = {"every one is meant": _odds(first.each)}
        if (items := listing.speculated(learner, moves)) is not None:
            found, build = items
            features = said | {"a given list": 1.0, "further passes": log1p(len(found.passes) - 1)}
            counts = {
                run: _covering(theirs, found.moves) if theirs is not moves else len(found.moves)
                for run, theirs in left.items()
            }
            yield _Proposal("for each item of a list", counts, features, partial(build, self.body))
        yield from self._loops(left)

    def _loops(self, left: Left) -> Iterator[_Proposal]:
        learner, moves = self.learner, next(iter(left.values()))
        first = moves[leading_turns(moves)]
        passes = {run: passes_from(theirs, takes_another) for run, theirs in left.items()}
        ordered = sorted(passes.values(), key=lambda one: -len(one.passes))
        before = self._said_before(first) if first.deed and first.deed.link == "else" else []
        told = bool(first.advice.repeated or (first.advice.pinned and uses(first.advice.pinned, "every")))
        each = max([first.each, *(deed.each for deed in before)])
        returns = first.deed is not None and first.deed.verb == "back"  # "every time" is said of the loop around it
        if len(ordered[0].passes) > 1 or (each > 0.15 and not returns) or told:
            after = self._unshown.get(ordered[0].passes[-1][-1].spot, [])[:1] + self._unshown.get(first.spot, [])[:1]
            cases = any(deed.link == "else" for deed in after) or bool(before)
            if loop := loops.speculated(learner, ordered, cases):
                each = max(each, *(move.each for one in ordered for move in one.leads))
                features = {
                    "every one is meant": _odds(each),
                    "a loop": 1.0,
                    "further passes": log1p(len(ordered[0].passes) - 1),
                }
                features |= {
                    "the person said so": float(told),
                    "passes are unlike": _unlike(ordered[0]),
                    **loop.features,
                }
                counts = {run: len(one.moves) for run, one in passes.items()}
                yield _Proposal("for every one that fits", counts, features, partial(loop.nodes, self.body))

    def _adopted(self, learned: Learned) -> tuple[Node, ...]:
        self.learner.used.update(learned.used)
        return learned.nodes


def _odds(p: float) -> float:
    return log((p + 0.02) / (1.02 - p))


def _unlike(found: Passes) -> float:
    """How many moves of the first pass no other has, though no words put a condition on them."""
    first, *others = found.passes
    lone = (move for move in first[1:] if not any(alike(move, other) for one in others for other in one))
    return (
        float(sum(not move.tests and not (move.deed and move.deed.link in ("+", "else")) for move in lone))
        if others
        else 0.0
    )


def _covering(moves: Sequence[Move], pattern: Sequence[Move]) -> int:
    """How many of a run's next moves do what some moves of another run did."""
    if moves[0] is pattern[0]:
        return len(pattern)
    ends = (
        k + 1
        for k, move in enumerate(moves)
        if alike(move, pattern[-1]) and not (k + 1 < len(moves) and alike(moves[k + 1], move))
    )
    return next(ends, 1)


def _next_runs(left: Left) -> Left:
    """The runs whose next move comes first: one that no other run has yet to make. The longest is first."""
    waiting = {run: moves for run, moves in left.items() if moves}
    groups: list[dict[Run, Sequence[Move]]] = []
    for run, moves in waiting.items():
        group = next((group for group in groups if one_step(next(iter(group.values()))[0], moves[0])), None)
        if group is None:
            groups.append(group := {})
        group[run] = moves

    def is_early(group: Left) -> bool:
        head = next(iter(group.values()))[0]
        return not any(one_step(head, move) for run, moves in waiting.items() if run not in group for move in moves)

    def is_otherwise(group: Left) -> bool:
        deed = next(iter(group.values()))[0].deed
        return deed is not None and deed.link == "else"

    best = min([group for group in groups if is_early(group)] or groups, key=is_otherwise)
    return dict(sorted(best.items(), key=lambda pair: -len(pair[1])))
