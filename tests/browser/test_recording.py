"""A person's input, played by the browser's own trusted mouse and key events, becomes the actions that were meant."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tutor.browser.errors import BrowserClosed


class Person:
    """Has only a mouse and a keyboard. After the recording, `did` has each action as (verb, target's id, ...)."""

    def __init__(self, web):
        self.web, self.recorded = web, []

    async def point(self, selector):
        *frames, inner = selector.split(" >>> ")
        scope = self.web.window
        for frame in frames:
            scope = scope.frame_locator(frame)
        box = await scope.locator(inner).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def move(self, selector, **how):
        await self.web.window.mouse.move(*await self.point(selector), **how)

    async def click(self, selector, **how):
        await self.web.window.mouse.click(*await self.point(selector), **how)

    async def drag(self, selector, onto):
        await self.move(selector)
        await self.web.window.mouse.down()
        await self.move(onto, steps=5)
        await self.web.window.mouse.up()

    async def keys(self, *pieces):
        """A piece with a capital and more than one letter is the name of a key."""
        keyboard = self.web.window.keyboard
        for piece in pieces:
            await (keyboard.press if piece[0].isupper() and len(piece) > 1 else keyboard.type)(piece)

    async def rest(self):
        """A person is slower than the page's next few tasks."""
        await self.web.window.evaluate("document.head.animate([], 90).finished.then(() => 0)")

    @property
    def did(self):
        actions = []
        for one in self.recorded:
            action, page = one.action, one.page_before
            rows = [page.get("id", row) for row in (action.target, action.onto) if row is not None]
            actions[len(actions) - one.amends :] = [(action.verb, *rows, *[action.text][: action.text is not None])]
        return actions


@pytest.fixture
def watched(web):
    @asynccontextmanager
    async def watched(html):
        await web.window.mouse.move(1200, 700)
        await web.show(html)
        person = Person(web)
        async with web.tab.recording() as recording:
            yield person
            await person.rest()
        person.recorded = [one async for one in recording]

    return watched


FORM = """<h1 id=title>Sign up</h1><form onsubmit="return false"><label id=caption for=a>Name</label><input id=a>
    <input id=b value=old><input id=box type=checkbox><button id=go>Go</button></form><textarea id=notes></textarea>"""


async def test_keystrokes_merge_and_corrections_fall_away(watched):
    async with watched(FORM) as person:
        await person.click("#a")
        await person.keys("anm", "Backspace", "n lee", "Home", "dr ")
        await person.click("#b", click_count=3)
        await person.keys("new1", "ArrowLeft", "-")
        await person.click("#go")
    assert person.did == [("type", "a", "dr ann lee"), ("type", "b", "new-1"), ("click", "go")]


async def test_the_page_is_taken_before_the_action(watched):
    async with watched(
        "<button id=go onmousedown='this.textContent = `Gone`' onclick='remove()'>Go</button>"
    ) as person:
        await person.click("#go")
    (recorded,) = person.recorded
    assert recorded.page_before.text_of(recorded.action.target) == "Go"


async def test_stray_clicks_and_tabs_between_fields_fall_away(watched):
    async with watched(FORM) as person:
        await person.click("#title")
        await person.rest()
        for selector in "#b", "#caption":
            await person.click(selector)
        await person.keys("ann", "Tab", "lee", "Enter")
    assert person.did == [("type", "a", "ann"), ("type", "b", "lee"), ("press", "Enter")]


async def test_typing_that_is_taken_back_falls_away(watched):
    async with watched(FORM) as person:
        await person.click("#a")
        await person.keys("x")
        await person.rest()
        await person.keys("Backspace")
        await person.click("#go")
    assert person.did == [("click", "go")]


async def test_typing_after_a_pause_amends_what_was_given(watched, monkeypatch):
    monkeypatch.setattr("tutor.browser.recording.TYPING_SECONDS", 0.01)
    async with watched(FORM) as person:
        await person.click("#a")
        for piece in "an", "n":
            await person.keys(piece)
            await person.rest()
    assert person.recorded[-1].amends
    assert person.did == [("type", "a", "ann")]


async def test_keys_that_stand_for_clicks(watched):
    async with watched(FORM) as person:
        await person.click("#b")
        await person.keys("Tab", "Space", "Tab", "Enter")
    assert person.did == [("click", "box"), ("click", "go")]


async def test_lines_rich_text_masks_and_dates(watched):
    async with watched(f"""{FORM}<div id=rich contenteditable>&nbsp;</div><input id=day type=date>
        <input id=phone oninput="value = value.replace(/-/g, '').replace(/(...)(?=.)/g, '$1-')">""") as person:
        await person.click("#notes")
        await person.keys("a", "Enter", "b")
        await person.click("#rich")
        await person.keys("Control+a", "café")
        await person.click("#phone")
        await person.keys("555123", "Shift+Tab")
        await person.web.window.focus("#day")
        await person.keys("12122031")
    assert person.did == [
        ("type", "notes", "a\nb"),
        ("type", "rich", "café"),
        ("type", "phone", "555123"),
        ("type", "day", "2031-12-12"),
    ]


async def test_a_list_is_chosen_from_once(watched):
    async with watched("<select id=size><option>S<option>M<option>L</select>") as person:
        await person.keys("Tab", "ArrowDown", "ArrowDown")
    assert person.did == [("select", "size", "L")]
    assert person.recorded[-1].page_before.get("value", person.recorded[-1].action.target) == "S"


async def test_a_field_that_opens_a_picker_is_clicked(watched):
    async with watched("<input id=day onfocus='pick.hidden = false'><button id=pick hidden>12</button>") as person:
        await person.click("#day")
        await person.click("#pick")
    assert person.did == [("click", "day"), ("click", "pick")]


async def test_double_clicks_and_drags(watched):
    async with (
        watched("""<p id=d ondblclick="this.append('!')">d<p id=a draggable=true>a
        <p id=m onmousedown="this.className = 'held'; return false">m<p id=z ondragover="return false" ondrop="return false">z""") as person
    ):
        await person.click("#d", click_count=2)
        await person.drag("#a", "#z")
        await person.drag("#m", "#z")
    assert person.did == [("dblclick", "d"), ("drag", "a", "z"), ("drag", "m", "z")]


async def test_selecting_text_is_no_action(watched):
    async with watched("<span id=a>some words</span> <span id=b>and more</span>") as person:
        await person.drag("#a", "#b")
    assert person.did == []


MENUS = {
    "style": "<style>li ul { display: none } li:hover > ul { display: block }</style>",
    "script": """<script>for (const item of document.querySelectorAll("li:has(ul)")) {
        item.lastChild.hidden = true;
        item.onmouseenter = () => item.lastChild.hidden = false;
        item.onmouseleave = () => item.lastChild.hidden = true }</script>""",
}


@pytest.mark.parametrize("kind", MENUS)
async def test_only_the_hovers_that_opened_a_menu_are_kept(watched, kind):
    async with watched(f"""<style>li ul {{ position: absolute; margin: 0 }}</style><ul style="display:flex;gap:99px"><li><b id=file>File</b><ul><li>New</ul></li>
        <li><b id=edit>Edit</b><ul><li><b id=more>More</b><ul><li><button id=undo>Undo</button></ul></li></ul></li>
        </ul>{MENUS[kind]}""") as person:
        for selector in "#file", "#edit", "#more", "#undo":
            await person.move(selector)
            await person.rest()
        await person.click("#undo")
    assert person.did == [("hover", "edit"), ("hover", "more"), ("click", "undo")]


@pytest.mark.parametrize("serve", ["page", "other"])
async def test_frames_and_shadow_roots(watched, site, serve):
    inner = getattr(site, serve)("<input id=far><button id=save>Save</button>", "/inner")
    async with (
        watched(f"""<iframe src={inner}></iframe><p id=host></p><script>
        host.attachShadow({{mode: "open"}}).innerHTML = "<input id=shade><button id=ok>OK</button>"</script>""") as person
    ):
        for field, button in ("iframe >>> #far", "iframe >>> #save"), ("#shade", "#ok"):
            await person.click(field)
            await person.keys("hi")
            await person.click(button)
    assert person.did == [("type", "far", "hi"), ("click", "save"), ("type", "shade", "hi"), ("click", "ok")]


async def test_new_pages_and_new_tabs_are_followed(watched, site):
    site.page("<a id=two href=/three target=_blank>two</a>", "/two")
    site.page("<button id=three>three</button>", "/three")
    async with watched("<a id=one href=/two>one</a>") as person:
        await person.click("#one")
        await person.web.tab.locate("#two")
        await person.click("#two")
        await person.web.tab.locate("#three")
        await person.rest()
        await person.click("#three")
    assert person.did == [("click", "one"), ("click", "two"), ("click", "three")]


async def test_dialogs_are_left_to_the_person_and_their_answers_kept(watched):
    async with watched("<button id=go onclick=\"confirm('Sure?') || prompt('Why not?')\">Go</button>") as person:
        window = person.web.window
        async with window.expect_event("dialog") as first:
            clicking = asyncio.create_task(person.click("#go"))
        async with window.expect_event("dialog") as second:
            await (await first.value).dismiss()
        await (await second.value).accept("because")
        await clicking
    assert person.did == [("click", "go"), ("dismiss",), ("accept", "because")]
    assert person.recorded[1].page_before.dialog.message == "Sure?"


@pytest.mark.parametrize("opener", ["f", "attach"])
async def test_an_upload_has_the_files_path(watched, tmp_path, opener):
    (path := tmp_path / "ré sumé.txt").write_text("x")
    async with watched("<input id=f type=file><button id=attach onclick='f.click()'>Attach</button>") as person:
        async with person.web.window.expect_file_chooser() as opening:
            await person.click(f"#{opener}")
        await (await opening.value).set_files(path)
    assert person.did == [("upload", opener, str(path))]


async def test_a_page_cannot_forge_actions(watched):
    async with watched(FORM) as person:
        names = await person.web.window.evaluate("""() => {
            go.click(); box.click(); a.focus(); document.execCommand("insertText", false, "forged"); a.form.requestSubmit();
            for (const type of ["pointerdown", "pointerup", "keydown", "beforeinput", "input", "change", "drop"]) {
                a.dispatchEvent(new KeyboardEvent(type, {bubbles: true, key: "Enter"}));
            }
            return Object.getOwnPropertyNames(window).filter(name => /^(tell|chosenFiles|installed)$/.test(name));
        }""")
    assert (person.did, names) == ([], [])


async def test_tutors_own_actions_are_not_recorded(watched):
    async with watched(FORM) as person:
        await person.web.do("type", "#a", "mine")
        await person.web.do("click", "#box")
        await person.click("#go")
    assert person.did == [("click", "go")]


async def test_a_pick_does_not_reach_the_page(watched):
    async with watched("<button id=go onclick='document.title = 1'>Go</button>") as person:
        picking = asyncio.create_task(person.web.tab.pick())
        await person.rest()
        await person.click("#go")
        page, row = await picking
    assert (page.get("id", row), await person.web.title(), person.did) == ("go", "", [])


async def test_closing_the_window_gives_the_last_action_and_then_says_so(web):
    await web.show(FORM)
    person = Person(web)
    async with web.tab.recording() as recording:
        await person.click("#a")
        await person.keys("ann")
        await person.rest()
        await web.window.close()
        assert (await anext(recording)).action.text == "ann"
        with pytest.raises(BrowserClosed):
            await anext(recording)
