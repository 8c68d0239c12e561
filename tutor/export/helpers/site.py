"""Waiting for a site, answering its dialogs, and running a script from the command line."""

import argparse
import inspect
import json
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from getpass import getpass
from itertools import count
from pathlib import Path
from traceback import walk_tb
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Dialog, Download, Error, Page, Request, Response, TimeoutError, sync_playwright

PATIENCE = 10  # seconds to wait for an element, or for the site to come to rest
TRACK_TIMERS = """window.pendingTimers ??= (() => {
  const pending = new Set(), start = setTimeout, cancel = clearTimeout;
  let depth = 0;  // a timer that keeps setting itself is polling, and is not waited for
  window.setTimeout = (work, delay, ...rest) => {
    if (typeof work !== "function") return start(work, delay, ...rest);
    const own = depth + 1;
    const id = start(() => { pending.delete(id); depth = own; try { work(...rest) } finally { depth = 0 } }, delay);
    if (own < 4 && !(delay > 2000)) pending.add(id);
    return id;
  };
  window.clearTimeout = (id) => { pending.delete(id); cancel(id) };
  return pending;
})()"""

FIND_ERRORS = """[...document.querySelectorAll(
  "[role=alert], [class*=error], [class*=danger], [aria-invalid=true], :user-invalid")]
  .filter(e => e.checkVisibility() && !e.matches("button, a, form, body"))
  .map(e => e.validationMessage || e.innerText?.trim().slice(0, 200) || e.ariaInvalid && "a field is invalid")
  .filter(Boolean)"""


class Stopped(Exception):
    """The script cannot go on without guessing."""


class Site:
    """Watches the requests, timers and dialogs of a page and its new tabs. Downloads go to the working folder."""

    def __init__(self, page: Page) -> None:
        self._page, self._context = page, page.context
        self._others = [other for other in page.context.pages if other is not page]
        self._requests: set[Request] = set()
        self._answers: list[tuple[str, bool, str]] = []
        self._downloads: list[Download] = []
        self._errors: set[str] = set()
        self._lines: set[str] = set()
        self._fault = ""
        self._listening = ExitStack()

    def __enter__(self) -> "Site":
        self._context.add_init_script(TRACK_TIMERS)
        self._opened(self._page)
        self._listen(self._context, "page", self._opened)
        self._listen(self._context, "dialog", self._asked)
        self._listen(self._context, "request", self._sent)
        self._listen(self._context, "response", self._answered)
        self._listen(self._context, "requestfinished", self._ended)
        self._listen(self._context, "requestfailed", self._failed)
        return self

    def __exit__(self, *_: object) -> None:
        self._listening.close()

    def expect_dialog(self, question: str, *, accept: bool, reply: str = "") -> None:
        """Say how to answer a dialog that the next action may raise. Any other is dismissed, and stops the script."""
        self._answers.append((question, accept, reply))

    def settle(self, notice: str = "", no_errors: bool = False) -> Page:
        """Wait for what the last action started, and give the newest open tab.

        A new line of the page must then have most of the words of `notice`. With `no_errors`, no new error may show.
        """
        deadline, calm, awaited = time.monotonic() + PATIENCE, 0, bool(notice)
        while (calm < 3 or awaited) and time.monotonic() < deadline and not self._fault:
            calm = 0 if self._busy() else calm + 1
            awaited = awaited and not self._shows(notice)
        self._lines = set(self.look().splitlines())
        errors, self._errors = self._errors, {text for texts in self._ask(FIND_ERRORS) for text in texts or ()}
        if self._fault:
            raise Stopped(self._fault)
        unasked, self._answers = [question for question, accept, _ in self._answers if not accept], []
        if unasked:
            raise Stopped(f"The page did not ask {unasked[0]!r}, which was to be answered with no.")
        if (no_errors or awaited) and self._errors - errors:
            raise Stopped(f"The page answered {min(self._errors - errors)!r}.")
        if awaited:
            raise Stopped(f"The page did not confirm the step with {notice!r}.")
        if any(request.method != "GET" for request in self._requests):
            raise Stopped("The site has not answered what was sent to it.")
        while self._downloads:
            name = Path(self._downloads[0].suggested_filename)
            free = (Path(name.name if n == 1 else f"{name.stem}-{n}{name.suffix}") for n in count(1))
            self._downloads.pop(0).save_as(next(path for path in free if not path.exists()))
        return self._newest()

    def look(self) -> str:
        """All that the page says."""
        texts = "[document.body?.innerText, ...[...document.querySelectorAll('input')].map(e => e.value)].join('\\n')"
        return "\n".join(filter(None, self._ask(texts)))

    def _shows(self, notice: str) -> bool:
        """A line that was there before counts only if it has every word, as in a loop's second pass."""
        wanted = set(notice.split())
        for line in self.look().splitlines():
            missing = wanted - set(re.findall(r"[^\W_]+", line.casefold()))
            if not missing or (line not in self._lines and 2 * len(missing) < len(wanted)):
                return True
        return False

    def _ask(self, script: str) -> Iterator[Any]:
        """Each frame's answer, or None from one that is between two pages."""
        for frame in self._newest().frames:
            try:
                yield frame.evaluate(script) if frame.url else False
            except Error:
                yield None

    def _newest(self) -> Page:
        tabs = [page for page in self._context.pages if page not in self._others]
        if not tabs:
            raise Stopped("The page was closed.")
        return tabs[-1]

    def _busy(self) -> bool:
        with suppress(Error):  # a tab may close itself
            self._newest().wait_for_timeout(30)
        waiting = self._ask("document.readyState !== 'complete' || !!window.pendingTimers?.size")
        return bool(self._requests) or any(answer is not False for answer in waiting)

    def _listen(self, source: Any, event: str, listener: Callable[[Any], object]) -> None:
        source.on(event, listener)
        self._listening.callback(source.remove_listener, event, listener)

    def _opened(self, page: Page) -> None:
        self._listen(page, "download", lambda download: self._downloads.append(download))

    def _sent(self, request: Request) -> None:
        if request.resource_type in ("document", "fetch", "xhr"):
            self._requests.add(request)

    def _answered(self, response: Response) -> None:
        request = response.request
        if response.status >= 400 and request.method != "GET" and request in self._requests:
            self._fault = f"The site answered a {request.method} with the error {response.status}."
        if response.status < 300 and not request.is_navigation_request() and request.method != "GET":
            self._ended(request)  # one whose answer the page never reads is never finished

    def _ended(self, request: Request) -> None:
        self._requests.discard(request)

    def _failed(self, request: Request) -> None:
        if request in self._requests and request.method != "GET" and "ABORTED" not in (request.failure or ""):
            self._fault = f"A {request.method} got no answer from the site ({request.failure})."
        self._ended(request)

    def _asked(self, dialog: Dialog) -> None:
        def gist(text: str) -> list[str]:
            return [word.removesuffix("s") for word in re.findall(r"[^\W\d]+", text.casefold())]

        question, accept, reply = self._answers.pop(0) if self._answers else (None, False, "")
        if question is None or gist(question) != gist(dialog.message):
            self._fault, accept = f"The page asked something that was not taught: {dialog.message!r}", False
        if accept:
            dialog.accept(reply or None)
        else:
            dialog.dismiss()


