"""The folder for a run's files, and the names that they get there."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryFile

from dsl.errors import TutorError
from sessions.secrets import Secrets
from tutor.batch.rows import GOAL, URL, Row

_LABEL = 40  # characters of a row's value


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise TutorError(f"Files cannot be saved in {folder}: {error.strerror}.") from None
    return folder.resolve()


def name_for(row: Row, suggested: str) -> str:
    """`row 3 - Ann Lee - invoice.pdf`. The tab makes it safe as a file's name, and one that no other file has."""
    values = (" ".join(value.split()) for name, value in row.public.items() if name not in (URL, GOAL))
    label = next(filter(None, values), "")[:_LABEL]
    return " - ".join(filter(None, [f"row {row.number}", label, Secrets(row.hidden).hide(suggested)]))
