"""The question that a doubtful step puts during a run."""

from __future__ import annotations

from dataclasses import replace

from dsl.actions import Action
from dsl.english import describe
from dsl.forms import Scene
from dsl.inverse import attempt
from dsl.structure import records
from dsl.tasks import Step
from dsl.text import shorten
from learners.protocol import Ranking
from learners.questions.records import Choice, Question

MOST = 8


def which_element(step: Step, ranking: Ranking, scene: Scene) -> Question | None:
    """Offers each element that the best reading fits, then what any reading votes for. None if there is nothing."""
    intent = attempt(scene, ranking.candidates[0].form) if ranking.candidates else None
    tied = [replace(intent.template, target=row) for row in intent.found or ()] if intent else []
    shares = dict.fromkeys(tied, 0.0) | {vote.action: vote.p for vote in ranking.votes}
    choices = tuple(Choice(_in_context(act, scene), shares[act], act.target, action=act) for act in list(shares)[:MOST])
    if not choices:
        return None
    why = f": {ranking.reason}" if ranking.reason else ""
    text = f"Not sure about {f'“{step.words}”' if step.words else 'this step'}{why}."
    cell, shown = step.cells[0] if step.cells else 0, step.shown or 0
    return Question(f"{cell}.{shown}.run", "element", cell, shown, text, choices)


def _in_context(action: Action, scene: Scene) -> str:
    record = -1 if action.target is None else int(records(scene.page)[action.target])
    return describe(action, scene.page) + (f": {shorten(scene.page.text_of(record), 70)}" if record >= 0 else "")
