"""`tutor export` and `tutor import`: a task as a Playwright script, and a Recorder flow as a lesson."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dsl.errors import TutorError
from tutor.printing import note, tell


class Target(StrEnum):
    PLAYWRIGHT = "playwright"


def export(
    session: Annotated[Path, Argument(metavar="SESSION.json", help="The session that was taught.")],
    to: Annotated[Target, Option(help="The kind of script.")] = Target.PLAYWRIGHT,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="SCRIPT.py", help="Where to write it. By default, it is printed.")
    ] = None,
) -> None:
    """Write a task as a Python script that needs only Playwright."""
    from sessions import store
    from tutor.export import to_playwright

    script = to_playwright(store.load(session))
    if output:
        _write(output, script.text, session)
    else:
        tell(script.text)
    if script.gaps:
        raise TutorError("\n".join([*script.gaps, "The script does nothing until you have written these steps in it."]))


def import_flow(
    flow: Annotated[Path, Argument(metavar="FLOW.json", help="A Chrome DevTools Recorder flow, exported as JSON.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="LESSON", help="Where to write. By default, beside the flow.")
    ] = None,
    secrets: Annotated[
        list[str] | None, Option("--secret", metavar="FIELD", help="Part of the name of a field that is secret too.")
    ] = None,
) -> None:
    """Turn a Chrome DevTools Recorder flow into a lesson, to which you add the sentences."""
    from sessions import flows
    from sessions.files import decoded, read_bytes, unused
    from tutor.batch.credentials import variable

    try:
        imported = flows.import_flow(decoded(read_bytes(flow)), secrets or ())
    except UnicodeError:
        raise TutorError(f"{flow} is not in UTF-8. Save it so, or export it from the Recorder again.") from None
    output = output or unused(flow.with_suffix(".lesson"))
    _write(output, imported.lesson, flow)
    if imported.inputs:
        tell(f"Inputs: {', '.join(imported.inputs)}. If one is a secret, import again with --secret FIELD.")
    for name in imported.secrets:
        tell(f"The secret {name} is not in the lesson: set {variable(name)}. The flow still holds it, so delete that.")
    tell(f"Add the sentences, and then: tutor teach {shlex.quote(imported.url)} --script {shlex.quote(str(output))}")


def _write(path: Path, text: str, source: Path) -> None:
    """A script is there to be edited, so what it replaces is kept."""
    from sessions.files import read_bytes, unused, write_private
    from sessions.outputs import check_output

    if path.exists() and path.samefile(source):
        raise TutorError(f"{path} is the file to read. Give -o another name.")
    if not (path.is_file() and read_bytes(path) == text.encode()):
        check_output(path)
    if path.exists() and (old := read_bytes(path)) != text.encode():
        write_private(backup := unused(path.with_name(path.name + ".bak")), old)
        note(f"What {path} held before is in {backup}.")
    write_private(path, text.encode())
    tell(f"Wrote {path}.")
