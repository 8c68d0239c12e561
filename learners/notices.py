"""What a page says in answer to an action: a confirmation, a complaint or a question."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from dsl.forms import Scene
from dsl.inverse import known
from dsl.meanings import FUNCTION_WORDS
from dsl.operators.appearance import family
from dsl.page import Mask, Page, State, derived
from dsl.structure import caption, fields, interactive, outermost, overlays, records
from dsl.text import code_words, fold, stem, words

_NOTICE = frozenset("alert toast snackbar flash notification messagelist success feedback notice confirmation".split())
_FAULT = frozenset("error errors errorlist errornote invalid danger failure failed problem warning".split())
_COMPLAINING = re.compile(
    r"\b(?:errors?|invalid|fail(?:ed|ure)|cannot|can't|couldn't|could not|unable|denied|refused|incorrect|wrong|sorry"
    r"|already|required|must|try again|not (?:be |been )?(?:saved|sent|found|allowed|valid|available|permitted))\b"
)
_SUCCEEDING = re.compile(
    r"^thank|\bsuccess|\b(?:saved|recorded|received|sent|created|added|updated|complete|completed|confirmed|booked|placed"
    r"|submitted|paid|deleted|removed|cancell?ed)[.!]?$|\b(?:has|have) been\b",
    re.IGNORECASE,
)
_SIGNING_IN = re.compile(
    r"^(?:please )?(?:sign|log) ?(?:in|on)\b|\bsession (?:has )?(?:expired|timed out)|\bsigned out\b", re.IGNORECASE
)
_ASKING = re.compile(
    r"\?|\b(?:are you sure|do you (?:really )?(?:want|wish)|please confirm|you are about to|be undone)\b",
    re.IGNORECASE,
)
SIGN_IN = "Sign in"
_PROSE = 200  # texts that are looked through for a word of success
_LONGEST = 300  # characters; a longer text is content


def _classed(page: Page, names: frozenset[str]) -> Mask:
    def test(text: str) -> bool:
        return not names.isdisjoint(code_words(text))

    return page.where("classes", test) | page.where("id", test)


@derived
def _notices(page: Page) -> dict[int, bool]:
    """The elements that tell of an outcome, and whether each looks like an error."""
    holds_form = page.count_within(fields(page)) > 0
    said = (page["text"] != 0) & ~page.has(State.REQUEST) & ~fields(page) & ~page.among("tag", "label", "option")
    said &= (page.enclosing(interactive(page)) < 0) & (page.enclosing(page.among("role", "row")) < 0)
    faulty = page.subtrees(_classed(page, _FAULT) & ~holds_form)
    live = page.among("role", "alert", "status") | page.among("tag", "output") | _classed(page, _NOTICE)
    live = page.subtrees((live | page.has(State.FLOATS)) & ~holds_form & (page.count_within(said) <= 6))
    reds = [ink for ink in np.unique(page["ink"][said]).tolist() if ink >= 0 and family(ink) == "red"]
    red = np.isin(page["ink"], reds) & ~page.subtrees(page.among("role", "heading"))
    red &= ~page.among("text", *(page.get("value", i) for i in np.flatnonzero(fields(page))[:200]))  # a preview
    found = {}
    for i in np.flatnonzero(outermost(page, said & (faulty | live | red)))[:200].tolist():
        text = page.text_of(i)
        if len(text) <= _LONGEST and (faulty[i] or live[i] or len(words(text)) > 2):
            found[i] = bool(faulty[i] or red[i])
    return found


@derived
def _prose(page: Page) -> Mask:
    """The short texts outside controls, tables and the request."""
    apart = page.subtrees(interactive(page) | page.among("role", "row") | page.has(State.REQUEST))
    return page.where("text", lambda text: len(text) <= _LONGEST) & ~apart


def _successes(page: Page) -> list[str]:
    """A page of thanks confirms as well as a notice does."""
    rows = np.flatnonzero(_prose(page) & (records(page) < 0))[:_PROSE].tolist()
    return [text for i in rows if _SUCCEEDING.search(text := page.text_of(i)) and len(words(text)) > 1]


def _wants_sign_in(page: Page) -> bool:
    headings = page.among("role", "heading") | page.only(list(_notices(page)))
    return bool(fields(page).any()) and any(_SIGNING_IN.search(page.text_of(i)) for i in np.flatnonzero(headings)[:20])


def answers(before: Scene, after: Page) -> tuple[list[str], list[str]]:
    """The notices that are new since a look: the neutral ones, then the complaints."""
    standing = {before.page.text_of(i) for i in _notices(before.page)}
    neutral: list[str] = []
    complaints: list[str] = []
    for i, faulty in _notices(after).items():
        if (text := after.text_of(i)) not in standing:
            (complaints if faulty or complains(text, before) else neutral).append(text)
    if not neutral:
        neutral = [text for text in _successes(after) if not before.page.among("text", text).any()]
    if _wants_sign_in(after) and not _wants_sign_in(before.page):
        complaints.append(SIGN_IN)
    was_invalid = before.page["uid"][before.page.has(State.INVALID)]
    for i in np.flatnonzero(after.has(State.INVALID) & ~np.isin(after["uid"], was_invalid))[:3].tolist():
        complaints.append(f"{caption(after, i) or 'a field'} is marked as invalid")
    return neutral, complaints


def standing_complaints(scene: Scene) -> list[str]:
    return answers(replace(scene, page=Page.of([])), scene.page)[1]


def complains(text: str, scene: Scene) -> bool:
    return bool(_COMPLAINING.search(_without_values(text, scene)))


def _without_values(text: str, scene: Scene) -> str:
    text = fold(text)
    for _, value in known(scene):
        text = re.sub(rf"(?<!\w){re.escape(fold(value))}(?!\w)", " ", text)
        for length in range(min(len(value), _LONGEST), 2, -1) if "..." in text else ():
            text = text.replace(f"{fold(value)[:length]}...", " ")  # cut short to fit
    return text


def gist(text: str, scene: Scene) -> str:
    """A notice's own wording, without what varies from run to run."""
    plain = re.sub(r'"[^"]*"|⟦[^⟧]*⟧|\S*\d\S*', " ", _without_values(text, scene))
    return " ".join(word for word in words(plain) if word not in FUNCTION_WORDS)


