from dataclasses import replace

import pytest

from dsl.actions import Action
from dsl.errors import TutorError
from sessions import edits


@pytest.fixture
def fresh(session):
    return replace(session, stale=frozenset())


def test_an_edit_makes_its_cell_and_the_later_ones_stale(fresh):
    assert edits.reword(fresh, 2, "Keep it").stale == {2}
    assert edits.move(fresh, 2, 0).stale == {1, 2}
    assert edits.delete(fresh, 1).stale == {2}
    inserted, cell = edits.add_cell(fresh, "Wait", 1)
    assert ([one.id for one in inserted.cells], inserted.stale) == ([1, cell, 2], {2})


def test_advice_follows_its_action(fresh):
    longer = edits.add_action(fresh, 2, fresh.cells[0].shown[0])
    said = fresh.cells[1].advice[0]
    assert edits.keep_actions(longer, 2, [1, 0]).cells[1].advice == {1: said}
    parted, new = edits.split(longer, 2, 1)
    assert (edits.find(parted, 2).advice, edits.find(parted, new).advice) == ({0: said}, {})
    assert edits.find(parted, new).shown[0].action.verb == "type"


def test_an_output_is_known_only_to_the_actions_after_it(fresh):
    reading = replace(fresh.cells[0].shown[0], action=Action("read", 3, "caption"))
    session = edits.rescened(edits.add_action(fresh, 1, reading))
    assert ["caption" in shown.scene.values for cell in session.cells for shown in cell.shown] == [False, False, True]
    assert "caption" not in edits.rescened(edits.move(session, 2, 0)).cells[0].shown[0].scene.values


def test_a_cell_that_is_gone(fresh):
    with pytest.raises(TutorError, match="no longer there"):
        edits.reword(fresh, 9, "x")
