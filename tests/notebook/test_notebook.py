"""The notebook, through real keys, against real Chromium."""

import asyncio
import threading

from dsl.syntax import parse
from sessions import store
from tutor.debug.screen import Debugger
from tutor.teaching import readings

SENTENCE = "Click Edit in the row with the customer"
CLICK = "/click 'tr:nth-child(2) button'"
VAGUE = ("Edit that one", "/click 'tr:last-child button'")


async def test_teach_edit_switch_backend_save_resume_and_debug(notebook, orders_page, path):
    async with notebook(orders_page(), (80, 24)) as person:
        await person.press("<ctrl+n>", "customer", "<enter>", "Ann Lee", "<enter>", SENTENCE)
        await person.sees("▸ click Edit (row 2)")
        await person.press("<enter>")
        assert (person.sentences, person.teaching.page.title) == ([SENTENCE], "Orders")  # Enter only files it
        await person.press("<tab>", person.hint("Edit", 1), "<enter>")
        assert person.teaching.page.title == "edited 2"
        await person.sees("1 ✓ Click Edit")

        await person.press("<tab>", "<tab>", "e", " please", "<enter>")
        await person.sees("(stale)")
        await person.press("<f2>", "led-syntax", "<enter>")
        await person.sees("session.json · led-syntax")
        await person.press("<ctrl+s>")
        await person.sees("Saved")

    async with notebook(store.load(path)) as person:
        assert (person.sentences, person.teaching.backend.name) == ([f"{SENTENCE} please"], "led-syntax")
        await person.press("<f5>")
        assert (person.teaching.page.title, person.teaching.session.stale) == ("edited 2", frozenset())
        await person.press("<f4>")
        assert isinstance(person.app.screen, Debugger)
        await person.sees("best path")
        await person.press("<escape>")
        assert person.app.screen is person.app.notebook


async def test_the_arrows_choose_the_action_and_marks_follow(notebook, site, tab, monkeypatch):
    marked, mark = [], tab.mark
    monkeypatch.setattr(tab, "mark", lambda page, labels: marked.append(labels) or mark(page, labels))
    buttons = "".join(f"<button onclick='document.title = innerText'>Save {x}</button>" for x in ("draft", "copy"))
    async with notebook(site.page(buttons)) as person:
        await person.press("Click the save button")
        assert marked[-1] == person.page.marks and len(marked[-1]) == 2
        second = person.actions.ranked.votes[1][1]
        await person.press("<down>", "<ctrl+g>")
        assert person.shown == [second] == [f"click {person.teaching.page.title}"]
        assert marked[-1] == {}


async def test_doing_it_before_it_is_ranked_needs_a_likely_action(notebook, orders_page):
    async with notebook(orders_page()) as person:
        person.prompt.value = "Flibber the wug"
        person.app.notebook.action_go()
        await person.sees("No action here is likely enough")
        await person.press()
        assert (person.shown, person.prompt.value) == ([], "Flibber the wug")


async def test_cells_are_inserted_moved_deleted_and_brought_back(notebook, orders_page):
    async with notebook(orders_page()) as person:
        await person.press("one", "<enter>", "two", "<enter>")
        await person.press("<tab>", "<tab>", "i", "between", "<enter>")
        assert person.sentences == ["one", "between", "two"]
        await person.press("<tab>", "<tab>", "<shift+up>")
        assert person.sentences == ["between", "one", "two"]
        await person.press("<down>", "d")
        assert person.sentences == ["between", "two"]
        await person.press("<ctrl+z>", "<ctrl+z>")
        assert person.sentences == ["one", "between", "two"]
        await person.press("<ctrl+y>")
        assert person.sentences == ["between", "one", "two"]


