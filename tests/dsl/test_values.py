import pytest

from dsl.errors import NoValue
from dsl.forms import Form, Scene
from dsl.inverse import sources
from dsl.page import Page
from dsl.spans import context, entities, items, matching
from dsl.syntax import parse
from dsl.text import includes


def value(text, request="", **values):
    return Scene(Page.of([]), request, values).evaluate(parse(text, None))


@pytest.mark.parametrize(
    ("taught", "example", "request_", "expected"),
    [
        ("Please move Ann Lee to the Gold tier", "Ann Lee", "Please move Bo van Dyke to the Trade tier", "Bo van Dyke"),
        ("Please move Ann Lee to the Gold tier", "Gold", "Could you put Bo Park in the Trade tier?", "Trade"),
        ("Please move Ann Lee to the Gold tier", "Ann Lee", "Could you put Bo Park in the Trade tier?", "Bo Park"),
        ("Move 12 from Leeds to Bristol.", "Leeds", "Hi! Send 30 to Derby from Bristol? Thanks", "Bristol"),
        ("Move 12 from Leeds to Bristol.", "Bristol", "Hi! Send 30 to Derby from Bristol? Thanks", "Derby"),
        ("Promote Ann Lee today", "Ann Lee", "Promote Cy Dunn today", "Cy Dunn"),
        ("Refund 12.50 to ann@example.org", "12.50", "Send bo@example.org a refund of 7", "7"),
        (
            "Fly from: SHV to: TYS on 10/27/2016",
            "SHV",
            "Fly from: Grand Rapids, MI to: Monroe, LA on 11/02/2016",
            "Grand Rapids, MI",
        ),
        (
            "Fly from: Westerly, RI to: TYS on 10/27/2016",
            "Westerly, RI",
            "Fly from: SHV to: Monroe, LA on 11/02/2016",
            "SHV",
        ),
        ("Please move Ann Lee to the Gold tier", "Ann Lee", "What time is it?", None),
    ],
)
def test_a_reworded_request_gives_up_its_values(taught, example, request_, expected):
    start = taught.index(example)
    assert matching(example, context(taught, start, start + len(example)), request_) == expected


def test_a_sentence_s_first_word_is_a_name_only_if_it_is_spoken_of():
    assert [span.text for span in entities("Promote Ann Lee today")] == ["Ann Lee"]
    assert [span.text for span in entities("Ann Lee wants a refund")] == ["Ann Lee"]


@pytest.mark.parametrize(
    ("given", "typed", "other", "expected"),
    [
        ("Ann Lee", "Lee", "Bo van Dyke", "Dyke"),
        ("Ann Lee", "ANN LEE", "Bo Park", "BO PARK"),
        ("Ann Lee", "Dear Ann Lee,", "Bo", "Dear Bo,"),
        ("24 March 2027", "2027-03-24", "3 April 2026", "2026-04-03"),
        ("24/03/2027", "2027-03-24", "03/04/2026", "2026-04-03"),
        ("6:09 PM", "18:09", "12:01 AM", "00:01"),
        ("$1,204.50", "1204.50", "€7", "7.00"),
        ("020 7946 0101", "02079460101", "0113 496", "0113496"),
    ],
)
def test_a_value_made_from_an_input_follows_that_input(given, typed, other, expected):
    found = sources(Scene(Page.of([]), "", {"x": given}), typed)
    assert Scene(Page.of([]), "", {"x": other}).evaluate(found[0]) == expected


def test_a_date_whose_day_and_month_could_be_swapped_has_no_value_without_an_order():
    with pytest.raises(NoValue, match="swapped"):
        value('date($d, "", "%Y-%m-%d")', d="03/04/2027")


def test_a_span_of_the_request_is_not_pieced_together():
    found = sources(Scene(Page.of([]), "Fly from Westerly, RI today"), "Westerly, RI")
    assert found[0].op == "matching" and all(form.op != "join" for form in found)


def test_months_are_put_in_order_within_a_year():
    assert value('less("2027-03", "2027-04")') and not value('less("2028-01", "2027-12")')


def test_lists_may_be_empty_or_longer_than_the_taught_one():
    form = Form("listed", "a, b", "Select ␣ and save.")
    assert value(str(form), "Select nothing and save.") == ()
    assert value(str(form), "Select x, y, z and w and save.") == ("x", "y", "z", "w")
    assert items('"Smith, Ann" and "Bo"') == ("Smith, Ann", "Bo")


@pytest.mark.parametrize(
    ("text", "part"), [("SO-1204", "120"), ("1,204", "204"), ("Ann Leeds", "Ann Lee"), ("-5", "5")]
)
def test_a_part_never_cuts_a_word_or_a_number(text, part):
    assert not includes(text, part)
