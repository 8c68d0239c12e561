"""A person at the notebook, and a few pages to teach on."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from textual import events
from textual.keys import _character_to_key

from sessions import store
from sessions.session import Session
from tutor.teaching import Teaching
from tutor.teaching.script import follow, parse_lesson
from tutor.tui import NotebookApp


def orders(*names):
    rows = "".join(
        f"<tr><td>{name}<td>Open<td><button onclick=\"document.title = 'edited {n}'\">Edit</button>"
        for n, name in enumerate(names, 1)
    )
    return (
        f"<!doctype html><title>Orders</title><table><thead><tr><th>Customer<th>Status<th>Action<tbody>{rows}</table>"
    )


@pytest.fixture
def orders_page(site):
    return lambda *names, path="/": site.page(orders(*(names or ("Ann Leeds", "Ann Lee", "Bo Chan"))), path)


async def _until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.1)


@pytest.fixture
def until():
    return _until


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    def __getattr__(self, name):
        return getattr(self.app.notebook, name)

    def send(self, *keys):
        """All at once, as they come over a slow line. A key in angle brackets is named, and the rest is text."""
        for key in keys:
            named = key.startswith("<") and key.endswith(">")
            for name, character in [(key[1:-1], None)] if named else [(_character_to_key(c), c) for c in key]:
                self.app.post_message(events.Key(name, character))

    async def press(self, *keys):
        self.send(*keys)
        async with asyncio.timeout(60):
            await self.app.caught_up()

    async def enter(self, *lines):
        for line in lines:
            await self.press(line, "<enter>")

    def hint(self, text, nth=0):
        return [piece.hint for line in self.page.shown.lines for piece in line if text in piece.text][nth]

    async def sees(self, text):
        try:
            await _until(lambda: text in self.screen_text)
        except TimeoutError:
            pytest.fail(f"{text!r} is not on the screen:\n{self.screen_text}")

    @property
    def screen_text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def sentences(self):
        return [cell.sentence for cell in self.teaching.cells]

    @property
    def shown(self):
        return [action.action for cell in self.teaching.cells for action in cell.actions]


@pytest.fixture
def person_at():
    @asynccontextmanager
    async def at(app, size=(110, 30)):
        async with app.run_test(size=size) as pilot:
            person = Person(pilot)
            await person.press()
            yield person

    return at


@pytest.fixture
def path(tmp_path):
    return tmp_path / "session.json"


@pytest.fixture
def notebook(tab, path, person_at):
    @asynccontextmanager
    async def opened(start, size=(110, 30), tab=tab, **inputs):
        session = start if isinstance(start, Session) else Session(start, inputs=inputs)
        async with Teaching(session, tab, path) as teaching, person_at(NotebookApp(teaching), size) as person:
            yield person

    return opened


@pytest.fixture
def taught(tab, path):
    """Follows a lesson, and gives the session as it was saved."""

    async def teach(url, lesson):
        async with Teaching(Session(url), tab, interactive=False) as teaching:
            await follow(teaching, parse_lesson(lesson))
            store.save(teaching.session, path)
        return store.load(path)

    return teach
