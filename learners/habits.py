"""What a demonstration shows besides its reason: what the step changes, and what should follow it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

import numpy as np

from dsl.actions import Action
from dsl.forms import Form
from dsl.inverse import guesses
from dsl.meanings import ACTS, meanings
from dsl.operators.navigation import arrows, onward, pagers
from dsl.page import Page, State
from dsl.structure import TOGGLES, caption, fields, first_class, interactive, markup_words, overlays, records, targets
from dsl.tasks import Habits
from dsl.text import bare, code_words
from learners import gates, notices
from learners.alignment import Move
from learners.partial import edges_shown
from learners.subjects import subjects

RIVALS = 80
_LOOKING = frozenset("search edit add more next previous close settings".split())


def habits_of(move: Move, later: Sequence[Move]) -> Habits:
    page, target, after = move.page, move.target, move.shown.after
    commits = move.shown.sent or may_commit(move.action, page, after)
    neutral, complaints = notices.answers(move.scene, after) if after and commits else ([], [])
    standing = [text for text in notices.standing_complaints(move.scene) if text != notices.SIGN_IN] if commits else []
    gists = [notices.wording(text, move.scene) for text in neutral]
    return Habits(
        name=move.name if target >= 0 and interactive(page)[target] and len(move.name) <= 80 else "",
        ties=_ties(move) if target >= 0 else (),
        signed_in=gates.signed_in(page, after),
        rivals=_rivals(move) if target >= 0 and move.op != "read" else (),
        edges=edges_shown(move.scene, target) if target >= 0 else (),
        stays=_stays(move, later),
        commits=commits,
        sends=move.shown.sent,
        about=subjects(move, later) if commits else (),
        changes=bool(commits and after and not notices.only_restyled(page, after)),
        asks=bool(commits and after and notices.question(page, after)),
        confirmation=max(gists, key=len, default=""),
        complaint=notices.gist(" ".join(complaints + standing), move.scene),
    )


def _ties(move: Move) -> tuple[Form, ...]:
    """The target's id or name, its kind, and the classes of the nearest container that has any."""
    page, found = move.page, guesses(move.scene, move.target)
    own = [
        f
        for f in found
        if f.op in ("id", "field", "role", "column") and isinstance(f.args[0], str) and _lasting(f.args[0])
    ]
    around = next((words for i in page.ancestors(move.target) if (words := code_words(first_class(page, i)))), ())
    own.sort(key=lambda form: form.op not in ("id", "field"))
    return (*own, *(Form("inside", Form("word", word)) for word in around[:2] if word.isalpha()))


def _lasting(identifier: str) -> bool:
    """An id with a number in it is generated, or names a position."""
    return not any(map(str.isdigit, identifier))


def _rivals(move: Move) -> tuple[str, ...]:
    page = move.page
    alike = interactive(page) & targets(page) & (fields(page) == fields(page)[move.target])
    rows = np.flatnonzero(alike)
    nearest = rows[np.argsort(np.abs(rows - move.target), kind="stable")[:RIVALS]]
    names = dict.fromkeys(bare(caption(page, i)) for i in nearest.tolist())
    return tuple(name for name in names if name and len(name) <= 40 and name != bare(move.name))


def _stays(move: Move, later: Sequence[Move]) -> bool:
    if move.op not in ("type", "select") or move.page.get("type", move.target) == "password" or not move.shown.after:
        return False
    sender = next((one for one in later if may_commit(one.action, one.page, one.shown.after)), None)
    then, now = move.find(move.shown.after), move.find(sender.page) if sender else None
    if sender is None or then is None or now is None:
        return False
    return move.shown.after.content(then) == sender.page.content(now)


def may_commit(action: Action, page: Page, after: Page | None = None) -> bool:
    """Whether an action could change something that lasts. What is not known to be harmless could."""
    if action.verb in ("read", "hover", "dismiss", "back", "forward"):
        return False
    if action.verb == "goto":  # some sites act on a plain link, such as /orders/7/approve
        address = urlsplit(action.text or "")
        last = [address.path.rstrip("/").rpartition("/")[2], *re.findall(r"(?:action|do|op)=(\w+)", address.query)]
        return not ACTS.intersection(meanings(" ".join(code_words(" ".join(last))))) <= _LOOKING | {"login", "download"}
    if after and after.url != page.url and _searched(action, page, after):
        return False
    if (i := action.target) is None:
        return action.verb != "press" or action.text not in ("Tab", "Escape", "ArrowDown", "ArrowUp")
    if action.verb == "type":
        return False
    if action.verb in ("select", "upload") or page.get("role", i) in TOGGLES:
        # With no button to send it, a choice is saved as it is made.
        return not (page.has(State.SUBMITS).any() or any(_is_sender(page, j) for j in _buttons(page)))
    return action.verb == "drag" or not (_only_shows(page, i) or (after and _only_closes(page, i, after)))


def _only_closes(page: Page, i: int, after: Page) -> bool:
    """The cross of an overlay without fields. The word Close may close a ticket, and a chip has a cross too."""
    if len(page.text_of(i)) > 1 or meanings(caption(page, i)) != ("close",):
        return False
    around = overlays(page) & page.only(list(page.ancestors(i)))
    gone = around & ~np.isin(page["uid"], after["uid"])
    return bool(gone.any()) and not (page.subtrees(around) & fields(page)).any()


def _searched(action: Action, page: Page, after: Page) -> bool:
    """A form that puts its values in the address only asks for a view."""
    sends = action.verb == "press" or (action.target is not None and page.flagged(action.target, State.SUBMITS))
    old, new = urlsplit(page.url), urlsplit(after.url)
    typed = {page.get("field", i) for i in np.flatnonzero(fields(page) & (page["value"] != 0)).tolist()} - {""}
    acts = ACTS.intersection(meanings(caption(page, action.target))) if action.target is not None else frozenset()
    named = any(f"&{name}=" in f"&{new.query}" for name in typed)
    loaded = not np.isin(after["uid"][:2], page["uid"]).any()  # a script may rewrite the address after sending anything
    return sends and named and loaded and old.query != new.query and (old.path == new.path or acts <= _LOOKING)


def _buttons(page: Page) -> list[int]:
    return [int(i) for i in np.flatnonzero(page.among("role", "button") & (records(page) < 0))[:100]]


def _is_sender(page: Page, i: int) -> bool:
    return bool({"submit", "save", "confirm"} & set(meanings(caption(page, i))))


def _only_shows(page: Page, i: int) -> bool:
    if (
        fields(page)[i]
        or page.get("role", i) in ("tab", "combobox", "treeitem", "option")
        or page.get("tag", i) == "summary"
    ):
        return True
    if any(page.get("role", j) == "listbox" or "autocomplete" in page.get("classes", j) for j in page.ancestors(i)):
        return True
    if page.flagged(i, State.COLLAPSED | State.EXPANDED) or (onward(page)[i] and page.get("role", i) == "link"):
        return True
    if any(i in pager.values() for pager in pagers(page)) or (i in arrows(page) and not caption(page, i).isalpha()):
        return True
    acts = ACTS.intersection(meanings(caption(page, i) or " ".join(markup_words(page, i))))
    href = page.get("href", i)
    path, _, fragment = href.partition("#")
    is_route = fragment.startswith(("/", "!/")) and bool(fragment.strip("!/"))  # a single-page app's address
    leads_away = (bool(path) or is_route) and not href.startswith("javascript")
    return (leads_away and acts <= _LOOKING) or acts == {"search"}
