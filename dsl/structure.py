"""What a person sees in a page's elements: things to act on, their captions, and the records that they belong to."""

from __future__ import annotations

import re

import numpy as np
from numpy.typing import NDArray

from dsl.page import Indices, Mask, Page, State, derived
from dsl.text import code_words

TOGGLES = ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio")
_PRESSED = ("button", "link", "tab", "menuitem", "option", "treeitem", "combobox", "slider", "textbox", *TOGGLES)
_SHAPES = ("circle", "ellipse", "rect", "polygon", "path", "img", "svg", "canvas")
_CARD = re.compile(r"(^|[\s_-])(card|item|row|result|entry|tile|record|post|product)($|\s)", re.IGNORECASE)
_POPUP = re.compile(r"(?:.* )?(?:popup|modal|dialog)(?: .*)?")
_FIGURES = re.compile(r"\W?\d[\d,]*\.\d+")  # a neighbouring amount, which is no caption
ICON_PIXELS = 64


@derived
def fields(page: Page) -> Mask:
    """Elements that hold a value, and are known by a caption rather than by their own text."""
    inputs = page.among("tag", "input") & ~page.among("role", "button")
    return inputs | page.has(State.EDITABLE) | page.among("tag", "select", "textarea") | page.among("role", *TOGGLES)


@derived
def interactive(page: Page) -> Mask:
    return fields(page) | page.among("role", *_PRESSED) | page.among("tag", "button", "summary")


@derived
def shapes(page: Page) -> Mask:
    return page.among("tag", *_SHAPES)


@derived
def controls(page: Page) -> NDArray[np.int64]:
    """For each element, the one that a click on it is meant for."""
    index, texts = np.arange(len(page)), page.count_within(page["text"] != 0)
    active = interactive(page)
    within = page.count_within(active)
    handled = page.has(State.CONTROL) & (within == 0) & (texts <= 1) & (page["height"] <= 2 * ICON_PIXELS)
    handled &= (page.count_within(page.has(State.CONTROL)) == 1) & (page.count_within(shapes(page) & (texts == 0)) <= 8)
    icon = page.among("tag", "svg") & (np.maximum(page["width"], page["height"]) <= ICON_PIXELS)
    meant = index
    # Each later owner overrides: the icon in a button is the button.
    for owners in (page.among("tag", "text"), icon, handled & ~page.among("tag", "svg"), active & (within == 1)):
        owner = page.enclosing(owners)
        meant = np.where(owner >= 0, owner, meant)
    toggles = page.among("role", *TOGGLES)
    wrappers = active & (within == 2) & (texts <= 1) & ~fields(page)
    wrappers |= page.among("tag", "label") & (within == 1) & (page.count_within(toggles) == 1)
    inner, wrapper = np.flatnonzero(active), page.enclosing(wrappers)
    wrapped = wrapper >= 0
    meant[wrapped] = inner[np.searchsorted(inner, wrapper[wrapped], "right")]
    by_label = {int(page["label"][i]): i for i in np.flatnonzero(toggles & (page["label"] != 0)).tolist()}
    for i in np.flatnonzero(page.among("tag", "label") & (within == 0)).tolist():
        if (toggle := by_label.get(int(page["text"][i]))) is not None and abs(toggle - i) <= 4:
            meant[i] = toggle
    return meant


def control(page: Page, i: int) -> int:
    """The element that a click on row `i` is meant for. A mere wrapper stands for the first plain thing in it."""
    meant, things = int(controls(page)[i]), targets(page)
    if things[meant]:
        return meant
    inside = np.flatnonzero(things[i : page["end"][i]]) + i
    plain = inside[~interactive(page)[inside] & (page["text"][inside] != 0)]
    return int(plain[0] if len(plain) else inside[0]) if len(inside) else meant


