"""From a key pressed in the notebook to its new ranking in the panes, on a real page in real Chromium."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
from textual import events

from sessions.session import Session
from tutor.teaching import open_teaching
from tutor.tui import NotebookApp

SENTENCES = (
    "Click Edit in the row with the customer",
    "Type the amount into the search box",
    "tick the checkbox next to Mara Okafor 17",
    "Open the last overdue order",
)
_FIRST, _LAST = "Ann Bo Cy Ida Jo Mara Pat Wen".split(), "Lee Chan Dent Okafor Reyes Quinn Bright".split()
_ELEMENTS_IN_A_ROW = 8


@dataclass(frozen=True)
class Latency:
    elements: int
    wall: list[float]  # seconds, for each key
    processor: list[float]  # the same in this process's CPU time, which other work on the machine does not inflate

    def __str__(self) -> str:
        wall, processor = (np.percentile(times, [50, 95, 100]) * 1000 for times in (self.wall, self.processor))
        return (
            f"{self.elements:>6,} elements, {len(self.wall)} keys. Median, p95 and worst in ms: "
            f"{wall[0]:.0f}, {wall[1]:.0f}, {wall[2]:.0f} by the clock; "
            f"{processor[0]:.0f}, {processor[1]:.0f}, {processor[2]:.0f} of CPU"
        )


async def measure(elements: int, backend: str | None = None) -> Latency:
    wall, processor = [], []
    with TemporaryDirectory() as folder:
        (path := Path(folder, "orders.html")).write_text("".join(_page(elements // _ELEMENTS_IN_A_ROW)))
        session = Session(path.as_uri(), inputs={"customer": "Bo Chan 8", "amount": "120"}, backend=backend)
        async with open_teaching(session, headless=True) as teaching:
            app = NotebookApp(teaching)
            async with app.run_test(size=(160, 48)):
                for sentence in SENTENCES:
                    app.notebook.prompt.value = ""
                    for end, key in enumerate(sentence, 1):
                        await app.caught_up()
                        await asyncio.sleep(0.05)  # the pace of a very fast typist
                        start = perf_counter(), process_time()
                        app.post_message(events.Key(key, key))
                        while app.notebook.actions.ranked.preview.line != sentence[:end]:
                            app.notebook.ranking.ran.clear()
                            await app.notebook.ranking.ran.wait()
                        wall.append(perf_counter() - start[0])
                        processor.append(process_time() - start[1])
            return Latency(len(teaching.page), wall, processor)


def _page(rows: int) -> Iterator[str]:
    yield "<!doctype html><h1>Orders</h1><label>Search <input></label><button>Go</button>"
    yield "<table><thead><tr><th>Select<th>Customer<th>Status<th>Total<th>Action<tbody>"
    names = [" ".join(name) for name in product(_FIRST, _LAST)]
    for n in range(rows):
        yield f"<tr><td><input type=checkbox><td>{names[n % len(names)]} {n}<td>{('Paid', 'Open', 'Overdue')[n % 3]}"
        yield f"<td>{n * 37 % 900}.50<td><a href=#{n}>Edit</a>"
