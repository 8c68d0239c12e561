"""Imagined edits of a page: its rows in another order, and its texts changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from dsl.page import Indices, Mask, Page
from dsl.structure import make, records

WORDING = ("text", "own", "name", "label", "hint", "value")


def rows_around(page: Page, i: int) -> list[int]:
    """The list that an element is in: its record and those beside it, or else the nearest things of one make."""
    record = int(records(page)[i])
    for row in [record] if record >= 0 else [i, *page.ancestors(i)][:3]:
        parent, kind = page["parent"][row], make(page, row)
        same = np.flatnonzero((page["parent"] == parent) & (page["tag"] == page["tag"][row])).tolist()
        headings = page.count_within(page.among("role", "columnheader"))
        rows = [j for j in same if j == row or (not headings[j] and (record >= 0 or make(page, j) == kind))]
        if len(rows) > 1 or record >= 0:
            return rows
    return []


def rearranged(page: Page, rows: Sequence[int], order: Sequence[int]) -> tuple[Page, Indices]:
    """The page with `order` in the places of the siblings `rows`, and for each of its elements, the one that it copies.

    `order` may be longer than `rows`, by naming a row twice.
    """
    end, x, y = page["end"], page["x"], page["y"]
    pitch = int(page["height"][rows[-1]])
    start, stop = rows[0], int(end[rows[-1]])
    pieces = [(0, start, 0, 0)]  # old rows from and to, and how far they move across and down
    for k, row in enumerate(order):
        place, below = rows[min(k, len(rows) - 1)], max(0, k + 1 - len(rows))
        pieces.append((row, int(end[row]), int(x[place] - x[row]), int(y[place] - y[row]) + below * pitch))
        if k + 1 < len(rows):
            pieces.append((int(end[place]), rows[k + 1], 0, 0))
    pieces.append((stop, len(page), 0, (len(order) - len(rows)) * pitch))
    origin = np.concatenate([np.arange(a, b) for a, b, _, _ in pieces])
    across, down = (np.repeat([piece[k] for piece in pieces], [b - a for a, b, _, _ in pieces]) for k in (2, 3))
    columns = {name: column[origin] for name, column in page.columns.items()}
    moved = np.arange(len(origin)) - origin
    holds_list = (origin < start) & (columns["end"] >= stop)
    columns["end"] = columns["end"] + np.where(holds_list, len(origin) - len(page), moved)
    columns["parent"] = columns["parent"] + np.where(columns["parent"] >= start, moved, 0)
    columns |= {"x": columns["x"] + across, "y": columns["y"] + down}
    options = {new: page.options[old] for new, old in enumerate(origin.tolist()) if old in page.options}
    return replace(page, columns=columns, options=options), origin


def retexted(page: Page, within: Mask, change: Callable[[str], str]) -> Page:
    """The page with other wording in some of its elements."""
    codes, columns = {text: code for code, text in enumerate(page.strings)}, dict(page.columns)
    for name in WORDING:
        new = np.arange(len(page.strings))
        for code in np.unique(page[name][within]).tolist():
            new[code] = code and codes.setdefault(change(page.strings[code]), len(codes))
        columns[name] = np.where(within, new[page[name]], page[name])
    options = {i: tuple(map(change, labels)) if within[i] else labels for i, labels in page.options.items()}
    return replace(page, strings=list(codes), columns=columns, options=options)
