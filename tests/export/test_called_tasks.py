"""A called task is written out in the script."""

from sessions import store

PAGE = """<table><tr><th>Name<th>Town<th>
    <tr><td>Ann Lee<td>Leeds<td><button onclick="who.textContent = 'Ann Lee'">Open</button>
    <tr><td>Bo Park<td>York<td><button onclick="who.textContent = 'Bo Park'">Open</button>
    <tr><td>Cy Dunn<td>Hull<td><button onclick="who.textContent = 'Cy Dunn'">Open</button></table>
    <h2 id=who></h2><p><label>Note <input id=note></label>
    <button id=save onclick="fetch('/did', {method: 'POST', body: `${who.textContent} ${note.value}`})">Save</button>"""
FIND = """/input name 'Ann Lee'
    Note the town of the customer
    /read 'tr:nth-child(2) td:nth-child(2)' town
    Open the customer
    /click 'tr:nth-child(2) button'"""
NOTE = """Find the customer
    /call find.json 'name=Bo Park'
    Enter the town as the note and save
    /type '#note' York
    /click '#save'"""


async def test_a_call_becomes_its_steps_with_the_callers_values(teach, export, site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store.save(await teach(site.page(PAGE), FIND), "find.json")
    script = await export(site.page(PAGE), f"/input customer 'Bo Park'\n{NOTE}")
    assert script.script.gaps == []
    assert (script(customer="Cy Dunn"), site.posts) == ({"town": "Hull"}, ["Cy Dunn Hull"])

    (gap,) = (await export(site.page(PAGE), NOTE)).script.gaps
    assert "cannot express do the task “find” with “Bo Park” as name" in gap
