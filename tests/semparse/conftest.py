import pytest

from dsl.forms import Scene
from learners.semparse import load

PAGE = """<!doctype html><title>Orders</title><h1>Orders</h1>
<label>City <input id=city></label> <label>Email <input id=email></label>
<button id=save>Save</button> <button id=archive>Archive order</button> <a id=help href=#help>Help</a>"""


@pytest.fixture
async def scene(tab, site):
    await tab.open(site.page(PAGE))
    return Scene(await tab.observe(), 'Send "hello there" to Ann.', {"town": "Oslo", "address": "ann@example.com"})


@pytest.fixture(scope="session")
def backend():
    return load("semparse")
