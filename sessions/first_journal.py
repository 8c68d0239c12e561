"""Journals in format 1, which kept a digest of each row that had been tried, and no names."""

from __future__ import annotations

import json
import re
import secrets
import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from sessions.journal import Heading, Line, TaskMark, digest, put_heading
from sessions.likeness import Said, pair_off

_NUMBER = re.compile(r"\+?(?P<sign>-?)0*(?P<whole>\d+)(?:[.,](?P<part>\d+))?")


def upgrade(database: sqlite3.Connection, changed: float) -> None:
    """Copy any batches of format 1 into the present tables, once. `changed` is when the file was last written."""
    if database.execute("PRAGMA user_version").fetchone()[0]:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'batches'").fetchone():
            for batch, task, sheet, content, complete in database.execute("SELECT * FROM batches").fetchall():
                name, mark, salt = f"{Path(sheet).stem}-{batch}", TaskMark(worded=task), secrets.token_hex(8)
                heading = Heading(name, mark, "", sheet, changed, salt, content=content, partial=not complete)
                put_heading(database, batch, heading)
            database.execute(
                "INSERT INTO lines (batch, listed, spent, result, key) "
                "SELECT batch, 1, spent, result, key FROM entries ORDER BY rowid"
            )
        database.execute("PRAGMA user_version = 2")


def content_of(rows: Sequence[Said]) -> str:
    seen: Counter[str] = Counter()
    keys = []
    for row in rows:
        seen[exact := _digest(row)] += 1
        keys.append(f"{exact}.{seen[exact]}/{_gist(row)}")
    return digest(" ".join(sorted(keys)).encode())


def match_keys(lines: Mapping[int, Line], rows: Mapping[int, Said]) -> dict[int, int]:
    """For each row, the line that has its key. The start address was part of that, with or without its last slash."""
    found: dict[int, int] = {}
    for of_line, of_row in (
        (lambda line: line.key.partition(".")[0], _digest),
        (lambda line: line.key.partition("/")[2], _gist),
        (lambda line: line.key.partition("/")[2], lambda row: _gist(_with_other_slash(row))),
    ):
        taken = set(found.values())
        free = {place: line for place, line in lines.items() if place not in taken}
        found |= pair_off(free, {number: row for number, row in rows.items() if number not in found}, of_line, of_row)
    return found


def _with_other_slash(row: Said) -> Said:
    url = row.get("start_url", "")
    return {**row, "start_url": url[:-1] if url.endswith("/") else f"{url}/"}


def _digest(row: Said) -> str:
    return digest(json.dumps(row, sort_keys=True).encode())


def _gist(row: Said) -> str:
    def cell(text: str) -> str:
        if not (number := _NUMBER.fullmatch(text)):
            return text.lower() if text.lower() in ("true", "false") else " ".join(text.split())
        part = number["part"] or ""
        return f"{number['sign']}{number['whole']}.{part if len(part) == 3 else part.rstrip('0')}"

    return _digest({name: cell(text) for name, text in row.items()})
