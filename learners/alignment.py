"""Which words go with which action. A sentence may cover several actions, or only point at the next one's target."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np

from dsl.actions import Action
from dsl.forms import OPERATORS, Scene
from dsl.inverse import known
from dsl.page import Page
from dsl.structure import caption, markup_words, records
from dsl.text import includes
from learners.candidates import normal
from learners.lesson import Advice, Cell, Shown
from learners.phrases import commands, continues, parts, repeats, shown_words, with_first
from learners.sentences import clauses, echoes, says

_VERB, _NAME, _VALUE, _MARKUP = 0.6, 2.0, 1.5, 0.5  # what a clause gains by each kind of overlap with an action
_PLACE = re.compile(r"(?:under|in|inside|within|on|for)\b", re.IGNORECASE)  # such an opening clause is about all
_LOOKING = "find look locate spot see count"
_SHARED = 0.7  # a clause also serves any action that fits it this nearly as well as its best one


@dataclass(frozen=True, eq=False)
class Move:
    """A demonstrated action with its words. `cells` are its own cell, then any that pointed at its target."""

    cells: tuple[int, ...]
    position: int
    words: str
    sentence: str  # all that its cell says
    shown: Shown
    advice: Advice

    @property
    def scene(self) -> Scene:
        return self.shown.scene

    @property
    def page(self) -> Page:
        return self.shown.scene.page

    @property
    def op(self) -> str:
        return normal(self.shown)[0]

    @property
    def action(self) -> Action:
        return normal(self.shown)[1]

    @property
    def target(self) -> int:
        """The row that was acted on, or -1 for a key or a dialog."""
        return -1 if (row := self.action.target) is None else row

    @property
    def name(self) -> str:
        return caption(self.page, self.target) if self.target >= 0 else ""

    def within(self, **changes: Any) -> Move:
        """The same move in a scene with more context. Equal changes give the same scene, and so keep what it knows."""
        scene = self.scene
        key = tuple((name, tuple(value.items()) if name == "values" else value) for name, value in changes.items())
        shown = scene.remember(
            ("within", self.shown, key), lambda: replace(self.shown, scene=replace(scene, **changes))
        )
        return replace(self, shown=shown)

    def find(self, page: Page) -> int | None:
        """The target's row in another look, if it is still there."""
        if self.target < 0:
            return None
        rows = np.flatnonzero(page["uid"] == self.page["uid"][self.target])
        return int(rows[0]) if len(rows) else None


def used_after(scene: Scene, action: Action) -> frozenset[str]:
    """The values that have been entered, or that a target was found by, once an action is done."""
    page, target = scene.page, action.target
    entered = {action.text} if action.text and action.verb != "read" else set()
    entered |= {value for _, value in action.given}
    if target is None or action.verb == "type":
        return scene.used | entered
    shown = page.text_of(record) if (record := int(records(page)[target])) >= 0 else caption(page, target)
    return (
        scene.used | entered | {value for _, value in known(scene) if len(value) > 2 and includes(shown[:1000], value)}
    )


def aligned(cells: Sequence[Cell]) -> list[tuple[str, Shown]]:
    """Each demonstrated action with the words that belong to it."""
    return [(move.words, move.shown) for move in script(cells) if isinstance(move, Move)]


def script(cells: Sequence[Cell]) -> list[Move | Cell]:
    """The moves in order, and between them the cells that describe something that was not shown."""
    found: list[Move | Cell] = []
    pointing: list[Cell] = []
    before: Move | None = None
    for k, cell in enumerate(cells):
        if not cell.shown:
            following = next((later for later in cells[k + 1 :] if later.shown), None)
            if following and _points(cell, following):
                pointing.append(cell)
            elif cell.sentence.strip() or cell.advice:
                found.append(cell)
            continue
        ids, lead = (cell.id, *(one.id for one in pointing)), [one.sentence.rstrip(".") for one in pointing]
        sentence = _shown_case_first(cell)
        said = _spread(". ".join([*lead, shown_words(sentence)]).strip(". "), cell.shown)
        for position, shown in enumerate(cell.shown):
            move = Move(ids, position, said[position], sentence, shown, cell.advice.get(position, Advice()))
            if before:
                move = move.within(current=before.find(move.page), used=used_after(before.scene, before.action))
            found.append(before := move)
        pointing = []
    return found


