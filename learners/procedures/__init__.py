"""From a notebook's cells to a task: its loops and branches are found from the words and the actions."""

from learners.procedures.building import learn, learn_by
from learners.procedures.steps import Learner

__all__ = ["Learner", "learn", "learn_by"]
