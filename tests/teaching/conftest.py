from contextlib import asynccontextmanager

import pytest

from sessions.session import Session
from tutor.teaching import Teaching

DESK = """<table><tr><th>Name<th>Town<th>
    <tr><td>Ann Lee<td>Leeds<td><button id=ann onclick="document.title = 'Ann'">Edit</button>
    <tr><td>Bo Park<td>York<td><button id=bo onclick="document.title = 'Bo'">Edit</button>
    <tr><td>Cy Dunn<td>Hull<td><button id=cy onclick="document.title = 'Cy'">Edit</button></table>
    <p><label>Phone number <input id=phone></label>
    <p><label>Country <select id=country><option value=FR>France<option value=DE>Germany</select></label>
    <p><button id=save
      onclick="fetch('/save', {method: 'POST', body: `${document.title} ${phone.value}`})">Save</button>"""


@pytest.fixture
def desk():
    """A page with three customers, and a form that posts the chosen one's name and phone number."""
    return DESK


@pytest.fixture
def teaching_on(tab, site, tmp_path):
    @asynccontextmanager
    async def teaching_on(html=DESK, *, interactive=True):
        session = html if isinstance(html, Session) else Session(site.page(f"<!doctype html>{html}"))
        async with Teaching(session, tab, tmp_path / "session.json", interactive=interactive) as teaching:
            yield teaching

    return teaching_on
