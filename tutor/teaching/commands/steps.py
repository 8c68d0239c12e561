"""Commands that read, edit and run the steps that are there."""

from __future__ import annotations

from dsl.forms import Form, Type
from dsl.syntax import parse
from learners.backends import BACKENDS
from sessions import edits
from tutor.teaching import listings
from tutor.teaching.commands.registry import (
    editing,
    reading,
    running,
    spot_named,
)
from tutor.teaching.core import Teaching
from tutor.teaching.views import summary, warnings


@reading("steps")
async def _steps(teaching: Teaching) -> str:
    """List the steps, each with its best reading"""
    await teaching.notebook.learned()
    return "\n".join(summary(teaching.session) + warnings(teaching.session)) or "Nothing has been taught yet."


@reading("readings", "[STEP]")
async def _readings(teaching: Teaching, step: str = "") -> str:
    """Go to a step, such as 2, or 2.1 for its first action, and list its readings"""
    teaching.select(spot := spot_named(teaching, step))
    await teaching.notebook.learned()
    return listings.readings(await teaching.readings.at(spot))


@reading("pin")
async def _pin(teaching: Teaching, which: str) -> None:
    """Make this the step's one reading: a number from the list, or a form that you write"""
    await teaching.readings.pin(spot_named(teaching), await _form(teaching, which))


@reading("unpin")
async def _unpin(teaching: Teaching) -> None:
    """Let tutor choose the step's reading again"""
    await teaching.readings.pin(spot_named(teaching), None)


@reading("reject")
async def _reject(teaching: Teaching, which: str) -> None:
    """Rule a reading out for good"""
    await teaching.readings.reject(spot_named(teaching), await _form(teaching, which))


@reading("waive", "[WORDS…]")
async def _waive(teaching: Teaching, words: str = "") -> None:
    """Take some words as a mere remark: by default, all that are unexplained"""
    await teaching.readings.settle(words, None)


@reading("provided", "FORM…")
async def _provided(teaching: Teaching, form: str) -> None:
    """Say what the first unexplained words mean, as a condition that you write"""
    await teaching.readings.settle("", parse(form, Type.TRUTH))


@editing("inside", "[STEP]")
async def _inside(teaching: Teaching, step: str = "") -> None:
    """Move a step into the loop or branch before it"""
    await teaching.readings.place(spot_named(teaching, step), inside=True)


@editing("outside", "[STEP]")
async def _outside(teaching: Teaching, step: str = "") -> None:
    """Move a step out of its loop or branch"""
    await teaching.readings.place(spot_named(teaching, step), inside=False)


@reading("backend", "[BACKEND]")
async def _backend(teaching: Teaching, name: str = "") -> str:
    """Rank everything again with another learner"""
    if name:
        await teaching.readings.switch_backend(name)
    return f"The backend is {teaching.backend.name}. There are: {', '.join(BACKENDS)}."


@reading("compare", "[STEP]")
async def _compare(teaching: Teaching, step: str = "") -> str:
    """List every backend's best readings of a step"""
    rankings = await teaching.readings.compare(spot_named(teaching, step))
    return "\n".join(f"{name}\n{listings.readings(ranking, 2)}" for name, ranking in rankings.items())


@reading("debug", "[STEP]")
async def _debug(teaching: Teaching, step: str = "") -> str:
    """Show the evidence behind a step's readings"""
    from tutor.debug.report import report_on

    spot = spot_named(teaching, step)
    await teaching.notebook.learned()
    return await teaching.think(lambda: report_on(teaching.session, spot, teaching.backend, teaching.scene))


@editing("edit", "STEP SENTENCE…")
async def _edit(teaching: Teaching, step: str, sentence: str) -> None:
    """Reword a step"""
    await teaching.editor.reword(spot_named(teaching, step).cell, sentence)


@editing("insert", "STEP SENTENCE…")
async def _insert(teaching: Teaching, step: str, sentence: str) -> None:
    """Open a new step before this one"""
    await teaching.say(sentence, edits.place(teaching.session, spot_named(teaching, step).cell))


@editing("move", "STEP STEP")
async def _move(teaching: Teaching, step: str, to: str) -> None:
    """Move the first step to the second one's place"""
    await teaching.editor.move(
        spot_named(teaching, step).cell, edits.place(teaching.session, spot_named(teaching, to).cell)
    )


@editing("delete", "STEP")
async def _delete(teaching: Teaching, step: str) -> None:
    """Delete a step, or with 2.1 one of its actions"""
    spot = spot_named(teaching, step)
    await teaching.editor.delete(spot.cell, spot.position if "." in step else None)


@editing("split", "[STEP]")
async def _split(teaching: Teaching, step: str = "") -> None:
    """Give the last action, or those from 2.2 on, a step of their own"""
    await teaching.editor.split(spot_named(teaching, step))


@editing("again", "[STEP]")
async def _again(teaching: Teaching, step: str = "") -> None:
    """Drop a step's actions, to show them anew"""
    await teaching.editor.show_again(spot_named(teaching, step).cell)


@editing("undo")
async def _undo(teaching: Teaching) -> None:
    """Take back the last change to the steps (not to the page)"""
    await teaching.editor.undo()


@editing("redo")
async def _redo(teaching: Teaching) -> None:
    """Make the change that was taken back"""
    await teaching.editor.redo()


@running("run", "[STEP]")
async def _run(teaching: Teaching, step: str = "") -> str:
    """Run one step on the page as it is"""
    return listings.outcome(await teaching.runner.one(spot_named(teaching, step).cell))


@running("run-from", "[STEP]")
async def _run_from(teaching: Teaching, step: str = "") -> str:
    """Run a step and all after it"""
    return listings.outcome(await teaching.runner.onwards(spot_named(teaching, step).cell))


@running("run-all")
async def _run_all(teaching: Teaching) -> str:
    """Run every step, from the opening page"""
    return listings.outcome(await teaching.runner.all())


async def _form(teaching: Teaching, which: str) -> Form:
    return await teaching.readings.numbered(spot_named(teaching), int(which)) if which.isdecimal() else parse(which)