def wording(text: str, before: Scene) -> str:
    """A confirmation's gist, without the words of the record that it tells of."""
    page = before.page
    plain = (page["text"] != 0) & ~page.subtrees(page.among("role", "button", "heading", "columnheader"))
    codes = {*page["text"][plain].tolist(), *page["value"].tolist()}
    shown = {word for code in codes for word in words(page.strings[code])}
    return " ".join(word for word in gist(text, before).split() if word not in shown)


def repeated_in(taught: str, text: str) -> bool:
    """Whether a text says most of what a taught gist did."""
    wanted, said = {stem(word) for word in taught.split()}, {stem(word) for word in words(text)}
    return 2 * len(wanted & said) > len(wanted) or (len(wanted) == 2 and bool(wanted & said))


def confirms(taught: str, page: Page) -> bool:
    return any(repeated_in(taught, text) for text in (*map(page.text_of, _notices(page)), *_successes(page)))


def confirms_anew(taught: str, before: Page, after: Page) -> bool:
    """Whether a confirmation is more than the one that an earlier action left standing."""
    standing = _confirmations(taught, before)
    return bool(_confirmations(taught, after) - standing) if standing else confirms(taught, after)


def _confirmations(taught: str, page: Page) -> set[tuple[int, str]]:
    return {(int(page["uid"][i]), page.text_of(i)) for i in _notices(page) if repeated_in(taught, page.text_of(i))}


def question(before: Page, after: Page) -> str:
    """The text of a dialog with buttons that the page has opened since a look, or nothing."""
    fresh = overlays(after) & ~np.isin(after["uid"], before["uid"]) & (after.count_within(interactive(after)) > 0)
    for i in np.flatnonzero(fresh).tolist():
        text = after.text_of(i)
        asks = _ASKING.search(text) or after.get("role", i) == "alertdialog"
        if asks and text not in map(before.text_of, _roots(before)):
            return text
    return ""


def _roots(page: Page) -> list[int]:
    return [int(i) for i in np.flatnonzero(overlays(page))]


def differs(before: Page, after: Page) -> bool:
    """Whether anything that a person would notice has changed."""
    return _is_rebuilt(before, after) or signature(before) != signature(after)


def only_restyled(before: Page, after: Page) -> bool:
    """Whether two looks differ in nothing but classes, as they may when the pointer has merely moved."""
    if _is_rebuilt(before, after):
        return False
    said = ([page.strings[code] for code in (*page["text"], *page["value"])] for page in (before, after))
    return next(said) == next(said) and not ((before["state"] ^ after["state"]) & ~int(State.FOCUSED)).any()


def _is_rebuilt(before: Page, after: Page) -> bool:
    return before.url != after.url or bool(after.dialog) or not np.array_equal(before["uid"], after["uid"])


def signature(page: Page) -> int:
    """Equal for two looks that say the same and are in the same state."""
    columns = [page[column] for column in ("text", "value", "classes")] + [page["state"] & ~int(State.FOCUSED)]
    return hash((tuple(page.strings), *(column.tobytes() for column in columns)))
