"""The tasks that a task calls: loading them, and what each needs and gives."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from dsl.errors import TutorError
from dsl.forms import Form, Type
from dsl.tasks import ITEM, Task
from sessions import store
from sessions.session import Session

Chain = tuple[Path, ...]  # the files through which a task was reached, outermost first


class CallError(TutorError):
    title = "A called task cannot be used"


def load_called(file: Path, chain: Chain = ()) -> Session:
    """The session as its file has it now, so that a change to it reaches every caller."""
    if file.resolve() in [one.resolve() for one in chain]:
        raise CallError(f"The tasks call each other in a circle: {' → '.join(one.name for one in (*chain, file))}.")
    if not file.is_file():
        raise CallError(f"The task calls {file}, and there is no such file.")
    status = file.stat()
    session = _loaded(file, (status.st_ino, status.st_mtime_ns, status.st_size))
    if not session.task.body:
        raise CallError(f"The task calls {file}, which has no steps.")
    return session


@lru_cache(maxsize=32)
def _loaded(file: Path, version: tuple[int, ...]) -> Session:
    return store.load(file)


def calls_in(task: Task) -> Iterator[tuple[Path, Form]]:
    return ((Path(str(form.args[0])), form) for form in task.parts() if form.op == "call")


def check_calls(task: Task, chain: Chain = ()) -> None:
    """Raises CallError for a file that is missing or a circle, however deep."""
    for file, _ in calls_in(task):
        check_calls(load_called(file, chain).task, (*chain, file))


def _called(task: Task, chain: Chain) -> Iterator[tuple[Session, Form, Chain]]:
    """Those that can be loaded. `check_calls` tells of the others."""
    for file, form in calls_in(task):
        with suppress(TutorError):
            yield load_called(file, chain), form, (*chain, file)


def gives(task: Task, chain: Chain = ()) -> list[str]:
    """The names of a task's outputs."""
    own = [str(form.args[1]) for form in task.parts() if form.op == "read"]
    return own + [name for session, _, inner in _called(task, chain) for name in gives(session.task, inner)]


def needs(task: Task, chain: Chain = ()) -> set[str]:
    """The inputs that a task uses: all its names but those that it reads, and a loop's item.

    An input that a called task has gained since the call was taught is the caller's too, under the same name.
    """
    forms = list(task.parts())
    used = {str(form.args[0]) for form in forms if form.op == "input"}
    for session, form, inner in _called(task, chain):
        used |= needs(session.task, inner) - set(form.args[1::2])
    listed = any(form.operator.gives is Type.LIST for form in forms)
    return used - set(gives(task, chain)) - ({ITEM} if listed else set())


def secret_names(task: Task, own: Collection[str] = (), chain: Chain = ()) -> set[str]:
    """`own`, and every value of a task that one which it calls takes as a secret."""
    found = set(own)
    for session, form, inner in _called(task, chain):
        passed = dict(zip(form.args[1::2], form.args[2::2], strict=True))
        for name in secret_names(session.task, session.secrets, inner):
            if isinstance(source := passed.get(name, Form("input", name)), Form) and source.op == "input":
                found.add(str(source.args[0]))
    return found
