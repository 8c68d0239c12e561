"""The backends by name. Each is imported only when chosen, and its module offers `load(name)`."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from dsl.errors import TutorError

if TYPE_CHECKING:
    from learners.protocol import Backend

BACKENDS = {
    "led": "learners.led",
    "led-syntax": "learners.led",
    "semparse": "learners.semparse",
    "mapo": "learners.mapo",
}
DEFAULT = "led"


@cache
def load_backend(name: str | None = None) -> Backend:
    name = name or DEFAULT
    if name not in BACKENDS:
        raise TutorError(f"There is no backend called {name!r}. Choose one of: {', '.join(BACKENDS)}.")
    backend: Backend = import_module(BACKENDS[name]).load(name)
    return backend
