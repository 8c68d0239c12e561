"""Getting an overlay out of the way without agreeing to anything."""

from __future__ import annotations

import numpy as np

from dsl.actions import Action
from dsl.meanings import meanings
from dsl.page import Page, State
from dsl.structure import caption, interactive, markup_words, overlays, targets
from dsl.text import bare

_DECLINING = ("no thanks", "no, thanks", "no thank you", "not now", "maybe later", "later", "remind me later", "skip")


def way_out(page: Page, target: int | None) -> Action | None:
    """A click that only closes an overlay that the target is not in. An overlay's main button is never one."""
    roots = overlays(page)
    if target is not None:
        roots = roots & ~page.only([target, *page.ancestors(target)])
    controls = page.subtrees(roots) & targets(page) & (interactive(page) | page.has(State.CONTROL))
    ranked = [(rank, -i) for i in np.flatnonzero(controls)[:200].tolist() if (rank := _rank(page, i)) is not None]
    return Action("click", -min(ranked)[1]) if ranked else None


def _rank(page: Page, i: int) -> int | None:
    name = bare(caption(page, i))
    if meanings(name) == ("close",) or (not name and "close" in markup_words(page, i)):
        return 0
    return 1 if name in _DECLINING else 2 if name == "cancel" else None
