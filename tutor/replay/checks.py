"""Holding a run to its steps' expectations: what to keep from step to step, and how long to wait for an outcome."""

from __future__ import annotations

from dataclasses import dataclass, replace
from time import monotonic

from dsl.actions import Action
from dsl.english import describe
from dsl.expectations import (
    Attaches,
    Confirmed,
    Counts,
    Downloads,
    Expectation,
    NoError,
    NoQuestion,
    Says,
    Takes,
    Written,
)
from dsl.forms import Scene
from dsl.page import Page
from dsl.tasks import Habits, Step
from learners.expectations.moments import Following, Holding, Sending, Unmet
from learners.expectations.verifying import unmet
from tutor.browser.effects import Effect
from tutor.browser.looks import row_of
from tutor.replay.outcome import Halt
from tutor.replay.state import GRACE, PATIENCE, RunState

_OF_ANY_COMMIT = Habits(commits=True).checks
_OF_ANY_STEP = Says | Downloads | Takes | Attaches | Counts  # these are due even where nothing lasting is changed


@dataclass(frozen=True)
class _Entry:
    """A field that has been filled in, with what it held then."""

    expected: tuple[Expectation, ...]
    holding: Holding


@dataclass(frozen=True)
class _Done:
    """An action whose outcome has yet to be checked. A dialog may come between."""

    step: Step
    scene: Scene
    action: Action
    effect: Effect
    expected: tuple[Expectation, ...]
    entries: dict[int, _Entry]


def halt_for(fault: Unmet) -> Halt:
    return Halt(fault.reason, "failed" if fault.refused else "unsure")


async def awaited(state: RunState, until: float) -> bool:
    """Whether the page changes by a deadline, which is put off while the page has a timer that is soon due."""
    latest = monotonic() + PATIENCE
    while not await state.await_change(until - monotonic()):
        if monotonic() > latest or not await state.tab.has_timer():
            return await state.await_change(0.001)  # the timer may have run just now
        until = monotonic() + GRACE / 4
    return True


class Checker:
    def __init__(self, state: RunState) -> None:
        self._state = state
        self._entries: dict[int, _Entry] = {}  # by uid
        self._blank_form: Scene | None = None  # the page before anything was filled in on it
        self._open: _Done | None = None
        self._earned: set[Expectation] = set()

    @property
    def has_entries(self) -> bool:
        return bool(self._entries)

    def before_sending(self, step: Step) -> None:
        page, blank = self._state.page, self._blank_form
        if fault := (blank and unmet(step.habits.checks, Sending(blank, page))) or self.altered(page, "filled"):
            raise halt_for(fault)

    def altered(self, page: Page, stage: str, entries: dict[int, _Entry] | None = None) -> Unmet | None:
        """The first field that no longer means what was entered."""
        for uid, entry in (self._entries if entries is None else entries).items():
            row = row_of(page, uid)
            if row is not None and (
                fault := unmet(entry.expected, replace(entry.holding, held=page.content(row), stage=stage))
            ):
                return fault
        return None

    def note(self, step: Step, scene: Scene, action: Action, effect: Effect, *, commits: bool) -> None:
        """Keep what an action entered, and what is expected of it. `commits` is false for one that proved needless."""
        sends = (commits and not step.habits.maybe) or (effect.sent and action.verb in ("click", "press"))
        if action.verb in ("type", "select", "upload"):
            self._enter(step, scene, action)
        entries = self._entries if sends else {}
        if sends or effect.navigated:
            self._entries, self._blank_form = {}, None
        expected = tuple(one for one in step.habits.checks if commits or isinstance(one, _OF_ANY_STEP))
        if not commits and (sends or effect.sent):
            expected += _OF_ANY_COMMIT if sends else (NoError(plain=True),)
        if asked := self._open:
            self._open = _answered(asked, step, expected, effect)
        elif expected:
            self._open = _Done(step, scene, action, effect, expected, entries)

    def _enter(self, step: Step, scene: Scene, action: Action) -> None:
        self._blank_form, page = self._blank_form or scene, self._state.page
        uid = 0 if action.target is None else int(scene.page["uid"][action.target])
        if (row := row_of(page, uid)) is not None:
            order = next((one.style for one in step.habits.checks if isinstance(one, Written)), "")
            holding = Holding(page.content(row), "", describe(action, scene.page), "", order * order.isalpha())
            self._entries[uid] = _Entry(step.habits.checks, holding)

    def add_effect(self, effect: Effect) -> None:
        """What followed once an alert was acknowledged belongs to the action that raised it."""
        if self._open:
            self._open = replace(self._open, effect=self._open.effect.then(effect))

    def call_off(self) -> None:
        self._open = None

    async def conclude(self) -> None:
        """Wait for all that is expected of the last action, unless a dialog has to be answered first."""
        state, deadline, latest = self._state, monotonic() + 3 * GRACE, monotonic() + 2 * PATIENCE
        while (done := self._open) and not state.page.dialog:
            confirmed = {one for one in done.expected if isinstance(one, Confirmed)}
            earned = bool(confirmed & self._earned)
            moment = Following(done.scene, done.action, state.page, done.effect, done.expected, earned)
            if not (fault := unmet(done.expected, moment) or self.altered(state.page, "saved", done.entries)):
                self._open = None
                self._earned |= confirmed
            elif fault.final or monotonic() > latest or not await self._wait(deadline):
                self._open, state.step = None, done.step
                raise halt_for(fault)
            elif not done.effect.sent and await state.tab.has_written(done.effect):
                self._open, state.acted = replace(done, effect=replace(done.effect, sent=True)), True

    async def _wait(self, deadline: float) -> bool:
        """False once nothing more is to come."""
        if self._state.settled:
            return await awaited(self._state, deadline)
        await self._state.settle()
        return True


def _answered(asked: _Done, answer: Step, expected: tuple[Expectation, ...], effect: Effect) -> _Done:
    """An action and the answer to its dialog have one outcome. The answer's step knows which errors are none."""
    own = [one for one in asked.expected if not isinstance(one, NoError | NoQuestion)]
    further = (one for one in expected if isinstance(one, Says) or one.kind not in {theirs.kind for theirs in own})
    return replace(asked, step=answer, effect=asked.effect.then(effect), expected=(*own, *further))
