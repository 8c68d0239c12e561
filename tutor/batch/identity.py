"""What the journal is told of a run, and what the person is asked when that does not settle which batch it is."""

from __future__ import annotations

import shlex
import time
from collections.abc import Sequence
from pathlib import Path

import msgspec

from dsl.forms import Form, Type
from dsl.tasks import ForEach, If, Node, Step, Task, Until
from sessions import calls
from sessions.batches import Choice, WhichBatch
from sessions.journal import JournalError, TaskMark, digest
from sessions.overlap import Offer
from tutor.batch.rows import GOAL, URL, Rows
from tutor.printing import note


def mark_of(task: Task) -> TaskMark:
    outline = (*map(_line, task.nodes()), task.request)
    commits = tuple(_line(step) for step in task.steps() if step.habits.commits)
    forms = [_text(step.readings[0].form) for step in task.steps() if step.readings]
    worded = [(step.words, step.habits.name, [one.form.op for one in step.readings[:1]]) for step in task.steps()]
    return TaskMark(
        digest(msgspec.json.encode([outline, forms])), outline, commits, digest(msgspec.json.encode(worded))
    )


def _line(node: Node) -> str:
    """What a node does and with which text, apart from the words for it and from how its target is found."""
    match node:
        case Step() if node.readings and node.readings[0].form.op == "call":
            return _text(node.readings[0].form)
        case Step() if node.readings:
            form = node.readings[0].form
            texts = [str(arg) for arg, kind in zip(form.args, form.kinds, strict=False) if kind is Type.TEXT]
            return " ".join([form.op, node.habits.name, *texts])
        case Step():
            return node.words
        case ForEach():
            return f"for each {node.over}"
        case If() | Until():
            return f"{type(node).__name__} {node.condition}"
    return type(node).__name__


def _text(form: Form) -> str:
    return str(calls.in_form(form, lambda file: Path(file).name))


def offer_of(task: Task, work: Rows, path: Path | None) -> Offer:
    sheet, columns = work.sheet, work.sheet.columns if work.sheet else ()
    whole = [row.public for row in work.rows]
    # The taught request belongs to the task, and may be reworded with it.
    idle = {GOAL} if all(row.get(GOAL, "") in ("", task.request) for row in whole) else set()
    return Offer(
        mark_of(task),
        [{name: text for name, text in row.items() if name not in idle} for row in whole],
        [row.hidden for row in work.rows],
        time.time(),
        sheet=path and path.resolve(),
        worksheet=sheet.title if sheet else "",
        saved=path.stat().st_mtime if path else 0.0,
        own_secrets=any(name in columns for name in work.rows[0].hidden),
        own_addresses=len({row[URL] for row in whole}) > 1 or URL in columns,
        results_of=sheet.batch if sheet else "",
        whole=whole,
    )


def ask(question: WhichBatch) -> Choice:
    note(f"{question}\n  s  This is the same work: skip those rows.\n  n  This is new work: run every row.")
    while True:
        try:
            answer = input("Type s or n, or q to stop: ").strip().lower()
        except EOFError:
            answer = "q"
        if answer == "q":
            raise JournalError("No row was run.")
        if answer in ("s", "n"):
            return Choice(resume=True) if answer == "s" else Choice(question.fresh)


def refusal(question: WhichBatch, words: Sequence[str]) -> JournalError:
    """`words` are the command that was given, without its secrets."""
    same, new = (shlex.join([*words, *more]) for more in (["--resume"], [f"--batch={question.fresh}"]))
    return JournalError(
        f"No row was run, as this could be old work or new.\n{question}\n"
        f"If it is the same work, skip those rows:\n  {same}\nIf it is new work, run every row:\n  {new}"
    )