def _shown_case_first(cell: Cell) -> str:
    """Of "if it is late, remind them, otherwise archive it", either case may be the one that was shown."""
    cases = [part for part in parts(cell.sentence) if part.opener]
    if len(cases) < 2:
        return cell.sentence
    best = max(cases, key=lambda part: _fit(part.deed, cell.shown[0]))
    return with_first(cell.sentence, best) if _fit(best.deed, cell.shown[0]) >= _VALUE else cell.sentence


def _points(cell: Cell, following: Cell) -> bool:
    sentence = cell.sentence
    if cell.advice or not sentence.strip():
        return False
    cases = [part for part in parts(sentence) if part.opener and not (part.trailing and commands(part.deed, _LOOKING))]
    if cases or repeats(sentence) or continues(sentence):
        return False
    return not commands(sentence) or not following.sentence or _fit(sentence, following.shown[0]) >= _VALUE


def _fit(clause: str, shown: Shown) -> float:
    (op, action), scene = normal(shown), shown.scene
    score = _VERB * says(clause, " ".join(OPERATORS[op].cues) + " search find" * (op in ("type", "press")))
    texts = [PurePath(action.text or "").stem if op == "call" else action.text or ""]
    if action.target is not None:
        name = caption(scene.page, action.target)[:80]
        score += _NAME * min(2, len(echoes(clause, name))) ** 0.5
        score += _MARKUP * bool(echoes(clause, " ".join(markup_words(scene.page, action.target))))
        texts.append(name)
    names = [key for key, value in scene.values.items() if value and value in texts]
    return float(score + _VALUE * any(echoes(clause, text) for text in (texts[0], *names)))


def _spread(sentence: str, shown: Sequence[Shown]) -> list[str]:
    pieces = clauses(sentence)
    if len(shown) == 1 or not pieces:
        return [sentence] * len(shown)
    if len(pieces) == 1:
        fits = np.array([_fit(sentence, one) for one in shown])
        entered = any(one.action.text and fit >= _VALUE for one, fit in zip(shown, fits, strict=True))
        return [
            "" if entered and one.action.verb == "click" and fit < _VERB else sentence
            for one, fit in zip(shown, fits, strict=True)
        ]
    fits = np.array([[_fit(piece, one) for one in shown] for piece in pieces])
    owned = (fits >= _VALUE) & (fits >= _SHARED * fits.max(axis=1, keepdims=True))
    owned[0] |= bool(_PLACE.match(pieces[0]))
    path = _in_order(fits)
    for k, action in enumerate(path):
        owned[k, action] |= not owned[k].any()
    for action in np.flatnonzero(~owned[bool(_PLACE.match(pieces[0])) :].any(axis=0)).tolist():
        earlier = [k for k, theirs in enumerate(path) if theirs <= action]
        clause = earlier[-1] if earlier else 0
        # A button that the sentence forgot is not described by what it says of the field before.
        owned[clause, action] |= shown[action].action.verb != "click" or fits[clause, action] >= _VERB
    return [", ".join(piece for piece, ours in zip(pieces, column, strict=True) if ours) for column in owned.T]


def _in_order(fits: np.ndarray) -> list[int]:
    """For each clause an action, never going back, with the best fit in all. Ties go to an even spread."""
    rows, columns = fits.shape
    total = fits - 0.1 * np.abs(np.linspace(0, 1, rows)[:, None] - np.linspace(0, 1, columns))
    for k in range(1, rows):
        total[k] += np.maximum.accumulate(total[k - 1])
    path = [int(total[-1].argmax())]
    for k in range(rows - 2, -1, -1):
        path.append(int(total[k, : path[-1] + 1].argmax()))
    return path[::-1]