async def test_acting_before_enter_gives_the_action_to_the_sentence_being_typed(notebook, orders_page):
    async with notebook(orders_page()) as person:
        await person.enter("Edit the first", "/click button")
        await person.press("Edit the last one", "<tab>", person.hint("Edit", 2), "<enter>")
        await person.sees("explain what you did")
        await person.press("<enter>")
        assert [(cell.sentence, len(cell.actions)) for cell in person.teaching.cells] == [
            ("Edit the first", 1),
            ("Edit the last one", 1),
        ]


async def test_readings_are_rejected_pinned_and_written(notebook, orders_page):
    async with notebook(orders_page(), (160, 48), customer="Ann Lee") as person:
        await person.enter(SENTENCE, CLICK)
        best = person.actions.ranked.preview.ranking.candidates[0].form
        await person.press("<shift+tab>", "x")
        assert best not in [one.form for one in person.actions.ranked.preview.ranking.candidates]
        await person.press("p")
        assert person.teaching.cells[0].actions[0].p == 1
        await person.press("<escape>", "/pin click(the(same_r", "<tab>", "text($cu", "<tab>")
        await person.press(")")
        await person.sees("is missing")
        await person.press(') & text("Edit")))')
        await person.sees("100%   click Edit (row 2)")
        await person.press("<enter>")
        pinned = person.teaching.cells[0].actions[0].advice.pinned
        assert pinned == parse('click(the(same_row(text($customer)) & text("Edit")))')


async def test_backends_are_compared_side_by_side(notebook, orders_page, monkeypatch):
    monkeypatch.setattr(readings, "BACKENDS", ["led", "led-syntax"])
    async with notebook(orders_page(), customer="Ann Lee") as person:
        await person.press(SENTENCE)
        await person.press("<f3>")
        await person.sees("led-syntax")
        assert any(line.count("click Edit (row 2)") == 2 for line in person.screen_text.splitlines())


async def test_loops_and_branches_are_drawn(notebook, taught, site):
    boxes = "".join(f"<p><label><input type=checkbox id={x}>{x}</label>" for x in ("Ash", "Elm", "Oak"))
    lesson = """/goal Select Ash, Oak and save
        Tick each tree that the request lists
        /click #Ash
        /click #Oak
        If the request says save, click Save
        /click button"""
    async with notebook(await taught(site.page(f"{boxes}<button>Save</button>"), lesson)) as person:
        for text in ("↻ for each", "│ tick", "│ · click Oak", "◇ if", "│ click"):
            await person.sees(text)


async def test_a_doubtful_step_asks_and_goes_on(notebook, taught, orders_page, until):
    session = await taught(orders_page(), f"/input customer 'Ann Lee'\n{SENTENCE}\n{CLICK}")
    orders_page("Ann Lee", "Bo Chan", "Ann Lee")
    async with notebook(session) as person:
        person.send("<f5>")
        await person.sees("Not sure about")
        person.send("row 3", "<enter>")
        await until(lambda: "For next time" in person.screen_text or person.teaching.page.title != "Orders")
        person.send("<escape>")
        await person.sees("Done in")
        assert person.teaching.page.title == "edited 3"


async def test_page_text_is_never_markup_or_an_escape(notebook, site):
    nasty = "[/x] [b]bold[/b] \x1b[31m $accent \\"
    async with notebook(site.page(f"<meta charset=utf-8><title>{nasty}</title><button>{nasty}</button>")) as person:
        await person.enter("/input '[/y]' '[/z]'", "Click [/x] [name=x]")
        await person.press("<tab>", "a", "<space>")
        await person.press("<enter>")
        assert "[name=x]" in person.screen_text and "[/y]: [/z]" in person.screen_text
        for keys in (["<f4>"], "2", "3", "5"):
            await person.press(*keys)
            await person.sees("[/x] [b]bold[/b]")
            assert "\x1b" not in person.screen_text