def explained(error: Exception) -> str:
    """Playwright's own message quotes the page, where a secret may show, and each locator in full."""
    if several := re.search(r"strict mode violation.* resolved to (\d+) elements", str(error)):
        return f"{several[1]} elements fit, where one was meant."
    if isinstance(error, TimeoutError) and str(error).startswith("Locator."):
        return "Nothing on the page fits, or what fits is covered or disabled."
    if "Executable doesn't exist" in str(error):
        return "No browser was found. Name one with --browser, or run: python -m playwright install chromium"
    return str(error).partition("\n")[0]


def browser_here() -> str | None:
    """TUTOR_BROWSER, else a Chromium, Chrome or Edge on this machine. None stands for Playwright's own."""
    places = "chromium chromium-browser google-chrome google-chrome-stable chrome microsoft-edge msedge".split()
    for app in ("Chromium", "Google Chrome", "Microsoft Edge"):
        places.append(f"/Applications/{app}.app/Contents/MacOS/{app}")
    for root in filter(None, map(os.environ.get, ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"))):
        places += [f"{root}/Google/Chrome/Application/chrome.exe", f"{root}/Microsoft/Edge/Application/msedge.exe"]
    return os.environ.get("TUTOR_BROWSER") or next(filter(None, map(shutil.which, places)), None)


def main(run: Callable[..., object], secrets: Mapping[str, str]) -> None:
    """Give each parameter of `run` a flag, and print the outcome as JSON. `secrets` come from environment variables."""
    parser = argparse.ArgumentParser(description=run.__doc__, allow_abbrev=False)
    for name, parameter in list(inspect.signature(run).parameters.items())[1:]:
        if name not in secrets:
            needed = parameter.default is parameter.empty
            flag = "--" + name.strip("_").replace("_", "-")
            parser.add_argument(flag, dest=name, required=needed, default=parameter.default)
    parser.add_argument("--headless", action="store_true", help="show no browser window")
    parser.add_argument("--load-storage", metavar="FILE", help="start logged in, from a storage-state file")
    parser.add_argument("--browser", default=browser_here(), help="the path of a Chromium or Chrome")
    values = vars(parser.parse_args())
    headless, storage, program = values.pop("headless"), values.pop("load_storage"), values.pop("browser")
    for name, variable in secrets.items():
        values[name] = os.environ.get(variable) or (sys.stdin.isatty() and getpass(f"{name} (not shown): "))
        if not values[name]:
            parser.error(f"set {variable} to the secret {name}")
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        headless = True
    sandbox = sys.platform == "win32" or os.geteuid() != 0  # Chromium has none for root
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=program, headless=headless, chromium_sandbox=sandbox)
            context = browser.new_context(storage_state=storage)
            context.set_default_timeout(PATIENCE * 1000)
            outcome = {"status": "done", "outputs": run(context.new_page(), **values)}
    except (Stopped, Error, OSError) as error:
        lines = [f"Line {line}: " for frame, line in walk_tb(error.__traceback__) if frame.f_code is run.__code__]
        reason = "".join(lines) + explained(error)
        outcome = {"status": "stopped", "reason": reason}
    line = json.dumps(outcome)
    for secret in (values[name] for name in secrets):
        line = line.replace(json.dumps(secret)[1:-1], "(secret)").replace(quote(secret, safe=""), "(secret)")
    print(line)
    sys.exit(outcome["status"] != "done")
