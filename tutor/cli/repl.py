"""`tutor repl`: teaching at a plain prompt."""

from pathlib import Path
from typing import Annotated

import typer

from tutor.cli.frame import BackendOption, HeadlessOption, StorageOption
from tutor.cli.teach import in_notebook


def repl(
    url: Annotated[str, typer.Argument(metavar="URL", help="The page to start on, or a session file to resume.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="SESSION.json", help="Where to save. By default, a new session.json."),
    ] = None,
    backend: BackendOption = None,
    headless: HeadlessOption = False,
    storage: StorageOption = None,
) -> None:
    """Teach a task at a plain prompt, with the notebook's commands."""
    in_notebook(url, output, backend, headless, storage, repl=True)