async def test_a_secret_is_never_on_the_screen(notebook, site, path):
    async with notebook(site.page("<label>Password <input type=password></label>")) as person:
        await person.press("/secret pin hunter2!")
        assert "hunter2" not in person.screen_text
        await person.press("<enter>")
        await person.press("<tab>", "a", "<enter>", "tr0ub4dor")
        assert "tr0ub4dor" not in person.screen_text
        await person.press("<enter>")
        await person.enter("Type tr0ub4dor as the password")
        assert len(person.shown) == 1
        assert not {"hunter2", "tr0ub4dor"} & set((person.screen_text + path.read_text()).split())


async def test_a_slip_is_explained_and_left_at_the_prompt(notebook, orders_page):
    async with notebook(orders_page()) as person:
        await person.enter("/clik button")
        await person.sees("Did you mean /click?")
        assert person.prompt.value == "/clik button"


async def test_keys_work_while_the_learner_and_the_browser_are_stuck(notebook, site, until):
    release = threading.Event()
    async with notebook(site.page("<a href='/?delay=600000'>Slow</a>")) as person:
        stuck = asyncio.create_task(person.teaching.think(release.wait))
        async with person.teaching.turn("acting"):
            person.send("one", "<enter>", "still typing", "<f1>")
            await person.sees("A first task")
            assert (person.prompt.value, person.sentences) == ("still typing", [])
        release.set()
        await stuck
        await until(lambda: person.sentences == ["one"])


async def test_the_palette_finds_keys_and_commands(notebook, orders_page, until):
    async with notebook(orders_page()) as person:
        await person.press("<ctrl+p>", "/example")
        await person.sees("another instance")
        await person.press("<enter>")
        await until(lambda: person.prompt.value == "/example ")


async def test_quitting_waits_for_what_was_typed(notebook, orders_page, path, until):
    async with notebook(orders_page()) as person:
        person.send("one", "<enter>", "two", "<enter>", "<ctrl+q>")
        await until(lambda: person.app.return_code == 0)
    assert [cell.sentence for cell in store.load(path).cells] == ["one", "two"]


async def test_one_key_answers_a_question_and_it_is_not_asked_again(notebook, orders_page, path):
    async with notebook(orders_page()) as person:
        await person.enter(*VAGUE)
        await person.sees("neither, I'll show you")
        asked = person.teaching.questions.current
        await person.press("x2")
        assert person.prompt.value == "x2"  # in a sentence, a digit is a digit
        await person.press("<escape>", "2")
        assert person.teaching.cells[0].actions[0].step.readings[0].form in asked.choices[1].forms
    async with notebook(store.load(path)) as person:
        again = await person.teaching.questions.ask()
        assert again is None or again.key != asked.key


async def test_neither_begins_another_example_and_zero_skips(notebook, orders_page):
    async with notebook(orders_page(), (80, 24)) as person:
        await person.enter(*VAGUE)
        await person.sees("0 skip")
        asked = person.teaching.questions.current
        await person.press("0")
        assert person.teaching.session.answers == {asked.key: ""}
        await person.press("<ctrl+z>")
        await person.sees("0 skip")
        await person.press(str(len(asked.choices) + 1))
        await person.sees("again.")
        await person.press("<tab>", person.hint("Edit", 2), "<enter>")
        assert len(person.teaching.cells[0].actions[0].advice.examples) == 1


async def test_a_long_line_scrolls_with_the_cursor(notebook, orders_page):
    async with notebook(orders_page(), (80, 24)) as person:
        await person.press("# begins " + "-" * 90 + " ends")
        await person.sees(" ends")
        await person.press("<home>")
        await person.sees("# begins")


async def test_the_step_in_focus_shows_its_checks(notebook, site):
    url = site.page("<button onclick=\"o.value = 'Order saved'\">Save</button><output id=o></output>")
    async with notebook(url) as person:
        await person.press("Save it", "<enter>", "/click button", "<enter>")
        await person.sees("✓ the page confirms it")
        await person.press("/forbid Rejected", "<enter>")
        await person.sees("✓ the page then does not say")
