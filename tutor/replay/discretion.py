"""A watcher prints and saves what it sees, so it is shown a run without its secrets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from dsl.actions import Action
from dsl.forms import Scene
from dsl.tasks import Step
from learners.protocol import Ranking
from sessions.passwords import guessed, suspects
from sessions.secrets import Secrets
from tutor.browser import Tab
from tutor.replay.outcome import Watcher


class Discreet(Watcher):
    """`known` is the run's own mapping, which grows as it meets passwords."""

    def __init__(self, watcher: Watcher, known: Mapping[str, str]) -> None:
        self._watcher, self._known = watcher, known

    async def before(self, step: Step, ranking: Ranking, scene: Scene) -> None:
        hide = self._secrets(scene, (vote.action for vote in ranking.votes)).hide_in
        await self._watcher.before(step, hide(ranking), hide(scene))

    async def after(self, step: Step, scene: Scene, action: Action) -> None:
        hide = self._secrets(scene, [action]).hide_in
        await self._watcher.after(step, hide(scene), hide(action))

    async def doubt(self, step: Step, ranking: Ranking, scene: Scene) -> Action | None:
        secrets = self._secrets(scene, (vote.action for vote in ranking.votes))
        action = await self._watcher.doubt(step, secrets.hide_in(ranking), secrets.hide_in(scene))
        return replace(action, text=secrets.reveal(action.text)) if action and action.text else action

    async def hand_over(self, errand: str, tab: Tab) -> bool:
        return await self._watcher.hand_over(Secrets(self._known).hide(errand), tab)

    def _secrets(self, scene: Scene, actions: Iterable[Action]) -> Secrets:
        """A password in the request is not known for one until it is typed, so until then its suspects are hidden."""
        page = scene.page
        typed = {
            a.text for a in actions if a.text and a.target is not None and page.get("type", a.target) == "password"
        }
        return Secrets({**guessed((typed | suspects(scene.request)) - set(self._known.values())), **self._known})
