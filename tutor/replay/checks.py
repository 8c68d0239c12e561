"""Whether a committing action had the effect that the lesson showed."""

from __future__ import annotations

from urllib.parse import urlsplit

from dsl.forms import Scene
from dsl.page import Page
from dsl.tasks import Habits
from dsl.text import shorten
from learners import notices
from tutor.browser.effects import Effect
from tutor.replay.outcome import Halt


def new_complaints(habits: Habits, before: Scene, after: Page) -> list[str]:
    """The errors that have appeared since a look, but for those that the lesson had too."""
    found = notices.answers(before, after)[1]
    return [text for text in found if not notices.repeated_in(notices.gist(text, before), habits.complaint)]


def refusal(habits: Habits, before: Scene, after: Page, effect: Effect) -> Halt | None:
    """What shows that the site did not take the work."""
    complaints = new_complaints(habits, before, after)
    # A page that confirms the work may well carry a warning about something else.
    confirmed = habits.confirmation and notices.confirms_anew(habits.confirmation, before.page, after)
    if complaints and not (confirmed and effect.navigated):
        return Halt(f"the page answered “{shorten('; '.join(complaints[:3]), 200)}”", "failed")
    if not confirmed and (refused := [fault for fault in effect.refusals if _matters(fault, after, effect)]):
        return Halt(f"the site refused the request ({refused[0]})", "failed")
    if not habits.asks and (asked := notices.question(before.page, after)):
        return Halt(f"the page asks something that was not taught: “{shorten(asked, 200)}”")
    return None


def _matters(fault: str, after: Page, effect: Effect) -> bool:
    """Once the work has been sent, or the next page has come, a failed read of something else says nothing of it."""
    aside = fault.startswith("GET ") and not fault.startswith(f"GET {urlsplit(after.url).path}:")
    return not (aside and (effect.sent or effect.navigated))


def shortfall(habits: Habits, before: Scene, after: Page, effect: Effect) -> Halt | None:
    """What should have followed and has not, though it still may."""
    if habits.confirmation:
        if notices.confirms(habits.confirmation, after):
            return None
        said = next((f"; it says “{shorten(text, 200)}”" for text in notices.answers(before, after)[0]), "")
        return Halt(f"the page did not confirm it as in the lesson (“{habits.confirmation}”){said}")
    if effect.unfinished:
        return Halt("the site had not finished answering when time ran out")
    if not effect.sent and not effect.navigated:
        for text in notices.answers(before, after)[0]:
            if habits.sends and notices.wording(text, before):
                return Halt(f"nothing was sent, and the page says “{shorten(text, 200)}”")
    if habits.changes and not (effect.sent or effect.downloads or notices.differs(before.page, after)):
        return Halt("nothing changed, though in the lesson something did")
    return None
