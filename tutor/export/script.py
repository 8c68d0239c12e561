"""The whole script: a header, the task as the function `run`, the helpers that it calls, and a command line."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from dsl.errors import TutorError
from dsl.forms import Form, Scene
from dsl.inverse import attempt
from dsl.page import Page
from dsl.tasks import ForEach, Step, Task, walk
from learners.expectations.inputs import texts_from
from sessions.session import Session
from tutor.batch.credentials import variable
from tutor.export.inlining import inlined
from tutor.export.lowering import lowered
from tutor.export.source import Inexpressible, Names, comment, free_names, indented, literal, reserved, support
from tutor.export.statements import Statements
from tutor.export.values import PLACEHOLDER, Expressions, Variables

_HEADER = '''"""A task that was taught to tutor, as a Playwright script. It needs only `pip install playwright`.

Run it with --help to see its inputs, or import it and call `run` with a page.
"""'''


@dataclass(frozen=True)
class Script:
    text: str
    gaps: list[str]  # a sentence for each step that it cannot express


def to_playwright(session: Session) -> Script:
    if not session.task.body:
        raise TutorError("This task has no steps yet. Teach it some with `tutor teach`.")
    session = inlined(session)
    session = replace(session, task=lowered(session.task, [one.scene for cell in session.cells for one in cell.shown]))
    # A first draft shows which names are free, so that an input called "number" can usually keep its name.
    draft = Statements(Variables(session, _lists(session.task))).task()
    called = free_names(ast.parse("\n".join(draft))) | {"Site", "content", "quote", "asked", "all_entered"}
    variables = Variables(session, _lists(session.task), Names(called & reserved()))
    statements = Statements(variables)
    body = [*_whole_inputs(variables), *statements.task()]
    used = free_names(ast.parse("\n".join(body)))
    parts = [line for name, line in variables.parts.values() if name in used]
    reads_request = bool(parts) or "goal" in used
    opening = [*_opening(variables, reads_request), *parts]
    if statements.gaps:  # work that cannot be finished is not begun
        opening.insert(0, f"raise Stopped({literal(statements.gaps[0])})  # TODO: remove once each step is written")
    values = "".join(f", {parameter}" for parameter in variables.names.given.values())
    lists = ", ".join(f"{literal(name)}: []" for name in sorted(variables.lists))
    run = [
        *_signature(variables, reads_request),
        '    """Do the task once, and give what was read."""',
        f"    outputs = {{{lists}}}",
        f"    with Site(page{values}) as site:",
        *indented(indented([*opening, *body])),
        "    return outputs",
    ]
    code = "\n".join([*_constants(session, reads_request), "", "", *run])
    ending = f'if __name__ == "__main__":\n    {_call(variables)}'
    imports, helpers = support(f"{code}\n{ending}")
    text = (
        f"{_HEADER}\n\n{imports}\n\n{code}\n\n\n# What follows is the same for any task.\n\n{helpers}\n\n\n{ending}\n"
    )
    return Script(text, statements.gaps)


def _whole_inputs(variables: Variables) -> Iterator[str]:
    """An input that no step uses is no parameter. One that the lesson entered in pieces must be entered whole."""
    task, expressions = variables.session.task, Expressions(variables, [])
    for uses in (one for one in task.expects if one.whole):
        pieces, taught = texts_from(task, uses.name), Scene(Page.of([]), "", {uses.name: uses.taught})
        with suppress(Inexpressible):  # its step is then named as one that is missing
            if pieces and all(attempt(taught, piece) is not None for piece in pieces):
                yield f"all_entered({', '.join(map(expressions.of, [Form('input', uses.name), *pieces]))})"


def _lists(task: Task) -> frozenset[str]:
    """The outputs that are read in a loop, or by more than one step."""
    looped = [inner for node in task.nodes() if isinstance(node, ForEach) for inner in walk(node.body)]
    forms = (node.readings[0].form for node in (*task.nodes(), *looped) if isinstance(node, Step) and node.readings)
    counts = Counter(str(form.args[1]) for form in forms if form.op == "read")
    return frozenset(name for name, count in counts.items() if count > 1)


def _has_default_goal(session: Session) -> bool:
    return not session.request_selector and not PLACEHOLDER.search(session.request)


def _constants(session: Session, reads_request: bool) -> list[str]:
    lines = [f"URL = {literal(session.url)}"]
    if reads_request and _has_default_goal(session):
        lines.append(f"GOAL = {literal(session.request)}")
    if session.origins:
        lines.append(f"SECRET_ORIGINS = [{', '.join(map(literal, sorted(session.origins)))}]")
    return lines


def _opening(variables: Variables, reads_request: bool) -> list[str]:
    session, address = variables.session, "url"
    for name in PLACEHOLDER.finditer(session.url):
        address += f'.replace({literal(name[0])}, quote({variables.names[name[1]]}, safe=""))'
    lines = [f"page.goto({address})", "page = site.settle()"]
    if session.request_selector:
        *frames, inner = (f".locator({literal(part)})" for part in session.request_selector.split(" >>> "))
        lines.append(f"request = page{''.join(f'{frame}.first.content_frame' for frame in frames)}{inner}.first")
        lines += ["goal = goal or content(request)"] * reads_request
    return lines


def _signature(variables: Variables, reads_request: bool) -> list[str]:
    session, lines = variables.session, ["def run(", "    page: Page,", "    *,"]
    for name, parameter in variables.names.given.items():
        remark = "A secret" if name in session.secrets else f"Taught with {session.inputs.get(name, '')}"
        lines.append(f"    {parameter}: str,  {comment(remark[:80])[0]}")
    if reads_request:
        default = " = GOAL" if _has_default_goal(session) else ' = ""' if session.request_selector else ""
        lines.append(f"    goal: str{default},")
    return [*lines, "    url: str = URL,", ") -> dict:"]


def _call(variables: Variables) -> str:
    session = variables.session
    secrets = [(parameter, name) for name, parameter in variables.names.given.items() if name in session.secrets]
    listed = ", ".join(f"{literal(parameter)}: {literal(variable(name))}" for parameter, name in secrets)
    return f"main(run, secrets={{{listed}}})"
