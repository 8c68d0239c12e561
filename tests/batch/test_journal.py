"""Which rows a second run leaves alone."""

import pytest

from dsl.errors import TutorError
from sessions.journal import CUT_OFF, JournalError, open_journal, row_keys
from sessions.results import Result
from tutor.batch.batch import parse_redo


@pytest.fixture
def opened(tmp_path):
    def opened(names, task="task", sheet="rows.csv", **flags):
        return open_journal(tmp_path, task, sheet, row_keys({"name": name} for name in names), **flags)

    return opened


def finish(opening, count):
    with opening as journal:
        for row in range(1, count + 1):
            journal.finish(Result(row, "done", {"was": str(row)}))
        if count == len(journal.keys):
            journal.mark_complete()


def to_run(opening):
    with opening as journal:
        return [row for row in range(1, len(journal.keys) + 1) if journal.earlier(row) is None]


def test_only_a_row_that_changed_nothing_is_tried_again(opened):
    with opened("abcde") as journal:
        journal.finish(Result(1, "done"))
        journal.finish(Result(2, "unsure", acted=False))
        journal.finish(Result(3, "unsure", acted=True))
        journal.start(4)
    assert to_run(opened("abcde")) == [2, 5]
    with opened("abcde") as journal:
        assert journal.earlier(4) == Result(4, "failed", reason=CUT_OFF, acted=True)


def test_a_row_is_known_after_the_sheet_is_sorted_and_extended(opened):
    finish(opened("abc"), 2)
    assert to_run(opened("xcba")) == [1, 2]
    with opened("xcba") as journal:
        assert journal.earlier(4) == Result(4, "done", {"was": "1"})


def test_equal_rows_are_each_run_once(opened):
    finish(opened("aaa"), 2)
    assert to_run(opened("aaa")) == [3]


def test_a_sheet_saved_under_another_name_goes_on(opened):
    finish(opened("abc"), 2)
    assert to_run(opened("abX", sheet="corrected.csv")) == [3]


def test_another_sheet_that_overlaps_a_finished_one_is_new_work(opened):
    finish(opened("abc"), 3)
    assert to_run(opened("ax", sheet="april.csv")) == [1, 2]


def test_a_changed_task_needs_a_decision_about_an_unfinished_sheet(opened):
    finish(opened("abc"), 2)
    with pytest.raises(JournalError, match="changed since 2 of these 3 rows"):
        to_run(opened("abc", task="retaught"))
    assert to_run(opened("abc", task="retaught", resume=True)) == [3]
    assert to_run(opened("abc", task="again", afresh=True)) == [1, 2, 3]


def test_two_runs_cannot_share_a_batch_but_may_share_a_session(opened):
    with opened("abc"):
        with pytest.raises(JournalError, match="Another tutor"):
            to_run(opened("abc"))
        assert to_run(opened("xy", sheet="other.csv")) == [1, 2]


def test_a_damaged_journal_stops_the_batch(opened, tmp_path):
    (tmp_path / "journal.db").write_bytes(b"not a database" * 100)
    with pytest.raises(JournalError, match="could be run twice"):
        to_run(opened("abc"))


@pytest.mark.parametrize(("text", "rows"), [(None, []), ("all", [1, 2, 3, 4]), ("stopped", [2]), ("1, 3-4", [1, 3, 4])])
def test_redo_names_rows(text, rows):
    results = [Result(row, "unsure" if row == 2 else "done") for row in range(1, 5)]
    assert [result.row for result in results if parse_redo(text, 4)(result)] == rows


@pytest.mark.parametrize("text", ["", "0", "5", "3-1", "1,,2", "failed"])
def test_redo_refuses_anything_else(text):
    with pytest.raises(TutorError, match="from 1 to 4"):
        parse_redo(text, 4)


@pytest.mark.parametrize("sheet", ["rows.csv", "rows.xlsx"])
def test_a_row_is_known_after_a_spreadsheet_has_rewritten_its_numbers(opened, sheet):
    finish(opened(["00123", "12.50", "+44", "7.00", "true", "later"]), 5)
    for _ in range(2):
        assert to_run(opened(["123", "12,5", "44", "7", "TRUE", "later"], sheet=sheet)) == [6]


def test_another_number_is_another_row(opened):
    finish(opened(["10", "1,000", "1.5", "007"]), 4)
    assert to_run(opened(["100", "1", "15", "7", "007"])) == [1, 2, 3, 4]


def test_a_journal_whose_keys_have_no_gist_goes_on(opened, tmp_path):
    keys = [key.partition("/")[0] for key in row_keys({"name": name} for name in "abc")]
    finish(open_journal(tmp_path, "task", "rows.csv", keys), 2)
    assert to_run(opened("abc")) == [3]
