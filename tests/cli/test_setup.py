"""run.py's choice of browser, on a pretended machine that has none, and interrupting a call from Python."""

import asyncio
import signal
import sys
import threading

import pytest

import run
from tutor.blocking import wait_for


@pytest.mark.parametrize(
    ("works", "user", "tried", "advice"),
    [
        ("playwright", 1000, ["playwright install chromium"], None),
        ("apt-get", 0, ["playwright install chromium", "apt-get update", "apt-get install"], None),
        ("apt-get", 1000, ["playwright install chromium"], "sudo apt-get install chromium"),
    ],
)
def test_a_missing_browser_is_installed_or_the_command_is_given(monkeypatch, works, user, tried, advice):
    commands = []

    def succeeds(*words, quiet=False):
        commands.append(" ".join(map(str, words)))
        return works in words

    monkeypatch.delenv("TUTOR_BROWSER", raising=False)
    monkeypatch.setattr(run, "succeeds", succeeds)
    monkeypatch.setattr(run.shutil, "which", lambda name: name)
    monkeypatch.setattr(run.os, "geteuid", lambda: user, raising=False)
    if advice:
        with pytest.raises(SystemExit, match=advice):
            run.ensure_browser()
    else:
        run.ensure_browser()
    assert all(part in command for part, command in zip(tried, commands[1:], strict=True))


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a thread")
def test_an_interrupt_is_raised_once_the_work_has_tidied_up():
    tidied = []

    async def work():
        try:
            await asyncio.sleep(0.1)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            await asyncio.sleep(60)
        finally:
            await asyncio.sleep(0.01)
            tidied.append(True)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    try:
        with pytest.raises(KeyboardInterrupt):
            wait_for(work())
    finally:
        signal.signal(signal.SIGINT, usual)
    assert tidied
