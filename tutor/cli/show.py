"""`tutor show`: a taught task in English, with no browser."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tutor.printing import tell


def show(
    session: Annotated[Path, typer.Argument(metavar="SESSION.json", help="The session that was taught.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Print a task as an outline, with the words that it made no use of."""
    from dsl.english import outline
    from dsl.tasks import Stop
    from sessions import store
    from tutor.teaching.views import account

    loaded = store.load(session)
    if not as_json:
        tell("\n".join(account(loaded)))
        return
    stops = [node for node in loaded.task.body if isinstance(node, Stop)]
    unexplained = [stop.words for stop in stops if stop.words]
    replayable = bool(loaded.task.body) and not stops
    print(json.dumps({"outline": outline(loaded.task), "unexplained": unexplained, "replayable": replayable}))
