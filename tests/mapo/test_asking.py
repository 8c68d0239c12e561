import pytest

from dsl.errors import TutorError
from learners.mapo import ask


@pytest.mark.parametrize(
    ("question", "items"),
    [
        ("which nation won the most silver?", ("Norway",)),
        ("Who won more silver, Kenya or Chile?", ("Chile",)),
        ("how many nations won more than 3 gold medals?", ("3",)),
        ("which nation is listed after Chile?", ("Japan",)),
        ("what is the difference in gold between Kenya and Japan?", ("7",)),
    ],
)
async def test_the_answer_is_what_its_program_gives_on_the_page(scene_of, table_html, question, items):
    scene = await scene_of(table_html())
    answer = ask(question, scene)
    assert answer.items == items and answer.p > 0.5
    assert scene.evaluate(answer.form) in (items, *items)


async def test_the_table_is_chosen_by_the_words_and_named_by_a_heading_of_its_own(scene_of, table_html):
    people = table_html(["Nation", "Population"], [["Kenya", "55"], ["Chile", "19"], ["Japan", "124"]])
    scene = await scene_of(table_html() + people)
    answer = ask("which nation has the largest population?", scene)
    assert answer.items == scene.evaluate(answer.form) == ("Japan",)


async def test_what_cannot_be_answered_says_why(scene_of, table_html):
    for html, question, reason in [
        ("<p>Hello</p>", "who won?", "no table"),
        (table_html(rows=[]), "who won?", "no table"),
        (table_html() * 2, "who won?", "same headings"),
        (table_html(), " ?! ", "in words"),
        (table_html(), "who " * 30, "at most"),
    ]:
        with pytest.raises(TutorError, match=reason):
            ask(question, await scene_of(html))
