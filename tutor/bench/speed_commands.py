"""Whole programs, each started afresh: tutor's commands, its Python API, and a plain Playwright script."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import pexpect
import psutil

from dsl.errors import TutorError
from tutor.bench.speed_clock import Cost
from tutor.bench.speed_pages import customer
from tutor.browser.chromium import installed_browser

TUTOR = ("-m", "tutor")
_SAMPLE_SECONDS = 0.01
_READY_SECONDS = 120

_API = """
import json, sys, tutor
for result in tutor.load(sys.argv[1]).replay_each({"customer": name} for name in sys.argv[2:]):
    print(json.dumps({"outputs": result.outputs}))
"""
# What Playwright's recorder writes for the chore, with a new context for each row, since tutor's rows are isolated.
_SCRIPT = """
import json, sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=sys.argv[1] or None)
    for name in sys.argv[3:]:
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(sys.argv[2])
            page.get_by_role("textbox", name="Search").fill(name)
            row = page.get_by_role("row").filter(has=page.get_by_text(name, exact=True))
            row.get_by_role("link", name="Edit").click()
            print(json.dumps({"outputs": {"editing": page.locator("#open").inner_text()}}))
"""


class Ran(NamedTuple):
    cost: Cost
    memory: int  # the most bytes resident in Python's own process, without the browser and its driver
    output: str


def python(folder: Path, *arguments: object) -> Ran:
    """The process is sampled, since the figures that the system keeps for a child include its browser."""
    processor, memory, start = 0.0, 0, perf_counter()
    with (folder / "out").open("w+", encoding="utf-8") as out, (folder / "err").open("w+", encoding="utf-8") as err:
        command = [sys.executable, *map(str, arguments)]
        with psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err) as child:
            while child.poll() is None:
                with suppress(psutil.Error):
                    processor, memory = sum(child.cpu_times()[:2]), max(memory, child.memory_info().rss)
                    child.wait(_SAMPLE_SECONDS)
    cost = Cost(perf_counter() - start, processor)
    if child.returncode:
        raise TutorError(f"A timed program failed: {(folder / 'err').read_text(encoding='utf-8')[-500:]}")
    return Ran(cost, memory, (folder / "out").read_text(encoding="utf-8"))


def ready(folder: Path, arguments: Sequence[str], sign: str) -> Cost:
    """From the command to a terminal that shows the sign."""
    start, environment = perf_counter(), {**os.environ, "TERM": "xterm-256color"}
    with pexpect.spawn(
        sys.executable, [*TUTOR, *arguments], cwd=folder, env=environment, dimensions=(48, 160), timeout=_READY_SECONDS
    ) as child:
        if child.expect_exact([sign, pexpect.EOF, pexpect.TIMEOUT]):
            raise TutorError(f"tutor {arguments[0]} did not get ready: {child.before[-500:]!r}")
        return Cost(perf_counter() - start, sum(psutil.Process(child.pid).cpu_times()[:2]))


def batch(folder: Path, way: str, session: Path, url: str, rows: int, customers: int) -> Ran:
    """Do the chore for so many rows, by `command`, `api` or `script`. Every row must come out right."""
    names = [customer(n % customers) for n in range(rows)]
    (sheet := folder / f"{session.stem}-{rows}.csv").write_text("\n".join(["customer", *names]), encoding="utf-8")
    ways: dict[str, Sequence[object]] = {
        "command": (*TUTOR, "replay", session, "--each", sheet, "--json", "--headless"),
        "api": ("-c", _API, session, *names),
        "script": ("-c", _SCRIPT, installed_browser() or "", url, *names),
    }
    ran = python(folder, *ways[way])
    if [json.loads(line)["outputs"].get("editing") for line in ran.output.splitlines()] != names:
        raise TutorError(f"The timed batch got a row wrong: {ran.output[-500:]}")
    return ran
