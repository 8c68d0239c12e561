"""The one teaching object: a notebook, a browser tab, and what a person can do with the two."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar
from weakref import WeakKeyDictionary

from dsl.actions import Action, Verb
from dsl.errors import TutorError
from dsl.forms import Scene
from dsl.page import Page
from learners.lesson import Shown
from learners.protocol import Backend, Ranking
from sessions import edits
from sessions.session import Session
from tutor.browser import Tab
from tutor.teaching import hand
from tutor.teaching.editing import Editor, tidied
from tutor.teaching.errands import Errands
from tutor.teaching.examples import Example
from tutor.teaching.following import Follower
from tutor.teaching.inputs import Inputs
from tutor.teaching.mending import Mending
from tutor.teaching.notebook import Change, Notebook, Spot
from tutor.teaching.questions import Questions
from tutor.teaching.readings import Readings
from tutor.teaching.running import Runner
from tutor.teaching.views import CellView, Offer, cell_views, offer_for

T = TypeVar("T")
LOADING = 3.0  # the most seconds to wait for what a page fetches once it has loaded
_MARKS = 5


class Teaching:
    """Use it with `async with`, which opens the session's page, unless it is `mending` a run's.

    Every method may raise TutorError. Cells are named by id. What can be read from it never holds a known secret.
    Changes take turns, each is learned from and saved before it returns, and listeners are told as they happen. Unless
    `interactive`, it records nobody, asks nothing, leaves the person's own words alone, and saves only when told to.
    """

    def __init__(
        self,
        session: Session,
        tab: Tab,
        path: Path | None = None,
        *,
        interactive: bool = True,
        mending: Mending | None = None,
    ) -> None:
        self.tab, self.interactive, self.mending = tab, interactive, mending
        self.notebook = Notebook(session, path, live=interactive, notify=self.notify)
        self.inputs, self.readings = Inputs(self), Readings(self)
        self.questions, self.runner = Questions(self), Runner(self)
        self.editor, self.errands = Editor(self), Errands(self)
        self.scene = Scene(Page.of([]))  # the page as it is now, with the request and values
        self.open_cell: int | None = None  # where the next action goes; with None it starts a cell without words
        self.focus = mending.spot if mending else None  # what is being looked at, and what /pin and /reject are about
        self.offer: Offer | None = None
        self.example: Example | None = mending  # set while another example is being shown
        self.busy = ""  # what is being done, in a word or two
        self.notice = ""
        self.last_look = self.scene.page  # the browser's own, secrets and all
        self._looks: WeakKeyDictionary[Page, Page] = WeakKeyDictionary()  # the browser's own, by those without secrets
        self._listeners: list[Callable[[Change], None]] = []
        self._lock = asyncio.Lock()
        self._holder: asyncio.Task[object] | None = None
        self._thinker = ThreadPoolExecutor(1, "ranking")
        self._follower = Follower(self)

    async def __aenter__(self) -> Self:
        self.tab.request_selector = self.session.request_selector
        if not self.mending:
            self.inputs.notice_login()
        async with self.turn():
            await asyncio.gather(
                self.look() if self.mending else self.open(self.session.url), self.questions.load_words()
            )
        self._check_cursors()
        if self.interactive:
            await self._follower.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            # The follower's turns are short, and what it is keeping may not be the last thing that the person did.
            if not self._lock.locked() or self._follower.owns(self._holder):
                async with self.turn():
                    pass  # a turn begins by keeping what the person did last
        finally:
            await self._follower.stop()
            self.questions.stop()
            self._thinker.shutdown(wait=False, cancel_futures=True)
            if self.interactive and self.notebook.changed:
                await self.notebook.save(final=True)

    # What front ends show

    @property
    def session(self) -> Session:
        return self.notebook.session

    @property
    def path(self) -> Path | None:
        return self.notebook.path

    @property
    def backend(self) -> Backend:
        return self.notebook.backend

    @property
    def page(self) -> Page:
        return self.scene.page

    @property
    def cells(self) -> list[CellView]:
        return cell_views(self.session)

    def hide(self, text: str) -> str:
        return self.notebook.secrets.hide(text)

    def subscribe(self, listener: Callable[[Change], None]) -> Callable[[], None]:
        """The listener is called on the event loop. Gives the function that unsubscribes it."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def select(self, spot: Spot) -> None:
        self.focus = spot
        self.notify(Change.CELLS)

    async def mark(self, shown: Ranking | Mapping[int, str]) -> None:
        """Label rows of the present page in the browser: a ranking's likely targets, or any rows. Empty clears."""
        if isinstance(shown, Ranking):
            votes = reversed(shown.votes[:_MARKS])
            shown = {v.action.target: f"{v.p:.0%}" for v in votes if v.action.target is not None and v.p >= 0.01}
        await self.tab.mark(self.last_look, dict(shown))

    # Saying and showing

    async def say(self, sentence: str, at: int | None = None) -> int:
        """File a sentence, and give its cell's id.

        It explains the actions that were just shown without words, if there are any. Otherwise it opens a cell, at
        the end or at the place `at` (from 0), for the actions that follow.
        """
        self.refuse_while_mending()
        sentence = tidied(sentence)
        async with self.turn("learning"):
            self.example, cell = None, self.open_cell
            waiting = None if cell is None else edits.find(self.session, cell)
            if waiting and waiting.shown and not waiting.sentence and sentence and at is None and self.interactive:
                self.open_cell = None
                await self.notebook.change(edits.put(self.session, replace(waiting, sentence=sentence)))
                return waiting.id
            session, cell = edits.add_cell(self.session, sentence, at)
            self.open_cell, self.focus = cell, Spot(cell)
            await self.notebook.change(session)
            return cell

    async def demonstrate(self, action: Action, page: Page | None = None) -> Spot:
        """Do an action on rows of `page` (by default the present one), and keep it as shown."""
        if action.verb == "call":
            return await self.errands.demonstrate_call(action)
        page = self.page if page is None else page
        return await self._demonstrate(hand.by_rows(self.tab, action, self._looks.get(page, page)), action.verb)

    async def demonstrate_on(
        self, verb: Verb, selectors: Sequence[str] = (), text: str | None = None, attribute: str | None = None
    ) -> Spot:
        """The same, on the elements that selectors find."""
        action = Action(verb, text=text, attribute=attribute)
        return await self._demonstrate(hand.by_selectors(self.tab, action, selectors, self.last_look), verb)

    async def carry_out(self, sentence: str, action: Action, page: Page | None = None) -> Spot:
        """File a draft sentence, unless it is empty, and demonstrate an action that was ranked for it on `page`."""
        page = self.page if page is None else page
        async with self.turn("acting"):
            if sentence.strip():
                self.open_cell = None
                await self.say(sentence)
            return await self.demonstrate(action, page)

    async def pick(self, name: str) -> Spot:
        """Wait for the person to point at an element in the browser, and read it as the output `name`."""
        self.inputs.check_output(name)
        page, row = await self.tab.pick()
        return await self.demonstrate(Action("read", row, name), page)

    async def keep(self, page: Page, action: Action, after: Page, *, sent: bool = False, saved: bool = False) -> Spot:
        """Keep an action that has been done. The pages and the action are the browser's own, secrets and all."""
        async with self.turn("learning"):
            self.inputs.notice_password(page, action)
            hide, session = self.notebook.secrets.hide_in, self.inputs.with_origin(page, action)
            shown = Shown(self._scene_of(page), hide(action), hide(after), sent, saved)
            if self.example:
                spot = self.example.match(session, shown)
                session = self.example.add(session, spot, shown)
                self.example = self.example if self.example.remaining else None
            else:
                if self.open_cell is None:
                    session, self.open_cell = edits.add_cell(session, "")
                spot = Spot(self.open_cell, len(edits.find(session, self.open_cell).shown))
                session = edits.add_action(session, spot.cell, shown)
                self.offer = offer_for(session, spot) if self.interactive else None
            self.focus = spot
            self.see(after)
            await self.notebook.change(session)
            return spot

    async def begin_example(self, url: str | None = None) -> None:
        """Open another instance. Until `done`, inputs and the request are its own, and actions narrow the old cells."""
        self.refuse_while_mending()
        async with self.turn("opening"):
            await self.notebook.learned()  # the example may take one of the task's branches
            example = Example.of(self.session, url or self.session.url)
            await self.open(example.url)
            self.example, self.open_cell, self.offer = example, None, None

    async def done(self) -> None:
        """End the open cell or the example, so that the next action starts a new cell."""
        self.refuse_while_mending()
        async with self.turn():
            self.open_cell = self.example = None

    # For the parts of teaching that have their own modules

    def refuse_while_mending(self) -> None:
        """The run goes on from this page afterwards, so it must hear of all that is done on it."""
        if self.mending:
            raise TutorError("A row is waiting here. Show its step, or leave the row stopped with Ctrl-Q.")

    async def apply(self, edit: Callable[[Session], Session]) -> None:
        async with self.turn("learning"):
            await self.notebook.change(edit(self.session))

    @asynccontextmanager
    async def turn(self, doing: str = "", *, catch_up: bool = True) -> AsyncIterator[None]:
        """Hold the notebook and the browser. A task that holds them may take further turns inside its own."""
        if self._holder is asyncio.current_task():
            yield
            return
        async with self._lock:
            self._holder, before = asyncio.current_task(), (self.session, self.open_cell, self.example)
            self._set_busy(doing)
            try:
                if catch_up:
                    await self._follower.catch_up()
                yield
            except TutorError as error:
                error.args = (self.hide(str(error)),)
                raise
            finally:
                self._holder = None
                self.see(self.last_look)
                if any(a is not b for a, b in zip(before, (self.session, self.open_cell, self.example), strict=True)):
                    self.notify(Change.CELLS)
                    self.questions.reconsider()
                self._set_busy("")

    async def think(self, work: Callable[[], T]) -> T:
        """Run a learner off the event loop, one piece of work at a time. Cancelling drops work that has not begun."""
        return await asyncio.get_running_loop().run_in_executor(self._thinker, work)

    async def open(self, url: str) -> None:
        await self.tab.open(self.notebook.secrets.reveal(url, in_url=True))
        await self.tab.quiet(LOADING)
        await self.look()

    async def look(self) -> Page:
        """Look at the page again. Gives the browser's own look, secrets and all."""
        self.see(await self.tab.observe())
        return self.last_look

    def see(self, look: Page) -> None:
        self.last_look, old, new = look, self.scene, self._scene_of(look)
        if new.page is not look:
            self._looks[new.page] = look
        if (new.page, new.request, new.values) != (old.page, old.request, old.values):
            self.scene = new
            self.notify(Change.PAGE)

    def tell(self, notice: str) -> None:
        self.notice = self.hide(notice)
        self.notify(Change.NOTICE)

    def notify(self, change: Change) -> None:
        if change is Change.CELLS:
            self._check_cursors()
        for listener in list(self._listeners):
            listener(change)

    async def _demonstrate(self, aim: hand.Aim, verb: Verb) -> Spot:
        async with self.turn("acting"):
            if self.last_look.dialog and verb not in ("accept", "dismiss"):
                if self.last_look.dialog.kind != "alert":
                    raise TutorError("The page is asking a question. Answer it first, with /accept or /dismiss.")
                await self.demonstrate_on("accept")
            page, action, effect = await hand.act(self.tab, aim, self.inputs.prepare)
            after = page if verb == "read" else await self.tab.observe()
            return await self.keep(page, action, after, sent=effect.sent, saved=bool(effect.downloads))

    def _scene_of(self, look: Page) -> Scene:
        session, hide = self.session, self.notebook.secrets.hide_in
        page = hide(look)
        if self.example:
            request, values = self.example.request, self.example.values
        else:
            shown = (one for cell in session.cells for one in cell.shown)
            request, values = session.request, edits.given(session) | edits.outputs(shown)
        if session.request_selector:
            request = page.request or self.scene.request  # later pages need not repeat it
        return Scene(page, hide(request), hide(values))

    def _check_cursors(self) -> None:
        """An edit or an undo may have taken away what they pointed at."""
        sizes = {cell.id: len(cell.shown) for cell in self.session.cells}
        if self.open_cell not in sizes:
            self.open_cell = None
        if self.offer and self.offer.spot.position >= sizes.get(self.offer.spot.cell, 0):
            self.offer = None
        if self.focus is None or self.focus.cell not in sizes or self.focus.position >= max(1, sizes[self.focus.cell]):
            cell = self.focus.cell if self.focus and self.focus.cell in sizes else next(reversed(sizes), None)
            self.focus = None if cell is None else Spot(cell, max(0, sizes[cell] - 1))

    def _set_busy(self, doing: str) -> None:
        if doing != self.busy:
            self.busy = doing
            self.notify(Change.BUSY)
