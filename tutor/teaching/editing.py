"""Changing the steps that are there. Nothing here touches the browser."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dsl import limits
from sessions import edits
from tutor.teaching.notebook import Spot

if TYPE_CHECKING:
    from tutor.teaching.core import Teaching


class Editor:
    """`teaching.editor`."""

    def __init__(self, teaching: Teaching) -> None:
        self._teaching = teaching

    async def reword(self, cell: int, sentence: str) -> None:
        await self._teaching.apply(lambda session: edits.reword(session, cell, tidied(sentence)))

    async def move(self, cell: int, to: int) -> None:
        """`to` counts from 0."""
        await self._teaching.apply(lambda session: edits.move(session, cell, to))

    async def delete(self, cell: int, position: int | None = None) -> None:
        """A cell, or one of its actions."""
        if position is None:
            await self._teaching.apply(lambda session: edits.delete(session, cell))
        else:
            others = [n for n in range(len(edits.find(self._teaching.session, cell).shown)) if n != position]
            await self._teaching.apply(lambda session: edits.keep_actions(session, cell, others))

    async def show_again(self, cell: int) -> None:
        """Drop a cell's actions, so that the next ones take their place."""
        self._teaching.refuse_while_mending()
        async with self._teaching.turn("learning"):
            self._open(cell)
            self._teaching.example = None
            await self._teaching.notebook.change(edits.keep_actions(self._teaching.session, cell, ()))

    async def split(self, spot: Spot) -> None:
        """Move this action and those after it into a cell of their own, which the next sentence explains."""
        async with self._teaching.turn("learning"):
            session, cell = edits.split(self._teaching.session, *spot)
            self._open(cell)
            await self._teaching.notebook.change(session)

    async def undo(self) -> None:
        """Of the notebook only: what was done in the browser stays done."""
        async with self._teaching.turn("learning"):
            await self._teaching.notebook.undo()
            cells = self._teaching.session.cells
            if self._teaching.open_cell is None and cells and not cells[-1].shown:
                self._open(cells[-1].id)  # it is waiting for its action again

    async def redo(self) -> None:
        async with self._teaching.turn("learning"):
            await self._teaching.notebook.redo()

    def _open(self, cell: int) -> None:
        self._teaching.open_cell, self._teaching.focus = cell, Spot(cell)


def tidied(text: str) -> str:
    limits.check(len(text), limits.SENTENCE_CHARACTERS, "characters in this sentence")
    return " ".join(text.split())
