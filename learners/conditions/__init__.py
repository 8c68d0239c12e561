"""What a sentence's tests mean: anchored on what they name, held to the demonstration, and ranked by a fitted score."""

from learners.conditions.cases import Case
from learners.conditions.search import Condition, conditions

__all__ = ["Case", "Condition", "conditions"]
