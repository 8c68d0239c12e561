"""The person at a terminal during a run: a doubtful step asks them, and `--step` waits for them."""

from __future__ import annotations

import asyncio
from pathlib import Path

from dsl.actions import Action
from dsl.english import describe
from dsl.forms import Scene
from dsl.tasks import Step
from learners.backends import DEFAULT, load_backend
from learners.protocol import Backend, Ranking
from learners.questions import which_element
from sessions import store
from sessions.records import has_pages
from sessions.session import Session
from tutor.browser import Tab
from tutor.debug.report import evidence
from tutor.debug.subjects import Account, in_run
from tutor.printing import tell
from tutor.repl.keys import ENTER, drop_typed_ahead, one_key, unseen_text
from tutor.replay.outcome import Halt, Watcher
from tutor.teaching import Teaching, doubts, handing, listings


async def ask(step: Step, ranking: Ranking, scene: Scene) -> Action | None:
    """None if the person stops the run, or there is nothing to offer them."""
    if (question := which_element(step, ranking, scene)) is None:
        return None
    choices = {str(number): choice for number, choice in enumerate(question.choices, 1)}
    tell("\n".join([question.text, *(f"  {key}  {choice.english}" for key, choice in choices.items())]))
    drop_typed_ahead()
    key = await one_key("Which? A number, or 0 to stop:", {*choices, "0"}, "0")
    return choices[key].action if key in choices else None


async def offer(session: Session, step: Step, scene: Scene, action: Action, by: Backend) -> doubts.Amendment | None:
    """The amended session, if the answer can be kept and the person wants it kept."""
    if not has_pages(session):
        tell("That answer holds for this run only: the task came without the pages that it was taught on.")
        return None
    amended = await asyncio.to_thread(doubts.amendment, session, step, scene, action, by)
    if amended is None:
        tell("That answer holds for this run only: no reading explains both it and what you showed.")
        return None
    tell(amended.question)
    return amended if await one_key("y keeps it, n is for this once:", {"y", "n", ENTER}, "n") == "y" else None


class HandingOver(Watcher):
    async def hand_over(self, errand: str, tab: Tab) -> bool:
        async def wait(request: str) -> bool:
            tell(request)
            return await one_key("Enter when it is done, or q to stop:", {ENTER, "q"}, "q") == ENTER

        drop_typed_ahead()
        return await handing.hand_over(errand, tab, wait, unseen_text)


class AskingWatcher(HandingOver):
    """For `tutor replay`. One may serve several workers, whose questions then take turns."""

    def __init__(self, path: Path, backend: str | None = None, *, step: bool = False) -> None:
        self._path, self._backend, self._stepping = path, load_backend(backend), step
        self._terminal = asyncio.Lock()
        self._answered: set[tuple[Step, Action]] = set()
        self._amended: dict[Step, doubts.Amendment] = {}  # the rows that are left still run the task as it was

    async def before(self, step: Step, ranking: Ranking, scene: Scene) -> None:
        if not self._stepping:
            return
        subject = in_run(store.load(self._path), step, scene)
        tell(f"\nStep {subject.title}  {step.words}\n{listings.readings(ranking, 3)}")
        tell(f"Next action\n{listings.actions(ranking, scene.page, 3)}")
        menu = "Enter does it, e shows the evidence, c goes on to the end, q stops:"
        while (key := await one_key(menu, {ENTER, "e", "c", "q"}, "q")) == "e":
            tell(evidence(Account(subject, self._backend)))
        if key == "q":
            raise Halt("you stopped the run")
        self._stepping = key != "c"

    async def doubt(self, step: Step, ranking: Ranking, scene: Scene) -> Action | None:
        async with self._terminal:
            if step in self._amended and (known := self._amended[step].action_in(scene, self._backend)):
                return known
            if action := await ask(step, ranking, scene):
                self._answered.add((step, action))
            return action

    async def hand_over(self, errand: str, tab: Tab) -> bool:
        async with self._terminal:
            return await super().hand_over(errand, tab)

    async def after(self, step: Step, scene: Scene, action: Action) -> None:
        """An answer is offered for keeping only once it has worked."""
        if (step, action) not in self._answered:
            return
        self._answered.remove((step, action))
        async with self._terminal:
            session = store.load(self._path)
            if (session.backend or DEFAULT) != self._backend.name:
                return  # the run's task is not the stored one
            stored = self._amended[step].step if step in self._amended else step
            if amended := await offer(session, stored, scene, action, self._backend):
                store.save(amended.session, self._path)
                self._amended[step] = amended
                tell(f"Saved {self._path}.")


class ReplWatcher(HandingOver):
    """For the REPL's own runs, where a kept answer is a change like any other, and can be undone."""

    def __init__(self, teaching: Teaching) -> None:
        self._teaching = teaching

    async def after(self, step: Step, scene: Scene, action: Action) -> None:
        tell(f"  {describe(action, scene.page)}")

    async def doubt(self, step: Step, ranking: Ranking, scene: Scene) -> Action | None:
        teaching, action = self._teaching, await ask(step, ranking, scene)
        if action and (amended := await offer(teaching.session, step, scene, action, teaching.backend)):
            await teaching.notebook.change(amended.session)
        return action
