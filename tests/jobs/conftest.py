"""The staff's side of the practice site, and tasks that are taught on it."""

from pathlib import Path

import pytest

from sessions import store
from sessions.session import Session
from tutor.demo.server import serving
from tutor.demo.shop import PASSWORD, Shop
from tutor.teaching import Teaching
from tutor.teaching.script import follow, parse_lesson

LESSONS = {
    "login": f"""/input user staff
        Enter the user name and the password, and sign in
        /type '#user' staff
        /type '#password' {PASSWORD}
        /click button""",
    "find": """/input customer 'Mara Quinn'
        Open the customer's order
        /click 'a[href$="/1046"]'""",
    "ship": """/input customer 'Mara Quinn'
        /input tracking SP-1
        Find the customer's order
        /call find.json
        If the status is Paid, choose Swift Post, enter the tracking number and mark it as shipped
        /select '#carrier' 'Swift Post'
        /type '#tracking' SP-1
        /click '[name=ship]'
        Download the invoice
        /click 'text=Download the invoice'""",
}


class Office(Shop):
    """Keeps every change that it is asked for. A login ends at each of the moments that a test names."""

    def __init__(self):
        super().__init__()
        self.changes, self.sign_ins, self.ends = [], 0, []

    def _moment(self, *moment):
        if moment in self.ends:
            self.ends.remove(moment)
            self.logins.clear()

    def sign_in(self, form):
        self.sign_ins += 1
        return super().sign_in(form)

    def detail(self, order, *args, **more):
        self._moment("shown", order.number, order.status)
        return super().detail(order, *args, **more)

    def invoice(self, order):
        self._moment("invoiced", order.number)
        return super().invoice(order)

    def submit(self, order, form, base=""):
        self.changes.append((order.number, form.get("tracking")))
        return super().submit(order, form, base)

    def reset(self):
        self.__init__()


@pytest.fixture(scope="session")
def _office():
    with serving(office := Office()) as url:
        office.url = f"{url}staff/"
        yield office


@pytest.fixture(scope="session")
async def tasks(_office, browser, tmp_path_factory):
    """The folder with a session for each lesson."""
    folder, tab = Path(tmp_path_factory.mktemp("tasks")), await browser.tab()
    tab.downloads = folder / "taught"
    for name, lesson in LESSONS.items():
        async with Teaching(Session(_office.url), tab, folder / f"{name}.json", interactive=False) as teaching:
            assert await follow(teaching, parse_lesson("\n".join(map(str.strip, lesson.splitlines())))) == []
            store.save(teaching.session, teaching.path)
        if name == "login":
            tab.start_from(await tab.storage())
    await tab.close()
    return folder


@pytest.fixture
def office(_office, tasks):
    _office.reset()
    return _office
