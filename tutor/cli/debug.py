"""`tutor debug`: why each step is read as it is, with no browser."""

from pathlib import Path
from typing import Annotated

import typer

from dsl.errors import TutorError
from tutor.cli.frame import BackendOption
from tutor.printing import has_terminal, note, tell


def debug(
    session: Annotated[Path, typer.Argument(metavar="SESSION.json", help="The session that was taught.")],
    step: Annotated[str | None, typer.Option(metavar="N", help="Start at this step, such as 2 or 2.1.")] = None,
    stop: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Start where a replay stopped; 1 is the latest stop.")
    ] = None,
    backend: BackendOption = None,
    as_text: Annotated[bool, typer.Option("--text", help="Print it, as with no terminal.")] = False,
    iterations: Annotated[bool, typer.Option("--iterations", help="Print every iteration, not only the last.")] = False,
) -> None:
    """Step through the evidence for each reading, and see why a replay stopped."""
    from learners.backends import load_backend
    from sessions import stops, store
    from tutor.debug.subjects import of_stop, taught

    loaded, kept, news = store.load(session), [], False
    steps = taught(loaded)
    for path in stops.kept(session):
        try:
            kept.append(of_stop(loaded, stops.load_stop(path)))
            news |= path.stat().st_mtime > session.stat().st_mtime
        except TutorError as error:
            note(f"Warning: {error}")
    if not steps:
        raise TutorError(f"{session} has no steps yet. Teach it some with `tutor teach`.")
    chosen = [one for one in steps if step in (one.title, one.title.partition(".")[0])]
    if step and not chosen:
        raise TutorError(f"There is no step {step}. There are: {', '.join(dict.fromkeys(s.title for s in steps))}.")
    if stop and stop > len(kept):
        raise TutorError(f"There is no stop {stop}: {len(kept)} of this session's stops are on record.")
    chosen += [kept[stop - 1]] if stop else []
    latest = kept[:1] if news else []  # a stop since the last change is what the person has come about
    if as_text or iterations or not has_terminal():
        from tutor.debug.report import report

        tell(report(loaded, chosen or latest + steps, load_backend(backend or loaded.backend), every_frame=iterations))
    else:
        from tutor.debug.screen import Debugger, DebuggerApp

        subjects = steps + kept
        DebuggerApp(Debugger(loaded, subjects, subjects.index((chosen or latest or steps)[0]), backend)).run()
