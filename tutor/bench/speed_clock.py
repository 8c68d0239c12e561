"""Time by the clock, and in the CPU time of tutor's own process, which other work on the machine inflates far less."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter, process_time
from typing import NamedTuple

import numpy as np


class Cost(NamedTuple):
    """In seconds. The browser's work is in `wall` alone."""

    wall: float
    processor: float


class Stopwatch:
    """Each `with` block adds a lap."""

    def __init__(self) -> None:
        self.laps: list[Cost] = []

    def __enter__(self) -> None:
        self._start = Cost(perf_counter(), process_time())

    def __exit__(self, *_: object) -> None:
        self.laps.append(Cost(perf_counter() - self._start.wall, process_time() - self._start.processor))


def percentile(laps: Sequence[Cost], share: float) -> Cost:
    return Cost(*np.percentile(laps, share, axis=0).tolist())


def median(laps: Sequence[Cost]) -> Cost:
    return percentile(laps, 50)
