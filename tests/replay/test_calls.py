"""Tasks that call tasks, and steps that are a person's."""

import shutil

import pytest

from dsl.english import outline
from sessions import store
from sessions.lessons import LessonError
from sessions.transcript import as_lesson
from tutor.replay import Given, Watcher, needs, run

PEOPLE = """<table><tr><th>Name<th>Town<th>
    <tr><td>Ann Lee<td>Leeds<td><button onclick="$('h2').textContent = 'Ann Lee'">Open</button>
    <tr><td>Bo Park<td>York<td><button onclick="$('h2').textContent = 'Bo Park'">Open</button>
    <tr><td>Cy Dunn<td>Hull<td><button onclick="$('h2').textContent = 'Cy Dunn'">Open</button></table>
    <h2></h2><p><label>Note <input id=note></label> <label>PIN <input id=pin></label>
    <button id=save onclick="did($('h2').textContent, note.value + pin.value)">Save</button>"""
FIND = """/input name 'Ann Lee'
    Note the town of the customer
    /read 'tr:nth-child(2) td:nth-child(2)' town
    Open the customer
    /click 'tr:nth-child(2) button'"""
NOTE = """/input customer 'Bo Park'
    Find the customer
    /call find.json 'name=Bo Park'
    Enter the town as the note and save
    /type '#note' York
    /click '#save'"""


@pytest.fixture
def taught(chore, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def taught(file, lesson):
        await chore.teach(PEOPLE, lesson)
        store.save(chore.session, tmp_path / file)

    return taught


async def test_a_call_passes_values_and_gives_outputs_back(chore, taught, tmp_path):
    await taught("find.json", FIND)
    await taught("note.json", NOTE)
    assert outline(chore.session.task)[0] == "do the task “find” with {customer} as name"
    assert "/call find.json 'name=Bo Park'\n" in as_lesson(chore.session)
    assert needs(chore.session.task) == {"customer"}
    assert await chore.replay(customer="Cy Dunn") == ("done", ["Cy Dunn Hull"])
    assert chore.outcome.outputs == {"town": "Hull"}
    assert await chore.replay(customer="Di Fox") == ("unsure", [])
    assert chore.outcome.reason.startswith("At the step “Find the customer”: in the task “find”, at “Note the town")

    (tmp_path / "moved").mkdir()
    for name in "find.json", "note.json":
        shutil.move(tmp_path / name, tmp_path / "moved")
    chore.session = store.load(tmp_path / "moved/note.json")
    assert await chore.replay(customer="Ann Lee") == ("done", ["Ann Lee Leeds"])


async def test_a_change_reaches_the_callers_and_faults_come_before_any_action(chore, taught, tmp_path, site):
    await taught("find.json", FIND)
    await taught("note.json", NOTE)
    await taught("find.json", FIND + "\nEnter 7 as the PIN\n/type '#pin' 7")
    chore.session = store.load(tmp_path / "note.json")
    assert await chore.replay(customer="Cy Dunn") == ("done", ["Cy Dunn Hull7"])

    site.requests.clear()
    shutil.copy(tmp_path / "note.json", tmp_path / "find.json")
    assert await chore.replay(customer="Cy Dunn") == ("failed", [])
    assert "circle: find.json → find.json" in chore.outcome.reason
    (tmp_path / "find.json").unlink()
    assert await chore.replay(customer="Cy Dunn") == ("failed", [])
    assert "find.json, and there is no such file" in chore.outcome.reason
    assert not [path for _, path in site.requests if path != "/favicon.ico"]


async def test_a_call_stands_in_a_loop(chore, taught):
    await taught("save.json", FIND + "\nSave\n/click '#save'")
    await taught(
        "all.json",
        """/input names 'Ann Lee, Bo Park'
        Save each of the names
        /call save.json 'name=Ann Lee'
        /call save.json 'name=Bo Park'""",
    )
    assert await chore.replay(names="Cy Dunn, Ann Lee, Bo Park") == ("done", ["Cy Dunn ", "Ann Lee ", "Bo Park "])
    assert chore.outcome.outputs == {"town": ["Hull", "Leeds", "York"]}


async def test_a_dry_run_stops_at_the_called_tasks_first_change(chore, taught):
    await taught("save.json", "Save\n/click '#save'")
    await taught("outer.json", "Save it\n/call save.json")
    assert await chore.replay(dry_run=True) == ("unsure", [])
    assert chore.outcome.planned == ["click Save"]


async def test_a_secret_stays_secret_across_a_call(chore, taught, tmp_path):
    await taught(
        "pin.json", "/secret pin x7-taught-9\nEnter the PIN and save\n/type '#pin' x7-taught-9\n/click '#save'"
    )
    await taught("outer.json", "Give the PIN\n/call pin.json pin=x7-other-11")
    assert "x7-" not in (tmp_path / "outer.json").read_text() + as_lesson(chore.session)
    assert chore.session.secrets == ("pin",)
    assert await chore.replay(secrets={"pin": "x7-new-13"}) == ("done", [" x7-new-13"])


async def test_an_input_that_is_not_named_is_the_callers_own(chore, taught):
    await taught("find.json", FIND)
    await taught("outer.json", "Find the customer\n/call find.json")
    await chore.replay(name="Bo Park")
    assert chore.outcome.outputs == {"town": "York"}
    with pytest.raises(LessonError, match=r"has no input 'nmae'\. It has: name"):
        await taught("outer.json", "Find the customer\n/call find.json nmae=Bo")


async def test_a_persons_step_waits_for_them_or_stops(chore, site, tab):
    await chore.teach(PEOPLE, "Type the code from your phone\n/handover\nSave\n/click '#save'")
    assert await chore.replay() == ("unsure", [])
    assert "needs a person at a terminal" in chore.outcome.reason

    class Person(Watcher):
        async def hand_over(self, errand, tab):
            await tab._windows.newest.fill("#pin", errand[:4])
            return True

    outcome = await run(chore.session.task, tab, Given(chore.session.url), chore.backend, watcher=Person())
    assert (outcome.status, site.posts) == ("done", [" Type"])
