"""What a file holds, as far as it takes to keep an output from replacing somebody's work."""

from __future__ import annotations

import re
from pathlib import Path

from dsl.errors import TutorError
from sessions.files import check_writable
from sessions.lessons import USAGES

SESSION = "a session"
_BY_SUFFIX = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods"], "a sheet"),
    ".lesson": "a lesson",
    ".txt": "a lesson or a sheet",
}
_BY_CONTENT = {
    SESSION: rb'"format":\s*"tutor session"',
    "a saved login": rb'^\W*"cookies":',
    "a lesson": rb"(?m)^\W{0,3}/(?:%b)\s" % "|".join(USAGES).encode(),
}


def check_output(path: Path, *, replaces: str = "") -> None:
    """Refuse a path that cannot be written, or that holds any kind of work but the one which the output `replaces`."""
    check_writable(path)
    if not path.is_file():
        return
    with path.open("rb") as file:
        head = file.read(1 << 16).replace(b"\0", b"")  # which leaves the ASCII of UTF-16 too
    kinds = (kind for kind, pattern in _BY_CONTENT.items() if re.search(pattern, head))
    if head and (kind := next(kinds, _BY_SUFFIX.get(path.suffix.lower(), replaces))) != replaces:
        raise TutorError(f"{path} is {kind}, so it is not replaced. Name another file.")
