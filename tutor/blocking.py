"""Waiting for a coroutine from code that is not async, even on a thread whose event loop is running."""

import asyncio
import sys
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """Run it on a thread of its own. An interrupt cancels it, and is raised once it has closed its browser."""
    if sys.platform == "win32":
        loop = asyncio.ProactorEventLoop()  # Jupyter chooses a kind that cannot start processes
    else:
        loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(asyncio.wait([task]))

    with ThreadPoolExecutor(1, "tutor") as thread:
        try:
            thread.submit(run).result()
        except KeyboardInterrupt:
            with suppress(RuntimeError):  # the loop has closed already
                loop.call_soon_threadsafe(task.cancel)
            raise
    return task.result()
