"""The MiniWoB benchmark's table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from itertools import pairwise
from pathlib import Path
from statistics import mean

from dsl.english import outline
from dsl.errors import TutorError
from tutor.bench import corpus
from tutor.bench.wob import Score, scores

SETS = {
    "paper": Path(__file__).parent / "lessons" / "paper",
    "set-aside": Path(__file__).parent / "lessons" / "set-aside",
    "corpus": Path(corpus.__file__).parent,
}
_BANDS = (0.0, 0.25, 0.5, 0.75, 0.9, 0.97, 1.001)


def chosen(lessons: str, only: str) -> list[corpus.CorpusLesson]:
    found = [one for one in corpus.lessons(SETS.get(lessons, Path(lessons))) if one.page.startswith("wob/")]
    found = [one for one in found if any(fnmatch(one.page[4:], pattern) for pattern in only.split(","))]
    if not found:
        raise TutorError(f"No lesson matches. The sets are {', '.join(SETS)}, or a folder of .lessons files.")
    return found


async def report(
    lessons: Sequence[corpus.CorpusLesson],
    seeds: Sequence[int],
    backend: str | None,
    tell: Callable[[str], None],
    *,
    forms: bool,
    why: bool,
) -> None:
    tell(f"{'task':28}{'voice':11}  right stopped   wrong" + "   found   first" * forms)
    done: list[Score] = []
    async for score in scores(lessons, seeds, backend, forms=forms):
        done.append(score)
        tell(_line(score.lesson.page[4:], score.lesson.voice, [score], forms))
        for line in [*outline(score.task), *score.reasons[:2]] if why and score.reasons else ():
            tell(f"      {line}")
    tell(_line(f"{len(done)} lessons", f"{len(seeds)} each", done, forms))
    beliefs = [pair for score in done for pair in score.beliefs] if forms else []
    if beliefs:
        tell("\nCalibration, with doubtful steps carried out too\nleast p of a run    runs  mean p   right")
    for low, high in pairwise(_BANDS):
        if band := [(p, right) for p, right in beliefs if low <= p < high]:
            means = f"{mean(p for p, _ in band):8.1%}{mean(right for _, right in band):8.1%}"
            tell(f"{low:.2f} to {min(high, 1):.2f}    {len(band):8}{means}")


def _line(name: str, voice: str, among: Sequence[Score], forms: bool) -> str:
    columns = [mean(score.share(grade) for score in among) for grade in ("right", "stopped", "wrong")]
    columns += [mean(score.found for score in among), mean(score.first for score in among)] if forms else []
    return f"{name:28}{voice:10}" + "".join(f"{share:8.1%}" for share in columns)
