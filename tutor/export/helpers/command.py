"""Running a script from the command line."""

import argparse
import inspect
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from getpass import getpass
from traceback import walk_tb
from urllib.parse import quote

from playwright.sync_api import Error, TimeoutError, sync_playwright

from tutor.export.helpers.site import PATIENCE, Stopped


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
