"""Columns as a spreadsheet leaves them."""

import pytest

from tutor.batch.columns import read_column


def read(texts, taught):
    return [cell.problem or cell.text for cell in read_column("due", texts, taught)[0]]


@pytest.mark.parametrize(
    "texts",
    [
        ["04/03/2024", "25/12/2024"],
        ["3/4/2024", "12/25/2024"],
        ["04.03.2024", "25.12.2024"],
        ["2024/03/04", "2024-12-25 00:00:00"],
        ["4 Mar 2024", "December 25, 2024"],
    ],
)
def test_dates_are_entered_in_the_taught_form(texts):
    assert read(texts, "2024-06-13") == ["2024-03-04", "2024-12-25"]
    assert read(texts, "13/06/2024") == ["04/03/2024", "25/12/2024"]


def test_the_person_is_told_how_the_dates_were_read():
    assert read_column("due", ["2024-01-01", "04.03.2024"], "2024-06-13")[1] == [
        "The dates in 'due' are read day first, and entered in the taught form: 04.03.2024 as 2024-03-04."
    ]
    assert read_column("due", ["2024-01-01"], "2024-06-13")[1] == []


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["03/04/2024", "05/05/2024"], "day or the month first"),
        (["03/04/2024", "13/04/2024", "04/13/2024"], "day or the month first"),
        (["25/12/65"], "century"),
        (["30/02/2024"], "not a date that exists"),
    ],
)
def test_a_date_is_never_guessed(texts, cause):
    assert cause in read(texts, "2024-06-13")[0]


def test_what_shows_no_other_form_stays_as_it_is():
    assert read(["03/04/2024", "", "soon"], "13/06/2024") == ["03/04/2024", "", "soon"]
    assert read(["2024-03-04", "25/12/2024"], "01/02/2024") == ["2024-03-04", "25/12/2024"]
    assert read(["3/4/2024", "03/04/2024"], "11/13/2024") == ["3/4/2024", "03/04/2024"]
    assert read(["4 Mar 2024"], "13 May 2024") == ["4 Mar 2024"]
    assert read(["25.12.2024"], "a note") == ["25.12.2024"]
    assert read(["1.2.10", "31.31.31"], "1.13.10") == ["1.2.10", "31.31.31"]


def test_lost_zeros_are_warned_of():
    assert "leading zeros" in read_column("no", ["123", "10456"], "00124")[1][0]
    assert read_column("no", ["123", "00456"], "00124")[1] == read_column("no", ["10456"], "00124")[1] == []
