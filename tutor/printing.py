"""Printing text that came from a page or a person, with nothing left in it that a terminal would obey."""

import sys


def plain(text: str) -> str:
    """As one line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else repr(c)[1:-1] for c in text)


def tell(text: str = "") -> None:
    """A result, on standard output. It may have several lines."""
    print(*map(plain, text.split("\n")), sep="\n", flush=True)


def note(text: str) -> None:
    """Anything else, on standard error."""
    print(*map(plain, text.split("\n")), sep="\n", file=sys.stderr, flush=True)


def has_terminal() -> bool:
    """Whether there is a person to ask."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
