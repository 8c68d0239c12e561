"""One question about one table, for the programmer to answer or to learn from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Sequence
from math import exp
from typing import NamedTuple

from dsl.tables import Table, plain
from learners.mapo.decoding import Trace
from learners.mapo.episodes import Node, Program
from learners.mapo.tables.machine import Expression, Machine
from learners.mapo.tables.reading import Reading
from learners.mapo.tables.search import Gold, search
from learners.mapo.tables.steps import Situation, TableNode


class Question:
    def __init__(self, text: str, table: Table) -> None:
        self.machine = Machine(text, table)
        self._reading = Reading(self.machine)
        self.prompt = self._reading.prompt

    def root(self, keep: Container[Program] = ()) -> Node:
        return TableNode(Situation(self.machine, self._reading, self.machine.start, keep))


def _answer(node: Node) -> Expression | None:
    assert isinstance(node, TableNode)
    return node.answer


def likeliest(traces: Sequence[Trace]) -> tuple[Expression, float] | None:
    """The answer with the most probability over a beam, as its likeliest program."""
    votes: dict[frozenset[str], list[tuple[Expression, float]]] = defaultdict(list)
    for trace in traces:
        if answer := _answer(trace.node):
            votes[frozenset(map(plain, answer.items))].append((answer, exp(trace.logp)))
    totals = [(group[0][0], sum(p for _, p in group)) for group in votes.values()]
    return max(totals, key=lambda total: total[1], default=None)


class _AnsweredQuestion(Question):
    def __init__(self, text: str, table: Table, gold: Gold) -> None:
        super().__init__(text, table)
        self._gold = gold

    def search(self) -> list[Program]:
        return search(self.machine, self._gold)

    def rewards(self, node: Node) -> bool:
        answer = _answer(node)
        return answer is not None and self._gold.accepts(answer.items)

    def solved(self, traces: Sequence[Trace]) -> bool:
        best = likeliest(traces)
        return best is not None and self._gold.accepts(best[0].items)


class TableExample(NamedTuple):
    text: str
    table: Table
    gold: Gold

    def episode(self) -> _AnsweredQuestion:
        return _AnsweredQuestion(*self)
