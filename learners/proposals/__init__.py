"""The readings of a sentence that has no demonstration.

A search from the words and the run's values offers every backend the same forms, and the backend says how well each
fits. A reading then keeps only as much of its share as it can be trusted with; the rest is "none of these".
"""

from learners.proposals.ranking import rank_sentence

__all__ = ["rank_sentence"]
