"""Writing a session out as a lesson.

A session keeps no selectors, so each is worked out afresh from the page that the action was taken on.
"""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dsl.page import Mask, Page
from dsl.text import fold, placeholder
from learners.lesson import Advice, Cell, Shown
from sessions import calls
from sessions.session import Session

_CSS_NAME = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_FRAMES = ("iframe", "frame")
_LONGEST_TEXT = 60


def as_lesson(session: Session) -> str:
    """Secrets stay placeholders, and further examples are left out, since they were shown on other instances."""
    lines = [f"# {session.url}"]
    # The session's own request and values may be later ones, that were only tried.
    first = next((shown.scene for cell in session.cells for shown in cell.shown), None)
    request, values = (first.request, first.values) if first else (session.request, session.inputs)
    if session.request_selector:
        lines.append(_command("goal-from", session.request_selector))
    elif request:
        lines.append(_command("goal", request))
    lines += [_command("input", name, values.get(name, value)) for name, value in session.inputs.items()]
    lines += [_command("secret", name) for name in session.secrets]
    lines += [line for cell in session.cells for line in _cell(cell)]
    meant = [pair for cell in session.cells for said in cell.advice.values() for pair in said.meant]
    lines += [f"/provided {form}" if form else f"/waive {words}" for words, form in meant]
    if placeholder("")[0] in "".join(lines):
        lines.insert(
            1, f"# Secrets are not kept. {placeholder('name')} stands for the value that `/secret name` gives."
        )
    return "\n".join(lines) + "\n"


def _cell(cell: Cell) -> Iterator[str]:
    if not cell.sentence:
        yield "/say"
    else:
        yield _command("say", cell.sentence) if cell.sentence.startswith(("/", "#")) else cell.sentence
    for position in range(max(1, len(cell.shown))):
        if cell.shown:
            yield _action(cell.shown[position])
        said = cell.advice.get(position, Advice())
        yield from (_command("expect" if one.present else "forbid", one.text) for one in said.added)
        yield from (f"/remove-check {kind}" for kind in sorted(said.waived))
        yield from (f"/reject {form}" for form in sorted(said.rejected, key=str))
        if said.pinned:
            yield f"/pin {said.pinned}"
        if said.inside is not None:
            yield "/inside" if said.inside else "/outside"


def _action(shown: Shown) -> str:
    action = shown.action
    words = [selector(shown.scene.page, row) for row in (action.target, action.onto) if row is not None]
    if action.verb == "call":
        words += [calls.seen_from(Path.cwd())(action.text or ""), *map("=".join, action.given)]
    elif action.text is not None:
        words += action.text.split("\n") if action.verb == "select" else [action.text]
    return _command(action.verb, *words, *filter(None, [action.attribute]))


def _command(name: str, *words: str) -> str:
    return shlex.join([f"/{name}", *words])


def selector(page: Page, row: int) -> str:
    """A Playwright selector that finds this element on this page."""
    frames = page.enclosing(page.among("tag", *_FRAMES))
    documents = np.where(page["parent"] >= 0, frames[page["parent"]], -1)
    frame = int(documents[row])
    inner = _within(page, row, documents == frame)
    return inner if frame < 0 else f"{selector(page, frame)} >>> {inner}"


def _within(page: Page, row: int, document: Mask) -> str:
    tag, name, field = (page.get(column, row) for column in ("tag", "id", "field"))
    if _CSS_NAME.fullmatch(name) and (page.among("id", name) & document).sum() == 1:
        return f"#{name}"
    alike = np.flatnonzero(page.among("tag", tag) & document & (page["width"] > 0) & (page["height"] > 0)).tolist()
    found, text = tag.replace(":", r"\:"), page.text_of(row)
    if field:
        found += f"[name={json.dumps(field, ensure_ascii=False)}]"
        alike = [i for i in alike if page.get("field", i) == field]
    elif text == page.get("text", row) and 0 < len(text) <= _LONGEST_TEXT and placeholder("")[0] not in text:
        found += f":has-text({json.dumps(text, ensure_ascii=False)})"
        alike = [i for i in alike if fold(text) in fold(page.text_of(i))]
    return f"{found}:visible >> nth={alike.index(row)}" if row in alike and len(alike) > 1 else f"{found}:visible"
