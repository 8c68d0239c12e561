"""Everyday wording that once stopped a run."""


async def test_writing_a_comment_is_not_writing_in_any_field(chore):
    page = """<label>Search <input></label> <label>You may use formatting <textarea></textarea></label>
    <button onclick="did($('textarea').value)">Submit</button>"""
    await chore.teach(page, "/input note Done\nWrite my note as a comment\n/type textarea Done\nSubmit\n/click button")
    assert await chore.replay(note="New tube") == ("done", ["New tube"])


async def test_a_switch_that_is_off_already_is_left(chore):
    switch = """<label>Alerts <input type=checkbox role=switch {} onclick="did(checked)"></label>""".format
    await chore.teach(switch("checked"), "Switch alerts off. If it is off already just leave it\n/click input")
    assert await chore.replay() == ("done", ["false"])
    assert await chore.replay(switch("")) == ("done", [])


async def test_a_requested_name_with_a_small_word_in_it(chore):
    page = "<select onchange='did(value)'><option>Chad<option>Peru<option>Tobago<option>Trinidad and Tobago</select>"
    await chore.teach(page, "/goal Select Peru from the list\nChoose it\n/select select Peru")
    assert await chore.replay(request="Select Trinidad and Tobago from the list") == ("done", ["Trinidad and Tobago"])


async def test_a_long_name_in_a_request_whose_other_words_differ(chore):
    page = "<label>To <input></label> <button onclick=\"did($('input').value)\">Go</button>"
    await chore.teach(page, "/goal Book a cheap seat to TYS on Monday\nWhere to\n/type input TYS\nGo\n/click button")
    request = "Book a quick seat to Hana, HI - Island of Maui on Monday"
    assert await chore.replay(request=request) == ("done", ["Hana, HI - Island of Maui"])
