"""Reading and writing session.json. Loading runs no code, and nothing here changes a file that it cannot read."""

from __future__ import annotations

import json
from functools import partial
from pathlib import Path

import msgspec

from dsl.errors import FormSyntaxError
from dsl.forms import Form
from dsl.syntax import parse
from sessions import calls, private
from sessions.files import read_bytes, unused, write_private
from sessions.records import FORMAT, VERSION, SessionRecord, from_record, has_pages, to_record
from sessions.secrets import Secrets
from sessions.session import Session, SessionError


class _Stamp(msgspec.Struct):
    """What every version of the format has, so that a newer file is told apart from a damaged one."""

    format: str = ""
    version: int = 0


def load(path: Path | str) -> Session:
    data = read_bytes(Path(path))
    if not data.strip():
        raise SessionError(f"{path} is empty, so it is not a tutor session.")
    try:
        text = data.decode(json.detect_encoding(data))
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format != FORMAT:
            raise SessionError(f"{path} is not a tutor session. `tutor teach URL -o FILE` makes one.")
        if stamp.version > VERSION:
            raise SessionError(
                f"{path} was saved by a newer tutor (format {stamp.version}; this one reads up to {VERSION}). "
                "Upgrade tutor to use it."
            )
        whole = calls.found_from(Path(path).parent)
        record = msgspec.json.decode(
            text, type=SessionRecord, dec_hook=lambda *a: calls.in_form(decode_form(*a), whole)
        )
        return _with_pages(calls.in_actions(record, whole), Path(path))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise SessionError(f"{path} is damaged, or is not a tutor session: {error}.") from error


def _with_pages(record: SessionRecord, path: Path) -> Session:
    if not record.private:
        return from_record(record, lambda: record, str(path))
    data = private.find(path, record.private)  # read now, since a later save would take it away
    return from_record(record, None if data is None else partial(private.joined, record, data), str(path))


def save(session: Session, path: Path | str) -> None:
    """The pages go to the private folder first, so that a crash never leaves a session without them."""
    private.tidy(Path(path), _write(session, Path(path), Path(path)))


def _write(session: Session, path: Path, owner: Path) -> str:
    """Gives the name of the private part, which is kept in the folder of the session at `owner`."""
    relative = calls.seen_from(path.parent)
    record = calls.in_actions(to_record(session), relative)
    record, rest = private.parted(record) if has_pages(session) else (record, b"")
    if rest:
        private.keep(owner, record.private, rest)
    text = msgspec.json.encode(record, enc_hook=lambda form: str(calls.in_form(form, relative)))
    write_private(path, msgspec.json.format(text) + b"\n")
    return record.private


def back_up(path: Path, secrets: Secrets) -> Path:
    """Keep what is at `path` under a new name: byte for byte, unless it shows one of these secrets."""
    backup = unused(path.with_name(path.name + ".bak"))
    if secrets:
        try:
            old = load(path)
            if (hidden := secrets.hide_session(old)) is not old:
                _write(hidden, backup, path)
                return backup
        except SessionError:
            pass  # a damaged or newer file is kept as it is
    write_private(backup, read_bytes(path))
    return backup


def decode_form(_: type, text: object) -> Form:
    """msgspec's hook for any record that holds forms."""
    if not isinstance(text, str):
        raise TypeError("Expected a form as text")
    try:
        return parse(text, want=None)
    except FormSyntaxError as error:
        raise ValueError(str(error).rstrip(".")) from error
