"""Actions that are aimed at no element: moving about, calling another task, and handing the browser to a person."""

from __future__ import annotations

from pathlib import PurePath
from urllib.parse import quote, urljoin, urlsplit

from dsl.actions import Action
from dsl.errors import NoValue
from dsl.forms import Scene, Type, operator
from dsl.operators.actions import Intent

TEXT, WORD, ACTION = Type.TEXT, Type.WORD, Type.ACTION


@operator("back", (), ACTION, "go back", "back return", cost=0.0)
def _back(scene: Scene) -> Intent:
    """The browser's Back button."""
    return Intent(Action("back"))


@operator("forward", (), ACTION, "go forward", "forward", cost=0.0)
def _forward(scene: Scene) -> Intent:
    """The browser's Forward button."""
    return Intent(Action("forward"))


@operator("goto", (TEXT,), ACTION, "go to {0}", "go visit navigate url address", cost=0.0)
def _goto(scene: Scene, address: str) -> Intent:
    """Open an address. One without a host is on the site of the present page."""
    return Intent(Action("goto", text=whole_address(address, scene.page.url)))


def whole_address(address: str, here: str) -> str:
    """An address may have been read from a page, so it must not run a script, or lead from a site to a local file."""
    try:
        whole = urljoin(here, address.strip())
        allowed = urlsplit(whole).scheme in ("http", "https", *["file"] * here.startswith("file:"))
    except ValueError:
        allowed = False
    if not allowed or not address.strip():
        raise NoValue(f"“{address}” is not a web address")
    return whole


@operator("escaped", (TEXT,), TEXT, "{0}", cost=0.0)
def _escaped(scene: Scene, text: str) -> str:
    """A value as one part of an address, with `/`, `&`, `#` and the like spelt so that they mean only themselves."""
    if not text.strip(". "):
        raise NoValue(f"“{text}” in the address would lead to another page")
    return quote(text, safe="")


@operator("here", (), TEXT, "this page's address", cost=1.0)
def _here(scene: Scene) -> str:
    """The address of the present page, up to any `?`."""
    return scene.page.url.partition("?")[0]


def _calling(file: str, *given: str) -> str:
    passed = [value if value == f"{{{name}}}" else f"{value} as {name}" for name, value in _pairs(given)]
    return f"do the task “{PurePath(file).stem}”" + (f" with {', '.join(passed)}" if passed else "")


def _pairs(given: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    return tuple(zip(given[::2], given[1::2], strict=True))


@operator("call", (WORD,), ACTION, _calling, "call task", cost=0.0, more=(WORD, TEXT))
def _call(scene: Scene, file: str, *given: str) -> Intent:
    """Do the task of another session file from this page. Each further pair is one of its inputs and the value."""
    return Intent(Action("call", text=file, given=_pairs(given)))


@operator("handover", (WORD,), ACTION, "hand the browser to a person: {0}", "handover wait", cost=0.0)
def _handover(scene: Scene, errand: str) -> Intent:
    """Let a person do what only they can, such as give a one-time code, and then go on."""
    return Intent(Action("handover", text=errand))
