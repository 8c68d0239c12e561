"""Showing the steps that are aimed at no element: an address, another task, and a person's turn."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dsl.actions import Action
from dsl.errors import TutorError
from dsl.forms import Form
from dsl.operators.errands import whole_address
from dsl.tasks import Reading, Step, Task
from sessions import edits
from sessions.session import Session
from tutor.replay import Given, needs
from tutor.replay.called import check_calls, load_called, secret_names
from tutor.teaching.handing import can_hand_over
from tutor.teaching.notebook import Spot

if TYPE_CHECKING:
    from tutor.teaching.core import Teaching


class Errands:
    """`teaching.errands`."""

    def __init__(self, teaching: Teaching) -> None:
        self._teaching, self._notebook = teaching, teaching.notebook
        self.saved_as = teaching.path
        self.folders: list[Path] = []  # where a called task is looked for first: beside the lesson

    async def go_to(self, url: str) -> Spot:
        from tutor.teaching.opening import address  # which needs the Teaching that this is a part of

        teaching = self._teaching
        if not url.startswith(("/", ".")) and not re.match(r"[^/]*\.(?:html?|php|aspx?|jsp)\b", url):
            with suppress(TutorError):  # what does not start with a host is a path from the present page
                url = address(url)
        return await teaching.demonstrate(Action("goto", text=whole_address(url, teaching.page.url)))

    def find(self, file: str) -> Path:
        folders = [*self.folders, *([self.saved_as.parent] if self.saved_as else []), Path.cwd()]
        tried = [(folder / Path(file).expanduser()).resolve() for folder in folders]
        return next((path for path in tried if path.is_file()), tried[0])

    async def call(self, file: str, words: Sequence[str]) -> str:
        """Gives the outputs, as lines to show."""
        if not all("=" in word for word in words):
            raise TutorError("Give each value of /call as NAME=VALUE, in quotes if it has a space in it.")
        given = tuple((name, value) for name, _, value in (word.partition("=") for word in words))
        spot = await self.demonstrate_call(Action("call", text=str(self.find(file)), given=given))
        shown = edits.find(self._teaching.session, spot.cell).shown
        return "\n".join(f"{name} = {value}" for one in shown[-1:] for name, value in one.action.got)

    async def demonstrate_call(self, action: Action) -> Spot:
        teaching, file = self._teaching, Path(action.text or "")
        async with teaching.turn("running"):
            chain = (self.saved_as,) if self.saved_as else ()
            called = load_called(file, chain)
            check_calls(called.task, (*chain, file))
            given = await self._values_for(called, file, dict(action.given))
            secrets, page = self._notebook.secrets, await teaching.look()
            given = {name: secrets.reveal(value) for name, value in given.items()}
            form = Form("call", str(file), *(word for pair in given.items() for word in pair))
            task = Task((Step((), "", (Reading(form, 1.0),)),))
            start = Given(None, secrets.reveal(teaching.scene.request), {}, dict(secrets), teaching.session.origins)
            outcome = await teaching.runner.run(task, start)
            teaching.inputs.adopt(outcome.secrets)
            after = await teaching.look()
            if outcome.status != "done":
                raise TutorError(outcome.reason)
            last = {name: [value] if isinstance(value, str) else value for name, value in outcome.outputs.items()}
            got = tuple((name, values[-1]) for name, values in last.items() if values)
            return await teaching.keep(
                page, replace(action, given=tuple(given.items()), got=got), after, sent=outcome.acted
            )

    async def _values_for(self, called: Session, file: Path, given: dict[str, str]) -> dict[str, str]:
        """An input that is not given is this task's of the same name. If there is none, this task gains it."""
        teaching, inputs = self._teaching, self._teaching.inputs
        wanted, hidden = needs(called.task), secret_names(called.task, called.secrets)
        if unknown := [name for name in given if name not in {*wanted, *called.inputs, *hidden}]:
            raise TutorError(f"{file.name} has no input {unknown[0]!r}. It has: {', '.join(sorted(wanted)) or 'none'}.")
        for name in sorted(wanted - set(given) - set(teaching.scene.values)):
            if name in hidden:
                await inputs.set_secret(name)
            elif name in called.inputs:
                await inputs.set(name, called.inputs[name])
                teaching.tell(f"{file.name} needs {name}, so that is now an input here too: {called.inputs[name]}")
            else:
                raise TutorError(f"{file.name} needs a value: add {name}=VALUE.")
            teaching.see(teaching.last_look)
        given = {name: teaching.scene.values[name] for name in sorted(wanted - set(given))} | given
        inputs.adopt({name: self._notebook.secrets.reveal(given[name]) for name in sorted(hidden & set(given))})
        return given

    async def hand_over(self, errand: str) -> Spot:
        """The teacher takes their turn too, where there is one, and nothing that they do in it is kept."""
        teaching = self._teaching
        async with teaching.turn("waiting"):
            cell = next((cell for cell in teaching.session.cells if cell.id == teaching.open_cell), None)
            errand, page = errand or (cell and cell.sentence) or "do what the page asks", await teaching.look()
            if (watcher := teaching.runner.watcher) and can_hand_over(teaching.tab, page):
                with teaching.tab.unrecorded():
                    if not await watcher.hand_over(errand, teaching.tab):
                        raise TutorError("That was called off, so no step was added.")
            return await teaching.keep(page, Action("handover", text=errand), await teaching.look())
