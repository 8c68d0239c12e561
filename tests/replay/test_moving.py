"""Back, Forward, addresses and attributes."""

import pytest

from dsl.english import outline
from dsl.syntax import parse
from learners.backends import BACKENDS, load_backend
from learners.procedures import learn
from sessions import store
from sessions.lessons import LessonError
from sessions.session import Session
from sessions.transcript import as_lesson
from tutor.teaching import Teaching

LIST = """<table><tr><th>Name<th>Page
    <tr><td>Ann Lee<td><a href="people/17" data-code="A-1">Open</a>
    <tr><td>Bo Park<td><a href="people/23" data-code="B-2">Open</a></table><p id=count>2 people"""


@pytest.fixture(autouse=True)
def _people(site):
    for number, town in (17, "Leeds"), (23, "York"):
        site.page(f"<h1>Person</h1><dl><dt>Town<dd>{town}</dl>", f"/people/{number}")
        site.page(f"<h1>Notes</h1><dl><dt>Note<dd>moved to {town}</dl>", f"/people/{number}/notes")


async def test_back_and_forward_are_steps(chore):
    await chore.teach(
        LIST,
        """/input name 'Ann Lee'
        Open the person
        /click 'tr:nth-child(2) a'
        Go back and note the count
        /back
        /read '#count' count
        Go forward again and note the town
        /forward
        /read dd town""",
    )
    assert await chore.replay(name="Bo Park") == ("done", [])
    assert chore.outcome.outputs == {"count": "2 people", "town": "York"}
    assert not chore.outcome.acted
    assert "/back\n" in as_lesson(chore.session)


async def test_back_never_leads_into_the_run_before(chore, tab, site):
    await tab.open(site.origin + "/people/17")
    with pytest.raises(LessonError, match="no page to go back to"):
        await chore.teach(LIST, "Go back\n/back")


async def test_an_address_takes_the_runs_value_and_site(chore, site, second_site):
    await chore.teach(
        LIST, f"/input id 17\nOpen their page\n/goto {site.origin}/people/17\nNote the town\n/read dd town"
    )
    await chore.replay(id="23")
    assert chore.outcome.outputs == {"town": "York"}
    second_site.page("<h1>Person</h1><dl><dt>Town<dd>Oslo</dl>", "/people/23")
    await chore.replay(url=second_site.page(LIST), id="23")
    assert chore.outcome.outputs == {"town": "Oslo"}
    assert (await chore.replay(id="99"))[0] == "failed"
    assert "404" in chore.outcome.reason
    assert (await chore.replay(id=".."))[0] == "unsure"
    for name in BACKENDS:
        assert outline(learn(chore.session.cells, load_backend(name)))[0] == "go to “/people/” followed by {id}"


async def test_a_value_stays_one_part_of_the_address(chore, site):
    site.page("<p>Found", "/find")
    await chore.teach(
        LIST, "/input name 'Ann Lee'\n/input number 1\nLook them up\n/goto /find?q=Ann+Lee&page=1&number=1"
    )
    assert await chore.replay(name="A&B #2/é", number="5") == ("done", [])
    assert ("GET", "/find?q=A%26B%20%232%2F%C3%A9&page=1&number=5") in site.requests


async def test_an_address_may_go_on_from_the_records_own(chore):
    await chore.teach(
        LIST,
        """/input name 'Ann Lee'
        Open the person
        /click 'tr:nth-child(2) a'
        Go to their notes and read the note
        /goto /people/17/notes
        /read dd note""",
    )
    await chore.replay(name="Bo Park")
    assert chore.outcome.outputs == {"note": "moved to York"}


async def test_attributes_are_read_and_an_address_that_was_read_is_followed(chore, site, tmp_path):
    await chore.teach(
        LIST,
        f"""/input name 'Ann Lee'
        Note the link of the person, and its code
        /read 'tr:nth-child(2) a' link href
        /read 'tr:nth-child(2) a' code data-code
        Go there
        /goto {site.origin}/people/17
        Note the town
        /read dd town""",
    )
    store.save(chore.session, tmp_path / "task.json")
    chore.session = store.load(tmp_path / "task.json")
    await chore.replay(name="Bo Park")
    assert chore.outcome.outputs == {"link": f"{site.origin}/people/23", "code": "B-2", "town": "York"}
    assert " link href\n" in as_lesson(chore.session)
    for name in BACKENDS:
        assert outline(learn(chore.session.cells, load_backend(name)))[0].startswith("read the href of")
    for hostile in "javascript:did('ran')", "file:///etc/hostname":
        assert await chore.replay(LIST.replace("people/23", hostile), name="Bo Park") == ("unsure", [])
        assert "not a web address" in chore.outcome.reason


@pytest.mark.parametrize("text", ["back()", 'call("a.json", "name", $who, "n", "3")', 'read(the(all()), "a", "href")'])
def test_forms_are_read_back_as_written(text):
    assert str(parse(text)) == text


async def test_the_browsers_own_buttons_are_recorded(tab, site):
    site.page("<button onclick='history.back()'>Return</button>", "/own")
    async with Teaching(Session(site.page(LIST)), tab) as teaching:
        window = teaching.tab._windows.newest
        for move in (
            lambda: window.click("tr:nth-child(2) a"),
            window.go_back,
            window.go_forward,
            lambda: window.goto(f"{site.origin}/own"),
            lambda: window.click("button"),
        ):
            async with window.expect_navigation():
                await move()
            await teaching.done()
        await teaching.demonstrate_on("back")
        await teaching.done()
        shown = [one.action for cell in teaching.session.cells for one in cell.shown]
    assert [action.verb for action in shown] == ["click", "back", "forward", "goto", "click", "back"]
    assert shown[3].text == f"{site.origin}/own"


async def test_a_file_that_came_in_the_lesson_must_come_and_is_no_change(chore, site):
    site.page("a,b", "/report", {"Content-Disposition": "attachment; filename=report.csv"})
    await chore.teach("<a href=/report>Export</a>", "Export the report\n/click a")
    assert await chore.replay() == ("done", [])
    assert ([path.read_text() for path in chore.outcome.files], chore.outcome.acted) == (["a,b"], False)
    site.page("<p>It is being prepared.", "/report")
    assert await chore.replay() == ("unsure", [])
    assert "no file came" in chore.outcome.reason
