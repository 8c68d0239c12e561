"""A page as lines of text in reading order, with a key hint before each thing that can be acted on.

Widths are in terminal cells. This runs off the event loop, so it knows nothing of Textual.
"""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle, product
from typing import Literal, NamedTuple

import numpy as np
from rich.cells import cell_len, chop_cells

from dsl.page import Mask, Page, State
from dsl.structure import TOGGLES, caption, fields, interactive, markup_words, targets
from dsl.text import fold, shorten
from tutor.printing import plain

LETTERS = "asdfghjklqwertyuiopzxcvbnm"
_GAP = 2
_WIDEST_COLUMN = 40

Hinted = Literal["nothing", "controls", "everything"]
Kind = Literal["text", "heading", "link", "control", "faint"]


class Piece(NamedTuple):
    """One element's text on one line. A long text has several, and only the first has the hint."""

    row: int
    text: str
    kind: Kind
    hint: str = ""
    x: int = 0

    @property
    def width(self) -> int:
        return cell_len(self.text) + (len(self.hint) + 1 if self.hint else 0)


@dataclass(frozen=True)
class Layout:
    page: Page
    lines: list[list[Piece]] = field(default_factory=list)
    places: dict[int, int] = field(default_factory=dict)  # each shown row's first line, in reading order
    hinted: dict[str, list[int]] = field(default_factory=dict)  # on a long page, hints come round again

    def find(self, text: str) -> list[int]:
        """The rows whose text has this in it, in reading order."""
        sought = fold(text)
        return list(dict.fromkeys(piece.row for line in self.lines for piece in line if sought in fold(piece.text)))


def lay_out(page: Page, width: int, hints_for: Hinted = "controls") -> Layout:
    layout = Layout(page)
    if not len(page):
        return layout
    shown = _shown(page)
    among = {"nothing": Page.nothing, "controls": _actionable, "everything": targets}[hints_for]
    hinted = np.flatnonzero(shown & among(page)).tolist()
    letters = product(LETTERS, repeat=1 if len(hinted) <= len(LETTERS) else 2)
    hints = dict(zip(hinted, cycle(map("".join, letters)), strict=False))
    for row, hint in hints.items():
        layout.hinted.setdefault(hint, []).append(row)
    pieces = [Piece(row, plain(text), kind, hints.pop(row, "")) for row, text, kind in _texts(page, shown)]
    for line in _aligned(page, _lines(page, pieces), width):
        layout.lines.extend(_wrapped(line, width))
    for number, line in enumerate(layout.lines):
        for piece in line:
            layout.places.setdefault(piece.row, number)
    return layout


def wrap(text: str, width: int) -> list[str]:
    width = max(8, width)
    if cell_len(text) <= width:
        return [text]
    return [part for words in textwrap.wrap(text, width) for part in chop_cells(words, width)]


def _shown(page: Page) -> Mask:
    """Not a label or an option, which are shown with their field, nor an empty cell."""
    labels = page["label"][page["label"] != 0]
    repeated = page.among("tag", "label") & (np.isin(page["text"], labels) | np.isin(page["own"], labels))
    shown: Mask = targets(page) | (page.has(State.REQUEST) & (page["text"] != 0))
    shown[repeated | (page.among("role", "cell", "columnheader") & (page["text"] == 0) & ~page.has(State.CONTROL))] = (
        False
    )
    shown[page.subtrees(page.among("tag", "select")) & ~page.among("tag", "select")] = False
    return shown


def _actionable(page: Page) -> Mask:
    """The controls, and the first thing in each row or card that takes clicks as a whole."""
    things = np.flatnonzero(targets(page))
    found: Mask = targets(page) & (interactive(page) | page.has(State.CONTROL) | (page["text"] == 0))
    holders = np.flatnonzero(page.has(State.CONTROL) & (page.count_within(targets(page)) > 0))
    found[things[np.searchsorted(things, holders)]] = True
    return found


def _texts(page: Page, shown: Mask) -> Iterator[tuple[int, str, Kind]]:
    controls = interactive(page).tolist()
    faint = page.has(State.DISABLED | State.REQUEST).tolist()
    headings = page.subtrees(page.among("role", "heading", "columnheader")).tolist()
    parts: list[tuple[int, int, int, str, Kind]] = []
    for row in np.flatnonzero(shown).tolist():
        kind: Kind = "heading" if headings[row] else "text"
        if controls[row]:
            kind = "link" if page.get("role", row) == "link" else "control"
            texts = [(row, _control(page, row))]
        else:
            texts = list(_around_children(page, row)) if page["own"][row] else [(row, _name(page, row))]
        # What an element says before a child comes before that child, and an inner element ends before an outer.
        parts += [(at, int(at == row), -row, text, "faint" if faint[row] else kind) for at, text in texts]
    return ((-row, text, kind) for _, _, row, text, kind in sorted(parts, key=lambda part: part[:3]))


