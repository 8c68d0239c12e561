"""Every command, declared once. A handler's docstring is its help, and what it returns is told to the person."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from dsl.english import english
from dsl.errors import TutorError
from dsl.forms import Form
from dsl.syntax import parse
from learners.backends import BACKENDS
from sessions import edits
from sessions.files import check_writable, unused, write_private
from sessions.lessons import USAGES
from sessions.transcript import as_lesson
from tutor.teaching import listings
from tutor.teaching.core import Teaching
from tutor.teaching.notebook import Spot
from tutor.teaching.views import summary, warnings

Handler = Callable[..., Awaitable[str | None]]


@dataclass(frozen=True)
class Command:
    name: str
    usage: str
    summary: str
    group: str
    run: Handler
    needs_person: bool  # and so is refused in a lesson

    def __str__(self) -> str:
        return f"/{self.name} {self.usage}".strip()


COMMANDS: dict[str, Command] = {}


def _group(group: str) -> Callable[..., Callable[[Handler], Handler]]:
    def command(name: str, usage: str = "", *, needs_person: bool = False) -> Callable[[Handler], Handler]:
        def declare(run: Handler) -> Handler:
            COMMANDS[name] = Command(name, USAGES.get(name, usage), run.__doc__ or "", group, run, needs_person)
            return run

        return declare

    return command


giving, showing, reading = _group("Request and inputs"), _group("Showing"), _group("Readings")
editing, running, asking, other = _group("Editing"), _group("Running"), _group("Questions"), _group("Other")


@giving("goal")
async def _goal(teaching: Teaching, text: str) -> None:
    """Set the request in words"""
    await teaching.inputs.set_request(text)


@giving("goal-from")
async def _goal_from(teaching: Teaching, selector: str) -> None:
    """Take the request from this element, anew on each run"""
    await teaching.inputs.set_request_from(selector)


@giving("input")
async def _input(teaching: Teaching, name: str, value: str) -> None:
    """Declare an input, with its value in this demonstration"""
    await teaching.inputs.set(name, value)


@giving("secret")
async def _secret(teaching: Teaching, name: str, value: str | None = None) -> None:
    """Declare an input that is never stored or printed; with no value, take it from the environment or keyring"""
    await teaching.inputs.set_secret(name, value)


@giving("make-input", "[NAME]", needs_person=True)
async def _make_input(teaching: Teaching, name: str | None = None) -> None:
    """Make the value that was just typed an input"""
    await teaching.inputs.accept_offer(name)


@giving("forget", "NAME")
async def _forget(teaching: Teaching, name: str) -> None:
    """Remove an input"""
    await teaching.inputs.remove(name)


@showing("say")
async def _say(teaching: Teaching, sentence: str = "") -> None:
    """Open a step, as any line without a slash does"""
    await teaching.say(sentence)


@showing("click")
async def _click(teaching: Teaching, selector: str) -> None:
    """Click an element"""
    await teaching.demonstrate_on("click", [selector])


@showing("dblclick")
async def _dblclick(teaching: Teaching, selector: str) -> None:
    """Double-click an element"""
    await teaching.demonstrate_on("dblclick", [selector])


@showing("hover")
async def _hover(teaching: Teaching, selector: str) -> None:
    """Move the mouse over an element"""
    await teaching.demonstrate_on("hover", [selector])


@showing("type")
async def _type(teaching: Teaching, selector: str, text: str) -> None:
    """Replace a field's content (ISO text for dates and times)"""
    await teaching.demonstrate_on("type", [selector], text)


@showing("select")
async def _select(teaching: Teaching, selector: str, *labels: str) -> None:
    """Choose options in a list"""
    await teaching.demonstrate_on("select", [selector], "\n".join(labels))


@showing("press")
async def _press(teaching: Teaching, key: str) -> None:
    """Press a key, such as Enter or Control+a, on the focused element"""
    await teaching.demonstrate_on("press", [], key)


