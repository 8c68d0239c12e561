"""Trains the two programmers: for actions on pages from demonstrations, and for tables from answers."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from shutil import rmtree

from learners.lesson import Shown
from learners.mapo import learner
from learners.mapo.pages.actor import Demonstration, PageActor
from learners.mapo.runs import Curriculum, Settings
from learners.mapo.tables.actor import TableActor
from learners.mapo.tables.episode import TableExample, is_readable
from learners.training import Course, examples_in

PAGE_PASSES, PAGE_BATCH, PAGE_WIDTH = 6, 16, 32
TABLE_PASSES, TABLE_BATCH = 7, 32


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256("\n".join(map(repr, parts)).encode()).hexdigest()


def page_curriculum(examples: Sequence[Demonstration], held_out: Sequence[Demonstration] = ()) -> Curriculum:
    digest = _digest((example.words, example.shown.action, example.shown.scene.request) for example in examples)
    return Curriculum("pages", PageActor, examples, held_out, digest, common=4)


def table_curriculum(examples: Sequence[TableExample], held_out: Sequence[TableExample] = ()) -> Curriculum:
    examples, held_out = ([e for e in some if is_readable(e.table)] for some in (examples, held_out))
    digest = _digest((example.text, example.table.headers, len(example.table)) for example in examples)
    return Curriculum("tables", TableActor, examples, held_out, digest, common=5)


def _portable(shown: Shown) -> Shown:
    """Copies leave behind what the page and the scene have worked out, which cannot be sent to an actor."""
    return Shown(replace(shown.scene, page=replace(shown.scene.page), earlier=()), shown.action)


def train(course: Course) -> None:
    examples = [Demonstration(words, _portable(shown)) for words, shown in examples_in(course.lessons)]
    steps = -(-PAGE_PASSES * len(examples) // PAGE_BATCH)
    settings = Settings(steps, course.seed, batch=PAGE_BATCH, width=PAGE_WIDTH, checkpoints=5, actors=course.actors)
    credit = "tutor's model-written lessons, some on pages of MiniWoB++ (MIT)."
    _run(page_curriculum(examples), settings, course, course.path, credit)


def train_tables(course: Course, examples: Sequence[TableExample], path: Path, credit: str) -> None:
    steps = -(-TABLE_PASSES * len(examples) // TABLE_BATCH)
    settings = Settings(steps, course.seed, batch=TABLE_BATCH, actors=course.actors)
    _run(table_curriculum(examples), settings, course, path, credit)


def _run(curriculum: Curriculum, settings: Settings, course: Course, path: Path, credit: str) -> None:
    folder = path.with_suffix(".checkpoints")
    trained = learner.train(curriculum, settings, folder, "ray" if course.ray else "processes", course.report)
    seconds = {"search": round(trained.search_seconds), "training": round(trained.curve[-1].seconds)}
    trained.policy.save(path, {"data": credit, "settings": repr(settings), "CPU seconds": seconds})
    rmtree(folder)