def _around_children(page: Page, row: int) -> Iterator[tuple[int, str]]:
    """An element's own stretches of text, each with the row that it stands before."""
    rest = page.get("text", row)
    for child in page.children(row):
        if (inner := page.text_of(child)) and inner in rest:
            before, _, rest = rest.partition(inner)
            if before.strip():
                yield child, before.strip()
    if rest.strip():
        yield int(page["end"][row]), rest.strip()


def _name(page: Page, row: int) -> str:
    if text := page.text_of(row):
        return text
    return f"‹{caption(page, row) or ' '.join(markup_words(page, row)[:2]) or page.get('tag', row)}›"


def _control(page: Page, row: int) -> str:
    role = page.get("role", row)
    if role in TOGGLES:
        mark = "x" if page.flagged(row, State.CHECKED) else " "
        return f"{f'({mark})' if 'radio' in role else f'[{mark}]'} {caption(page, row)}".strip()
    if not fields(page)[row]:
        name = page.get("label", row) or caption(page, row) or _name(page, row)
        return name if role == "link" else f"[{name}]"
    label = page.get("label", row) or page.get("name", row) or page.get("hint", row)
    value = shorten(", ".join(page.get("value", row).splitlines()), 40)
    return f"{label} [{f'{value} ▾' if row in page.options else value.ljust(8, '_')}]".strip()


def _lines(page: Page, pieces: list[Piece]) -> list[list[Piece]]:
    """A table's row is one line. So are other things that stand side by side."""
    in_row = page.enclosing(page.among("role", "row")).tolist()
    tops, heights = page["y"].tolist(), page["height"].tolist()

    def beside(a: int, b: int) -> bool:
        if in_row[a] >= 0 or in_row[b] >= 0:
            return bool(in_row[a] == in_row[b])
        overlap = min(tops[a] + heights[a], tops[b] + heights[b]) - max(tops[a], tops[b])
        return bool(2 * overlap > min(heights[a], heights[b]))

    lines: list[list[Piece]] = []
    for piece in pieces:
        if lines and beside(lines[-1][-1].row, piece.row):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return lines


def _aligned(page: Page, lines: list[list[Piece]], width: int) -> Iterator[list[Piece]]:
    """Place the pieces across. The cells of a table's column start together, if the table fits."""
    cells = page.enclosing(page.among("role", "cell", "gridcell", "columnheader", "rowheader")).tolist()
    tables, lefts = page.enclosing(page.among("role", "table", "grid", "treegrid")).tolist(), page["x"].tolist()
    sizes: dict[int, int] = {}
    for line in lines:
        for piece in line:
            sizes[cells[piece.row]] = sizes.get(cells[piece.row], 0) + piece.width + _GAP
    columns: dict[int, dict[int, int]] = {}
    for cell, size in sizes.items():
        if cell >= 0 and page["span"][cell] == 1:
            widths = columns.setdefault(tables[cell], {})
            widths[lefts[cell]] = max(widths.get(lefts[cell], 0), min(size, _WIDEST_COLUMN))
    starts = {
        (table, left): sum(size for other, size in widths.items() if other < left)
        for table, widths in columns.items()
        if sum(widths.values()) <= width + _GAP
        for left in widths
    }
    for line in lines:
        placed, x = [], 0
        for piece in line:
            if (cell := cells[piece.row]) >= 0:
                x = max(x, starts.get((tables[cell], lefts[cell]), 0))
            placed.append(piece._replace(x=x))
            x += piece.width + _GAP
        yield placed


def _wrapped(line: list[Piece], width: int) -> list[list[Piece]]:
    if line[-1].x + line[-1].width <= width:
        return [line]
    lines: list[list[Piece]] = [[]]
    x, room = 0, width - _GAP - 3  # for the indent and a hint
    for piece in line:
        for number, text in enumerate(wrap(piece.text, room)):
            part = piece._replace(text=text, hint="" if number else piece.hint)
            if lines[-1] and (number or x + part.width > width):
                lines.append([])
                x = _GAP
            lines[-1].append(part._replace(x=x))
            x += part.width + _GAP
    return [line for line in lines if line]
