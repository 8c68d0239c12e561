import pytest

from learners.phrases import continues, parts, quantifies, repeats, shown_words
from learners.rewording import same_meaning
from learners.sentences import clauses


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("If the order is late, send a reminder", [("if", "the order is late", "send a reminder")]),
        ("if its not there open the next one", [("if", "its not there", "open the next one")]),
        ("Approve it unless the amount is over 500", [("unless", "the amount is over 500", "Approve it")]),
        ("If it says Red, Green or Blue, skip the menu", [("if", "it says Red, Green or Blue", "skip the menu")]),
        (
            "If it is paid click Archive, otherwise click Remind",
            [("if", "it is paid", "click Archive"), ("otherwise", "", "click Remind")],
        ),
        ("it asks if I'm sure", [("", "", "it asks if I'm sure")]),
        ('Type "if in doubt, ask" as the note', [("", "", 'Type "if in doubt, ask" as the note')]),
    ],
)
def test_a_sentence_falls_into_conditions_and_deeds(sentence, expected):
    assert [(part.opener, part.condition, part.deed) for part in parts(sentence)] == expected


def test_a_described_branch_says_nothing_of_the_shown_action():
    assert shown_words("Add it to the cart. If it is sold out, click Notify me instead.") == "Add it to the cart"


def test_words_that_only_look_like_loops_are_none():
    assert not repeats("select the title of the person")
    assert not quantifies("that's all of them, so I submit")
    assert not continues("type the other person's name")
    assert repeats("hit the arrow untill it fits") and quantifies("tick evry box") and continues("same for the rest")


def test_a_thousands_comma_ends_no_clause():
    assert clauses("Tick those over $1,000, then save") == ["Tick those over $1,000", "save"]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Log in", "Sign in", True),
        ("E-mail", "Email address", True),
        ("Delete", "Remove", True),
        ("Save", "Save changes", True),
        ("Log in", "Log out", False),
        ("Save", "Save as draft", False),
        ("Save", "Save and send", False),
        ("Delete", "Delete all", False),
        ("Publish", "Unpublish", False),
        ("Pause plan", "Pause newsletter", False),
        ("Pause plan", "End plan", False),
        ("Name", "Company name", False),
    ],
)
def test_new_wording_is_accepted_only_with_the_same_meaning(old, new, same):
    assert same_meaning(old, new, "do it") is same
