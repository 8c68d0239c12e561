"""`tutor rank`: what one sentence would do on a page."""

from typing import Annotated

import typer

from tutor.cli.frame import BackendOption, GoalOption, HeadlessOption, StorageOption
from tutor.printing import tell


def rank(
    url: Annotated[str, typer.Argument(metavar="URL", help="The page.")],
    sentence: Annotated[str, typer.Argument(metavar="SENTENCE", help="One step, in words.")],
    goal: GoalOption = None,
    backend: BackendOption = None,
    headless: HeadlessOption = False,
    storage: StorageOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Rank what a sentence may mean on a page. Nothing is done."""
    import asyncio

    from tutor.teaching.reading import read_sentence

    ranked = asyncio.run(
        read_sentence(url, sentence, goal=goal or "", backend=backend, headless=headless, storage=storage)
    )
    tell(ranked.as_json() if as_json else str(ranked))
