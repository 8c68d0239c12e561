"""`tutor bench`: the benchmarks. Each command imports what it needs inside its function."""

import typer

bench = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Measure tutor.")


@bench.command()
def capture() -> None:
    """Teach the corpus's lessons again in a browser, and keep them for training and measuring."""
    from tutor.bench.capture import captured
    from tutor.printing import note, tell

    tell(f"Captured {len(captured(afresh=True, report=note))} lessons.")
