import pytest

from dsl.quantities import Date, date, magnitude, number, spell_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$1,234.50", 1234.5),
        ("1.234,50 €", 1234.5),
        ("1 234,5 kr", 1234.5),
        ("CHF 1'234.50", 1234.5),
        ("12,34,567", 1234567),
        ("1.234.567", 1234567),
        ("1,234", 1234),
        ("1.234", 1.234),
        ("0,125", 0.125),
        ("12,5 kg", 12.5),
        ("−5 °C", -5),
        ("-$5.20", -5.2),
        ("$-5", -5),
        ("($5.00)", -5),
        ("INV-104", 104),
        ("No.7", 7),
        (".500", 0.5),
        ("3–1", 3),
        ("none", None),
        ("9" * 400, None),
    ],
)
def test_the_first_number_is_read(text, value):
    assert number(text) == value


@pytest.mark.parametrize(
    "texts",
    [
        ["45 min", "5h 3m", "5h 20m", "1 day"],
        ["900 B", "12 KB", "2 MB", "1.1 GB"],
        ["9:15 am", "12:00 PM", "1 pm"],
        ["59.5 s", "1:02.5", "1:00:00"],
        ["31 Dec 2019", "2020-01-05", "2020-01-05 14:00", "March 2020", "Sept. 3, 2020", "01.10.2020"],
        ["2 years ago", "3 days ago", "an hour ago", "5m ago"],
        ["950", "1.2k", "3 million"],
    ],
)
def test_magnitudes_keep_the_order(texts):
    sizes = [magnitude(text) for text in texts]
    assert sizes == sorted(set(sizes))


def test_a_date_knows_what_was_not_said():
    assert date("in March 2004") == Date(2004, 3, None)
    assert date("29 February") == Date(None, 2, 29)
    assert date("03/04/2020", True) == Date(2020, 4, 3)
    assert date("2020-03-04", True) == Date(2020, 3, 4)
    assert date("Theresa May") is None
    assert date("45/45/2020") is None


def test_numbers_are_spelt_plainly():
    assert [spell_number(n) for n in (0.1 + 0.2, 100.0, -0.0, 1e15)] == ["0.3", "100", "0", "1000000000000000"]
