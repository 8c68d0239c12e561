"""A step's checks are listed, added to and taken away."""

import pytest

from dsl.errors import TutorError
from sessions import store
from sessions.session import Session
from sessions.transcript import as_lesson
from tutor.replay import Given, run
from tutor.teaching import Teaching
from tutor.teaching.commands import COMMANDS
from tutor.teaching.script import follow, parse_lesson

PAGE = """<label>Code <input id=c></label><output></output><p id=p></p><button onclick="{}">Save</button>"""
SAVES = "fetch('/', {method: 'POST'}); document.querySelector('output').value = 'Code saved'; p.innerText = "
LESSON = "/input code A1\nEnter the code and save\n/type input A1\n/click button\n"


async def test_added_and_waived_checks_decide_a_run_and_are_saved(tab, site, tmp_path, monkeypatch):
    monkeypatch.setattr("tutor.replay.checks.GRACE", 0.05)
    url = site.page(PAGE.format(SAVES + "'Live: ' + c.value"))
    async with Teaching(Session(url), tab, interactive=False) as teaching:
        await follow(teaching, parse_lesson(LESSON + "/expect Live: {code}\n/forbid On hold\n/remove-check confirmed"))
        listed = await COMMANDS["checks"].run(teaching)
        for command, text in (
            ("expect", "Archived"),
            ("forbid", "Code saved"),
            ("expect", "{day}"),
            ("remove-check", "9"),
        ):
            with pytest.raises(TutorError):
                await COMMANDS[command].run(teaching, text)
    assert "the page then does not say “On hold”" in listed
    assert listed.endswith("taken away: confirmed")
    store.save(teaching.session, tmp_path / "task.json")
    session = store.load(tmp_path / "task.json")
    assert as_lesson(session).endswith("/expect 'Live: {code}'\n/forbid 'On hold'\n/remove-check confirmed\n")

    async def status(script):
        site.page(PAGE.format(script))
        return (await run(session.task, tab, Given(url, values={"code": "B2"}), teaching.backend)).status

    assert await status(SAVES.replace("Code saved", "Thank you") + "'Live: B2'") == "done"
    assert await status(SAVES + "'Live: A1'") == "unsure"
    assert await status(SAVES + "'Live: B2. On hold'") == "failed"
