"""The journal of a session's batches: which rows were started, and how each ended.

A row is on disk as started before its page is opened, so whatever is killed, it is never run again unasked. A row is
known by what it says, not by where it stands, so a sheet may be sorted, extended or corrected between runs. A
spreadsheet rewrites the numbers of every row when one is corrected, so a row is also known by its gist.
"""

from __future__ import annotations

import hashlib
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock
import msgspec

from dsl.errors import TutorError
from sessions.results import Result

CUT_OFF = "This row was cut off halfway, so the site may have part or all of it. Check there, then use --redo."
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS batches (id INTEGER PRIMARY KEY, task TEXT, sheet TEXT, content TEXT, complete INTEGER);
CREATE TABLE IF NOT EXISTS entries (batch INTEGER, key TEXT, spent INTEGER, result BLOB, PRIMARY KEY (batch, key));
CREATE TABLE IF NOT EXISTS written (digest TEXT PRIMARY KEY);
"""


_NUMBER = re.compile(r"\+?(?P<sign>-?)0*(?P<whole>\d+)(?:[.,](?P<part>\d+))?")


class JournalError(TutorError):
    title = "The batch cannot go on"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def row_keys(rows: Iterable[Mapping[str, str]]) -> list[str]:
    """A key for each row; equal rows are told apart by count. A hash can be guessed at, so pass no secrets."""
    seen: Counter[str] = Counter()
    keys = []
    for row in rows:
        content = digest(json.dumps(row, sort_keys=True).encode())
        seen[content] += 1
        gist = digest(json.dumps({name: _gist(text) for name, text in row.items()}, sort_keys=True).encode())
        keys.append(f"{content}.{seen[content]}/{gist}")
    return keys


def _gist(text: str) -> str:
    """What is left of a cell that a spreadsheet has opened and saved: 0012.50 is 12,5, and TRUE is true."""
    if not (number := _NUMBER.fullmatch(text)):
        return text.lower() if text.lower() in ("true", "false") else " ".join(text.split())
    part = number["part"] or ""
    # 1,000 may be a thousand.
    return f"{number['sign']}{number['whole']}.{part if len(part) == 3 else part.rstrip('0')}"


def _as_known(keys: Sequence[str], spent: set[str]) -> list[str]:
    """The keys that a batch has for these rows. A row takes the place of a spent one that is gone and had its gist."""
    exact = {key.partition("/")[0]: key for key in spent}
    known = [exact.get(key.partition("/")[0], key) for key in keys]
    gone: dict[str, list[str]] = {}
    for key in sorted(spent.difference(known), reverse=True):
        gone.setdefault(key.partition("/")[2], []).append(key)
    return [alike.pop() if key not in spent and (alike := gone.get(key.partition("/")[2])) else key for key in known]


def _spent(database: sqlite3.Connection, batch: int) -> set[str]:
    return {key for (key,) in database.execute("SELECT key FROM entries WHERE batch = ? AND spent", (batch,))}


@dataclass(frozen=True)
class Journal:
    """One batch's entries. An entry is spent if its row is done, or may have changed something."""

    database: sqlite3.Connection
    batch: int
    keys: Sequence[str]

    def earlier(self, row: int) -> Result | None:
        """How the row ended before, unless it is safe to run: it never started, or stopped before acting."""
        query = "SELECT result FROM entries WHERE batch = ? AND key = ? AND spent"
        found = self.database.execute(query, (self.batch, self.keys[row - 1])).fetchone()
        return msgspec.structs.replace(msgspec.json.decode(found[0], type=Result), row=row) if found else None

    def start(self, row: int) -> None:
        """Write down the worst, which stands unless the row is seen to end."""
        self.finish(Result(row, "failed", reason=CUT_OFF, acted=True))

    def finish(self, result: Result) -> None:
        spent = result.acted or result.status == "done"
        entry = (self.batch, self.keys[result.row - 1], spent, msgspec.json.encode(result))
        self.database.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", entry)

    def mark_complete(self) -> None:
        self.database.execute("UPDATE batches SET complete = 1 WHERE id = ?", (self.batch,))

    def claim(self, content: bytes) -> None:
        """Remember a results file as tutor's own, which may be replaced as long as nobody has changed it."""
        self.database.execute("INSERT OR IGNORE INTO written VALUES (?)", (digest(content),))

    def wrote(self, content: bytes) -> bool:
        return bool(self.database.execute("SELECT 1 FROM written WHERE digest = ?", (digest(content),)).fetchone())


@contextmanager
def open_journal(
    folder: Path, task: str, sheet: str, keys: Sequence[str], *, resume: bool = False, afresh: bool = False
) -> Iterator[Journal]:
    """Take up the batch that these rows belong to, or begin one, and keep other runs out of it.

    `task` is a digest of the task and `sheet` the sheet's full path. `resume` and `afresh` say what to do with rows
    that were finished before the task was changed.
    """
    path = folder / "journal.db"
    with ExitStack() as stack:
        try:
            path.touch(0o600)
            database = stack.enter_context(closing(sqlite3.connect(path, timeout=30, isolation_level=None)))
            database.executescript(SCHEMA)
            with database:
                database.execute("BEGIN IMMEDIATE")
                content = digest(" ".join(sorted(keys)).encode())
                batch = _find_batch(database, task, sheet, content, keys, resume, afresh)
                query = "INSERT OR REPLACE INTO batches VALUES (?, ?, ?, ?, 0)"
                batch = database.execute(query, (batch, task, sheet, content)).lastrowid
                assert batch is not None
                keys = _as_known(keys, _spent(database, batch))
                stack.enter_context(filelock.FileLock(folder / f"batch-{batch}.lock", timeout=0, mode=0o600))
        except filelock.Timeout as error:
            raise JournalError("Another tutor is running these rows now. Wait until it has ended.") from error
        except (OSError, sqlite3.Error) as error:
            raise _unusable(path, error) from error
        try:
            yield Journal(database, batch, keys)
        except sqlite3.Error as error:
            raise _unusable(path, error) from error


def _unusable(path: Path, error: Exception) -> JournalError:
    return JournalError(f"The journal {path} cannot be used ({error}). Without it, a row could be run twice.")


def _find_batch(
    database: sqlite3.Connection, task: str, sheet: str, content: str, keys: Sequence[str], resume: bool, afresh: bool
) -> int | None:
    query = "SELECT id, task, sheet, content, complete FROM batches ORDER BY task = ? DESC, sheet = ? DESC, id DESC"
    for batch, its_task, its_sheet, its_content, complete in database.execute(query, (task, sheet)).fetchall():
        if its_task == task and (its_sheet == sheet or its_content == content):
            return int(batch)
        spent = _spent(database, batch)
        if not (shared := spent.intersection(_as_known(keys, spent))):
            continue
        if its_task == task:
            # Under another name, it is the same work if it goes on with an unfinished sheet or extends a finished one.
            if not complete or shared == spent:
                return int(batch)
        elif resume:
            return int(batch)
        elif not afresh and not (complete and len(shared) == len(keys)):
            raise JournalError(
                f"The task has changed since {len(shared):,} of these {len(keys):,} rows were run. "
                "Add --resume to leave those as they are, or --redo all to run them again."
            )
    return None
