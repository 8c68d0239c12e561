"""A refusal is never a confirmation, a confirmation is the action's own, and work that is taken back is not done."""

import pytest

pytestmark = pytest.mark.usefixtures("impatient")

ADD = """/input name 'Oak Supplies'
    Enter the name and save
    /type input 'Oak Supplies'
    /click button"""
SAY = "<script>const say = (text, style = '') => $('output').innerHTML = `<p class='${style}'>${text}</p>`</script>"


def vendor(answer, standing=""):
    return f"""{SAY}<output>{standing}</output><label>Name <input id=n></label>
        <button onclick="{answer}">Save</button>"""


def answering(text, style=""):
    return vendor(f"did(n.value).then(() => say(`{text}`, '{style}'))")


@pytest.mark.parametrize(
    ("text", "style", "status"),
    [
        ("Vendor ${n.value} created by Priya at 10:42.", "", "done"),
        ("The vendor ${n.value} was added.", "", "done"),
        ("The vendor could not be created.", "", "failed"),
        ("Vendor ${n.value} created by Tom at 09:15.", "error", "failed"),
        ("No vendor created.", "", "unsure"),
        ("Vendor ${n.value} will be created once it is approved.", "", "unsure"),
        ("Vendor ${n.value} suspended by Tom at 09:15.", "", "unsure"),
        ("Vendor Elm Works created by Tom at 09:15.", "", "unsure"),
    ],
)
async def test_a_confirmation_tells_of_the_same_outcome_for_this_record(chore, text, style, status):
    await chore.teach(answering("Vendor ${n.value} created by Tom at 09:15."), ADD)
    assert await chore.replay(answering(text, style), name="No Errors Ltd") == (status, ["No Errors Ltd"])


async def test_an_error_outweighs_a_confirmation_and_a_warning_does_not(chore):
    def beside(style, text):
        return vendor(f"did(n.value).then(() => say('Vendor created.</p><p class={style}>{text}'))")

    await chore.teach(answering("Vendor created."), ADD)
    assert await chore.replay(beside("warning", "It has no tax number yet."), name="Pine") == ("done", ["Pine"])
    assert await chore.replay(beside("error", "The address was lost."), name="Pine") == ("failed", ["Pine"])


async def test_a_confirmation_that_stood_there_before_is_not_this_one(chore):
    await chore.teach(answering("Vendor created."), ADD)
    assert await chore.replay(vendor("did(n.value)", "Vendor created."), name="Pine") == ("unsure", ["Pine"])
    assert "said so before" in chore.outcome.reason
    again = vendor("did(n.value).then(() => $('output').firstChild.data = 'Vendor created.')", "Vendor created.")
    assert await chore.replay(again, name="Pine") == ("done", ["Pine"])


async def test_a_confirmation_does_not_excuse_a_refused_or_missing_request(chore, site):
    await chore.teach(answering("Vendor created."), ADD)

    def sending(*paths):
        posts = "".join(f"fetch('{path}', {{method: 'POST', body: {body}}});" for path, body in paths)
        return vendor(f"say('Vendor created.'); {posts}")

    site.page('{"ok": false}', "/denied", {"Content-Type": "application/json"})
    assert (await chore.replay(sending(("/did?status=500", "n.value")), name="Pine"))[0] == "failed"
    assert (await chore.replay(sending(("/denied", "n.value")), name="Pine"))[0] == "failed"
    assert (await chore.replay(sending(("/did", "n.value"), ("/log?status=500", "1")), name="Pine"))[0] == "done"
    assert await chore.replay(sending(), name="Pine") == ("unsure", [])


async def test_an_error_that_has_gone_again_still_counts(chore):
    await chore.teach(vendor("did(n.value)"), ADD)
    brief = "did(n.value).then(() => { say('Could not save'); setTimeout(() => say(''), 100) })"
    assert await chore.replay(vendor(brief), name="Pine") == ("failed", ["Pine"])


async def test_an_answer_in_plain_text_is_an_answer(chore):
    def page(text, standing=""):
        return f"<div id=m>{standing}</div>" + vendor(f"did(n.value).then(() => m.textContent = '{text}')")

    await chore.teach(page("Gespeichert"), ADD)
    assert await chore.replay(page("Gespeichert", "Gespeichert"), name="Pine") == ("done", ["Pine"])
    assert await chore.replay(page("Name schon vergeben"), name="Pine") == ("unsure", ["Pine"])
    await chore.teach(page(""), ADD)
    assert await chore.replay(page("All changes saved"), name="Pine") == ("done", ["Pine"])
    assert await chore.replay(page("That name is in use"), name="Pine") == ("unsure", ["Pine"])


async def test_a_form_that_comes_back_was_not_taken(chore):
    await chore.teach(vendor("did(n.value).then(() => document.body.innerHTML = '<h1>Lieferanten</h1>')"), ADD)
    assert await chore.replay(name="Pine") == ("done", ["Pine"])
    stays = vendor("did(n.value).then(() => document.body.append('Name schon vergeben'))")
    assert await chore.replay(stays, name="Pine") == ("unsure", ["Pine"])


async def test_a_new_row_that_is_taken_back(chore):
    def listing(then):
        add = "const li = document.createElement('li'); li.append(n.value); $('ul').append(li)"
        return "<ul><li>Elm</ul>" + vendor(f"{add}; did(n.value).then(() => {then}); n.value = ''")

    await chore.teach(listing("0"), ADD)
    assert await chore.replay(name="Pine") == ("done", ["Pine"])
    assert await chore.replay(listing("li.remove()"), name="Pine") == ("unsure", ["Pine"])
    assert "took it back" in chore.outcome.reason


async def test_a_row_that_comes_back_was_not_archived(chore):
    def page(then):
        press = (
            f"const r = this.closest('tr'); r.hidden = true; say('Archived.'); did(r.cells[0].innerText).then({then})"
        )
        rows = "".join(
            f'<tr><td>{name}<td><button onclick="{press}">Archive</button>' for name in ("Ash", "Box", "Elm")
        )
        return f"{SAY}<output></output><table>{rows}</table>"

    await chore.teach(page(""), "/input name Box\nArchive the one with that name\n/click 'button >> nth=1'")
    assert await chore.replay(name="Elm") == ("done", ["Elm"])
    assert await chore.replay(page("() => r.hidden = false"), name="Elm") == ("unsure", ["Elm"])


async def test_work_that_is_held_back_for_undo_is_seen_through(chore):
    def page(delay):
        later = f"setTimeout(() => {{ did(n.value); say('') }}, {delay})"
        return vendor(f"say('Vendor created. <a href=#>Undo</a>'); {later}")

    await chore.teach(page(10), ADD)
    assert await chore.replay(page(2600), name="Pine") == ("done", ["Pine"])


async def test_an_alert_in_other_words_is_not_the_taught_one(chore):
    await chore.teach(vendor("did(n.value); alert('Vendor saved')"), ADD + "\n/accept")
    assert await chore.replay(vendor("did(n.value); alert('Saved Pine')"), name="Pine") == ("done", ["Pine"])
    # While the alert is open, the request may or may not have left.
    status, _ = await chore.replay(vendor("did(n.value); alert('Name in use')"), name="Pine")
    assert status == "unsure" and "Name in use" in chore.outcome.reason
