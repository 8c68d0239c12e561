"""Running a taught task in a tab."""

from tutor.replay.outcome import Given, Outcome, Watcher, needs
from tutor.replay.running import run

__all__ = ["Given", "Outcome", "Watcher", "needs", "run"]
