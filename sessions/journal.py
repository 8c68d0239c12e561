"""A journal of batches: the rows of each, which of them were started, and how each ended.

A row is on disk as started before its page is opened, so whatever is killed, it is never run again unasked.
"""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from dsl.errors import TutorError
from sessions.likeness import Said
from sessions.results import Result

FILE = "journal.db"
CUT_OFF = "This row was cut off halfway, so the site may have part or all of it. Check there, then use --redo."
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS headings (id INTEGER PRIMARY KEY, heading BLOB);
CREATE TABLE IF NOT EXISTS lines (
    id INTEGER PRIMARY KEY, batch INTEGER, said BLOB, listed INTEGER, spent INTEGER, seal TEXT, result BLOB, key TEXT
);
CREATE INDEX IF NOT EXISTS lines_of_a_batch ON lines (batch);
CREATE TABLE IF NOT EXISTS written (digest TEXT PRIMARY KEY);
"""


class JournalError(TutorError):
    title = "The batch cannot go on"


class TaskMark(Struct, frozen=True):
    """How a task is known again."""

    forms: str = ""  # a digest of all that it does
    outline: tuple[str, ...] = ()  # a line for each step, whatever its words and reading
    commits: tuple[str, ...] = ()  # the lines of the steps that change something
    worded: str = ""  # the digest by which journal format 1 knew it


class Heading(Struct, frozen=True):
    """A batch, as it was when it last ran. Times are seconds since the epoch."""

    name: str
    task: TaskMark
    site: str  # the start address; empty where each row has its own
    sheet: str  # the full path; empty for rows from no file
    ran: float
    salt: str
    nearby: str = ""  # the sheet's path from the journal, which holds when the two are moved together
    worksheet: str = ""
    redo: str = ""  # what --redo asked for, until all of that has been tried
    content: str = ""  # from format 1, which did not keep the rows: a digest of them
    partial: bool = False  # from format 1: it had further rows that were not done


@dataclass(frozen=True)
class Line:
    """A row of a batch. It is spent if it is done, or may have changed something."""

    id: int
    said: Said | None  # None from format 1, which kept only a `key`
    listed: bool  # whether it was in the sheet when the batch last ran
    spent: bool
    seal: str
    result: Result | None
    key: str

    @property
    def done(self) -> bool:
        return self.spent and self.result is not None and self.result.status == "done"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def seal(secrets: Said, salt: str) -> str:
    """Enough to tell that a row's secrets have changed. It is slow to guess at, and too short to confirm a guess."""
    return _seal(json.dumps(sorted(secrets.values())), salt) if secrets else ""


@cache
def _seal(text: str, salt: str) -> str:
    return hashlib.scrypt(text.encode(), salt=salt.encode(), n=1 << 12, r=8, p=1, dklen=3).hex()


@contextmanager
def connect(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / FILE
    if not path.exists():
        path.touch(0o600)
    with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
        database.executescript(SCHEMA)
        yield database


def headings(database: sqlite3.Connection) -> dict[int, Heading]:
    found = database.execute("SELECT id, heading FROM headings")
    return {batch: msgspec.json.decode(heading, type=Heading) for batch, heading in found}


def put_heading(database: sqlite3.Connection, batch: int | None, heading: Heading) -> int:
    query = "INSERT OR REPLACE INTO headings VALUES (?, ?)"
    return database.execute(query, (batch, msgspec.json.encode(heading))).lastrowid or 0


def lines(database: sqlite3.Connection, batch: int) -> list[Line]:
    query = "SELECT id, said, listed, spent, seal, result, key FROM lines WHERE batch = ? ORDER BY id"
    return [
        Line(line, said and msgspec.json.decode(said), bool(listed), bool(spent), sealed or "", _result(result), key)
        for line, said, listed, spent, sealed, result, key in database.execute(query, (batch,))
    ]


def list_rows(
    database: sqlite3.Connection, batch: int, rows: Sequence[Said], known: dict[int, int], *, only: bool
) -> list[int]:
    """List rows in a batch, and give the line of each. `known` has the lines that are there, by row number."""
    if only:
        database.execute("UPDATE lines SET listed = 0 WHERE batch = ?", (batch,))
    found = []
    for number, row in enumerate(rows, 1):
        said = msgspec.json.encode(row)
        if number in known:
            database.execute("UPDATE lines SET said = ?, listed = 1 WHERE id = ?", (said, known[number]))
            found.append(known[number])
        else:
            query = "INSERT INTO lines (batch, said, listed, spent) VALUES (?, ?, 1, 0)"
            found.append(database.execute(query, (batch, said)).lastrowid or 0)
    database.execute("DELETE FROM lines WHERE batch = ? AND NOT listed AND NOT spent", (batch,))
    return found


def _result(data: bytes | None) -> Result | None:
    return None if data is None else msgspec.json.decode(data, type=Result)


@dataclass
class Journal:
    """One batch, open for running. Rows are given by their number in the sheet."""

    database: sqlite3.Connection
    batch: int
    heading: Heading
    lines: Sequence[int]
    secrets: Sequence[Said]
    begun: bool  # whether this run began it

    def last(self, row: int) -> tuple[Result | None, bool]:
        """How the row ended when it was last tried, and whether that spent it."""
        query = "SELECT result, spent FROM lines WHERE id = ?"
        data, spent = self.database.execute(query, (self.lines[row - 1],)).fetchone()
        result = _result(data)
        return result and msgspec.structs.replace(result, row=row), bool(spent)

    def earlier(self, row: int) -> Result | None:
        """How the row ended before, unless it is safe to run: it never started, or stopped before acting."""
        result, spent = self.last(row)
        return result if spent else None

    def start(self, row: int) -> None:
        """Write down the worst, which stands unless the row is seen to end."""
        self.finish(Result(row, "failed", reason=CUT_OFF, acted=True))

    def finish(self, result: Result) -> None:
        spent, sealed = result.acted or result.status == "done", seal(self.secrets[result.row - 1], self.heading.salt)
        entry = (spent, sealed, msgspec.json.encode(result), self.lines[result.row - 1])
        self.database.execute("UPDATE lines SET spent = ?, seal = ?, result = ? WHERE id = ?", entry)

    def free(self, rows: Collection[int], redo: str) -> None:
        """Make rows untried again, all at once, so that a redo is resumed like any other run."""
        with self.database:
            self.database.execute("BEGIN IMMEDIATE")
            query = "UPDATE lines SET spent = 0, result = NULL WHERE id = ?"
            self.database.executemany(query, [(self.lines[row - 1],) for row in rows])
            self.note_redo(redo)

    def note_redo(self, redo: str) -> None:
        self.heading = msgspec.structs.replace(self.heading, redo=redo)
        put_heading(self.database, self.batch, self.heading)

    def claim(self, content: bytes) -> None:
        """Remember a results file as tutor's own, which may be replaced as long as nobody has changed it."""
        self.database.execute("INSERT OR IGNORE INTO written VALUES (?)", (digest(content),))

    def wrote(self, content: bytes) -> bool:
        return bool(self.database.execute("SELECT 1 FROM written WHERE digest = ?", (digest(content),)).fetchone())
