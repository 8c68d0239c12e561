import random

import numpy as np
import pytest

from dsl.forms import Scene
from dsl.page import Page
from dsl.syntax import parse
from learners.questions.asking import WORTH
from learners.questions.gain import splits
from learners.questions.pages import rearranged, retexted, rows_around
from learners.questions.values import invented
from learners.questions.variations import variations


@pytest.mark.parametrize("seed", range(20))
def test_rearranging_rows_gives_the_page_that_has_them_so(pages, seed):
    lot = random.Random(seed)
    names = [f"Name {k}" for k in range(lot.randint(2, 6))]
    order = lot.choices(range(len(names)), k=len(names) + lot.randint(0, 2))
    page, wanted = pages.table(*names), pages.table(*(names[k] for k in order))
    rows = rows_around(page, pages.button(0))
    moved, _ = rearranged(page, rows, [rows[k] for k in order])
    assert all(np.array_equal(moved[column], wanted[column]) for column in ("parent", "end", "x", "y"))
    assert moved.text_of(0) == wanted.text_of(0)


def test_new_wording_leaves_the_rest_and_the_original_alone(pages):
    page = pages.table("Ann", "Ann")
    assert retexted(page, page.only([3]), str.upper).text_of(1) == "ANN Edit Ann Edit"
    assert page.text_of(1) == "Ann Edit Ann Edit"


@pytest.mark.parametrize(
    "text", ["Ann", "2", "third", "2nd", "東京", "a@b.example", "4 May 2024", "03/04/2024", "2024-03-04", "²"]
)
def test_an_invented_value_is_another(text):
    assert invented(text)
    assert text not in invented(text)


def test_only_readings_that_would_act_differently_give_any_gain(pages):
    scene = Scene(pages.table("Ann", "Bo", "Cy"), "", {"who": "Cy"})

    def gain(*targets):
        forms = [parse(f"click(the({target}))") for target in targets]
        found = splits(forms, np.array([0.5, 0.5]), "target", variations(scene, pages.button(2), forms))
        return max((split.gain for split in found), default=0)

    named = 'role("button") & same_row(text($who))'
    assert gain(named, 'tag("button") & same_row(text($who))') == 0
    assert gain(named, 'last(role("button"))') > WORTH > gain(named, 'text("Edit") & same_row(text($who))') > 0


@pytest.mark.parametrize("row", ["Late parcel", "ann@example.com"])
def test_data_changes_while_what_the_sentence_names_stays(pages, row):
    scene = Scene(pages.table("Lost key", row))
    texts = {one.scene.page.text_of(7) for one in variations(scene, pages.button(1), [], "Edit the late one")}
    assert any(text.startswith("Late") and text != row for text in texts - {"Lost key"}) == (row == "Late parcel")


def test_an_address_outside_any_row_is_data():
    scene = Scene(
        Page.of(
            [{"tag": "body"}, {"tag": "p", "parent": 0, "text": "ann@example.com"}, {"tag": "textarea", "parent": 0}]
        )
    )
    assert any(one.scene.page.text_of(1) != "ann@example.com" for one in variations(scene, 2, []))
