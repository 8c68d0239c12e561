import pytest

from dsl.actions import Action
from dsl.errors import TutorError
from tutor.bench.questions import Trial, benchmark, outcomes, report
from tutor.bench.questions_trials import Instance, teacher


@pytest.fixture
def runs(teach, pages):
    """The lesson leaves open whether the buyer's row or the seller's is meant. It is the seller's."""

    def lesson(row, buyer):
        names = ("Ann", "Bo", "Cy")
        return teach("Edit it", pages.table(*names), Action("click", pages.button(row)), buyer=buyer, seller=names[row])

    taught = lesson(2, "Cy")
    one, other = (Instance.of(lesson(row, "Cy").cells) for row in (0, 1))
    return [
        Trial("shop", taught, Instance.of(taught.cells), new, [known]) for new, known in [(one, other), (other, one)]
    ]


def test_answers_from_other_instances_remove_the_errors(runs):
    grades = {name: {run.new.replay(n.task, n.backend) for run, n in results} for name, results in outcomes(runs, 0)}
    assert grades["none"] == {"stopped"}
    assert grades["by information gain"] == {"right"}
    lines = []
    report("Shop", runs, 0, lines.append, why=False)
    assert lines[3].split()[-2:] == ["0", "100%"]


def test_a_teacher_who_knows_no_right_action_says_neither(runs):
    assert teacher(runs[0].taught.best, 0, []) is None


def test_an_unknown_set_of_lessons_is_refused(runs):
    with pytest.raises(TutorError, match="held-out"):
        benchmark("some", runs[0].taught.backend, 0, print, words=True, why=False)
