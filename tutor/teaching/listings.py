"""Rankings, pages, questions and outcomes as plain text, for front ends that show a line at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from dsl.english import describe, english
from dsl.page import Page, State
from dsl.spans import entities
from dsl.structure import caption
from dsl.text import fold, includes
from learners.protocol import Ranking

if TYPE_CHECKING:
    from learners.mapo.tables.asking import Answer
    from learners.questions import Question
    from tutor.replay import Outcome

EXAMPLE_BEGUN = "Set this example's values with /input or /goal, then show the steps again. /run STEP does one for you."
_PAGE_LINES = 60
_LINE = 100
_LIKELY = 0.5


def readings(ranking: Ranking, most: int = 5) -> str:
    lines = [
        f"{number:>2} {candidate.p:>4.0%}  {english(candidate.form)}\n         {candidate.form}"
        for number, candidate in enumerate(ranking.candidates[:most], 1)
    ]
    return "\n".join(lines) or f"No reading fits. {ranking.reason}".strip()


def actions(ranking: Ranking, page: Page, most: int = 5) -> str:
    lines = [f"   {vote.p:>4.0%}  {describe(vote.action, page)}" for vote in ranking.votes[:most] if vote.p >= 0.005]
    return "\n".join([*lines, f"   {ranking.none:>4.0%}  none of these"])


def page_lines(page: Page, text: str = "") -> str:
    """The controls and texts in reading order, each after the `@row` that names it."""
    controls = page.has(State.CONTROL | State.EDITABLE)
    lines = []
    for row in np.flatnonzero(controls | ((page["text"] != 0) & ~page.subtrees(controls))).tolist():
        kind = f"[{page.get('role', row) or page.get('tag', row)}] " if controls[row] else ""
        words = caption(page, row) if controls[row] else page.get("own", row) or page.get("text", row)
        value = f" = {page.get('value', row)}" if page.flagged(row, State.EDITABLE) and page["value"][row] else ""
        if fold(text) in fold(kind + words + value):
            lines.append(f"@{row:<5} {kind}{words}{value}"[:_LINE])
    if len(lines) > _PAGE_LINES:
        lines[_PAGE_LINES:] = [f"and {len(lines) - _PAGE_LINES:,} more. /page TEXT lists only those with that text."]
    return "\n".join(lines) or "Nothing on the page has that text."


def question(asked: Question) -> str:
    choices = [f"  {number}  {choice.english}" for number, choice in enumerate(asked.choices, 1)]
    return "\n".join([asked.text, *choices, "/answer NUMBER, /neither to show it, or /skip"])


def answer(asked: str, found: Answer, page: Page) -> str:
    """There is always a best program, so what speaks against it is said on the answer's own line."""
    names = [span.text for span in entities(asked) if span.kind in ("name", "quoted", "email")]
    known = [*page.strings, str(found.form)]
    absent = [name for name in names if not any(includes(text, name) for text in known)]
    doubt = f"  (a guess: the page has no “{absent[0]}”)" if absent else "  (a guess)" * (found.p < _LIKELY)
    return f"{', '.join(found.items)}{doubt}\n{found.p:>7.0%}  {english(found.form)}\n         {found.form}"


def outcome(ended: Outcome) -> str:
    first = f"Done in {ended.seconds:.1f} s." if ended.status == "done" else f"Stopped ({ended.status}): {ended.reason}"
    read = (
        f"{name} = {value if isinstance(value, str) else '; '.join(value)}" for name, value in ended.outputs.items()
    )
    return "\n".join([first, *ended.story, *read, *(f"Saved {path}" for path in ended.files)])
