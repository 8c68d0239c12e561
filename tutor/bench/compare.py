"""The LED paper's comparison of the backends, on our corpus. The data differ, so only the order can be compared."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from dsl.errors import TutorError
from learners.backends import BACKENDS
from learners.protocol import Backend
from learners.training import Course, load_trained, train
from tutor.bench import compare_sentences, compare_tasks, corpus
from tutor.bench.capture import Report, cache_folder, captured, training_cells
from tutor.bench.corpus.labels import labels
from tutor.bench.corpus.split import part


def held_out_backend(name: str, note: Report, *, retrain: bool = False) -> Backend:
    """The shipped weights have seen the whole corpus, so the comparison trains its own, and keeps them."""
    path = cache_folder().with_name("held-out") / f"{name}.npz"
    if retrain or not path.exists():
        note(f"Training {name} without the held-out lessons.")
        train(Course(name, training_cells(held_out=True, report=note), path, report=note, labels=labels()))
    return load_trained(name, path)


def report(names: Sequence[str], instances: int, tell: Report, note: Report, *, retrain: bool = False) -> None:
    if unknown := set(names) - set(BACKENDS):
        raise TutorError(f"There is no backend called {min(unknown)!r}. Choose from: {', '.join(BACKENDS)}.")
    backends = {name: held_out_backend(name, note, retrain=retrain) for name in names}
    lessons = captured([lesson for lesson in corpus.lessons() if part(lesson) != "train"], report=note)
    tell("First action right from a sentence alone (the paper's Table 2), with 95% intervals")
    for line in compare_sentences.table(lessons, backends):
        tell(line)
    if instances:
        # Only MiniWoB's pages can say whether a task was done.
        tasks = [one for one in lessons if one.lesson.page.startswith("wob/") and part(one.lesson) != "new voices"]
        found = asyncio.run(compare_tasks.grades(tasks, compare_tasks.conditions(backends), instances, note))
        tell(f"\nTask completion on held-out pages (the paper's Figure 5): {len(tasks)} lessons, {instances} runs each")
        for line in compare_tasks.table(tasks, found):
            tell(line)
