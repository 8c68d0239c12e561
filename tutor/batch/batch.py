"""Dealing rows out to workers. The journal hears of each row before the site does, and is first to hear of its end."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from dsl.errors import TutorError
from sessions.journal import Journal
from sessions.results import Result
from sessions.stops import keep
from tutor.batch.rows import Row
from tutor.batch.worker import Worker

Redo = Callable[[Result], bool]


def parse_redo(text: str | None, rows: int) -> Redo:
    """Which of the journal's rows to run again."""
    if text in (None, "all"):
        return lambda _: text == "all"
    if text == "stopped":
        return lambda result: result.status != "done"
    spans = [re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", part) for part in str(text).split(",")]
    ranges = [range(int(span[1]), int(span[2] or span[1]) + 1) for span in spans if span]
    if len(ranges) < len(spans) or not all(span and span[0] >= 1 and span[-1] <= rows for span in ranges):
        raise TutorError(f"--redo takes all, stopped, or row numbers from 1 to {rows}, as in 3,7-9.")
    return lambda result: any(result.row in span for span in ranges)


@dataclass
class Batch:
    session: Path
    journal: Journal | None
    report: Callable[[Result], None]
    results: list[Result] = field(default_factory=list)
    stopping: bool = False  # once set, the rows under way end and no other starts

    def pending(self, rows: Sequence[Row], redo: Redo) -> list[Row]:
        """The rows to run. The others are reported as they stand."""
        waiting = []
        for row in rows:
            earlier = self.journal.earlier(row.number) if self.journal else None
            if earlier and not redo(earlier):
                self._tell(replace(earlier, skipped=True))
            elif row.problem:
                self._tell(Result(row.number, "failed", reason=row.problem))
            else:
                waiting.append(row)
        return waiting

    async def run(self, rows: Sequence[Row], workers: Sequence[Worker]) -> None:
        queue = iter(rows)
        endings = await asyncio.gather(*(self._work(worker, queue) for worker in workers), return_exceptions=True)
        for ending in endings:
            if ending is not None:
                raise ending

    async def _work(self, worker: Worker, queue: Iterator[Row]) -> None:
        try:
            for row in queue:
                await worker.prepare()
                if self.stopping:
                    return
                await self._run_row(worker, row)
        except BaseException:
            self.stopping = True  # cancelling the other workers would cut their rows off
            raise

    async def _run_row(self, worker: Worker, row: Row) -> None:
        if self.journal:
            self.journal.start(row.number)
        ended = await worker.run(row)
        result = ended.result
        if self.journal:
            self.journal.finish(result)
        if ended.stop:
            with suppress(TutorError):  # the result matters more than the picture
                result = replace(result, screenshot=str(keep(self.session, ended.stop, ended.picture) or ""))
        self._tell(result)

    def _tell(self, result: Result) -> None:
        self.results.append(result)
        self.report(result)
