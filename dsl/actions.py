"""A concrete action on one look at a page: what a person did, or what tutor is about to do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Verb = Literal[
    "click", "dblclick", "hover", "type", "select", "press", "upload", "drag", "read", "accept", "dismiss"
]  # fmt: skip


@dataclass(frozen=True)
class Action:
    """`target` and `onto` are rows of the page that the action was taken on.

    `text` is the typed text, the chosen labels (one a line), the key, the file's path, the output's name, or the
    answer to a prompt. A key press, `accept` and `dismiss` have no target. `checked` is the state that a click must
    leave a checkbox in: where it has that state already, nothing is clicked.
    """

    verb: Verb
    target: int | None = None
    text: str | None = None
    onto: int | None = None
    checked: bool | None = None