@derived
def targets(page: Page) -> Mask:
    """Everything that can be acted on, each thing once."""
    index = np.arange(len(page))
    leaf = (page["end"] == index + 1) & ((page["fill"] >= 0) | page.has(State.CONTROL) | shapes(page))
    owner = np.bincount(controls(page), minlength=len(page)) > 1
    seen = interactive(page) | (page["text"] != 0) | (page["picture"] != 0) | (page["icon"] != 0) | leaf | owner
    seen &= ~(page.among("tag", "svg") & ~owner & (page["end"] > index + 1))
    return np.asarray(seen & (controls(page) == index) & ~page.has(State.REQUEST))


def lift(page: Page, mask: Mask) -> Mask:
    """What is true of a button's icon or wording is true of the button. Nothing in the request is."""
    mask = mask & ~page.has(State.REQUEST)
    mask[controls(page)[mask]] = True
    return mask


def outermost(page: Page, mask: Mask) -> Mask:
    reach = np.maximum.accumulate(np.where(mask, page["end"], 0))
    return mask & (np.concatenate([[0], reach[:-1]]) <= np.arange(len(page)))


@derived
def sayers(page: Page) -> NDArray[np.int64]:
    """For each element, the one that says all its text. A cell and the only span in it are one thing to read."""
    texts, index = outermost(page, page["text"] != 0), np.arange(len(page))
    wraps = (page.count_within(texts) == 1) & (page.count_within(fields(page)) == 0)
    rows = np.append(np.flatnonzero(texts), 0)
    return np.where(wraps, rows[np.searchsorted(rows[:-1], index)], index)


def things(page: Page, mask: Mask) -> Indices:
    """The members of a set as a person would count them."""
    counted = mask & targets(page)
    return np.flatnonzero(counted if counted.any() else outermost(page, mask))


@derived
def records(page: Page) -> NDArray[np.int64]:
    """For each element, the innermost row, list item or card that it is in, or -1."""
    full = page.count_within(targets(page)) >= 2
    rows = page.among("role", "row") | (page.among("role", "listitem", "article") & full)
    plain = full & ~page.among("role", "cell", "gridcell", "rowheader", "rowgroup") & ~page.among("tag", "svg", "g")
    # Inside a table row or a control, repeated wrappers are layout.
    plain &= page.enclosing(page.among("role", "row") | interactive(page)) < 0
    found = page.enclosing(rows | _repeated(page, plain))
    lone = page.enclosing(plain & page.where("classes", _CARD.search))
    return np.where(found >= 0, found, lone)


def is_listed(page: Page, i: int) -> bool:
    """Whether an element's record is one of a list. Two panels side by side are not."""
    if (record := int(records(page)[i])) < 0:
        return False
    if page.get("role", record) in ("row", "listitem", "article"):
        return True
    others = [j for j in page.children(int(page["parent"][record])) if j != record and records(page)[j] == j]
    tags = [page["tag"][j : page["end"][j]] for j in (record, *others[:8])]
    return any(set(tags[0].tolist()) == set(theirs.tolist()) for theirs in tags[1:]) or len(others) > 3


def _repeated(page: Page, among: Mask) -> Mask:
    """The elements that have a sibling of the same make."""
    seen: dict[tuple[int | str, ...], list[int]] = {}
    for i in np.flatnonzero(among).tolist():
        make = first_class(page, i) or " ".join(page.get("tag", child) for child in page.children(i))
        seen.setdefault((int(page["parent"][i]), int(page["tag"][i]), make), []).append(i)
    return page.only([i for group in seen.values() if len(group) > 1 for i in group])


def first_class(page: Page, i: int) -> str:
    return page.get("classes", i).partition(" ")[0]


def make(page: Page, i: int) -> str:
    """An element's tag and first class, as "div.card"."""
    return f"{page.get('tag', i)}.{first_class(page, i)}".rstrip(".")


def wrapper(page: Page, i: int) -> int:
    """The outermost element that shows nothing but this one."""
    counts = _thing_counts(page)
    for outer in page.ancestors(i):
        if counts[outer] > counts[i]:
            break
        i = outer
    return i


