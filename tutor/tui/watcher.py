"""A run, as the notebook follows it: the step is pointed at, and a doubtful one asks."""

from __future__ import annotations

import asyncio

from dsl.actions import Action
from dsl.forms import Scene
from dsl.tasks import Step
from learners.protocol import Ranking
from learners.questions import which_element
from tutor.replay import Watcher
from tutor.teaching import Spot, Teaching, doubts
from tutor.tui.dialogs import Choose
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
