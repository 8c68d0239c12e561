"""The way back to where a run is, for when its page is lost: an address, and the harmless actions since.

Nothing before the last commit is ever done again.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

import numpy as np

from dsl.actions import Action
from dsl.errors import TutorError
from dsl.page import Page, State
from dsl.structure import caption, records
from dsl.tasks import If, Node, Step, Task
from sessions.results import Resume
from tutor.browser import Effect, Tab
from tutor.browser.looks import row_of

if TYPE_CHECKING:
    from tutor.replay.state import RunState
    from tutor.replay.stepping import Taken


@dataclass(frozen=True)
class Stuck:
    """A step that found nothing to act on. `file` is the called task that it belongs to, if any."""

    step: Step
    file: Path | None
    reason: str
    state: RunState


class Rescue:
    """What can get a run going again. This one can do nothing."""

    signs_in = False

    async def sign_in(self, tab: Tab) -> bool:
        """Give the tab a login for the pages that it opens from now on. Raises SignedOut if that fails.

        True if it was made just now, and False if another run had made it, so that it may have expired too.
        """
        raise NotImplementedError

    async def mend(self, stuck: Stuck) -> Step | Taken | None:
        """A step to try in its place, or what a person has done for it. None stops the run."""
        return None


class Lost(TutorError):
    """The run cannot be brought back to where it was."""


@dataclass
class Journey:
    """One serves a run and all the tasks that it calls."""

    rescue: Rescue = field(default_factory=Rescue)
    url: str | None = None  # None where opening the page might do something again
    landmark: Page = field(default_factory=lambda: Page.of([]))  # what was there
    since: list[tuple[Page, Action]] = field(default_factory=list)
    next_step: Step | None = None  # the first that was begun since
    signed_in: bool | None = None  # whether the lesson was, at this point
    fresh: bool = False  # whether it has signed in, and got nothing done since
    called: dict[Step, tuple[Path, Step]] = field(default_factory=dict)  # each called step as its own file has it

    def start_at(self, page: Page, url: str | None) -> None:
        self.url, self.landmark, self.since, self.next_step = url, page, [], None

    def note(self, before: Page, action: Action, after: Page, effects: Sequence[Effect], commits: bool) -> None:
        sent = any(effect.sent for effect in effects)
        fetched = any(effect.downloads for effect in effects) and not (commits or sent or after.dialog)
        if action.verb == "read" or fetched:
            return
        if (commits and not after.dialog) or sent or action.verb in ("back", "forward", "handover"):
            by_address = commits and not sent and after.url != before.url and _leads_to(before, action, after.url)
            self.start_at(after, None if by_address else after.url)
            self.fresh &= not (commits or sent)
        else:
            self.since.append((before, action))

    def resume_point(self, task: Task, values: Mapping[str, str]) -> Resume | None:
        """Where a later run can take this one up."""
        step = self.next_step
        if self.url is None or step is None or step in self.called or not step.cells:
            return None
        if rest_from(task, step.cells[0], step.shown) is None:
            return None
        return Resume(self.url, step.cells[0], step.shown, marks_of(self.landmark, values))

    async def retrace(self, state: RunState) -> None:
        """Raises TutorError unless every page on the way is as it was."""
        if self.url is None:
            raise Lost("opening the page again might do the last step twice")
        current = row_of(self.since[-1][0], state.current) if self.since else None
        await state.tab.open(self.url)
        await state.look()
        await state.settle()
        if not has_marks(state.page, marks_of(self.landmark, state.values)):
            raise Lost("the page is not as it was")
        if (row := row_of(self.landmark, state.current)) is not None:
            state.current = _uid_again(self.landmark, row, state.page)
        for k, (then, action) in enumerate(self.since, 1):
            target, onto = (
                None if i is None else _found_again(then, i, state.page) for i in (action.target, action.onto)
            )
            if k == len(self.since) and current is not None:
                state.current = _uid_again(then, current, state.page)
            await state.tab.perform(replace(action, target=target, onto=onto), state.page)
            await state.look()
            await state.settle()


def _leads_to(page: Page, action: Action, url: str) -> bool:
    """Whether an action did its work by asking for this very address."""
    if action.target is None or not page.get("href", action.target):
        return action.target is None or not page.flagged(action.target, State.SUBMITS) or "?" in url
    return urldefrag(urljoin(page.url, page.get("href", action.target))).url == urldefrag(url).url


def marks_of(page: Page, values: Mapping[str, str]) -> tuple[str, ...]:
    """An address need not say which record was open, so a page is known by its headings and the run's values on it."""
    lasting = ~page.subtrees(page.among("role", "status", "alert"))
    headings = [page.text_of(i) for i in np.flatnonzero(page.among("tag", "h1", "h2") & lasting)[:10].tolist()]
    texts = {page.strings[code] for column in ("text", "value") for code in page[column][lasting].tolist()}
    return tuple(dict.fromkeys(filter(None, [*headings, *(text for text in values.values() if text in texts)])))


def has_marks(page: Page, marks: Sequence[str]) -> bool:
    shown = {*page.strings, *map(page.text_of, np.flatnonzero(page.among("tag", "h1", "h2")).tolist())}
    return shown.issuperset(marks)


def rest_from(task: Task, cell: int, action: int | None) -> Task | None:
    """What is left of a task from a step on. None if that is in a loop, whose earlier passes are not known."""

    def rest(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
        for k, node in enumerate(nodes):
            if isinstance(node, Step) and (node.cells[:1], node.shown) == ((cell,), action):
                return nodes[k:]
            if isinstance(node, If) and (inner := rest(node.then) or rest(node.otherwise)):
                return (*inner, *nodes[k + 1 :])
        return ()

    alike = [step for step in task.steps() if (step.cells[:1], step.shown) == ((cell,), action)]
    return Task(body, task.request) if len(alike) == 1 and (body := rest(task.body)) else None


def _identity(page: Page, i: int) -> tuple[str, ...]:
    record = int(records(page)[i])
    return page.get("field", i), page.get("href", i), caption(page, i), page.text_of(record) if record >= 0 else ""


def _alike(page: Page, tag: str, identity: tuple[str, ...]) -> list[int]:
    return [i for i in np.flatnonzero(page.among("tag", tag)).tolist() if _identity(page, i) == identity]


def _found_again(then: Page, row: int, now: Page) -> int:
    old, new = (_alike(page, then.get("tag", row), _identity(then, row)) for page in (then, now))
    if len(old) != len(new):
        raise Lost(f"“{caption(then, row)}” is not where it was")
    return new[old.index(row)]


def _uid_again(then: Page, row: int, now: Page) -> int:
    try:
        return int(now["uid"][_found_again(then, row, now)])
    except Lost:
        return 0
