import pytest

from dsl.actions import Action
from dsl.forms import Scene
from dsl.page import Dialog, Page, State
from dsl.syntax import parse
from dsl.tasks import Habits, If, Reading, Step, Task
from learners.lesson import Advice, Cell, Shown
from sessions.session import Session


@pytest.fixture
def session():
    """A small session that uses every part of the format."""
    elements = [
        {"tag": "body"},
        {"tag": "input", "parent": 0, "label": "Name", "state": State.CONTROL | State.EDITABLE, "x": -5},
        {"tag": "select", "parent": 0, "options": ("S", "Größe L"), "state": State.CONTROL},
        {"tag": "button", "parent": 0, "text": 'Save "東京"', "state": State.CONTROL, "uid": 1 << 52},
    ]
    page = Page.of(elements, url="http://127.0.0.1/", title="Shop")
    asking = Page.of(elements, dialog=Dialog("confirm", "Sure?"))
    scene = Scene(page, "Add Ann", {"name": "Ann"})
    typed, saved = Shown(scene, Action("type", 1, "Ann"), page), Shown(scene, Action("click", 3), asking)
    save, other = parse('click(the(text("Save")))'), parse('click(any(tag("button")))')
    step = Step((2,), "Save", (Reading(save, 0.9), Reading(other, 0.05)), 0, Habits(commits=True))
    return Session(
        url=page.url,
        request="Add Ann",
        inputs={"name": "Ann"},
        secrets=("password",),
        origins=frozenset({"http://127.0.0.1"}),
        backend="led",
        cells=(
            Cell(1, "Enter the name", (typed,)),
            Cell(2, "Save", (saved,), {0: Advice(save, frozenset({other}), (saved,))}),
        ),
        stale=frozenset({2}),
        answers={"which": "the first"},
        task=Task(
            (Step((1,), "Enter the name"), If((2,), parse('exists(text("Save"))', want=None), (step,))), "Add Ann"
        ),
    )
