"""Whether a page that is about to change something is still about this run's record.

A dialog that asks "Cancel BK-207?", a record's heading and a summary all say which values they are for. Where the
lesson's did, a run's must too.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from dsl.forms import Form, Scene
from dsl.inverse import attempt, known
from dsl.page import Mask, Page, State
from dsl.spans import NUMBER
from dsl.structure import fields, overlays
from dsl.text import fold, includes, placeholder, shorten
from learners.alignment import Move

_CUT_SHORT = re.compile(r"\s*(?:…|\.\.\.)")


def subjects(move: Move, later: Sequence[Move]) -> tuple[Form, ...]:
    """The run's values that the page named where it says what a commit is for."""
    page = move.page
    if move.target < 0:
        return ()
    if (scope := _dialog_of(page, move.target)) is None:
        after_heading = page.among("tag", "td") & np.append(page.among("tag", "th"), False)[page["parent"] + 1]
        after_heading &= page.count_within(page.among("tag", "td"))[page["parent"]] == 1
        scope = page.subtrees(page.among("tag", "h1", "h2", "h3", "dd") | after_heading)
    said = _plain_texts(page, scope)
    # A value that has yet to be entered can be there only by chance.
    to_come = {fold(text) for one in (move, *later) for text in (one.action.text, one.name) if text}
    found = ((form, value) for form, value in known(move.scene) if _is_telling(form, value, move.scene))
    return tuple(form for form, value in found if fold(value) not in to_come and any(includes(t, value) for t in said))


def missing_subject(wanted: Sequence[Form], scene: Scene, target: int) -> str:
    """What is amiss, if the page should name a value and does not."""
    page = scene.page
    scope = _dialog_of(page, target)
    said = _plain_texts(page, ~page.nothing() if scope is None else scope) if wanted else []
    values = (value for form in wanted if (value := attempt(scene, form)))
    absent = next((value for value in values if not any(_names(text, value) for text in said)), "")
    return absent and f"the page should name “{shorten(absent)}” here, as it named the lesson's value, and it does not"


def _is_telling(form: Form, value: str, scene: Scene) -> bool:
    """Amounts are shown in too many ways, and a request has words that only look like values."""
    amount = NUMBER.fullmatch(value) and not (value.isdecimal() and len(value) > 3)
    given = form.op == "input" or value in scene.used
    return given and 2 < len(value) <= 80 and not amount and placeholder("")[0] not in value


def _names(text: str, value: str) -> bool:
    start = _CUT_SHORT.split(fold(text))[0] if _CUT_SHORT.search(text) else ""
    return includes(text, value) or any(start.endswith(fold(value)[:k]) for k in range(4, len(value)) if start)


def _dialog_of(page: Page, i: int) -> Mask | None:
    around = overlays(page) & page.only(list(page.ancestors(i)))
    return page.subtrees(around) if around.any() else None


def _plain_texts(page: Page, scope: Mask) -> list[str]:
    plain = scope & ~page.subtrees(fields(page)) & ~page.has(State.REQUEST)
    return [page.strings[code] for code in set(page["text"][plain].tolist())]
