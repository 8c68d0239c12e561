"""Rebuilds the tagger and the score of conditions from the written lessons."""

from __future__ import annotations

from collections.abc import Callable, Collection
from random import Random

from learners.curriculum import markup, provisos, tagging
from learners.curriculum.fitting import Table
from learners.curriculum.markup import Written
from learners.curriculum.pages import MARKUPS
from learners.curriculum.wordings import Recombiner
from learners.language import tagger
from learners.scoring import Model

# The score must learn how far to believe the tagger on wording that is new to it, so these writers are kept from that.
FOR_THE_SCORE = ("agency", "clubs", "services")
HELD_OUT = ("museums",)
PASSES, RATE, ROUNDS = 9, 3e-4, 6

Report = Callable[[str], None]


def written_by(writers: Collection[str]) -> list[Written]:
    return [lesson for writer in writers for lesson in markup.read(markup.FOLDER / f"{writer}.txt")]


def rebuild_tagger(seed: int, report: Report) -> None:
    writers = sorted({path.stem for path in markup.FOLDER.glob("*.txt")} - {*FOR_THE_SCORE, *HELD_OUT})
    fitted = tagging.trained(tagging.untrained(seed), written_by(writers), PASSES, RATE, seed, report)
    fitted.save(tagger.PATH, tagging.CREDIT)


def rebuild_score(seed: int, report: Report) -> None:
    """Each round searches with the last one's weights, and fits on all the readings so far."""
    random, model, table = Random(seed), Model(provisos.PRIOR), Table()
    lessons, reader = written_by(FOR_THE_SCORE), tagger.Tagger.load(tagger.PATH)
    recombiner = Recombiner(lessons)
    for number in range(1, ROUNDS + 1):
        varied = [recombiner.varied(lesson, random) for lesson in lessons] if number % 2 == 0 else lessons
        simple, rewards = [lesson for lesson in varied if provisos.is_simple(lesson)], []
        for _, found, choice in provisos.choices(simple, MARKUPS, reader, model, random):
            table.add(choice)
            rewards.append(sum(one.p * right for one, right in zip(found, choice.right, strict=True)))
        (model := table.fitted(provisos.PRIOR, 1.0)).save("conditions")
        report(f"Conditions, round {number} of {ROUNDS}: {len(rewards)} shown, {sum(rewards) / len(rewards):.0%} right")
