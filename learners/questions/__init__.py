"""Clarifying questions, chosen by what an answer is expected to tell about later actions.

Readings that would act alike are never asked about. To find those that would not, each is run on likely variations of
the page and values that were shown.
"""

from learners.questions.asking import next_question, questions
from learners.questions.records import Choice, Question, answered
from learners.questions.runs import which_element

__all__ = ["Choice", "Question", "answered", "next_question", "questions", "which_element"]
