"""Running a taught task in a tab."""

from tutor.replay.called import needs
from tutor.replay.outcome import Given, Outcome, Watcher
from tutor.replay.running import run

__all__ = ["Given", "Outcome", "Watcher", "needs", "run"]
