"""The positions that a sentence picks among several things."""

from __future__ import annotations

from collections.abc import Iterator

from dsl.meanings import ORDINALS
from learners.proposals.said import Said


def from_the_start(said: Said) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """Each pick that is said, with its further arguments and its words. "The second quoted text" picks no element."""
    elsewhere = said.before(said.cue("quoted"), 1) if said.saying("quoted") else 0
    picks = [("first", (), "first"), ("last", (), "last")]
    for name, place, cue in [*picks, *(("nth", (str(k),), f"nth:{k}") for k in range(2, len(ORDINALS) + 1))]:
        if bits := said.cue(cue) & ~elsewhere & ~said.from_the_end:
            yield name, place, bits


def counted_back(said: Said, count: int) -> Iterator[tuple[int, int]]:
    """The positions that depend on how many there are: "the middle one", "the second to last"."""
    if (middle := said.saying("middle")) and count == 3:
        yield 2, middle
    for back in range(2, min(count, 4) + 1):
        if said.cue(f"nth:{back}") & said.from_the_end or (back == 2 and said.saying("next") & said.from_the_end):
            yield count + 1 - back, said.from_the_end
