"""Walking a task's tree. Every loop has a bound, and notices when a pass gets nowhere."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from dsl import limits
from dsl.errors import NoValue, TutorError
from dsl.forms import Form, Scene, Type
from dsl.inverse import attempt
from dsl.operators.navigation import grew
from dsl.page import Page
from dsl.tasks import ForEach, If, Node, Step, Stop, Task, Until, walk
from dsl.text import shorten
from learners.decide import sure, untaught
from learners.notices import differs, signature
from learners.protocol import Backend
from learners.ranking import sought
from tutor.browser import Tab
from tutor.replay.discretion import Discreet
from tutor.replay.memory import Dealt
from tutor.replay.outcome import ITEM, Given, Halt, Outcome, Status, Watcher
from tutor.replay.state import GRACE, RunState
from tutor.replay.stepping import SCREENS, DryRunEnded, Stepper


async def run(
    task: Task, tab: Tab, given: Given, backend: Backend, *, watcher: Watcher | None = None, dry_run: bool = False
) -> Outcome:
    """Whatever the page or the browser does, this gives an outcome."""
    state = RunState(tab, given, values={**given.values, **given.secrets}, secrets=dict(given.secrets))
    stepper, start = (
        Stepper(state, backend, task.request, Discreet(watcher, state.secrets) if watcher else Watcher(), dry_run),
        perf_counter(),
    )
    status: Status = "done"
    reason = ""
    try:
        if given.url is not None:
            await tab.open(given.url)
        await state.look()
        if reason := untaught(task, state.request):
            raise Halt(reason)
        await _Walk(task, stepper).nodes(task.body)
        await stepper.end_dialogs()
        if not task.body:
            raise Halt("The task has no steps.")
    except DryRunEnded:
        status, reason = (
            "unsure",
            f"Dry run: stopped before the first action that could change something ({state.planned[-1]}).",
        )
    except Halt as halt:
        status, reason = halt.status, _placed(state.step, halt.reason)
    except TutorError as error:
        status, reason = "failed", str(error)
    stopped = status != "done" and len(state.page) > 0
    step, scene = (state.step, state.scene) if stopped else (None, None)
    return Outcome(
        status, state.outputs, perf_counter() - start, reason, step, scene, state.secrets, state.acted, state.planned
    )


def _placed(step: Step | None, reason: str) -> str:
    if step is None or not step.words or reason[:1].isupper():
        return f"{reason if reason.startswith('tutor') else reason[:1].upper() + reason[1:]}".rstrip(".") + "."
    return f"At the step “{shorten(step.words)}”: {reason}."


class _Walk:
    def __init__(self, task: Task, stepper: Stepper) -> None:
        self._stepper, self._state = stepper, stepper.state
        self._notices = [node for node in task.nodes() if isinstance(node, If) and _is_for_a_notice(node)]
        self._loops = 0  # how many loops the walk is inside
        self._pinned = False  # whether `current` is a loop's element, which steps must not move
        stepper.clear_the_way = self._clear_the_way if self._notices else None

    async def nodes(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            match node:
                case Step():
                    await self._step(node)
                    self._state.earlier = ()
                case If():
                    await self.nodes(node.then if await self._holds(node.condition) else node.otherwise)
                case Until():
                    await self._until(node)
                case ForEach():
                    await self._for_each(node)
                case Stop():
                    self._state.step = None
                    raise Halt(node.reason)

    async def _step(self, step: Step, *, optional: bool = False) -> tuple[Page, int | None] | None:
        state = self._state
        if (taken := await self._stepper.take(step, optional=optional)) is None:
            return None
        (scene, action), page = taken, taken[0].page
        if action.target is not None and not self._pinned:
            state.current = int(page["uid"][action.target])
        if action.text and action.verb != "read":
            state.used |= {action.text}
        if action.verb == "read" and action.target is not None and action.text:
            self._keep(action.text, page.content(action.target))
        return scene.page, action.target

    def _keep(self, name: str, value: str) -> None:
        state = self._state
        state.values[name], before = value, state.outputs.get(name)
        if isinstance(before, list):
            before.append(value)
        else:
            state.outputs[name] = [before, value] if before is not None else [value] if self._loops else value

    async def _holds(self, condition: Form) -> bool:
        state = self._state
        await self._stepper.end_dialogs()
        if any(
            part.operator.gives is Type.ELEMENTS or part.op in ("possible", "month_shown") for part in condition.walk()
        ):
            # What is there is there, but what is not may be on its way.
            if condition.op == "exists" and attempt(state.scene, condition):
                return True
            await state.settle()
        if condition.op == "possible":
            return sure(self._stepper.decide(Step((), str(condition.args[0]))))
        return bool(self._value(condition))

    def _value(self, form: Form) -> object:
        try:
            return self._state.scene.evaluate(form)
        except NoValue as error:
            self._state.step = None
            raise Halt(f"Could not work out “{sought(form, self._state.scene)}”: {error}.") from None

    async def _clear_the_way(self) -> bool:
        """A notice that the lesson dealt with may come at any other moment."""
        stepper, self._stepper.clear_the_way = self._stepper, None
        current, shown = self._state.current, False
        try:
            for node in self._notices:
                step = Step((), str(node.condition.args[0]))
                if (
                    sure(stepper.decide(step))
                    if node.condition.op == "possible"
                    else attempt(self._state.scene, node.condition)
                ):
                    await self.nodes(node.then)
                    shown = True
        finally:
            stepper.clear_the_way, self._state.current = self._clear_the_way, current
        return shown

    async def _until(self, loop: Until) -> None:
        state, outer = self._state, self._state.dealt
        tried, seen = Dealt(edits=True), []
        for _ in range(limits.LOOP_PASSES):
            if await self._holds(loop.condition):
                return
            before = state.scene
            if len(loop.body) == 1 and isinstance(step := loop.body[0], Step):
                state.dealt = tried
                taken = await self._step(step, optional=True)
                state.dealt = outer
                if taken is None:
                    await self._last_look(loop)
                    return
                if taken[1] is not None:
                    tried.add(taken[0], taken[1])
                if not grew(before.page, state.page) and "next_page" in str(step.readings[:1]):
                    state.earlier = (*state.earlier, replace(before, earlier=()))
            else:
                await self.nodes(loop.body)
            await state.settle()
            if not differs(before.page, state.page):
                await state.await_change(GRACE)
            # A folder may be empty, but an arrow or a pager that shows nothing new never will.
            if (
                (look := signature(state.page)) in seen
                and "untried" not in str(loop.body)
                and "more()" not in str(loop.body)
            ):
                break
            seen.append(look)
        if not await self._holds(loop.condition):
            raise Halt(f"went on until {sought(loop.condition, state.scene)}, but was getting no nearer")

    async def _last_look(self, loop: Until) -> None:
        """With nothing left to open, what is sought may yet be further down."""
        state = self._state
        for _ in range(SCREENS):
            if not await state.tab.scroll_further():
                break
            await state.look()
            if await self._holds(loop.condition):
                return
        wanted = loop.condition.child() if loop.condition.op == "exists" else loop.condition
        state.step = None
        raise Halt(f"Looked everywhere for {sought(wanted, state.scene)}, but nothing fits.")

    async def _for_each(self, loop: ForEach) -> None:
        state = self._state
        for step in walk(loop.body):
            if isinstance(step, Step) and step.readings and step.readings[0].form.op == "read":
                state.outputs.setdefault(str(step.readings[0].form.args[1]), [])
        outer = (state.dealt, self._pinned)
        self._loops += 1
        try:
            await (self._each_item(loop) if loop.over.operator.gives is Type.LIST else self._each_element(loop))
        finally:
            state.dealt, self._pinned = outer
            self._loops -= 1

    async def _each_item(self, loop: ForEach) -> None:
        items = self._value(loop.over)
        assert isinstance(items, tuple)
        limits.check(len(items), limits.LOOP_PASSES, "items in the list")
        for item in items:
            self._state.values[ITEM] = item
            await self.nodes(loop.body)

    async def _each_element(self, loop: ForEach) -> None:
        state, (lead, *rest) = self._state, loop.body
        if not isinstance(lead, Step):
            return await self.nodes(loop.body)
        dealt = Dealt(edits=any(isinstance(node, Step) and node.habits.commits for node in walk(loop.body)))
        left: int | None = None
        pages: set[int] = set()
        for _ in range(limits.LOOP_PASSES):
            state.dealt, self._pinned = dealt, False
            await state.settle()
            count = _count(state.scene, loop.over)
            if left is not None and count >= left > 0 and dealt.lost_track(state.page):
                raise Halt("the list was drawn again, and tutor cannot tell which of its items it has done")
            if (taken := await self._step(lead)) is None:
                state.dealt, left = None, None
                if not await self._further(loop, pages):
                    return self._check_list(loop)
                continue
            left, self._pinned = count, True
            if taken[1] is not None:
                dealt.add(taken[0], taken[1])
            state.dealt = None
            await self.nodes(rest)
            if not lead.readings and not sure(self._stepper.decide(lead)):
                return None
        raise Halt(f"the loop did not end in {limits.LOOP_PASSES:,} passes")

    def _check_list(self, loop: ForEach) -> None:
        """A loop that found nothing to do on a page without its table has not shown that there is nothing."""
        if loop.over.op != "all":
            self._value(loop.over)

    async def _further(self, loop: ForEach, pages: set[int]) -> bool:
        """Bring up more of the list, by scrolling or as the lesson did."""
        state = self._state
        for _ in range(SCREENS):
            if not await state.tab.scroll_further():
                break
            if await state.tab.changed(state.page, 0):
                before = state.page
                await state.look()
                if differs(before, state.page):
                    return True
        if (look := signature(state.page)) in pages or not loop.more:
            return False
        pages.add(look)
        first, *rest = loop.more
        if isinstance(first, Step) and await self._step(first, optional=True) is None:
            return False
        await self.nodes(rest if isinstance(first, Step) else loop.more)
        return True


def _is_for_a_notice(node: If) -> bool:
    return not node.otherwise and any(part.op in ("overlay", "possible") for part in node.condition.walk())


def _count(scene: Scene, over: Form) -> int:
    return 0 if (mask := attempt(scene, over)) is None else int(mask.sum())
