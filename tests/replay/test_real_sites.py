"""Kinds of page that real applications have, each cut down to what once stopped a run."""

import pytest


def tickets(*titles):
    rows = "".join(
        f'<li><input type=checkbox aria-label="Select {title}" onclick="did(this.ariaLabel)"> <a href="/t">{title}</a>'
        for title in titles
    )
    return f"<ul>{rows}</ul>"


async def test_a_control_that_is_named_after_its_record(chore):
    await chore.teach(tickets("Mailbox full"), "/input ticket 'Mailbox full'\nTick it\n/click input")
    page = tickets("VPN drops at home", "VPN drops", "Heating too low")
    assert await chore.replay(page, ticket="VPN drops") == ("done", ["Select VPN drops"])
    assert await chore.replay(page, ticket="Heating") == ("unsure", [])


def dialog(*buttons, heading="Add customer"):
    """A form in a dialog, which the page's one button opens."""
    row = "".join(f'<button onclick="did(this.textContent, who.value); box.remove()">{b}</button>' for b in buttons)
    return f"""<button id=start onclick="box.hidden = false">Begin</button>
    <div id=box role=dialog hidden style="position: fixed; inset: 0; background: #eee">
    <button aria-label=Close class=close onclick="did('closed'); box.remove()">×</button>
    <h2>{heading}</h2><label>Name <input id=who></label><p>{row}</div>"""


FILL_IN = "/click '#start'\n/type '#who' Ann\n/click 'text=Save'"


async def test_a_thing_that_is_being_made_is_not_any_button_of_its_form(chore):
    for sentence in ("Register a new customer under the name", "Add a customer"):
        await chore.teach(dialog("Cancel", "Save"), f"/input name Ann\n{sentence}\n{FILL_IN}")
        assert await chore.replay(name="Bo") == ("done", ["Save Bo"])


async def test_a_new_thing_is_not_any_of_several(chore):
    link = "<button class=new onclick='did(this.textContent)'>New {}</button>".format
    await chore.teach(link("issue") + "<button>Labels</button>", "Start a new ticket\n/click .new")
    assert await chore.replay(link("label") + link("issue")) == ("done", ["New issue"])


NEWS = """<div id=news role=dialog style="position: fixed; inset: 0; background: #eee"><h2>What's new</h2>
<button aria-label=Close class=close onclick="news.remove()">×</button></div>"""


async def test_the_step_for_a_notice_leaves_the_dialog_that_is_being_filled_in(chore):
    lesson = f"/input name Ann\nClose the announcement if it pops up\n/click '#news button'\nEnter the name\n{FILL_IN}"
    await chore.teach(dialog("Save") + NEWS, lesson)
    assert await chore.replay(name="Bo") == ("done", ["Save Bo"])
    assert await chore.replay(dialog("Discard", "Export") + NEWS, name="Bo") == ("unsure", [])


async def test_closing_an_announcement_is_not_work_half_done(chore):
    await chore.teach(dialog("Save") + NEWS, "Close the announcement\n/click '#news button'\nBegin\n/click '#start'")
    assert await chore.replay(NEWS) == ("unsure", [])
    assert not chore.outcome.acted


async def test_a_value_that_is_cut_short_is_no_confirmation(chore):
    page = """<p role=status id=chip></p><script>const use = name => {
        did(name); chip.textContent = name.slice(0, 8) + '...' }</script>"""
    page += "".join(
        f"<p><button onclick='use(this.textContent)'>{n}</button>" for n in ("Lead ranking", "Credit score")
    )
    await chore.teach(page, "/input model 'Lead ranking'\nUse the model\n/click button")
    assert await chore.replay(model="Credit score") == ("done", ["Credit score"])


async def test_a_link_to_a_route_after_the_hash_only_shows_a_page(chore):
    page = """<a href="#/orders">Orders</a> <button id=go hidden onclick="did('archived')">Archive</button>
    <script>onhashchange = () => go.hidden = false</script>"""
    await chore.teach(page, "Go to the orders\n/click a\nArchive them\n/click button")
    assert (await chore.replay(dry_run=True))[1] == []
    assert len(chore.outcome.planned) == 2


async def test_a_day_that_does_not_exist_is_named_as_the_fault(chore):
    page = "<label>Due <input type=date></label> <button onclick=\"did($('input').value)\">Save</button>"
    await chore.teach(page, "/input due 2027-03-31\nEnter the due date and save\n/type input 2027-03-31\n/click button")
    assert await chore.replay(due="2027-02-30") == ("failed", [])
    assert "that exists" in chore.outcome.reason