@derived
def _thing_counts(page: Page) -> NDArray[np.int64]:
    return page.count_within(targets(page))


def following(page: Page, i: int) -> int | None:
    """The next sibling of an element's wrapper that shows anything."""
    outer, counts = wrapper(page, i), _thing_counts(page)
    sibling, parent = int(page["end"][outer]), page["parent"][outer]
    while sibling < len(page) and page["parent"][sibling] == parent:
        if counts[sibling]:
            return sibling
        sibling = int(page["end"][sibling])
    return None


@derived
def nearby_captions(page: Page) -> dict[int, str]:
    """For fields that the markup gives no label, the text that stands as one."""
    loose = fields(page) & (page["label"] == 0) & (page["name"] == 0)
    table = page.enclosing(page.among("role", "table", "grid", "treegrid"))
    # In a table with headings, the cell before a field is data.
    loose &= ~((table >= 0) & (page.count_within(page.among("role", "columnheader"))[table] > 1))
    if not loose.any():
        return {}
    plain = (page["text"] != 0) & (page.enclosing(interactive(page)) < 0) & ~page.has(State.REQUEST)
    order, crowd = np.flatnonzero(plain | fields(page)), page.count_within(fields(page))
    captions = {}
    for i in np.flatnonzero(loose).tolist():
        scope = next((outer for outer in page.ancestors(i) if crowd[outer] > 1), 0)
        place = int(np.searchsorted(order, i))
        sides = [place + 1, place - 1] if page.get("role", i) in TOGGLES else [place - 1]
        near = [int(order[side]) for side in sides if 0 <= side < len(order)]
        near.sort(key=lambda j: not page.holds(int(page["parent"][wrapper(page, i)]), j))
        for j in near:
            text = page.get("own", j) or page.get("text", j)
            if page.get("role", j) == "heading" and page.get("hint", i):
                continue
            if table[j] not in (-1, table[i]) or (_FIGURES.fullmatch(text) and page.get("role", i) not in TOGGLES):
                continue
            if plain[j] and page.holds(scope, j) and len(text) <= 80 and gap(page, i, j) <= 200:
                captions[i] = text
                break
    return captions


def gap(page: Page, i: int, j: int) -> float:
    return float(gaps(page, j, np.array([i]))[0])


def gaps(page: Page, anchor: int, others: Indices) -> NDArray[np.float64]:
    """The distances between the edges of one box and of several others."""
    apart = []
    for start, size in ((page["x"], page["width"]), (page["y"], page["height"])):
        before, after = start[anchor] - start[others] - size[others], start[others] - start[anchor] - size[anchor]
        apart.append(np.maximum(0, np.maximum(before, after)))
    return np.asarray(np.hypot(*apart), float)


def caption(page: Page, i: int) -> str:
    """What a person would call an element; empty for a bare icon or field."""
    if fields(page)[i]:
        own = page.text_of(i) if page.get("role", i) in TOGGLES else ""
        return page.get("label", i) or page.get("name", i) or own or nearby_captions(page).get(i) or page.get("hint", i)
    return page.text_of(i) or page.get("name", i) or page.get("hint", i)


def markup_words(page: Page, i: int) -> list[str]:
    """The words in the ids, classes and image names of a thing and its parts."""
    parts = [i, *(j for j in range(i + 1, min(int(page["end"][i]), i + 8)) if controls(page)[j] == i)]
    found = (word for j in parts for column in ("icon", "id", "classes") for word in code_words(page.get(column, j)))
    return list(dict.fromkeys(word for word in found if word.isalpha() and len(word) > 1))


@derived
def overlays(page: Page) -> Mask:
    """The roots of dialogs, banners and whatever else lies over the page."""
    named = page.where("id", _POPUP.fullmatch) | page.where("classes", _POPUP.fullmatch)
    return page.has(State.FLOATS) | page.among("role", "dialog", "alertdialog") | (named & page.among("tag", "div"))
