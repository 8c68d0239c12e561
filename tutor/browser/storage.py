"""Saved logins, in the format of Playwright's storage state."""

from __future__ import annotations

import json
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, cast

import msgspec
from playwright.async_api import StorageState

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


def write_storage(state: Any, path: Path) -> None:
    """The file is readable by its owner alone from its first byte, as every temporary file is."""
    try:
        with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, prefix=path.name, delete=False) as file:
            json.dump(state, file, indent=1)
        Path(file.name).replace(path)
    except OSError as error:
        raise BadStorage(f"Cannot write {path}: {error.strerror}.") from None
