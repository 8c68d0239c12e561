"""Doubts that a posterior from one example hides, and doubts that are none."""

import numpy as np

from dsl.actions import Action
from dsl.forms import Scene
from dsl.page import Page, State
from dsl.syntax import parse
from learners.alignment import script
from learners.protocol import Candidate
from learners.questions.beliefs import beliefs
from learners.questions.gain import outcome, splits
from learners.questions.variations import variations
from sessions import store
from sessions.session import Session

BUTTON = {"tag": "button", "role": "button", "state": State.CONTROL}


def answer(notebook, words):
    question = notebook.best
    return notebook.after(question, next(k for k, one in enumerate(question.choices) if words in one.english))


def voucher(code):
    field = {"tag": "input", "role": "textbox", "label": "Voucher", "state": State.CONTROL | State.EDITABLE}
    return Page.of([{"tag": "body"}, {"tag": "p", "id": "offer", "text": code, "parent": 0}, {**field, "parent": 0}])


def test_a_text_that_the_page_shows_may_be_a_copy_although_the_words_spell_it(teach, acts):
    notebook = teach("Enter KQ-4821", voucher("KQ-4821"), Action("type", 2, "KQ-4821"))
    assert acts(answer(notebook, "always"), voucher("BT-1950")).text == "KQ-4821"
    copying = answer(notebook, "the text of")
    assert acts(copying, voucher("BT-1950")).text == "BT-1950"
    assert answer(notebook, "always").best is None


def test_the_example_that_an_answer_saves_has_only_the_shape_of_the_text(teach, tmp_path):
    notebook = answer(teach("Enter KQ-4821", voucher("KQ-4821"), Action("type", 2, "KQ-4821")), "the text of")
    store.save(Session("http://127.0.0.1/", cells=tuple(notebook.cells), task=notebook.task), tmp_path / "s.json")
    (example,) = store.load(tmp_path / "s.json").cells[0].advice[0].examples
    assert example.action.text == example.scene.page.get("text", 1) == "XX-7777"


def test_a_name_that_is_typed_beside_its_list_is_no_copy(teach, pages):
    page = pages.table("Ann Lee", "Bo Park", search=True)
    assert teach("Search for Bo Park", page, Action("type", len(page) - 1, "Bo Park")).best is None


def test_a_long_value_is_not_typed_by_chance(teach, pages):
    assert teach("Enter Denver", pages.form("Location"), Action("type", 1, "Denver"), city="Denver").best is None


def test_a_panels_button_is_not_taken_for_its_data(teach):
    elements = [
        {"tag": "body"},
        {"tag": "form", "classes": "card", "parent": 0},
        {"tag": "h2", "role": "heading", "text": "Delivery", "parent": 1},
        {**BUTTON, "text": "Mark as shipped", "field": "ship", "parent": 1},
        {**BUTTON, "text": "Cancel order", "field": "cancel", "parent": 1},
    ]
    notebook = teach("Cancel it", Page.of(elements), Action("click", 4))
    assert all(question.gain < 0.1 for question in notebook.possible)


def test_what_every_row_says_today_is_no_part_of_the_reason(teach, acts):
    def shop(*stock):
        elements = [{"tag": "body"}, {"tag": "ul", "role": "list", "parent": 0}]
        for k, text in enumerate(stock):
            row, box = len(elements), {"y": 30 * k, "height": 30, "width": 100}
            elements += [
                {"tag": "li", "role": "listitem", "parent": 1, **box},
                {"tag": "span", "text": text, "parent": row, **box},
                {**BUTTON, "text": "Like", "parent": row, "x": 100, **box},
            ]
        return Page.of(elements)

    notebook = teach("Like the second one in stock", shop(*["In stock"] * 3), Action("click", 7))
    later = shop("Sold out", "In stock", "In stock")
    chosen = {acts(notebook.after(notebook.best, k), later) for k in range(len(notebook.best.choices))}
    assert {Action("click", 7), Action("click", 10)} <= chosen


def test_a_rival_that_would_stop_a_replay_is_not_talked_down(teach, pages):
    (move,) = script(teach("Enter 1", pages.form("Boxes"), Action("type", 1, "1"), floor="1").cells).moves
    fixed, bound = (parse(f'type(the(label("Boxes")), {value})') for value in ('"1"', "$floor"))
    forms, p = beliefs(move, [Candidate(fixed, 0.7), Candidate(bound, 0.3)], "value")
    assert p[forms.index(bound)] > 0.25


def test_reasons_that_part_on_different_variations_are_offered_together(pages):
    scene = Scene(pages.table("Ann Lee", "Bo Park", "Cy Dunn"), "", {"buyer": "Cy Dunn", "seller": "Cy Dunn"})
    reasons = ["$buyer", "$seller", '"Cy Dunn"']
    forms = [parse(f'click(the(text("Edit") & same_row(text({reason}))))') for reason in reasons]
    imagined = variations(scene, pages.button(2), forms)
    best = max(splits(forms, np.full(3, 1 / 3), "target", imagined), key=lambda split: split.gain)
    asked = (best.variation, *best.further)
    assert len({tuple(outcome(form, "target", one.scene) for one in asked) for form in forms}) == 3
