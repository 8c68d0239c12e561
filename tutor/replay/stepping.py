"""One step of a run: wait until its target is certain, act once, and check what came of it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from time import monotonic
from urllib.parse import urlsplit

from dsl.actions import Action
from dsl.english import describe
from dsl.forms import Form, Scene
from dsl.tasks import Step
from dsl.text import shorten
from learners import notices
from learners.decide import SURE, decide, sure
from learners.habits import may_commit
from learners.protocol import Backend, Ranking
from learners.sentences import echoes
from tutor.browser.effects import Effect
from tutor.browser.errors import Covered, Disabled, Refused, Stale
from tutor.browser.looks import row_of
from tutor.browser.sameness import same_value
from tutor.replay import checks
from tutor.replay.obstacles import way_out
from tutor.replay.outcome import Halt, Watcher
from tutor.replay.state import GRACE, PATIENCE, SCREENS, RunState

ANSWERS = ("accept", "dismiss")


class DryRunEnded(Exception):
    """The next action could change something."""


@dataclass(frozen=True)
class Taken:
    """An action that was carried out, with the best of the forms that voted."""

    scene: Scene
    action: Action
    form: Form | None = None


@dataclass(frozen=True)
class _Commit:
    """A committing action whose outcome has yet to be checked, since a dialog came between."""

    step: Step
    scene: Scene
    effect: Effect


class Stepper:
    def __init__(self, state: RunState, backend: Backend, taught: str, watcher: Watcher, dry_run: bool) -> None:
        self.state, self._backend, self._taught, self._watcher, self._dry_run = state, backend, taught, watcher, dry_run
        self.clear_the_way: Callable[[], Awaitable[bool]] | None = None  # runs any taught step for a notice
        self._filled: dict[int, tuple[str, str]] = {}  # by uid: what a field held once filled in, and how it was put
        self._blank_form: Scene | None = None  # the page before anything was filled in on it
        self._open: _Commit | None = None
        self._just_committed = False
        self._form: Form | None = None

    @property
    def watcher(self) -> Watcher:
        return self._watcher

    def for_task(self, state: RunState, backend: Backend | None, taught: str) -> Stepper:
        """The stepper for a task that this run calls."""
        return Stepper(state, backend or self._backend, taught, self._watcher, self._dry_run)

    def decide(self, step: Step) -> Ranking:
        return decide(step, self.state.scene, self._backend, self._taught, settled=self.state.settled)

    async def take(self, step: Step, *, optional: bool = False) -> Taken | None:
        """Gives what was done. Nothing is, where a loop has no element left or an `optional` step has no target."""
        state, deadline = self.state, monotonic() + PATIENCE
        if step.readings and step.readings[0].form.op in ANSWERS:
            return await self._answer(step)
        await self.end_dialogs()
        state.step = step
        while (action := await self._choose(step, optional)) is not None:
            scene = state.scene
            try:
                await self._act(step, scene, action)
            except (Stale, Covered, Disabled) as error:
                await state.look()
                if isinstance(error, Stale) or not await self._unblock(scene, action):
                    waited = isinstance(error, Stale) or await self._wait_a_little()
                    if not waited or monotonic() > deadline:
                        raise Halt(f"could not {describe(action, scene.page)}: {_lowered(error)}") from None
                await self.end_dialogs()
                state.step = step
            except Refused as error:
                await state.look()
                # A notice may have come up as the field was entered, and taken the keys.
                if action.verb == "type" and self.clear_the_way and await self.clear_the_way():
                    continue
                raise Halt(f"could not {describe(action, scene.page)}: {_lowered(error)}", "failed") from None
            else:
                return Taken(scene, action, self._form)
        return None

    async def _wait_a_little(self) -> bool:
        page = self.state.page
        await self.state.settle()
        return self.state.page is not page or await self.state.await_change(2 * GRACE)

    async def _choose(self, step: Step, optional: bool) -> Action | None:
        state = self.state
        if not step.readings or step.readings[0].form.op == "read":
            await state.settle()  # a text may be a stand-in for one that is on its way
        ranking = self.decide(step)
        if not sure(ranking):
            await state.settle()
            await self.end_dialogs()
            ranking = self.decide(step)
            if not sure(ranking) and (optional or ranking.finished >= SURE):
                return None
            ranking = await self._look_further(step, ranking)
        self._form = next((one.form for one in ranking.candidates), None)
        if sure(ranking):
            await self._watcher.before(step, ranking, state.scene)
            return ranking.votes[0].action
        if ranking.finished >= SURE:
            return None
        if (action := await self._watcher.doubt(step, ranking, state.scene)) is None:
            raise Halt(ranking.reason)
        return action

    async def _look_further(self, step: Step, ranking: Ranking) -> Ranking:
        """The target may be behind a notice, further down a list that loads as it scrolls, or simply late."""
        state = self.state
        if not sure(ranking) and self.clear_the_way and await self.clear_the_way():
            state.step, ranking = step, self.decide(step)
        if not sure(ranking) and ranking.missing and state.scrolled:
            await state.tab.scroll_back()
            await state.look()
            ranking = self.decide(step)
        for _ in range(SCREENS):
            if sure(ranking) or not ranking.missing or not await state.scroll():
                break
            ranking = self.decide(step)
        deadline = monotonic() + GRACE
        while not sure(ranking) and ranking.missing and await state.await_change(deadline - monotonic()):
            ranking = self.decide(step)
        return ranking

    async def _unblock(self, scene: Scene, action: Action) -> bool:
        state = self.state
        if self.clear_the_way and await self.clear_the_way():
            return True
        target = None if action.target is None else row_of(state.page, scene.page["uid"][action.target])
        # What opens in answer to a commit is a question about that work, and closing it would undo the work.
        if self._just_committed or (closing := way_out(state.page, target)) is None:
            return False
        try:
            await state.tab.perform(closing, state.page)
        except (Stale, Covered, Disabled):
            return False
        await state.look()
        return True

    async def _act(self, step: Step, scene: Scene, action: Action) -> None:
        state, page = self.state, scene.page
        commits = step.habits.commits if step.shown is not None else step.habits.commits and may_commit(action, page)
        self._guard_secrets(step, scene, action)
        if self._dry_run:
            state.planned.append(describe(action, page))
            if commits:
                raise DryRunEnded
        if commits:
            self._read_back(step)
        elif action.verb in ("type", "select", "upload") and self._blank_form is None:
            self._blank_form = scene
        was_acted, state.acted = state.acted, state.acted or commits
        try:
            effect = await state.tab.perform(action, page)
        except (Stale, Covered, Disabled):
            state.acted = was_acted
            raise
        if effect.needless and not effect.sent:
            commits, state.acted = False, was_acted  # what the lesson showed to follow a change is not to be expected
        state.acted |= effect.sent
        if effect.navigated:
            self._blank_form = None
        state.actions += 1
        if action.verb != "read":
            await state.look()
            self._just_committed = commits
        self._note_value(step, scene, action)
        if commits or (effect.sent and action.verb in ("click", "press")):
            self._filled.clear()
            self._open = _Commit(step, self._open.scene if self._open else scene, effect)
            if not state.page.dialog:
                await self._check()
        elif effect.sent and (refused := [fault for fault in effect.refusals if not fault.startswith("GET ")]):
            raise Halt(f"the site refused the request ({refused[0]})", "failed")
        await self._watcher.after(step, scene, action)

    def _guard_secrets(self, step: Step, scene: Scene, action: Action) -> None:
        state, text = self.state, action.text
        if action.verb != "type" or action.target is None or not text:
            return
        if scene.page.get("type", action.target) == "password" and text not in state.secrets.values():
            state.secrets[f"password_{len(state.secrets) + 1}"] = text
        if any(secret and secret in text for secret in state.secrets.values()):
            named = any(echoes(step.words, name) for name, secret in state.secrets.items() if secret and secret in text)
            if not (step.readings or named or scene.page.get("type", action.target) == "password"):
                raise Halt("a step that was only described would have typed a secret where anyone can read it")
            told = urlsplit(state.given.url or scene.page.url)
            origin = state.tab.origin(scene.page, action.target)
            if (
                origin not in state.given.origins
                and origin != f"{told.scheme}://{told.netloc.rpartition('@')[2]}".lower()
            ):
                raise Halt(f"a secret is typed only where it was taught or told to be, and this page is {origin}")

    def _note_value(self, step: Step, scene: Scene, action: Action) -> None:
        if step.habits.stays and action.target is not None:
            uid = int(scene.page["uid"][action.target])
            if (row := row_of(self.state.page, uid)) is not None:
                self._filled[uid] = self.state.page.content(row), describe(action, scene.page)

    def _read_back(self, step: Step) -> None:
        page, blank, self._blank_form = self.state.page, self._blank_form, None
        if blank and (complaints := checks.new_complaints(step.habits, blank, page)):
            raise Halt(f"the page says “{shorten(complaints[0], 200)}”, so nothing was sent", "failed")
        for uid, (value, how) in self._filled.items():
            if (row := row_of(page, uid)) is not None and not same_value(value, page.content(row)):
                raise Halt(f"the page changed a value after tutor had entered it ({how}), so nothing was sent")

    async def _check(self) -> None:
        commit, self._open, state = self._open, None, self.state
        if commit is None:
            return
        habits, deadline = commit.step.habits, monotonic() + 3 * GRACE
        while not (halt := checks.refusal(habits, commit.scene, state.page, commit.effect)):
            if (halt := checks.shortfall(habits, commit.scene, state.page, commit.effect)) is None:
                return
            if not state.settled:
                await state.settle()
                deadline = monotonic() + 3 * GRACE
            elif not await state.await_change(deadline - monotonic()):
                break
            if state.page.dialog:
                self._open = commit
                return
        state.step = commit.step
        raise halt

    async def _answer(self, step: Step) -> Taken | None:
        """A site may not ask every time. What the lesson showed after the answer is still expected."""
        state = self.state
        await state.settle()
        state.step, scene = step, state.scene
        if state.page.dialog and sure(ranking := self.decide(step)):
            await self._watcher.before(step, ranking, scene)
            if step.readings[0].form.op == "dismiss":
                self._open = None
            await self._act(step, scene, ranking.votes[0].action)
            return Taken(scene, ranking.votes[0].action)
        if step.readings[0].form.op == "dismiss" and not state.page.dialog:
            raise Halt("the page did not ask the question that the lesson answered with no")
        await self.end_dialogs()
        return None

    async def end_dialogs(self) -> None:
        """Acknowledge a dialog that only tells something, and refuse any question that was not taught."""
        state = self.state
        for _ in range(SCREENS):
            if (dialog := state.page.dialog) is None:
                return await self._check()
            scene, message = state.scene, shorten(dialog.message, 200)
            effect = await state.tab.perform(Action("accept" if dialog.kind == "alert" else "dismiss"), state.page)
            await state.look()
            if dialog.kind != "alert":
                raise Halt(f"the page asked something that was not taught, and tutor said no: “{message}”")
            if notices.complains(dialog.message, scene):
                raise Halt(f"the page answered “{message}”", "failed")
            if self._open:
                self._open = replace(self._open, effect=replace(effect, sent=True))
        raise Halt("the page keeps opening dialogs")


def _lowered(error: Exception) -> str:
    text = str(error).rstrip(".")
    return text[:1].lower() + text[1:]
