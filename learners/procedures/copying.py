"""A loop that fills in a field of each row from that same row."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from dsl import grids
from dsl.forms import Form, both
from dsl.inverse import attempt
from dsl.tasks import Reading, Step, Stop
from learners.alignment import Move
from learners.procedures.steps import strongest, uses


def with_each_row_s_value(step: Step, passes: Sequence[Move]) -> Step | Stop:
    """A step's value was learned from the first pass alone, and may not be the same on the next."""
    worked = [one for one in step.readings if all(_gives(one.form.args[-1], move) for move in passes)]
    if worked and uses(worked[0].form, "in_row") and not set.intersection(*map(_headings_that_show, passes)):
        share = sum(one.p for one in step.readings) / sum(one.p for one in worked)
        return structs.replace(step, readings=strongest((one.form, one.p * share) for one in worked))
    unchanging = len({move.action.text for move in passes}) == 1
    if unchanging and not uses(step.readings[0].form, "text_of", "in_row"):
        return step
    headings = set.intersection(*map(_headings_that_show, passes))
    if len(headings) != 1:
        return (
            step if unchanging and not headings else Stop(step.cells, "tutor cannot tell where each value comes from.")
        )
    column, merged = Form("column", headings.pop()), dict[Form, float]()
    for reading in step.readings:
        target = reading.form.child()
        row = Form("same_row", Form("in_turn", target.child()))
        form = Form(reading.form.op, target, Form("text_of", both(column, row)))
        merged[form] = merged.get(form, 0.0) + reading.p
    return structs.replace(step, readings=tuple(Reading(form, round(p, 4)) for form, p in merged.items()))


def _gives(value: Form | str | int, move: Move) -> bool:
    own = value.args[1] if isinstance(value, Form) and value.op == "in_row" else value
    return bool(attempt(move.scene.about(move.target), own) == move.action.text)  # type: ignore[arg-type]


def _headings_that_show(move: Move) -> set[str]:
    if (place := grids.row_of(move.page, move.target)) is None:
        return set()
    table, row = place
    return {column.heading for column in table.columns if column.texts[row] == move.action.text}
