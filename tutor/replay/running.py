"""One run of a task, from opening its page to its outcome."""

from __future__ import annotations

from time import perf_counter

from dsl.errors import TutorError
from dsl.tasks import Step, Task
from dsl.text import shorten
from learners.decide import untaught
from learners.protocol import Backend
from tutor.browser import Tab
from tutor.replay.called import check_calls
from tutor.replay.discretion import Discreet
from tutor.replay.outcome import Given, Halt, Outcome, Status, Watcher
from tutor.replay.state import RunState
from tutor.replay.stepping import DryRunEnded, Stepper
from tutor.replay.walking import Walk


async def run(
    task: Task, tab: Tab, given: Given, backend: Backend, *, watcher: Watcher | None = None, dry_run: bool = False
) -> Outcome:
    """Whatever the page or the browser does, this gives an outcome."""
    state = RunState(tab, given, values={**given.values, **given.secrets}, secrets=dict(given.secrets))
    watcher = Discreet(watcher, state.secrets) if watcher else Watcher()
    stepper, start = Stepper(state, backend, task.request, watcher, dry_run), perf_counter()
    status: Status = "done"
    reason = ""
    try:
        check_calls(task)
        if given.url is not None:
            await tab.open(given.url)
        await state.look()
        if reason := untaught(task, state.request):
            raise Halt(reason)
        await Walk(task, stepper).nodes(task.body)
        await stepper.end_dialogs()
        if not task.body:
            raise Halt("The task has no steps.")
    except DryRunEnded:
        status = "unsure"
        reason = f"Dry run: stopped before the first action that could change something ({state.planned[-1]})."
    except Halt as halt:
        status, reason = halt.status, _placed(state.step, halt.reason)
    except TutorError as error:
        status, reason = "failed", str(error)
    stopped = status != "done" and len(state.page) > 0
    step, scene = (state.step, state.scene) if stopped else (None, None)
    seconds = perf_counter() - start
    return Outcome(
        status, state.outputs, seconds, reason, step, scene, state.secrets, state.acted, state.planned, state.story
    )


def _placed(step: Step | None, reason: str) -> str:
    if step is None or not step.words or reason[:1].isupper():
        return f"{reason if reason.startswith('tutor') else reason[:1].upper() + reason[1:]}".rstrip(".") + "."
    return f"At the step “{shorten(step.words)}”: {reason}."
