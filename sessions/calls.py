"""Where called tasks are kept. In memory a call has a whole path; in a file, one from that file's own folder.

So a folder of tasks can be moved or copied, and a task that is saved elsewhere still finds those that it calls.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from dsl.forms import Form
from sessions.records import SessionRecord, with_actions

Respell = Callable[[str], str]


def seen_from(folder: Path) -> Respell:
    def respell(file: str) -> str:
        try:
            return Path(os.path.relpath(file, folder.resolve())).as_posix()
        except ValueError:  # another drive
            return file

    return respell


def found_from(folder: Path) -> Respell:
    return lambda file: str((folder / file).resolve())


def in_form(form: Form, respell: Respell) -> Form:
    return Form("call", respell(str(form.args[0])), *form.args[1:]) if form.op == "call" else form


def in_actions(record: SessionRecord, respell: Respell) -> SessionRecord:
    return with_actions(
        record, lambda _, one: replace(one, text=respell(one.text or "")) if one.verb == "call" else one
    )
