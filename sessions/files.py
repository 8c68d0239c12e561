"""Reading text however it was saved, writing so that a crash loses nothing, and choosing names that are free."""

from __future__ import annotations

from itertools import count
from pathlib import Path

from dsl.errors import TutorError


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise TutorError(f"{path} cannot be read: {error.strerror}.") from error


def decoded(data: bytes, source: str) -> str:
    import chardet  # slow to import, and replaying one run needs none

    # Plain text such as "+AGEAYgBj-" happens to be valid in these two.
    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, exclude_encodings=("utf-7", "hz"))
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise TutorError(f"{source} is not a text file. Save it as UTF-8.") from error


def write_private(path: Path, data: bytes) -> None:
    """Replace the file atomically, readable by its owner only: what tutor saves holds the text of private pages."""
    from boltons.fileutils import atomic_save  # a run that only reads should not pay for the import

    try:
        with atomic_save(str(path.resolve()), file_perms=0o600, overwrite_part=True) as file:
            assert file is not None  # its stub says that it may be
            file.write(data)
    except OSError as error:
        raise TutorError(f"{path} cannot be written: {error.strerror}.") from error


def unused(path: Path) -> Path:
    """`path` if nothing has that name, else the first free one of name-2, name-3 and so on."""
    names = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(name for name in names if not name.exists())


def check_writable(path: Path) -> None:
    """Refuse, before any work is done, a path that saving would fail on."""
    if path.is_dir():
        raise TutorError(f"{path} is a folder. Name a file, such as {path / 'session.json'}.")
    if not path.parent.is_dir():
        raise TutorError(f"{path} cannot be written: there is no folder {path.parent}.")
