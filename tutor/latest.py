"""Work of which only the newest request matters."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable


class Latest:
    """Requests that come while the work is under way are merged into one more run.

    Unlike cancelling and starting again, this still shows results to someone who types faster than the work is done.
    """

    def __init__(self, work: Callable[[], Awaitable[None]]) -> None:
        self._work = work
        self._wanted = asyncio.Event()
        self.idle = True
        self.ran = asyncio.Event()  # set after each run, for whoever has cleared it

    def request(self) -> None:
        self.idle = False
        self._wanted.set()

    async def serve(self) -> None:
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            await self._work()
            self.idle = not self._wanted.is_set()
            self.ran.set()
