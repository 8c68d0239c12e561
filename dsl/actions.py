"""A concrete action on one look at a page: what a person did, or what tutor is about to do."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from dsl.page import Page

Verb = Literal[
    "click", "dblclick", "hover", "type", "select", "press", "upload", "drag", "read", "accept", "dismiss",
    "back", "forward", "goto", "call", "handover",
]  # fmt: skip
Named = tuple[tuple[str, str], ...]  # names with their values

MOVES = ("back", "forward", "goto")  # done with the browser's own buttons and address bar
DELEGATED = ("call", "handover")  # done by another task, or by a person


@dataclass(frozen=True)
class Action:
    """`target` and `onto` are rows of the page that the action was taken on.

    `text` is the typed text, the chosen labels (one a line), the key, the file's path, the output's name, the answer to
    a prompt, the address, the called task's file, or what a person is asked to do. A key press, `accept`, `dismiss`,
    and the MOVES and DELEGATED have no target. `checked` is the state that a click must leave a checkbox in: where it
    has that state already, nothing is clicked.
    """

    verb: Verb
    target: int | None = None
    text: str | None = None
    onto: int | None = None
    checked: bool | None = None
    attribute: str | None = None  # what is read in place of the text
    given: Named = ()  # the inputs of a called task
    got: Named = field(default=(), compare=False)  # once it is done: the outputs that the page does not show

    def outputs(self, page: Page) -> dict[str, str]:
        """What it read, once it is done."""
        if self.verb == "read" and self.text and self.target is not None and not (self.attribute or self.got):
            return {self.text: page.content(self.target)}
        return dict(self.got)
