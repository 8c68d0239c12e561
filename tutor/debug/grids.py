"""A Grid as a heat map. Every cell has its number too, so it reads the same with no colour."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.table import Table
from rich.text import Text

from dsl.forms import ROLES
from dsl.text import shorten
from learners.protocol import Grid
from tutor.printing import plain

_COLD, _HOT = np.array([38, 70, 120]), np.array([255, 200, 60])
_FAINT = 0.005
_TOP = 6
_ROLE_NAMES = ("action", "target", "relation", "anchor", "text")


def text(words: str, style: str = "") -> Text:
    """Rich takes a bare string for markup."""
    return Text(plain(words), style)


def table(*heads: str, numbers: Sequence[int] = ()) -> Table:
    made = Table(box=None, pad_edge=False, padding=(0, 1), header_style="bold", show_header=any(heads))
    for position, head in enumerate(heads):
        made.add_column(text(head), justify="right" if position in numbers else "left", no_wrap=position in numbers)
    return made


class HeatMap:
    """Turned on its side if only then it fits. If it fits neither way, each row lists its highest cells."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        grid = self._grid
        if tuple(grid.rows) == ROLES:
            grid = replace(grid, rows=[f"{role:<2} {name}" for role, name in zip(ROLES, _ROLE_NAMES, strict=True)])
        turned = Grid(grid.title, grid.columns, grid.rows, grid.values.T)
        yield text(grid.title, "bold")
        if _width(grid) <= options.max_width:
            yield _cells(grid)
        elif _width(turned) <= options.max_width and len(turned.rows) <= 60:
            yield _cells(turned)
        else:
            yield _highest(grid)


def _width(grid: Grid) -> int:
    labels = max((cell_len(shorten(row, 40)) for row in grid.rows), default=0)
    return labels + sum(max(cell_len(column), 5) + 2 for column in grid.columns)


def _cells(grid: Grid) -> Table:
    made = table("", *grid.columns, numbers=range(1, len(grid.columns) + 1))
    for label, values, heats in zip(grid.rows, grid.values, _heats(grid), strict=True):
        made.add_row(text(shorten(label, 40)), *map(_cell, values, heats))
    return made


def _highest(grid: Grid) -> Table:
    made = table("", "")
    for label, values, heats in zip(grid.rows, grid.values, _heats(grid), strict=True):
        best = [k for k in np.argsort(-values, kind="stable")[:_TOP].tolist() if heats[k] >= _FAINT]
        cells = (Text.assemble(plain(grid.columns[k]), " ", _cell(values[k], heats[k], 0)) for k in best)
        made.add_row(text(shorten(label, 40)), Text("  ").join(cells))
    return made


def _heats(grid: Grid) -> list[list[float]]:
    """Probabilities are their own heat. Anything else is spread from its lowest to its highest."""
    finite = grid.values[np.isfinite(grid.values)]
    low, high = finite.min(initial=0.0), finite.max(initial=0.0)
    if low >= 0 and high <= 1 + 1e-9:
        low, high = 0.0, 1.0
    return list(np.clip(np.nan_to_num((grid.values - low) / (high - low)), 0, 1).tolist())


def _cell(value: float, heat: float, width: int = 5) -> Text:
    if abs(value) < _FAINT:
        return Text("·".rjust(width), "dim")
    red, green, blue = (_COLD + (_HOT - _COLD) * heat).astype(int).tolist()
    style = Style(color="#000000" if heat > 0.4 else "#ffffff", bgcolor=f"rgb({red},{green},{blue})")
    return Text.assemble((f"{value:{width}.{2 if abs(value) < 10 else 0}f}", style))