@showing("upload")
async def _upload(teaching: Teaching, selector: str, file: str) -> None:
    """Choose a file"""
    await teaching.demonstrate_on("upload", [selector], file)


@showing("drag")
async def _drag(teaching: Teaching, selector: str, onto: str) -> None:
    """Drag the first element onto the second"""
    await teaching.demonstrate_on("drag", [selector, onto])


@showing("read")
async def _read(teaching: Teaching, selector: str, name: str) -> str:
    """Keep an element's text as an output"""
    await teaching.demonstrate_on("read", [selector], name)
    return f"{name} = {teaching.scene.values.get(name, '')}"


@showing("pick", "NAME", needs_person=True)
async def _pick(teaching: Teaching, name: str) -> str:
    """Point at an element in the browser, and keep its text as an output"""
    await teaching.pick(name)
    return f"{name} = {teaching.scene.values.get(name, '')}"


@showing("accept")
async def _accept(teaching: Teaching, text: str | None = None) -> None:
    """Say OK to the page's dialog"""
    await teaching.demonstrate_on("accept", [], text)


@showing("dismiss")
async def _dismiss(teaching: Teaching) -> None:
    """Cancel the page's dialog"""
    await teaching.demonstrate_on("dismiss")


@showing("do", "[SENTENCE…]")
async def _do(teaching: Teaching, sentence: str = "") -> None:
    """Carry out the likeliest action for this sentence, or for the open step's"""
    cell, page = teaching.open_cell, teaching.page
    words = sentence or ("" if cell is None else edits.find(teaching.session, cell).sentence)
    ranking = await teaching.readings.of_draft(words)
    if not ranking.votes or ranking.votes[0].p <= max(ranking.none, 0.5):
        raise TutorError(f"No action here is likely enough, so show it instead. {ranking.reason}".strip())
    await teaching.carry_out(sentence, ranking.votes[0].action, page)


@showing("page", "[TEXT…]")
async def _page(teaching: Teaching, text: str = "") -> str:
    """List the page, or its lines with this text; `@12` then stands for a selector"""
    return listings.page_lines(teaching.page, text)


@showing("example", "[URL]")
async def _example(teaching: Teaching, url: str | None = None) -> str:
    """Show the same steps again on another instance"""
    await teaching.begin_example(url)
    return listings.EXAMPLE_BEGUN


@showing("done")
async def _done(teaching: Teaching) -> None:
    """End the open step or the example"""
    await teaching.done()


@reading("steps")
async def _steps(teaching: Teaching) -> str:
    """List the steps, each with its best reading"""
    await teaching.notebook.learned()
    return "\n".join(summary(teaching.session) + warnings(teaching.session)) or "Nothing has been taught yet."


@reading("readings", "[STEP]")
async def _readings(teaching: Teaching, step: str = "") -> str:
    """Go to a step, such as 2, or 2.1 for its first action, and list its readings"""
    teaching.select(spot := spot_named(teaching, step))
    await teaching.notebook.learned()
    return listings.readings(await teaching.readings.at(spot))


@reading("pin")
async def _pin(teaching: Teaching, which: str) -> None:
    """Make this the step's one reading: a number from the list, or a form that you write"""
    await teaching.readings.pin(spot_named(teaching), await _form(teaching, which))


@reading("unpin")
async def _unpin(teaching: Teaching) -> None:
    """Let tutor choose the step's reading again"""
    await teaching.readings.pin(spot_named(teaching), None)


@reading("reject")
async def _reject(teaching: Teaching, which: str) -> None:
    """Rule a reading out for good"""
    await teaching.readings.reject(spot_named(teaching), await _form(teaching, which))


@reading("backend", "[BACKEND]")
async def _backend(teaching: Teaching, name: str = "") -> str:
    """Rank everything again with another learner"""
    if name:
        await teaching.readings.switch_backend(name)
    return f"The backend is {teaching.backend.name}. There are: {', '.join(BACKENDS)}."


