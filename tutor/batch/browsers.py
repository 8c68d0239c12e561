"""The one browser that a process's rows share. It starts before it is needed, and again after a crash."""

from __future__ import annotations

import asyncio
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from tutor.browser import Browser, Tab, launch


class Browsers:
    def __init__(self, *, headless: bool, profile: Path | None = None) -> None:
        self._headless, self._profile = headless, profile
        self._stack = AsyncExitStack()
        self._starting: asyncio.Task[Browser] | None = None
        self._lock = asyncio.Lock()

    def start(self) -> asyncio.Task[Browser]:
        """Launch in the background, so that the caller can load other things meanwhile."""
        if self._starting is None:
            launching = launch(headless=self._headless, profile=self._profile)
            self._starting = asyncio.create_task(self._stack.enter_async_context(launching))
        return self._starting

    async def tab(self, storage: Path | None) -> Tab:
        async with self._lock:
            try:
                return await (await asyncio.shield(self.start())).tab(storage)
            except Exception:  # Playwright raises a bare one if its driver has gone; any other fault will recur
                await self.close()
                return await (await asyncio.shield(self.start())).tab(storage)

    async def close(self) -> None:
        if self._starting is not None:
            # A launch that is cancelled halfway would leave its process behind.
            await asyncio.gather(self._starting, return_exceptions=True)
            self._starting = None
        with suppress(Exception):  # the same
            await self._stack.aclose()
