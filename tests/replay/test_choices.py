"""Boxes, radio buttons and drop-downs that are set as an input or the request says."""

import pytest


def form(ticked=""):
    return f"""<label><input type=checkbox id=news {ticked}> Newsletter</label>
    <fieldset><legend>Plan</legend><label><input type=radio name=plan id=month> Monthly (£5)</label>
    <label><input type=radio name=plan id=year> Yearly (£50)</label></fieldset>
    <label>Country <select><option id=none>Choose<option id=fr>France (FR)<option id=de>Germany (DE)</select></label>
    <button onclick="did(...$$(':checked').map(one => one.id))">Save</button>"""


SAVE = "\nsave\n/click button"


@pytest.mark.parametrize("sentence", ["Tick Newsletter if they want it", "They want the newsletter"])
async def test_a_box_follows_a_yes_or_no(chore, sentence):
    await chore.teach(form(), f"/input newsletter yes\n{sentence}\n/click '#news'{SAVE}")
    assert await chore.replay(newsletter="TRUE") == ("done", ["news none"])
    assert await chore.replay(form("checked"), newsletter="N") == ("done", ["none"])
    assert await chore.replay(newsletter="maybe") == ("unsure", [])


@pytest.mark.parametrize(("taught", "later"), [("France", "Germany"), ("FR", "DE")])
async def test_an_option_that_has_the_value_as_one_of_its_parts(chore, taught, later):
    await chore.teach(form(), f"/input country {taught}\nPick the country\n/select select 'France (FR)'{SAVE}")
    assert await chore.replay(country=later) == ("done", ["de"])
    assert await chore.replay(country="Ger") == ("unsure", [])


async def test_a_requested_choice_whose_label_goes_on_with_a_price(chore):
    await chore.teach(form(), f"/goal Put me on the yearly plan\nplan\n/click '#year'{SAVE}")
    assert await chore.replay(request="Put me on the monthly plan") == ("done", ["month none"])


async def test_a_request_to_go_without(chore):
    await chore.teach(form(), f"/goal Sign me up with the newsletter\nnewsletter\n/click '#news'{SAVE}")
    assert await chore.replay(request="Sign me up without the newsletter") == ("unsure", [])


async def test_so_many_or_more(chore):
    lesson = "/input months 12\nYearly if they stay 12 months or more, otherwise monthly\n/click '#year'"
    await chore.teach(form(), lesson + SAVE)
    assert await chore.replay(months="3") == ("done", ["month none"])