@reading("compare", "[STEP]")
async def _compare(teaching: Teaching, step: str = "") -> str:
    """List every backend's best readings of a step"""
    rankings = await teaching.readings.compare(spot_named(teaching, step))
    return "\n".join(f"{name}\n{listings.readings(ranking, 2)}" for name, ranking in rankings.items())


@reading("debug", "[STEP]")
async def _debug(teaching: Teaching, step: str = "") -> str:
    """Show the evidence behind a step's readings"""
    from tutor.debug.report import report_on

    spot = spot_named(teaching, step)
    await teaching.notebook.learned()
    return await teaching.think(lambda: report_on(teaching.session, spot, teaching.backend, teaching.scene))


@editing("edit", "STEP SENTENCE…")
async def _edit(teaching: Teaching, step: str, sentence: str) -> None:
    """Reword a step"""
    await teaching.edit(spot_named(teaching, step).cell, sentence)


@editing("insert", "STEP SENTENCE…")
async def _insert(teaching: Teaching, step: str, sentence: str) -> None:
    """Open a new step before this one"""
    await teaching.say(sentence, edits.place(teaching.session, spot_named(teaching, step).cell))


@editing("move", "STEP STEP")
async def _move(teaching: Teaching, step: str, to: str) -> None:
    """Move the first step to the second one's place"""
    await teaching.move(spot_named(teaching, step).cell, edits.place(teaching.session, spot_named(teaching, to).cell))


@editing("delete", "STEP")
async def _delete(teaching: Teaching, step: str) -> None:
    """Delete a step, or with 2.1 one of its actions"""
    spot = spot_named(teaching, step)
    await teaching.delete(spot.cell, spot.position if "." in step else None)


@editing("split", "[STEP]")
async def _split(teaching: Teaching, step: str = "") -> None:
    """Give the last action, or those from 2.2 on, a step of their own"""
    await teaching.split(spot_named(teaching, step))


@editing("again", "[STEP]")
async def _again(teaching: Teaching, step: str = "") -> None:
    """Drop a step's actions, to show them anew"""
    await teaching.show_again(spot_named(teaching, step).cell)


@editing("undo")
async def _undo(teaching: Teaching) -> None:
    """Take back the last change to the steps (not to the page)"""
    await teaching.undo()


@editing("redo")
async def _redo(teaching: Teaching) -> None:
    """Make the change that was taken back"""
    await teaching.redo()


@running("run", "[STEP]")
async def _run(teaching: Teaching, step: str = "") -> str:
    """Run one step on the page as it is"""
    return listings.outcome(await teaching.runner.one(spot_named(teaching, step).cell))


@running("run-from", "[STEP]")
async def _run_from(teaching: Teaching, step: str = "") -> str:
    """Run a step and all after it"""
    return listings.outcome(await teaching.runner.onwards(spot_named(teaching, step).cell))


@running("run-all")
async def _run_all(teaching: Teaching) -> str:
    """Run every step, from the opening page"""
    return listings.outcome(await teaching.runner.all())


@asking("ask", "QUESTION…")
async def _ask(teaching: Teaching, question: str) -> str:
    """Answer a question of yours from a table on the page, and show the program"""
    from learners.mapo import ask

    scene = teaching.scene
    answer = await teaching.think(lambda: ask(teaching.hide(question), scene))
    return f"{', '.join(answer.items)}\n{answer.p:>7.0%}  {english(answer.form)}\n         {answer.form}"


@asking("question", needs_person=True)
async def _question(teaching: Teaching) -> str:
    """Have tutor ask what it most needs to know"""
    question = await teaching.questions.ask()
    return listings.question(question) if question else "tutor has nothing to ask."


@asking("answer", "NUMBER", needs_person=True)
async def _answer(teaching: Teaching, number: str) -> None:
    """Answer the question"""
    await teaching.questions.answer(int(number) - 1 if number.isdecimal() else -1)


@asking("neither", needs_person=True)
async def _neither(teaching: Teaching) -> str:
    """Answer by showing another example"""
    await teaching.questions.show_instead()
    return listings.EXAMPLE_BEGUN


