"""The debugger's screen, on its own or over the notebook."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.console import Group, RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static, TabbedContent, TabPane

from dsl.english import english
from learners.backends import BACKENDS, DEFAULT, load_backend
from learners.protocol import Backend
from sessions.session import Session
from tutor.debug import views
from tutor.debug.grids import text
from tutor.debug.subjects import Account, Subject
from tutor.latest import Latest
from tutor.widgets.app import TutorApp
from tutor.widgets.page import PageView
from tutor.widgets.words import hanging, keys, safe, share

_READINGS = 20
_TABS = {"inference": "1 Inference", "why": "2 Why", "alignment": "3 Alignment", "learned": "4 Learned"}


class Debugger(Screen[None]):
    DEFAULT_CSS = """
    Debugger {
        #subject { padding: 0 1; max-height: 6; background: $panel; }
        #lists { width: 34%; max-width: 56; }
        OptionList, OptionList:focus { background: $background; background-tint: 0%; padding: 0; }
        OptionList { height: 1fr; max-height: 100%; border: round $foreground 30%; scrollbar-size-vertical: 1; }
        OptionList { border-title-color: $foreground; border-subtitle-color: $foreground; }
        OptionList, VerticalScroll { scrollbar-background: $background; }
        #lists OptionList > .option-list--option-highlighted {
            background: $primary 30%; color: $foreground; text-style: none;
        }
        OptionList:focus { border: round $accent; }
        #subjects { height: auto; max-height: 45%; text-wrap: nowrap; text-overflow: ellipsis; }
        TabbedContent { width: 1fr; }
        TabPane { padding: 0 0 0 1; height: 1fr; }
        VerticalScroll { scrollbar-size-vertical: 1; }
    }
    """
    AUTO_FOCUS = "#readings"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("comma", "subject(-1)", show=False),
        Binding("full_stop", "subject(1)", "Step", key_display=", ."),
        Binding("left", "frame(-1)", show=False, priority=True),
        Binding("right", "frame(1)", "Iteration", key_display="← →", priority=True),
        Binding("pageup", "scroll(-1)", show=False, priority=True),
        Binding("pagedown", "scroll(1)", "Scroll", priority=True),
        Binding("b", "backend", "Backend"),
        Binding("escape,q", "close", "Close"),
        Binding("a", "hold", show=False),
        *(Binding(str(n), f"tab('{name}')", show=False) for n, name in enumerate([*_TABS, "page"], 1)),
    ]

    def __init__(
        self,
        session: Session,
        subjects: Sequence[Subject],
        start: int = 0,
        backend: str | None = None,
        load: Callable[[str], Backend] = load_backend,
    ) -> None:
        super().__init__()
        self._session, self._subjects, self._load = session, subjects, load
        self._accounts: dict[tuple[int, str], Account] = {}
        self._choices: dict[str, RenderableType] = {}  # by backend, since each learns the whole task again
        self.subject, self.backend = start, backend or session.backend or DEFAULT
        self.reading = self.held = 0  # the one that is looked at, and the one that it is set against
        self.frame, self._frames = -1, 0  # -1 is the last
        self.account: Account | None = None
        self._listed: Account | None = None
        self.drawing = Latest(self._draw)
        # These are held and never looked up: a screen that is closed as it opens has messages, but no children.
        titles = (Content.assemble(safe(s.title, "bold"), " ", safe(s.words)) for s in subjects)
        self._heading, self._steps = Static(id="subject"), OptionList(*titles, id="subjects")
        self._readings, self._page = OptionList(id="readings"), PageView()
        self._tabs = TabbedContent()  # with an initial tab, Textual's own raises in that case
        self._opens_at_page = subjects[start].spot is None
        self._views = {name: Static() for name in _TABS}

    def compose(self) -> ComposeResult:
        self._page.can_focus = False
        yield self._heading
        with Horizontal():
            yield Vertical(self._steps, self._readings, id="lists")
            with self._tabs:
                for name, title in _TABS.items():
                    yield TabPane(title, VerticalScroll(self._views[name], can_focus=False), id=name)
                yield TabPane("5 Page", self._page, id="page")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._steps.border_title, self._steps.highlighted = "Steps", self.subject
        self._readings.border_subtitle = keys(("a", "hold as A"))
        self.run_worker(self.drawing.serve())
        self.drawing.request()

    def on_resize(self) -> None:
        self._listed = None
        self.drawing.request()

    @property
    def idle(self) -> bool:
        return self.drawing.idle and self._page.laying_out.idle

    @on(OptionList.OptionHighlighted)
    def _chosen(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list.id == "readings":
            self.reading = event.option_list.highlighted or 0
        elif event.option_index != self.subject:
            self.subject, self.reading, self.held, self.frame = event.option_index, 0, 0, -1
        self.drawing.request()

    def on_tabbed_content_tab_activated(self) -> None:
        if self._opens_at_page and self._page.is_attached:
            self._opens_at_page, self._tabs.active = False, "page"
        self.drawing.request()

    def action_subject(self, by: int) -> None:
        self._steps.highlighted = ((self._steps.highlighted or 0) + by) % len(self._subjects)

    def action_frame(self, by: int) -> None:
        if self._frames:
            self.frame = (self.frame + by) % self._frames
        self.action_tab("inference")

    def action_tab(self, name: str) -> None:
        self._tabs.active = name
        self.drawing.request()

    def action_scroll(self, by: int) -> None:
        view = self.query_one(f"#{self._tabs.active} > *")
        view.scroll_relative(y=by * max(1, view.size.height - 2), animate=False)

    def action_hold(self) -> None:
        self.held = self.reading
        self.action_tab("why")

    def action_backend(self) -> None:
        names = list(BACKENDS)
        self.backend = names[(names.index(self.backend) + 1) % len(names)]
        self.reading, self.held, self.frame = 0, 0, -1
        self.drawing.request()

    def action_close(self) -> None:
        self.dismiss()

    async def _draw(self) -> None:
        if not self._readings.is_attached:
            return
        subject, tab = self._subjects[self.subject], self._tabs.active
        self._heading.update(views.heading(subject))
        readings = self._readings
        readings.border_title = f"Readings · {self.backend}"
        try:
            account = await asyncio.to_thread(self._ranked, self.subject, self.backend)
            if account is not self._listed:
                self._list(account, readings)
            view = await asyncio.to_thread(self._view, account, tab)
        except Exception as error:  # a backend's fault must not close the notebook underneath
            self.account, self._listed, view = None, None, text(f"{self.backend} cannot show this: {error}")
            readings.clear_options()
        if tab in _TABS and self._readings.is_attached:
            self._views[tab].update(view)

    def _ranked(self, subject: int, backend: str) -> Account:
        if (subject, backend) not in self._accounts:
            self._accounts[subject, backend] = Account(self._subjects[subject], self._load(backend))
        _ = self._accounts[subject, backend].marks  # all that is slow, while off the event loop
        return self._accounts[subject, backend]

    def _list(self, account: Account, readings: OptionList) -> None:
        self.account = self._listed = account
        readings.set_options(
            hanging(share(one.p), english(one.form), "", readings.size.width - 1)
            for one in account.ranking.candidates[:_READINGS]
        )
        readings.highlighted = self.reading
        page, view = account.subject.scene.page, self._page
        view.show(page)
        view.mark(page, account.marks, next(iter(account.marks), None))

    def _view(self, account: Account, tab: str) -> RenderableType:
        if tab == "alignment":
            aligned = views.alignment(self._session, self._subjects, account.subject)
            if (name := account.backend.name) not in self._choices:
                self._choices[name] = views.choices(self._session, account.backend)
            return Group(aligned, self._choices[name])
        if not (count := len(account.ranking.candidates)) or tab == "page":
            return text(f"No reading fits. {account.ranking.reason}")
        reading, held = min(self.reading, count - 1), min(self.held, count - 1)
        if tab == "why":
            return views.contrast(account, held, reading if reading != held else (held + 1) % count)
        evidence = account.evidence(reading)
        if tab == "learned":
            return views.learned(evidence)
        self._frames = len(evidence.frames)
        at = self.frame if 0 <= self.frame < self._frames else self._frames - 1
        return Group(text(str(account.ranking.candidates[reading].form), "dim"), views.inference(evidence, at))


class DebuggerApp(TutorApp):
    def __init__(self, debugger: Debugger) -> None:
        super().__init__()
        self.debugger = debugger

    def on_mount(self) -> None:
        self.push_screen(self.debugger, lambda _: self.exit())
