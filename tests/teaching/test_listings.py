import pytest

from dsl.page import Page
from dsl.syntax import parse
from learners.mapo.tables.asking import Answer
from tutor.teaching import listings


@pytest.mark.parametrize(
    ("asked", "p", "first"),
    [
        ("What is Ann Lee's fee?", 0.9, "12"),
        ("What is the fee of Bob Stone?", 0.9, "12  (a guess: the page has no “Bob Stone”)"),
        ('What is the fee of "bob"?', 0.9, "12  (a guess: the page has no “bob”)"),
        ("what colour is the sky", 0.3, "12  (a guess)"),
    ],
)
def test_an_answer_says_what_speaks_against_it(asked, p, first):
    page = Page.of([{"tag": "body"}, {"tag": "td", "text": "Ann Lee", "parent": 0}])
    found = Answer(("12",), p, parse('click(the(text("Edit")))'))
    assert listings.answer(asked, found, page).splitlines()[0] == first
