"""Give each run the same start. A new context is the sure way; wiping one window is many times quicker."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, Error, StorageState

from dsl.errors import TutorError
from tutor.browser.errors import BadStorage, BrowserClosed
from tutor.browser.script import DocumentGone, call, call_everywhere, page_script
from tutor.browser.storage import restore_session, session_items
from tutor.browser.windows import Windows

LEAVE_SECONDS = 3.0
DELIVERY_SECONDS = 0.5  # for a request from a page that is gone, whose end Playwright does not report
_STORES = "indexeddb,cache_storage,service_workers,file_systems,storage_buckets"


async def new_windows(browser: Browser, state: StorageState | None, *, headless: bool) -> Windows:
    try:
        context = await browser.new_context(storage_state=state, no_viewport=not headless)
        windows = Windows(context)
        await context.add_init_script(page_script())
        await windows.session((window := await context.new_page()).main_frame)
        await restore_session(window, state)
        windows.origins.clear()
        windows.traffic.forget()
    except Error as error:
        if state and browser.is_connected():
            raise BadStorage("The browser does not accept the cookies or storage in the saved login.") from error
        raise BrowserClosed from None
    return windows


async def wipe(windows: Windows, state: StorageState | None) -> bool:
    """Put back the first cookies and storage. False if the run went where a wipe cannot be sure to reach."""
    context = windows.context
    if windows.dialog or windows.crashed or windows.opened > 1 or not context.pages or len(windows.origins) != 1:
        return False
    if windows.traffic.authenticated:
        return False
    (origin,), window = windows.origins, windows.newest
    saved: Any = next((entry for entry in (state or {}).get("origins", []) if entry["origin"] == origin), {})
    if not window.url.startswith(f"{origin}/") or saved.get("indexedDB") or context.service_workers or window.workers:
        return False
    try:
        async with asyncio.timeout(LEAVE_SECONDS):
            await _leave(windows)
            items = saved.get("localStorage", []), session_items(state).get(origin, [])
            if windows.origins != {origin} or not await call(window.main_frame, "reset", *items):
                return False
            session = await windows.session(window.main_frame)
            await asyncio.gather(
                session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": _STORES}),
                session.send("Network.clearBrowserCookies"),
                session.send("Network.clearBrowserCache"),
            )
            if state and state["cookies"]:
                await context.add_cookies(state["cookies"])  # type: ignore[arg-type]
    except (Error, DocumentGone, TutorError, TimeoutError):
        return False
    windows.origins.clear()
    windows.traffic.forget()
    return True


async def close(windows: Windows) -> None:
    """Close a context, once a page that saves as it is left has had the chance to."""
    windows.on_empty = None
    with suppress(Error, DocumentGone, TutorError, TimeoutError):
        async with asyncio.timeout(LEAVE_SECONDS):
            if not windows.dialog:
                await _leave(windows)
                if await call(windows.newest.main_frame, "heardLastWords"):
                    await asyncio.sleep(DELIVERY_SECONDS)
    with suppress(Error):
        await windows.context.close()


async def _leave(windows: Windows) -> None:
    """Stop the page. If it has last words to say, let it say them on the way to a blank page of its origin."""
    windows.leaving, window = True, windows.newest
    if window.main_frame.child_frames:
        await call_everywhere(window, "retire")
    if await call(window.main_frame, "leave"):
        await window.wait_for_url(lambda url: url.startswith("blob:"), wait_until="commit")
