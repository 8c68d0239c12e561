"""Show a browser a task once, say why, and it does the task for any new input.

    >>> task = tutor.teach("http://127.0.0.1:8765/", Path("ship.lesson"))
    >>> task.replay({"customer": "Ida Okafor"}).status
    'done'

The names load on first use, so that importing this package costs the command line nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutor.api import Interrupted, Ranked, Result, Results, TaughtTask, TutorError, load, rank, teach

__all__ = ["Interrupted", "Ranked", "Result", "Results", "TaughtTask", "TutorError", "load", "rank", "teach"]

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'tutor' has no attribute {name!r}")
        return getattr(import_module("tutor.api"), name)

    def __dir__():
        return __all__
