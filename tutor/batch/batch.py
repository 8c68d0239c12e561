"""Dealing rows out to workers. The journal hears of each row before the site does, and is first to hear of its end."""

from __future__ import annotations

import asyncio
import re
from collections import deque
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from msgspec.structs import replace

from dsl.errors import TutorError
from sessions.journal import Journal
from sessions.results import Result
from sessions.stops import keep
from tutor.batch.brake import Brake
from tutor.batch.rows import Row
from tutor.batch.worker import Worker

Redo = Callable[[Result], bool]
_GLANCE = 0.2  # seconds between looks for Ctrl-C, while the site wants a pause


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
    session: Path | None  # beside which the stops are kept
    journal: Journal | None
    report: Callable[[Result], None]
    notify: Callable[[str], None] = lambda _: None
    results: list[Result] = field(default_factory=list)
    stopping: bool = False  # once set, the rows under way end and no other starts
    brake: Brake = field(default_factory=Brake)
    _alone: asyncio.Lock = field(default_factory=asyncio.Lock)

    def pending(self, rows: Sequence[Row], redo: str | None = None, halfway: Collection[int] = ()) -> list[Row]:
        """The rows to run, with those that go on from `halfway`. The others are reported as they stand."""
        if self.journal and redo:
            self._free(self.journal, rows, redo)
        waiting = []
        for row in rows:
            if row.number not in halfway and (earlier := self.journal and self.journal.earlier(row.number)):
                self._tell(replace(earlier, skipped=True))
            elif row.problem:
                self._note(result := Result(row.number, "failed", reason=row.problem))
                self._tell(result)
            else:
                waiting.append(row)
        return waiting

    async def run(self, rows: Sequence[Row], workers: Sequence[Worker]) -> None:
        queue = deque(rows)
        self.brake.wary = any(row.hidden for row in rows)  # a wrong password is found by one job, not by all at once
        self.brake.proven = any(result.status == "done" for result in self.results)
        endings = await asyncio.gather(*(self._work(worker, queue) for worker in workers), return_exceptions=True)
        for ending in endings:
            if ending is not None:
                raise ending
        if self.journal and self.journal.heading.redo and not queue:
            self.journal.note_redo("")

    def _free(self, journal: Journal, rows: Sequence[Row], redo: str) -> None:
        if journal.heading.redo == redo:
            self.notify(f"Going on with the --redo {redo} that was interrupted. To start over, name a new --batch.")
        else:
            wanted, earlier = parse_redo(redo, len(rows)), (journal.earlier(row.number) for row in rows)
            journal.free([result.row for result in earlier if result and wanted(result)], redo)

    async def _work(self, worker: Worker, queue: deque[Row]) -> None:
        try:
            while queue and not self._halted:
                await worker.prepare()
                await self._alone.acquire()
                if not (wary := self.brake.wary):
                    self._alone.release()
                try:
                    await self._wait_for_the_site()
                    if queue and not self._halted:
                        await self._run_row(worker, queue.popleft(), queue)
                finally:
                    if wary:
                        self._alone.release()
        except BaseException:
            self.stopping = True  # cancelling the other workers would cut their rows off
            raise

    @property
    def _halted(self) -> bool:
        return self.stopping or bool(self.brake.halt)

    async def _wait_for_the_site(self) -> None:
        while not self._halted and (left := self.brake.until - monotonic()) > 0:
            await asyncio.sleep(min(left, _GLANCE))

    async def _run_row(self, worker: Worker, row: Row, queue: deque[Row]) -> None:
        last = self.journal.last(row.number)[0] if self.journal else None
        if self.journal:
            self.journal.start(row.number)
        ended = await worker.run(row)
        result = ended.result
        self._note(result)
        again = self.brake.note(row, result, ended.trouble, last, queue)
        if ended.trouble and ended.trouble.retry_after and not self.brake.halt:
            self.notify(f"Waiting {ended.trouble.retry_after:.0f} s, as the site asked.")
        if again:
            queue.appendleft(row)
            return
        if ended.stop and self.session:
            with suppress(TutorError):  # the result matters more than the picture
                result = replace(result, screenshot=str(keep(self.session, ended.stop, ended.picture) or ""))
        self._tell(result)

    def _note(self, result: Result) -> None:
        if self.journal:
            self.journal.finish(result)

    def _tell(self, result: Result) -> None:
        result = replace(result, batch=self.journal.heading.name) if self.journal else result
        self.results.append(result)
        self.report(result)
