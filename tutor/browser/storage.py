"""Saved logins, in the format of Playwright's storage state."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import msgspec
from playwright.async_api import BrowserContext, Error, StorageState
from playwright.async_api import Page as Window

from sessions.files import check_writable, write_private
from tutor.browser.errors import BadStorage
from tutor.browser.looks import FRAME_SECONDS

_READ_SESSION = "[location.origin, Object.entries(sessionStorage).map(([name, value]) => ({name, value}))]"


class _Item(msgspec.Struct):
    name: str
    value: str


class _Origin(msgspec.Struct):
    origin: str
    localStorage: list[_Item]


class _TabOrigin(msgspec.Struct):
    origin: str
    items: list[_Item]


class _Storage(msgspec.Struct):
    cookies: list[_Item]
    origins: list[_Origin] = []
    sessionStorage: list[_TabOrigin] = []  # Playwright does not keep it, and passes over the key


async def capture(context: BrowserContext) -> StorageState:
    """The cookies and storage, with the sessionStorage of the documents that are open."""
    kept: dict[str, object] = {}
    for frame in (frame for window in context.pages for frame in window.frames if frame.url.startswith("http")):
        with suppress(Error, TimeoutError):  # a frame may be denied storage, or hang
            origin, items = await asyncio.wait_for(frame.evaluate(_READ_SESSION), FRAME_SECONDS)
            kept |= {origin: items} if items else {}
    state = await context.storage_state(indexed_db=True)
    listed = [{"origin": origin, "items": items} for origin, items in kept.items()]
    return cast(StorageState, {**state, "sessionStorage": listed} if listed else state)


def session_items(state: StorageState | None) -> dict[str, list[object]]:
    """A saved login's sessionStorage, by origin."""
    return {entry["origin"]: entry["items"] for entry in cast(Any, state or {}).get("sessionStorage", [])}


async def restore_session(window: Window, state: StorageState | None) -> None:
    """Only a document can write sessionStorage, so each origin is opened as a blank page that no site is asked for."""
    if not (saved := session_items(state)):
        return
    await window.route("**/*", lambda route: route.fulfill(content_type="text/html", body=""))
    for origin, items in saved.items():
        await window.goto(origin)
        await window.evaluate("items => items.forEach(({name, value}) => sessionStorage.setItem(name, value))", items)
    await window.goto("about:blank")
    await window.unroute_all()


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
