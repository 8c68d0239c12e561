"""From a key pressed in the notebook to its new ranking in the panes, on a real page in real Chromium."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from textual import events

from sessions.session import Session
from tutor.bench.speed_clock import Cost, Stopwatch
from tutor.bench.speed_pages import customer
from tutor.teaching import open_teaching
from tutor.tui import NotebookApp

SENTENCES = (
    "Click Edit in the row with the customer",
    "Type the amount into the search box",
    "tick the checkbox next to Mara Okafor 17",
    "Open the last overdue order",
)


async def keystrokes(url: str, backend: str | None, sentences: Sequence[str] = SENTENCES) -> list[Cost]:
    watch = Stopwatch()
    session = Session(url, inputs={"customer": customer(8), "amount": "120"}, backend=backend)
    async with open_teaching(session, headless=True) as teaching:
        app = NotebookApp(teaching)
        async with app.run_test(size=(160, 48)):
            for sentence in sentences:
                app.notebook.prompt.value = ""
                for end, key in enumerate(sentence, 1):
                    await app.caught_up()
                    await asyncio.sleep(0.05)  # the pace of a very fast typist
                    with watch:
                        app.post_message(events.Key(key, key))
                        while app.notebook.actions.ranked.preview.line != sentence[:end]:
                            app.notebook.ranking.ran.clear()
                            await app.notebook.ranking.ran.wait()
    return watch.laps
