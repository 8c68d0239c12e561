"""Saved logins, in the format of Playwright's storage state."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, cast

import msgspec
from playwright.async_api import StorageState

from sessions.files import check_writable, write_private
from tutor.browser.errors import BadStorage


class _Item(msgspec.Struct):
    name: str
    value: str


class _Origin(msgspec.Struct):
    origin: str
    localStorage: list[_Item]


class _Storage(msgspec.Struct):
    cookies: list[_Item]
    origins: list[_Origin] = []


def read_storage(path: Path) -> StorageState:
    try:
        state = json.loads(path.read_bytes())
        msgspec.convert(state, _Storage)
    except OSError as error:
        raise BadStorage(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, msgspec.ValidationError) as error:
        raise BadStorage(f"{path} is not a Playwright storage file: {error}.") from None
    return cast(StorageState, {"origins": [], **state})


def check_replaceable(path: Path) -> None:
    """Only an earlier login may be saved over."""
    check_writable(path)
    if path.exists() and path.stat().st_size:
        try:
            read_storage(path)
        except BadStorage:
            raise BadStorage(f"{path} is not a saved login, so it is not replaced. Name another file.") from None


def write_storage(state: Any, path: Path) -> None:
    write_private(path, json.dumps(state, indent=1).encode())
