"""The REPL and an interactive replay, through prompt-toolkit's input pipe."""

import asyncio

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from learners.backends import load_backend
from sessions import store
from sessions.session import Session
from tutor.repl.loop import Repl
from tutor.repl.watchers import AskingWatcher
from tutor.replay import Given, run
from tutor.teaching import Teaching

SENTENCE = "Click Edit in the row with the customer"
LESSON = f"/input customer 'Ann Lee'\n{SENTENCE}\n/click 'tr:nth-child(2) button'"
CTRL_C, CTRL_D, CTRL_G, UP = "\x03", "\x04", "\x07", "\x1b[A"


@pytest.fixture
def keyboard():
    """Enter it in the test, since the session is held in a context variable."""
    with create_pipe_input() as pipe:
        yield lambda: create_app_session(pipe, DummyOutput()), pipe.send_text


@pytest.fixture
def repl(tab, path, tmp_path, keyboard):
    async def talk(start, person):
        terminal, send = keyboard
        with terminal():
            async with Teaching(Session(start), tab, path) as teaching, asyncio.timeout(60):
                made = Repl(teaching, tmp_path / "history")
                running = asyncio.create_task(made.run())
                send(person) if isinstance(person, str) else await person(made, teaching, send)
                await running
        return teaching

    return talk


@pytest.fixture
def replay(tab, path, keyboard, until):
    async def again(keys, *, early="", step=False, secrets=None, **values):
        terminal, send = keyboard
        session = store.load(path)
        watcher, given = AskingWatcher(path, session.backend, step=step), Given(session.url, "", values, secrets or {})
        with terminal() as prompts:
            send(early)
            running = asyncio.create_task(run(session.task, tab, given, load_backend(session.backend), watcher=watcher))
            await until(lambda: prompts.app or running.done())
            send(keys)
            outcome = await asyncio.wait_for(running, 60)
        return outcome.status, (await tab.observe()).title

    return again


async def test_a_lesson_is_taught_and_written_out(repl, orders_page, path, capsys):
    teaching = await repl(orders_page(), f"half a line{CTRL_C}/clik\n{LESSON}\n/debug\n/write\n/quit\n")
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("Did you mean /click?", "click Edit (row 2)", "{customer}", "log odds"))
    assert teaching.page.title == "edited 2"
    assert [cell.sentence for cell in store.load(path).cells] == [SENTENCE]
    assert SENTENCE in path.with_suffix(".lesson").read_text()


async def test_the_toolbar_follows_the_keys_and_tab_completes(repl, orders_page, until):
    async def person(made, teaching, send):
        send("/inp")
        await until(lambda: made.prompt.default_buffer.complete_state)
        send("\t")
        await until(lambda: made.prompt.default_buffer.text == "/input")
        send(f" customer 'Bo Chan'\n{SENTENCE}")
        await until(lambda: "next: click Edit (row 3)" in made.toolbar and made.prompt.default_buffer.text == SENTENCE)
        send(CTRL_G + CTRL_D)

    assert (await repl(orders_page(), person)).page.title == "edited 3"


async def test_history_comes_back_without_secrets(repl, site, tmp_path, capsys, until):
    url = site.page("<label>Password <input type=password></label>")
    await repl(url, f"/secret pin hunter2!\nUse tr0ub4dor here\n/type input tr0ub4dor\n/steps\n{CTRL_D}")
    history = (tmp_path / "history").read_text()
    assert "hunter2" not in history + capsys.readouterr().out and "tr0ub4dor" not in history

    async def person(made, teaching, send):
        await until(lambda: made.prompt.history.get_strings() and len(made.prompt.default_buffer._working_lines) > 1)
        send(UP)
        await until(lambda: made.prompt.default_buffer.text == "/steps")
        send(CTRL_C + CTRL_D)

    await repl(url, person)


async def test_a_doubtful_step_asks_and_goes_on_or_stops(taught, replay, orders_page, capsys):
    await taught(orders_page(), LESSON)
    orders_page("Ann Lee", "Bo Chan", "Ann Lee")
    assert await replay("0", early="1", customer="Ann Lee") == ("unsure", "Orders")
    assert "2  click Edit (row 3): Ann Lee Open Edit" in capsys.readouterr().out
    assert await replay("x92n", customer="Ann Lee") == ("done", "edited 3")


async def test_a_kept_answer_is_not_asked_for_again(taught, replay, orders_page, path):
    await taught(orders_page(), LESSON)
    orders_page("Bo Chan", "Ann Lee", "Cy Dent", "Ann Lee")
    before = path.read_bytes()
    assert await replay("1n", customer="Ann Lee") == ("done", "edited 2") and path.read_bytes() == before
    assert await replay("1y", customer="Ann Lee") == ("done", "edited 2")
    assert await replay("", customer="Ann Lee") == ("done", "edited 2")


async def test_step_waits_before_each_action_and_shows_no_secret(taught, replay, site, capsys):
    url = site.page("<label>Password <input type=password></label><button onclick='document.title = 1'>Go</button>")
    await taught(url, "/secret pw hunter2!\nType the password\n/type input hunter2!\nClick Go\n/click button")
    assert await replay("e\rq", step=True, secrets={"pw": "tr0ub4dor"}) == ("unsure", "")
    printed = capsys.readouterr().out
    assert "Words against roles" in printed and "Step 2  Click Go" in printed and "tr0ub4dor" not in printed
    assert await replay("c", step=True, secrets={"pw": "tr0ub4dor"}) == ("done", "1")


async def test_a_question_is_asked_inline_and_one_key_answers(repl, orders_page, until, capsys):
    printed = []

    async def person(made, teaching, send):
        send("\x1b[200~Edit that one\n/click 'tr:last-child button'\x1b[201~\n")  # pasted
        await until(lambda: printed.append(capsys.readouterr().out) or "0  skip" in "".join(printed))
        printed.append(teaching.questions.current)
        send("2" + CTRL_D)

    teaching = await repl(orders_page(), person)
    assert teaching.session.answers == {printed[-1].key: printed[-1].choices[1].english}