@asking("skip", needs_person=True)
async def _skip(teaching: Teaching) -> None:
    """Leave the question, never to be asked again"""
    await teaching.questions.skip()


@asking("word", "WORD MEANING…", needs_person=True)
async def _word(teaching: Teaching, word: str, meaning: str) -> None:
    """Teach a word of your own for all your tasks, as in `/word bin delete`"""
    await teaching.questions.teach_word(word, meaning.removeprefix("means ").strip())


@asking("words", "[reset]", needs_person=True)
async def _words(teaching: Teaching, reset: str = "") -> str:
    """List the words that you have taught, or forget them all"""
    if reset not in ("", "reset"):
        raise TutorError("/words lists your words, /words reset forgets them, and /word WORD MEANING adds one.")
    if reset:
        await teaching.questions.reset_words()
    words = teaching.questions.vocabulary.words
    return "\n".join(f"{word} means {meaning}" for word, meaning in words.items()) or "You have no words of your own."


@other("save", "[FILE]", needs_person=True)
async def _save(teaching: Teaching, file: str = "") -> str:
    """Save under a new name from now on (every change is saved anyway)"""
    async with teaching.turn("saving"):
        if file and Path(file).expanduser() != teaching.path:
            teaching.notebook.path = _new_file(file)
        if teaching.path is None:
            raise TutorError("Name a file: /save FILE")
        await teaching.notebook.save()
    return f"Saved {teaching.path}."


@other("write", "[FILE]", needs_person=True)
async def _write(teaching: Teaching, file: str = "") -> str:
    """Write the session out as a lesson"""
    path = _new_file(file) if file else unused((teaching.path or Path("session")).with_suffix(".lesson"))
    write_private(path, as_lesson(teaching.notebook.fit_to_write(final=True)).encode())
    return f"Wrote {path}."


@other("help", "[COMMAND]")
async def _help(_: Teaching, name: str = "") -> str:
    """List the commands"""
    return help_text(name)


@other("quit", needs_person=True)
async def _quit(_: Teaching) -> None:
    """Leave; every change has been saved"""


def help_text(name: str = "") -> str:
    if name:
        command = COMMANDS.get(name.lstrip("/"))
        if command is None:
            raise TutorError(f"There is no command /{name.lstrip('/')}. /help lists them.")
        return f"{command}\n  {command.summary}"
    width = max(len(str(command)) for command in COMMANDS.values())
    lines = ["A line without a slash is a sentence: it says why you do the actions that come with it."]
    for group, commands in groupby(COMMANDS.values(), lambda command: command.group):
        lines += ["", group, *(f"  {command!s:<{width}}  {command.summary}" for command in commands)]
    return "\n".join(lines)


def spot_named(teaching: Teaching, step: str = "") -> Spot:
    """`2` is the second cell's last action, `2.1` its first, and nothing is the focus."""
    cells = teaching.session.cells
    if teaching.focus is None:
        raise TutorError("There are no steps yet.")
    if not step:
        return teaching.focus
    found = re.fullmatch(r"(\d{1,6})(?:\.(\d{1,6}))?", step)
    if not found or not 1 <= int(found[1]) <= len(cells):
        raise TutorError(f"Name a step by its number, from 1 to {len(cells)}.")
    cell = cells[int(found[1]) - 1]
    if found[2] and not 1 <= int(found[2]) <= len(cell.shown):
        raise TutorError(f"Step {found[1]} has no action {found[2]}.")
    return Spot(cell.id, int(found[2] or max(1, len(cell.shown))) - 1)


async def _form(teaching: Teaching, which: str) -> Form:
    return await teaching.readings.numbered(spot_named(teaching), int(which)) if which.isdecimal() else parse(which)


def _new_file(file: str) -> Path:
    path = Path(file).expanduser()
    check_writable(path)
    if path.exists():
        raise TutorError(f"{path} exists already. Choose another name, such as {unused(path)}.")
    return path