TAGGED = """<label>Tag <input onkeydown="if (event.key == 'Enter') chip.textContent = value, value = ''"></label>
<span id=chip class="rounded aria-invalid:border-red-500"></span>
<button onclick="did(chip.textContent)">Create</button>"""


async def test_a_class_for_how_an_error_would_look_is_no_error(chore):
    await chore.teach(TAGGED, "/input tag ops\nAdd the tag\n/type input ops\n/press Enter\nCreate it\n/click button")
    assert await chore.replay(tag="billing") == ("done", ["billing"])


async def test_a_class_for_how_a_disabled_button_would_look_does_not_end_the_pages(chore):
    page = """<ul id=list></ul><button id=on class="disabled:opacity-50" onclick="show()">Next</button><script>
    const names = ['Ann', 'Bo', 'Cy'], show = () => {
        list.innerHTML = `<li><button onclick="did(this.textContent)">${names.shift()}</button>`;
        on.disabled = !names.length };
    show()</script>"""
    await chore.teach(
        page, "/input name Bo\nGo to the next page until you see the name\n/click '#on'\nClick it\n/click 'li button'"
    )
    assert await chore.replay(name="Cy") == ("done", ["Cy"])


@pytest.mark.parametrize("draft", ["<h1><span id=draft></span></h1>", "<p id=draft></p>"])
async def test_a_preview_in_red_is_no_complaint(chore, draft):
    page = f"""<label>Summary <input oninput="draft.textContent = value"></label><div style="color: #a22">{draft}</div>
    <button onclick="did($('input').value)">Create</button>"""
    await chore.teach(page, "/input summary Toner\nEnter the summary\n/type input Toner\nCreate it\n/click button")
    assert await chore.replay(summary="March payslips are late") == ("done", ["March payslips are late"])


async def test_a_switch_that_saves_itself_and_is_already_as_wanted(chore):
    page = """<label>Alerts <input type=checkbox role=switch {} onclick="did(checked); said.textContent = 'Paused'">
    </label><p role=status id=said>""".format
    await chore.teach(page("checked"), "Switch the alerts off\n/click input")
    assert await chore.replay() == ("done", ["false"])
    assert await chore.replay(page("")) == ("done", [])
    assert not chore.outcome.acted


async def test_a_list_that_saves_itself_and_is_already_as_wanted(chore):
    page = """<label>Tier <select onchange="if (value != 'Bronze') did(value), said.textContent = 'Saved'">
    <option>Bronze<option>Gold</select></label><p role=status id=said>"""
    await chore.teach(page, "/input tier Gold\nSet the tier\n/select select Gold")
    assert await chore.replay(tier="Bronze") == ("done", [])


async def test_a_question_without_its_mark_is_not_the_end_of_the_work(chore):
    await chore.teach("""<button onclick="did('deleted'); this.remove()">Delete</button>""", "Delete it\n/click button")
    page = """<button onclick="box.showModal()">Delete</button>
    <dialog id=box><p>Are you sure you want to delete payroll</p><button>Yes</button></dialog>"""
    assert await chore.replay(page) == ("unsure", [])


async def test_a_list_that_adds_a_row_and_returns_to_its_prompt(chore):
    page = """<label>Add <select onchange="rows.textContent = {}; selectedIndex = 0">
    <option>field…<option>Owner<option>Status</select></label><p id=rows></p>
    <button onclick="did(rows.textContent)">Update</button>""".format
    await chore.teach(page("value"), "/input by Owner\nAdd the filter\n/select select Owner\nUpdate\n/click button")
    assert await chore.replay(by="Status") == ("done", ["Status"])
    assert await chore.replay(page("value + ' is for managers'"), by="Status") == ("failed", [])


async def test_the_notice_of_the_pass_before_does_not_confirm_a_refused_write(chore):
    page = """<p role=status id=said></p><script>const pause = async name => {{
        const answer = await fetch('/did?status=' + (name == '{}' ? 500 : 200), {{method: 'POST', body: name}});
        if (answer.ok) said.textContent = 'Pool paused' }}</script>""".format
    pools = "".join(f"<p><button id={n} onclick='pause(id)'>{n}</button>" for n in ("sales", "legal", "post"))
    await chore.teach(
        page("") + pools, "/input pools 'sales, legal'\nPause each of the pools\n/click '#sales'\n/click '#legal'"
    )
    assert await chore.replay(pools="post, sales") == ("done", ["post", "sales"])
    assert await chore.replay(page("legal") + pools, pools="post, legal") == ("failed", ["post", "legal"])
