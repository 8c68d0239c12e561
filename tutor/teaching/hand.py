"""The teacher's hand: it finds an element by a selector or a row, and acts on it as a person would."""

from __future__ import annotations

import re
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from dsl.actions import Action, Verb
from dsl.errors import TutorError
from dsl.page import Page
from tutor.browser import Effect, Tab
from tutor.browser.errors import Covered, Disabled, Stale
from tutor.browser.looks import row_of
from tutor.replay.errands import with_attribute

PATIENCE = 10.0  # seconds that a person would wait for a page to be ready
_ROW = re.compile(r"@(\d+)")

Aim = Callable[[], Awaitable[tuple[Page, Action]]]


def by_selectors(tab: Tab, wanted: Action, selectors: Sequence[str], look: Page) -> Aim:
    """`@12` in place of a selector is row 12 of `look`."""
    verb, text = wanted.verb, wanted.text

    async def find(selector: str) -> tuple[Page, int]:
        if row := _ROW.fullmatch(selector):
            return await _again(tab, look, int(row[1]))
        return await tab.locate(selector)

    async def aim() -> tuple[Page, Action]:
        found = [await find(selector) for selector in selectors]
        page = found[-1][0] if found else await _look_for(tab, verb)
        target, onto, *_ = [*(_row_in(page, *one) for one in found), None, None]
        if verb == "type" and target is not None and page.get("tag", target) == "select":
            # Recorders write a choice as typing, and by the option's value.
            return page, Action("select", target, await tab.option_label(page, target, text or "") or text)
        return page, replace(wanted, target=target, onto=onto)

    return aim


def by_rows(tab: Tab, action: Action, look: Page) -> Aim:
    """The same elements in a fresh look, since the page may have moved on while the person chose."""

    async def aim() -> tuple[Page, Action]:
        page = await _look_for(tab, action.verb)
        target, onto = (None if row is None else _row_in(page, look, row) for row in (action.target, action.onto))
        return page, replace(action, target=target, onto=onto)

    return aim


async def act(tab: Tab, aim: Aim, prepare: Callable[[Page, Action], Action]) -> tuple[Page, Action, Effect]:
    """Aim again for as long as the element is changing, covered or disabled. `prepare` sees each try beforehand."""
    deadline = time.monotonic() + PATIENCE
    while True:
        page, action = await aim()
        action = prepare(page, action)
        try:
            effect = await tab.perform(action, page)
            return page, await with_attribute(tab, action, page), effect
        except (Stale, Covered, Disabled):
            if time.monotonic() > deadline:
                raise
            await tab.changed(page, 0.5)


async def _look_for(tab: Tab, verb: Verb) -> Page:
    page, deadline = await tab.observe(), time.monotonic() + PATIENCE / 2
    while verb in ("accept", "dismiss") and page.dialog is None:
        if not await tab.changed(page, max(0.0, deadline - time.monotonic())) or time.monotonic() > deadline:
            raise TutorError(f"There is no dialog to {verb}.")
        page = await tab.observe()
    return page


async def _again(tab: Tab, look: Page, row: int) -> tuple[Page, int]:
    page = await tab.observe()
    return page, _row_in(page, look, row)


def _row_in(page: Page, look: Page, row: int) -> int:
    if not 0 <= row < len(look):
        raise TutorError(f"The page has no row {row}. /page lists them.")
    if (found := row_of(page, look["uid"][row])) is None:
        raise TutorError("That element is no longer on the page.")
    return found
