"""A run, as the notebook follows it: the step is pointed at, and a doubtful one asks."""

from __future__ import annotations

import asyncio

from dsl.actions import Action
from dsl.forms import Scene
from dsl.tasks import Step
from learners.protocol import Ranking
from learners.questions import which_element
from tutor.browser import Tab
from tutor.replay import Watcher
from tutor.teaching import Spot, Teaching, doubts, handing
from tutor.tui.dialogs import Ask, Choose
from tutor.tui.steps import Steps


class NotebookWatcher(Watcher):
    def __init__(self, teaching: Teaching, steps: Steps) -> None:
        self._teaching, self._steps = teaching, steps

    async def before(self, step: Step, ranking: Ranking, scene: Scene) -> None:
        self._steps.running = step
        if step.cells:
            self._teaching.select(Spot(step.cells[0], step.shown or 0))

    async def after(self, step: Step, scene: Scene, action: Action) -> None:
        self._steps.running = None

    async def hand_over(self, errand: str, tab: Tab) -> bool:
        show = self._steps.app.push_screen_wait

        async def wait(request: str) -> bool:
            return await show(Choose("Your turn", ["I have done it", "Stop here"], request)) == 0

        return await handing.hand_over(errand, tab, wait, lambda about: show(Ask("Your turn", about, hidden=True)))

    async def doubt(self, step: Step, ranking: Ranking, scene: Scene) -> Action | None:
        teaching, ask = self._teaching, self._steps.app.push_screen_wait
        if (question := which_element(step, ranking, scene)) is None:
            return None
        labels = ["Stop here", *(choice.english for choice in question.choices)]
        if not (chosen := await ask(Choose("Which?", labels, question.text))):
            return None
        action = question.choices[chosen - 1].action
        assert action
        kept = await asyncio.to_thread(doubts.amendment, teaching.session, step, scene, action, teaching.backend)
        if kept:
            keep = await ask(Choose("For next time", ["Only this once", "Keep it"], kept.question))
            if keep:
                await teaching.notebook.change(kept.session)
        return action
