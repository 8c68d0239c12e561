"""The REPL: the command language at a prompt, with the best reading in the toolbar and questions inline."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from dsl.english import describe, english, outline
from dsl.errors import TutorError
from tutor.latest import Latest
from tutor.printing import note, plain, tell
from tutor.repl.aids import Commands, MaskSecret, SafeHistory
from tutor.repl.keys import holding_keys
from tutor.repl.watchers import ReplWatcher
from tutor.teaching import COMMANDS, Change, Spot, Teaching, execute, for_history
from tutor.teaching.language import answer_keys, parse
from tutor.teaching.preview import Preview, preview

GREETING = """\
Say why you do a step, then show it: in the browser, or with /click and /type.
/page lists the page, and Ctrl-G carries out the likeliest action.
/help lists the commands. Ctrl-D leaves."""


class _Interrupt(Exception):
    """Ctrl-C at the prompt. A KeyboardInterrupt would end the event loop, and the browser with it."""


class Repl:
    def __init__(self, teaching: Teaching, history: Path | None = None) -> None:
        self._teaching = teaching
        self._history = SafeHistory(teaching, history or user_state_path("tutor") / "history")
        self._ranking, self._news = Latest(self._rank), Latest(self._tell_news)
        self._told = self._state()
        self._notices: list[str] = []
        self._asked: object = None
        self.toolbar = ""
        self.prompt = PromptSession[str](
            "tutor> ",
            history=self._history,
            completer=Commands(teaching),
            input_processors=[MaskSecret()],
            bottom_toolbar=lambda: self.toolbar or " \n ",
            key_bindings=self._bindings(),
            erase_when_done=True,  # the line is printed again once it is known what in it is secret
            interrupt_exception=_Interrupt,
            reserve_space_for_menu=5,
        )
        self.prompt.default_buffer.on_text_changed += lambda _: self._ranking.request()

    async def run(self) -> None:
        teaching = self._teaching
        teaching.runner.watcher, unsubscribe = ReplWatcher(teaching), teaching.subscribe(self._changed)
        serving = [asyncio.create_task(latest.serve()) for latest in (self._ranking, self._news)]
        tell(GREETING)
        try:
            while await self._one_line():
                pass
        finally:
            unsubscribe()
            for task in serving:
                task.cancel()
            try:
                self._history.save()
            except (OSError, TutorError) as error:
                note(f"Warning: the history was not kept: {error}")

    async def _one_line(self) -> bool:
        """Whether to go on."""
        self._print_news()
        try:
            text = await self.prompt.prompt_async(pre_run=self._ranking.request)
        except (_Interrupt, EOFError) as error:
            return isinstance(error, _Interrupt)
        for line in text.splitlines() or [""]:  # a lesson may have been pasted
            if _command(line) == "quit":
                return False
            if not await self._carry_out(line):
                break
        return True

    async def _carry_out(self, line: str) -> bool:
        """Whether it worked."""
        command, work = _command(line), asyncio.create_task(execute(self._teaching, line))
        slow = command in ("run", "run-from", "run-all", "pick", "handover")  # none of which holds a secret
        if slow:
            self._echo(line)
        with holding_keys(on_ctrl_c=work.cancel):
            await asyncio.wait([work])
        if not slow:
            self._echo(line)
        try:
            said = "Stopped." if work.cancelled() else work.result()
        except TutorError as error:
            said = str(error)
        if command == "question" and self._teaching.questions.current:
            self._asked = None  # it is told as news, with its keys
        elif said:
            tell(said)
        self._history.keep(line)
        self._print_news()
        return not (work.cancelled() or work.exception())

    def _echo(self, text: str) -> None:
        safe = for_history(self._teaching, text)
        tell(f"tutor> {text.partition(' ')[0][:20] + ' …' if safe is None and text.startswith('/') else safe or ''}")

    def _bindings(self) -> KeyBindings:
        bindings, questions = KeyBindings(), self._teaching.questions

        def answers() -> dict[str, tuple[str, str]]:
            asked = questions.current
            return answer_keys(asked) if asked and asked is self._asked and not self.prompt.default_buffer.text else {}

        def answer(event: KeyPressEvent) -> None:
            event.app.exit(result=answers()[event.data][1])

        for digit in "0123456789":
            bindings.add(digit, filter=Condition(lambda digit=digit: digit in answers()))(answer)  # type: ignore[misc]

        @bindings.add("c-g", filter=Condition(lambda: not self.prompt.default_buffer.text.startswith("/")))
        def _go(event: KeyPressEvent) -> None:
            event.app.exit(result=f"/do {event.current_buffer.text}".strip())

        return bindings

    def _changed(self, change: Change) -> None:
        if change is Change.NOTICE:
            self._notices.append(self._teaching.notice)
        if change in (Change.CELLS, Change.PAGE):
            self._ranking.request()
        if change is not Change.PAGE:
            self._news.request()

    async def _rank(self) -> None:
        if not self.prompt.app.is_running:
            return
        text = self.prompt.default_buffer.text
        seen = await preview(self._teaching, text)
        self.toolbar = "\n".join(map(plain, await self._teaching.think(lambda: _toolbar(seen))))
        self.prompt.app.invalidate()
        if seen.page is self._teaching.page or seen.shown:
            with suppress(TutorError):  # a browser that has gone is reported once, by the Teaching
                await self._teaching.mark({} if seen.shown else seen.ranking)

    async def _tell_news(self) -> None:
        """What happens in the browser's window is told above the prompt."""
        if self.prompt.app.is_running and not self._teaching.busy and (news := self._take_news()):
            await run_in_terminal(lambda: tell(news))

    def _print_news(self) -> None:
        if news := self._take_news():
            tell(news)

    def _take_news(self) -> str:
        teaching, old = self._teaching, self._told
        self._told = self._state()
        lines, self._notices = self._notices, []
        lines += [line for key, line in self._told.items() if old.get(key) != line]
        if (asked := teaching.questions.current) and asked != self._asked:
            lines.append(_question(teaching))
        self._asked = asked
        return "\n".join(lines)

    def _state(self) -> dict[Spot | str, str]:
        """A line for each thing that is worth telling when it changes."""
        teaching = self._teaching
        state: dict[Spot | str, str] = {}
        for cell in teaching.cells:
            for one in cell.actions:
                state[one.spot] = f"  {one.action}" + (f"\n  {one.p:>4.0%}  {one.reading}" if one.reading else "")
            state |= {f"{cell.id} {why}": f"  Step {cell.number} cannot be replayed: {why}" for why in cell.problems}
        state |= {line: f"  {line.strip()}" for line in outline(teaching.session.task) if line.endswith(":")}
        if offer := teaching.offer:
            state["offer"] = (
                f"Will “{offer.value}” change from run to run? /make-input makes it the input {offer.name}."
            )
        if dialog := teaching.page.dialog:
            state["dialog"] = f"The page asks “{dialog.message}”. Answer with /accept or /dismiss."
        return state


async def run_repl(teaching: Teaching) -> None:
    await Repl(teaching).run()


def _command(text: str) -> str:
    with suppress(TutorError):
        if line := parse(text):
            return line.command
    return ""


def _question(teaching: Teaching) -> str:
    asked = teaching.questions.current
    assert asked
    return "\n".join([asked.text, *(f"  {key}  {words}" for key, (words, _) in answer_keys(asked).items())])


def _toolbar(seen: Preview) -> list[str]:
    ranking, command = seen.ranking, COMMANDS.get(seen.line.partition(" ")[0][1:]) if seen.line[:1] == "/" else None
    best = [f"{one.p:>4.0%}  {english(one.form)}" for one in ranking.candidates[:1]]
    first = seen.problem or (best[0] if best else "No reading yet." if seen.draft else "")
    if command:
        return [first, f"{command}  {command.summary}"]
    if seen.shown or not ranking.votes:
        return [first, " "]
    return [first, f"{ranking.votes[0].p:>4.0%}  next: {describe(ranking.votes[0].action, seen.page)}  (Ctrl-G)"]
