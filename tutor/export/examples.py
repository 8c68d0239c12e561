"""What a taught page tells of an element that a form leaves unsaid: its frame, its role and what makes its row."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from dsl.forms import Form, Scene
from dsl.inverse import attempt
from dsl.page import Page
from dsl.structure import controls, first_class, make, nearby_captions, records
from dsl.text import bare
from tutor.export.helpers.elements import css_string
from tutor.export.source import Inexpressible, literal

PLAIN = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_ARIA_ROW = "xpath=ancestor-or-self::*[@role='row'][1]"
_ANY_RECORD = "xpath=ancestor::*[self::tr or self::li or self::article or @role='row' or @role='listitem'][1]"


@dataclass(frozen=True)
class Example:
    """A member of a set on a taught page."""

    scene: Scene
    element: int

    @property
    def page(self) -> Page:
        return self.scene.page

    def get(self, column: str) -> str:
        return self.page.get(column, self.element)

    def words(self, form: Form) -> str:
        """The text that a description sought on this page, if that is known."""
        value = form.args[0]
        return bare((attempt(self.scene, value) if isinstance(value, Form) else str(value)) or "")

    @property
    def frame(self) -> Example | None:
        """The innermost frame that it is in."""
        is_frame = self.page.among("tag", "iframe", "frame")
        return next((Example(self.scene, i) for i in self.page.ancestors(self.element) if is_frame[i]), None)


def frame_of(example: Example | None) -> str:
    """The expression for the document that an element is in. A frame is never chosen by its position."""
    if example is None or (frame := example.frame) is None:
        return "page"
    selector = f"{frame.get('tag')}:visible"
    every = [Example(frame.scene, i) for i in np.flatnonzero(frame.page.among("tag", frame.get("tag"))).tolist()]
    if len(siblings := [other for other in every if other.frame == frame.frame]) > 1:
        for attribute, column in (("title", "hint"), ("name", "field"), ("id", "id")):
            if (text := frame.get(column)) and sum(other.get(column) == text for other in siblings) == 1:
                selector = f"{frame.get('tag')}[{attribute}={css_string(text)}]"
                break
        else:
            raise Inexpressible("which of several unnamed frames is meant")
    return f"{frame_of(frame)}.locator({literal(selector)}).content_frame"


def named_role(example: Example | None) -> str:
    """The role of a control that Playwright names from its content as tutor does."""
    role = example.get("role") if example and controls(example.page)[example.element] == example.element else ""
    if not example or example.get("tag") == "summary" or example.get("type") in ("file", "color"):
        return ""
    return role if role in ("button", "link", "tab", "menuitem", "option", "heading") else ""


def precedes_caption(example: Example) -> bool:
    page, i = example.page, example.element
    said = np.flatnonzero(page.among("text", nearby_captions(page)[i]) | page.among("own", nearby_captions(page)[i]))
    return bool(said[np.abs(said - i).argmin()] > i)


def record_of(found: str, anchor: Example | None) -> str:
    """The row, list item or card that each of some anchors is in."""
    record = int(records(anchor.page)[anchor.element]) if anchor else -1
    if anchor is None or record < 0 or not PLAIN.fullmatch(tag := anchor.page.get("tag", record)):
        return f"{found}.locator({literal(_ANY_RECORD)})"
    page = anchor.page
    if tag not in ("tr", "li", "article"):
        if page.get("role", record) == "row":
            return f"{found}.locator({literal(_ARIA_ROW)})"
        if PLAIN.fullmatch(first_class(page, record)):
            return f"around({found}, {literal(make(page, record))})"
    passed = [i for i in (anchor.element, *page.ancestors(anchor.element)) if i > record and page.get("tag", i) == tag]
    if not passed:
        return f"around({found}, {literal(tag)})"
    return f'{found}.locator("xpath=ancestor::{tag}[{1 + len(set(passed) - {anchor.element})}]")'
