"""`tutor debug`, on a screen and as text."""

import asyncio
from math import log

import numpy as np
import pytest
from rich.console import Console
from typer.testing import CliRunner

from learners.backends import BACKENDS, load_backend
from learners.protocol import Grid
from sessions import stops
from tutor.cli import app
from tutor.debug.grids import HeatMap
from tutor.debug.screen import Debugger, DebuggerApp
from tutor.debug.subjects import Account
from tutor.debug.subjects import taught as subjects_of
from tutor.replay import Given, run
from tutor.widgets.app import TutorApp

LESSON = """/input customer 'Ann Lee'
    Click Edit in the row with the customer
    /click 'tr:nth-child(2) button'
    Note the status
    /read 'tr:nth-child(2) td:nth-child(2)' status"""


@pytest.fixture
async def session(taught, orders_page):
    return await taught(orders_page(), LESSON)


def debug(*words):
    return CliRunner().invoke(app, ["debug", *map(str, words)])


@pytest.mark.parametrize("leaves", [False, True], ids=["the debugger", "the whole app"])
async def test_it_can_be_closed_at_any_moment_of_its_opening(session, leaves):
    subjects = subjects_of(session)
    for turns in (0, 2, 5, 8, 12, 17, 23, 45):
        async with (under := TutorApp()).run_test() as pilot:
            under.push_screen(debugger := Debugger(session, subjects))
            for _ in range(turns):
                await asyncio.sleep(0)
            if not leaves:
                debugger.action_close()
                await pilot.pause()
                assert debugger not in under.screen_stack
        assert not under.return_code


async def test_stepping_through_cells_iterations_and_views(session, person_at):
    async with person_at(
        DebuggerApp(Debugger(session, subjects_of(session), backend="led-syntax")), (110, 40)
    ) as person:
        for text in ("Words against roles", "f1 anchor", "best path"):
            await person.sees(text)
        await person.press("<right>")
        for text in ("Iteration 1", "bound", "q of each variable"):
            await person.sees(text)
        await person.press("<right>", "<right>", "<left>")
        await person.sees("Iteration 2")
        for key, text in {"2": "log odds", "3": "The task", "4": "Lexicon", "5": "Bo Chan", ".": "Shown: read"}.items():
            await person.press(key)
            await person.sees(text)
        await person.press(",")
        await person.sees("Shown: click Edit (row 2)")


async def test_the_factors_add_up_to_the_odds(session):
    account = Account(subjects_of(session)[0], load_backend(session.backend))
    rows, (a, b, *_) = account.contrast(0, 1), account.ranking.candidates
    assert sum(x - y for _, x, y in rows) == pytest.approx(log(a.p / b.p), abs=0.05)
    assert not any(name.startswith("not itemised") for name, _, _ in rows)


async def test_with_no_terminal_it_prints_text(session, path):
    printed = debug(path, "--backend", "led-syntax").output
    assert all(text in printed for text in ("Words against roles", "log odds", "Note the status", "Transitions"))
    assert "\x1b" not in printed and "Iteration 1" not in printed
    assert "Iteration 1" in debug(path, "--step", 1, "--iterations").output
    assert "There is no step 7" in debug(path, "--step", 7).output
    assert "There is no stop 1" in debug(path, "--stop", 1).output


async def test_a_kept_stop_is_shown_on_its_own_page(session, path, tab):
    outcome = await run(session.task, tab, Given(session.url, values={"customer": "Cy"}), load_backend(session.backend))
    stop = stops.StopRecord(4, outcome.status, outcome.reason, session.url, outcome.step)
    stops.keep(path, stop.at(outcome.scene), b"")
    printed = debug(path, "--stop", 1).output
    assert all(text in printed for text in ("Stop, row 4, step 1", "“Cy”", "none of these", "log odds"))


@pytest.mark.parametrize("shape", [(0, 0), (3, 0), (2, 3), (4, 30), (70, 70)])
def test_any_grid_fits_and_its_labels_stay_text(shape):
    values = np.random.default_rng(0).normal(size=shape)
    values[:1, :1] = -np.inf
    console = Console(width=60, record=True)
    console.print(HeatMap(Grid("[/x]", ["[/row]"] * shape[0], ["[b]"] * shape[1], values)))
    text = console.export_text()
    assert "[/x]" in text and "…" not in text and ("[/row]" in text or not values.size)


@pytest.mark.parametrize("backend", BACKENDS)
async def test_every_backend_accounts_for_loops_branches_and_words_alone(taught, site, path, backend):
    boxes = "".join(f"<p><label><input type=checkbox id={x}>{x}</label>" for x in ("Ash", "Elm", "Oak"))
    lesson = "/goal Select Ash, Oak and save\nTick each tree listed\n/click #Ash\n/click #Oak\nThen click Save"
    await taught(site.page(f"{boxes}<button>Save</button>"), lesson)
    result = CliRunner().invoke(app, ["debug", str(path), "--backend", backend], catch_exceptions=False)
    assert all(text in result.output for text in ("Inside: for each", "repeats an earlier", "described", "log odds"))
