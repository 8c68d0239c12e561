from random import Random

import pytest

from dsl.forms import OPERATORS
from dsl.syntax import parse
from learners.semparse.grammar import BEGINNING, COPY, UNSAID, advance
from learners.semparse.reading import read_form
from learners.semparse.recombination import Pair, Recombiner
from learners.semparse.sentence import split
from learners.semparse.writing import Writer, choices
from tutor.bench.corpus.labels import labels


def remaining(tokens):
    stack = BEGINNING
    for token in tokens:
        stack = advance(stack or BEGINNING, token)
        assert stack is not None, (token, tokens)
    return stack


@pytest.mark.parametrize(
    "text",
    [
        'click(the(role("button") & text("archive order")))',
        'type(the(nth(role("textbox"), "2")), $town)',
        'type(the(label("email")), upper(quoted(1)))',
        'tick(every(not(text("a")) & same_row(column("b") & text($address))))',
        r'click(any(text(matching("Ann", "Send \"hello there\" to ␣."))))',
        'read(the(in_rows(argmax(rows("price"), "price"))), "value")',
        "type(the(all()), nth_word($town, -1))",
        'press("Enter")',
    ],
)
def test_a_form_is_read_back_from_its_tokens(text, scene):
    assert read_form(Writer("", scene).write(parse(text)), "", scene) == parse(text)


def test_the_order_of_conjuncts_makes_no_difference(scene):
    one, other = parse('click(the(text("a") & top()))'), parse('click(the(top() & text("a")))')
    assert Writer("", scene).write(one) == Writer("", scene).write(other)


def test_a_copied_run_keeps_its_punctuation(scene):
    written = ["type", "the", "all", ".", "“", 2, 3, 5, "”"]
    assert read_form(written, "type Kim@example.com here", scene) == parse('type(the(all()), "Kim@example.com")')


@pytest.mark.parametrize("literal", [["“", UNSAID, "”"], ["input", "“", UNSAID, "”"], ["quoted", "“", "'x", "”"]])
def test_what_the_words_leave_open_is_not_guessed(literal, scene):
    assert read_form(["type", "the", "all", ".", *literal], "type it", scene) is None


@pytest.mark.parametrize(("sentence", "copied"), [("type the town", "town"), ("type Oslo", "oslo"), ("twon", "town")])
def test_an_input_is_copied_by_its_name_or_its_value(sentence, copied, scene):
    found = choices(Writer(sentence, scene).write(parse("type(the(all()), $town)")), split(sentence), ())
    assert [choice.word for choice in found if choice.token == COPY] == [copied]


def test_the_labels_and_their_recombinations_are_grammatical(scene):
    pairs = [Pair(split(said), Writer(said, scene).write(form)) for said, form in labels()]
    assert len(set(pairs)) >= 300
    recombiner, random = Recombiner(pairs), Random(0)
    drawn = [recombiner.sample(random) for _ in range(2000)]
    assert all(remaining(pair.tokens) == () for pair in pairs + drawn)
    assert len(set(drawn) - set(pairs)) > 800
    unlabelled = OPERATORS.keys() - {token for pair in pairs for token in pair.tokens}
    assert len(unlabelled & {token for pair in drawn for token in pair.tokens}) > 15


def test_recombination_swaps_words_and_tokens_together(scene):
    given = {"click Save": 'click(the(text("Save")))', "hover over Sales": 'hover(the(text("Sales")))'}
    recombiner = Recombiner([Pair(split(s), Writer(s, scene).write(parse(f))) for s, f in given.items()])
    random = Random(0)
    drawn = {recombiner.sample(random) for _ in range(300)}
    assert Pair(split("click Sales"), ("click", "the", "text", "“", "'sales", "”", ".")) in drawn
    assert all(("Sales" in pair.said) == ("'sales" in pair.tokens) for pair in drawn)
