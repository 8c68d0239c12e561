"""The speed benchmark runs, and checks its own results. Nothing here depends on how long it takes."""

import pytest

from dsl.errors import TutorError
from tutor.bench.speed import Sizes, report

TINY = Sizes(elements=160, cells=1, rows=1, repeats=1, sentences=["Go"])


@pytest.mark.parametrize(
    ("part", "last"),
    [
        ("start", "`tutor repl` ready"),
        ("steps", "Learn from one step, ten times"),
        ("keys", "Keystroke to ranking, p95, ten times"),
        pytest.param("cells", "A session of 10 steps", marks=pytest.mark.full_size),
        pytest.param("rows", "Peak memory", marks=pytest.mark.full_size),
    ],
)
def test_each_part_fills_its_rows_of_the_table(part, last):
    _, *lines = report([part], sizes=TINY)
    assert lines[-1].startswith(f"| {last}")
    assert all(line.split("|")[2].strip()[0].isdigit() for line in lines)


def test_an_unknown_part_is_refused_before_anything_runs():
    with pytest.raises(TutorError, match="no part named 'fast'"):
        next(report(["start", "fast"]))
