"""The Page pane, in which every action can be demonstrated from the keyboard."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from dsl.actions import Action, Verb
from dsl.english import name_of
from dsl.page import Page, State
from dsl.structure import TOGGLES, fields
from dsl.text import shorten
from tutor.browser.looks import row_of
from tutor.teaching.language import KEYS
from tutor.teaching.views import field_name
from tutor.tui.desk import Desk
from tutor.tui.dialogs import Ask, Choose, ChooseSeveral
from tutor.widgets.page import PageView
from tutor.widgets.words import keys, safe

_MENU: dict[Verb, str] = {
    "click": "Click",
    "dblclick": "Double-click",
    "hover": "Hover over it",
    "type": "Type into it…",
    "select": "Choose an option…",
    "upload": "Upload a file…",
    "drag": "Drag it onto…",
    "read": "Read it as an output…",
    "press": "Press a key where the page's focus is…",
    "back": "Go back",
    "forward": "Go forward",
    "goto": "Go to an address…",
    "call": "Do another taught task…",
    "handover": "Hand over to a person…",
}
_ANYWHERE: list[Verb] = ["press", "back", "forward", "goto", "call", "handover"]
_ATTRIBUTE = "Read its address, or another attribute…"


class PagePane(PageView):
    class ModeChanged(Message):
        """It has begun or ended waiting for an element to be pointed at."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "act", show=False),
        Binding("space", "menu", show=False),
        Binding("slash", "find", show=False),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(id="page")
        self.add_class("pane")
        self._desk, self._teaching = desk, desk.teaching
        self.expected: Action | None = None  # the highlighted action, whose text is offered when its field is chosen
        self.waiting = ""  # what the person is being asked to point at
        self._pointed: Callable[[Page, int], None] | None = None
        self._sought = ""

    def redraw(self) -> None:
        page = self._teaching.page
        self.show(page, "everything" if self.waiting else "controls")
        self.border_title = Content.assemble("Page · ", safe(shorten(page.title or page.url, 50)))

    def on_focus(self) -> None:
        self.border_subtitle = keys(("a-z", "hint"), ("enter", "act"), ("space", "more"), ("/", "find"))

    def on_blur(self) -> None:
        self.border_subtitle = None

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and event.style.meta.get("row", -1) == self.cursor:
            self.action_act()

    def action_act(self) -> None:
        page, row = self.shown.page, self.cursor
        if self._teaching.page.dialog:
            self._answer_dialog(self._teaching.page)
        elif row is None:
            self._desk.tell("First type the hint beside an element, or move to it with the arrows.")
        elif pointed := self._pointed:
            self.stop_pointing()
            pointed(page, row)
        else:
            self._begin(_usual(page, row), page, row)

    def action_menu(self) -> None:
        page, row = self.shown.page, self.cursor
        if self._teaching.page.dialog or self.waiting:
            return self.action_act()
        verbs = _ANYWHERE
        if row is not None:
            usual = _usual(page, row)
            verbs = [usual, *(verb for verb in _MENU if verb not in (usual, "type", "select", "upload"))]
        choices = {_MENU[verb]: partial(self._begin, verb, page, row or 0) for verb in verbs}
        choices |= {} if row is None else {_ATTRIBUTE: partial(self._read_attribute, page, row)}
        menu = Choose("On this page" if row is None else name_of(page, row), list(choices))
        self.app.push_screen(menu, lambda k: None if k is None else list(choices.values())[k]())
        return None

    def _read_attribute(self, page: Page, row: int) -> None:
        def named(attribute: str | None) -> None:
            def finish(name: str | None) -> None:
                if name is not None:
                    self._show(page, Action("read", row, name, attribute=attribute))

            if attribute:
                self.app.push_screen(Ask("Read a value", "A name for the output.", attribute), finish)

        self.app.push_screen(Ask("Which attribute?", text="src" if page.get("tag", row) == "img" else "href"), named)

    def action_find(self) -> None:
        def find(text: str | None) -> None:
            if not text:
                return
            self._sought, rows, places = text, self.shown.find(text), self.shown.places
            here = (-1, 0) if self.cursor is None else (places[self.cursor], self.cursor)
            if rows:
                self.move_to(next((row for row in rows if (places[row], row) > here), rows[0]))
            else:
                self._desk.tell("Nothing on the page has that text.")

        self.app.push_screen(Ask("Find on the page", text=self._sought), find)

    def pick(self, name: str | None) -> None:
        """Read what is pointed at next, here or in the browser's window."""

        async def in_browser() -> None:
            look, row = await self._teaching.tab.pick()
            self._point("", None)
            self._show(look, Action("read", row, name))

        async def start() -> None:
            self._teaching.inputs.check_output(name or "")
            self._point(f"the value to read as {name}", lambda page, row: self._show(page, Action("read", row, name)))
            self.run_worker(self._desk.attempt(in_browser), group="pick", exclusive=True)

        if name is not None:
            self._desk.do(start)

    def stop_pointing(self) -> None:
        self.workers.cancel_group(self, "pick")
        self._point("", None)

    def _point(self, at: str, then: Callable[[Page, int], None] | None) -> None:
        self.waiting, self._pointed = at, then
        self.redraw()
        self.post_message(self.ModeChanged())
        if then:
            self.focus()

    def _begin(self, verb: Verb, page: Page, row: int) -> None:
        """Ask for whatever else the action needs, then do it."""

        def finish(text: str | None) -> None:
            if text is not None:
                self._show(page, Action(verb, None if verb == "press" else row, text))

        if verb in ("back", "forward"):
            self._show(page, Action(verb))
            return
        if verb in ("goto", "call", "handover"):  # their words are best finished at the prompt
            self._desk.write(f"/{verb} {page.url if verb == 'goto' else ''}")
            return
        if verb == "press":
            self.app.push_screen(
                Ask("Press a key", "Such as Enter or Control+a.", "Enter", {k: k for k in KEYS}), finish
            )
            return
        name, values = name_of(page, row), self._teaching.scene.values
        likely = self.expected.text or "" if self.expected and self.expected.target == row else ""
        options = page.options.get(row, ())
        if verb == "select" and page.flagged(row, State.MULTIPLE):
            several = ChooseSeveral(name, options, page.get("value", row).splitlines())
            self.app.push_screen(several, lambda chosen: finish(None if chosen is None else "\n".join(chosen)))
        elif verb == "select":
            start = next((options.index(text) for text in (likely, page.get("value", row)) if text in options), 0)
            self.app.push_screen(Choose(name, options, start=start), lambda k: finish(k if k is None else options[k]))
        elif verb in ("type", "upload"):
            title = f"Type into {name}" if verb == "type" else f"The path of a file for {name}"
            about, hidden = "↓ takes an input's value." if values else "", page.get("type", row) == "password"
            self.app.push_screen(Ask(title, about, likely or page.get("value", row), values, hidden), finish)
        elif verb == "read":
            about = f"A name for the output, which this time is “{shorten(page.content(row))}”."
            self.app.push_screen(Ask("Read a value", about, field_name(page, row, "value")), finish)
        elif verb == "drag":
            self._point(f"where to drop {name}", partial(self._drop, int(page["uid"][row])))
        else:
            self._show(page, Action(verb, row))

    def _drop(self, dragged: int, page: Page, onto: int) -> None:
        if (row := row_of(page, dragged)) is None:
            self._desk.tell("That element is no longer on the page.", failed=True)
        else:
            self._show(page, Action("drag", row, onto=onto))

    def _answer_dialog(self, page: Page) -> None:
        assert page.dialog
        kind, message = page.dialog.kind, page.dialog.message

        def answer(choice: int | None) -> None:
            if choice == 0 and kind == "prompt":
                asking = Ask("Your answer", message, values=self._teaching.scene.values)
                self.app.push_screen(
                    asking, lambda t: None if t is None else self._show(page, Action("accept", text=t))
                )
            elif choice is not None:
                self._show(page, Action("dismiss" if choice else "accept"))

        self.app.push_screen(Choose("The page asks", ["OK"] if kind == "alert" else ["OK", "Cancel"], message), answer)

    def _show(self, page: Page, action: Action) -> None:
        """Then back to the prompt, since what comes next is most often a sentence."""

        async def show() -> str | None:
            await self._teaching.demonstrate(action, page)
            read = action.verb == "read" and action.text
            return f"{read} = {shorten(self._teaching.scene.values.get(read, ''), 200)}" if read else None

        self.cursor = None
        self._desk.do(show)
        self.screen.set_focus(self.screen.query_one("#prompt"))


def _usual(page: Page, row: int) -> Verb:
    if page.options.get(row):
        return "select"
    if page.get("type", row) == "file":
        return "upload"
    return "type" if fields(page)[row] and page.get("role", row) not in TOGGLES else "click"
