"""A script is one file, so the steps of each task that is called are written out in the place of the call."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from dsl.expectations import Says
from dsl.forms import Form, Scene
from dsl.tasks import Task
from learners.lesson import Cell
from sessions.session import Session
from sessions.store import decode_form
from tutor.replay.called import check_calls, load_called


def inlined(session: Session) -> Session:
    """A call that cannot be written out stays, and so is named as a step that the script lacks."""
    check_calls(session.task)
    cells, origins = list(session.cells), set(session.origins)

    def spliced(node: dict[str, Any]) -> list[Any]:
        form = decode_form(Form, node["readings"][0]["form"]) if node.get("readings") else None
        if form is None or form.op != "call":
            return [node]
        called = inlined(load_called(Path(str(form.args[0]))))
        if (names := _callers_names(form, called)) is None:
            return [node]
        offset = max(cell.id for cell in cells)
        place = 1 + next(k for k, cell in enumerate(cells) if cell.id == node["cells"][0])
        cells[place:place] = [_moved(cell, offset, names) for cell in called.cells]
        origins.update(called.origins)
        body = msgspec.to_builtins(called.task.body, enc_hook=lambda one: str(_renamed(one, names)))
        return list(_mapped(body, lambda inner: [inner | {"cells": [cell + offset for cell in inner["cells"]]}]))

    task = _mapped(msgspec.to_builtins(session.task, enc_hook=str), spliced)
    if len(cells) == len(session.cells):
        return session
    whole = msgspec.convert(task, Task, dec_hook=decode_form)
    return replace(session, cells=tuple(cells), origins=frozenset(origins), task=whole)


def _mapped(value: Any, change: Callable[[dict[str, Any]], list[Any]]) -> Any:
    """A task as plain data, with each of its nodes replaced by any number."""

    def items(listed: Any) -> Iterator[Any]:
        for item in (_mapped(one, change) for one in listed):
            yield from change(item) if isinstance(item, dict) and "cells" in item else [item]

    if isinstance(value, dict):
        return {key: _mapped(item, change) for key, item in value.items()}
    return list(items(value)) if isinstance(value, list | tuple) else value


def _callers_names(call: Form, called: Session) -> dict[str, str] | None:
    """For each input of the called task, the caller's value that it is. None unless each is just a name of its own."""
    passed = dict(zip(call.args[1::2], call.args[2::2], strict=True))
    names = {str(k): str(one.args[0]) for k, one in passed.items() if isinstance(one, Form) and one.op == "input"}
    quotes = any(
        isinstance(one, Says) and "{" in one.text for step in called.task.steps() for one in step.habits.checks
    )
    return None if len(set(names.values())) < len(passed) or called.task.request or quotes else names


def _renamed(form: Form, names: Mapping[str, str]) -> Form:
    if form.op == "input":
        return Form("input", names.get(str(form.args[0]), form.args[0]))
    return Form(form.op, *(_renamed(arg, names) if isinstance(arg, Form) else arg for arg in form.args))


def _moved(cell: Cell, offset: int, names: Mapping[str, str]) -> Cell:
    def scene(old: Scene) -> Scene:
        passed = {names[name]: value for name, value in old.values.items() if name in names}
        return Scene(old.page, old.request, {**old.values, **passed})

    return Cell(cell.id + offset, cell.sentence, tuple(replace(one, scene=scene(one.scene)) for one in cell.shown))
