"""Do questions remove replay errors? A simulated teacher answers them, and each task is replayed before and after.

The teacher sees no words and no probabilities, only the right actions on other instances. The instance that is then
replayed is never among those.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from dsl.english import outline
from dsl.errors import TutorError
from dsl.tasks import Task
from learners.lesson import Advice, Cell
from learners.procedures import learn
from learners.protocol import Backend
from learners.questions import Question, answered, next_question, questions
from tutor.bench.capture import Captured, captured
from tutor.bench.corpus.labels import labels
from tutor.bench.corpus.split import part
from tutor.bench.questions_labelled import instances
from tutor.bench.questions_trials import OPEN_ENDED, Instance, teacher

MOST = 8  # questions for one task
DRAWS = 3  # of each random policy


@dataclass(frozen=True, eq=False)
class Notebook:
    """A lesson after some answers. Each state is worked out once, however many runs come to it."""

    cells: Sequence[Cell]
    backend: Backend
    asked: Mapping[str, str] = field(default_factory=dict)
    _after: dict[tuple[str, int | None], Notebook] = field(default_factory=dict, init=False)

    @cached_property
    def task(self) -> Task:
        return learn(self.cells, self.backend)

    @cached_property
    def best(self) -> Question | None:
        return next_question(self.cells, self.task, self.backend, self.asked)

    @cached_property
    def possible(self) -> list[Question]:
        return list(questions(self.cells, self.task, self.backend, self.asked))

    def after(self, question: Question, choice: int | None) -> Notebook:
        """With no choice, the question is skipped."""

        def advised(cell: Cell) -> Cell:
            if cell.id != question.cell or choice is None:
                return cell
            said = answered(cell.advice.get(question.shown, Advice()), question, choice)
            return replace(cell, advice={**cell.advice, question.shown: said})

        asked = {**self.asked, question.key: "" if choice is None else question.choices[choice].english}
        return self._after.setdefault(
            (question.key, choice), Notebook([advised(cell) for cell in self.cells], self.backend, asked)
        )


Policy = Callable[[Notebook], Question | None]


@dataclass(frozen=True, eq=False)
class Trial:
    """One taught task, to be replayed on one new instance."""

    name: str
    taught: Notebook
    own: Instance
    new: Instance
    known: Sequence[Instance]

    def questioned(self, policy: Policy, most: int) -> Notebook:
        notebook, spots = self.taught, [(move.cells[0], move.position) for move in self.own.moves]
        while len(notebook.asked) < most and (question := policy(notebook)):
            notebook = notebook.after(
                question, teacher(question, spots.index((question.cell, question.shown)), self.known)
            )
        return notebook


def _trials(one: Captured, notebook: Notebook, own: Instance, others: Sequence[Instance]) -> Iterator[Trial]:
    """It takes two other instances: one to replay, and one for the teacher to know."""
    name = f"{one.lesson.page} seed={one.lesson.seed}"
    for new in others if len(others) > 1 else ():
        yield Trial(name, notebook, own, new, [other for other in others if other is not new])


def trials(
    lessons: Sequence[Captured], taught: Sequence[Captured], backend: Backend, *, words: bool
) -> Iterator[Trial]:
    """`lessons` supply the new instances for those of them that are `taught`, with their `words` or with none."""
    shown, forms = {one.lesson: Instance.of(one.cells) for one in lessons}, labels()
    for one in taught:
        own, page = shown[one.lesson], one.lesson.page
        others = [other for lesson, other in shown.items() if lesson.page == page and other is not own and other.moves]
        notebook = Notebook(one.cells if words else [replace(c, sentence="") for c in one.cells if c.shown], backend)
        if page in OPEN_ENDED or not own.moves or not own.is_followed_by(notebook.task):
            continue
        if page.startswith("wob/"):
            others = [other for other in others if other.errand == own.errand]
        else:
            others = list(instances(own, notebook.task, others, forms, Random(one.lesson.seed)))
        yield from _trials(one, notebook, own, others)


def benchmark(which: str, backend: Backend, seed: int, tell: Callable[[str], None], *, words: bool, why: bool) -> None:
    trained = {"all": (True, False), "train": (True,), "held-out": (False,)}
    if which not in trained:
        raise TutorError(f"--lessons is one of: {', '.join(trained)}.")
    lessons = captured(report=tell)
    taught = [one for one in lessons if (part(one.lesson) == "train") in trained[which]]
    runs = list(trials(lessons, taught, backend, words=words))
    for title, prefix in (("MiniWoB", "wob/"), ("\nBusiness pages", "own/"), ("\nBoth", "")):
        report(title, [run for run in runs if run.name.startswith(prefix)], seed, tell, why=why and bool(prefix))


def _at_random(lot: Random) -> Policy:
    return lambda notebook: lot.choice(notebook.possible) if notebook.possible else None


def outcomes(runs: Sequence[Trial], seed: int) -> Iterator[tuple[str, list[tuple[Trial, Notebook]]]]:
    """Each policy's notebooks. The random ones may ask as many questions as tutor did, of those that have any gain."""
    yield "none", [(run, run.taught) for run in runs]
    yield "by information gain", (chosen := [(run, run.questioned(lambda n: n.best, MOST)) for run in runs])
    lot, counts = Random(seed), [len(notebook.asked) for _, notebook in chosen]
    same = [pair for _ in range(DRAWS) for pair in zip(runs, counts, strict=True)]
    yield "random, same tasks", [(run, run.questioned(_at_random(lot), most)) for run, most in same]
    open_runs = [k for k, run in enumerate(runs) if run.taught.possible]
    dealt = [Counter(lot.choices(open_runs, k=sum(counts))) for _ in range(DRAWS)]
    yield "random", [(run, run.questioned(_at_random(lot), deal[k])) for deal in dealt for k, run in enumerate(runs)]


def report(title: str, runs: Sequence[Trial], seed: int, tell: Callable[[str], None], *, why: bool) -> None:
    tell(f"{title}: {len({run.name for run in runs})} tasks, {len(runs)} runs")
    tell(f"{'questions':22}{'a task':>8}{'right':>8}{'stopped':>9}{'wrong':>8}{'errors':>8}{'removed':>9}")
    before = None
    for policy, results in outcomes(runs, seed):
        grades = [run.new.replay(notebook.task, notebook.backend) for run, notebook in results]
        share = {grade: grades.count(grade) / len(grades) for grade in ("right", "stopped", "wrong")}
        errors = (1 - share["right"]) * len(runs)
        before = errors if before is None else before
        asked = sum(len(notebook.asked) for _, notebook in results) / len(results)
        removed = f"{1 - errors / before:9.0%}" if before else ""
        tell(
            f"{policy:22}{asked:8.2f}{share['right']:8.1%}{share['stopped']:9.1%}{share['wrong']:8.1%}"
            f"{errors:8.0f}{removed}"
        )
        missed = [pair for pair, grade in zip(results, grades, strict=True) if grade != "right"]
        for run, notebook in {run.name: (run, n) for run, n in missed}.values() if why and "gain" in policy else ():
            count = sum(other.name == run.name for other, _ in missed)
            tell(f"    {run.name}: {count} not right after {list(notebook.asked.values())}")
            tell("\n".join(f"      {line}" for line in outline(notebook.task)))
