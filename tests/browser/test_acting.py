import pytest

from dsl.actions import Action
from dsl.page import Dialog, State
from tutor.browser import same_value
from tutor.browser.errors import Covered, Disabled, Refused, Stale

HIT = 'onclick="document.title += 1"'
REACHABLE = {
    "far down": f"<p style='height:3000px'></p><button id=t {HIT}>x</button>",
    "in a list": f"<div style='height:40px;overflow:auto'><p style='height:300px'></p><b id=t {HIT}>x</b></div>",
    "under a bar": f"<div style='position:fixed;inset:auto 0 0;height:200px'></div><p style='height:600px'></p>"
    f"<b id=t {HIT}>x</b><p style='height:900px'>",
    "wrapped": f"<p style='width:9em;line-height:4'>aaaaaaaaaaaaa <a id=t {HIT}>bb cc</a> ddddddddddddd",
    "ring": f"<svg><circle id=t {HIT} cx=70 cy=70 r=60 fill=none stroke=red /></svg>",
    "inert text": f"<svg><rect {HIT} width=90 height=90 /><text id=t y=30 pointer-events=none>x</text></svg>",
    "row": f"<div id=t {HIT} style='text-align:center'><button onclick='document.title += 2'>Delete</button></div>",
    "styled box": f"<input id=t type=checkbox hidden {HIT}><label for=t>x</label>",
    "sliding": f"<style>@keyframes s {{ from {{ margin-left: 600px }} }}</style><b id=t {HIT} style='animation:s .2s'>x</b>",
    "shadow": f"""<p id=h></p><script>h.attachShadow({{mode: "open"}}).innerHTML = `<b id=t {HIT}>x</b>`</script>""",
}
ROWS = """<table><tr><td>Ann<td>1.5<td><button onclick="document.title = 'hit'">Pay</button>
    <tr><td>Bob<td>2.5<td><button onclick="document.title = 'wrong'">Pay</button></table>
    <script>const [ann, bob] = document.querySelectorAll("tr")</script>"""


@pytest.mark.parametrize("kind", REACHABLE)
async def test_a_click_lands_once(web, kind):
    await web.show(REACHABLE[kind])
    await web.do("click", "#t")
    assert await web.title() == "1"


async def test_acting_far_down_in_a_frame_of_another_site(web, site):
    inner = site.other("""<p style='height:900px'></p><input id=i>
        <button onclick="fetch('/save', {method: 'POST', body: i.value})">Save</button>""")
    await web.show(f"<p style='height:2000px'></p><iframe src={inner}></iframe>")
    await web.do("type", "iframe >>> input", "Åsa 東京")
    assert (await web.do("click", "iframe >>> button")).sent
    assert site.posts == ["Åsa 東京"]


async def test_a_strict_policy_and_a_frame_that_may_not_run_scripts(web, site):
    html = "<!doctype html><input><iframe sandbox srcdoc='<input type=checkbox>'></iframe>"
    policy = "default-src 'none'; require-trusted-types-for 'script'"
    await web.tab.open(site.page(html, headers={"Content-Security-Policy": policy}))
    await web.do("type", "input", "x")
    await web.do("click", "iframe >>> input")
    assert (await web.element("iframe >>> input"))["state"] & State.CHECKED
    assert await web.tab.quiet(5)


@pytest.mark.parametrize("editor", ["body.contentEditable = true", "designMode = 'on'"])
async def test_an_editor_that_is_a_whole_frame(web, editor):
    await web.show(f"""<iframe srcdoc="<p>old" onload="contentDocument.{editor}"></iframe>""")
    await web.do("type", "iframe >>> body", "new text")
    assert (await web.element("iframe >>> body"))["value"] == "new text"


async def test_covered_and_disabled_do_nothing(web):
    await web.show(f"""<button id=a {HIT}>a</button><input><b aria-disabled=true {HIT}>b</b>
        <div id=veil style="position:fixed;inset:0" {HIT}></div>""")
    for verb, selector in ("click", "#a"), ("type", "input"):
        with pytest.raises(Covered) as raised:
            await web.do(verb, selector, "x")
        assert raised.value.by_uid == (await web.element("#veil"))["uid"]
    with pytest.raises(Disabled):
        await web.do("click", "b")
    assert await web.title() == ""


@pytest.mark.parametrize("when", ["before the check", "as the pointer comes"])
@pytest.mark.parametrize("change", ["ann.cells[0].textContent = 'Cy'", "ann.outerHTML += ''"])
async def test_a_row_that_changed_is_not_clicked(web, change, when):
    await web.window.mouse.move(900, 600)
    await web.show(ROWS)
    page, row = await web.tab.locate("button")
    await web.window.evaluate(change if when == "before the check" else f"void (ann.onpointerover = () => {change})")
    with pytest.raises(Stale):
        await web.tab.perform(Action("click", row), page)
    assert await web.title() == ""


async def test_a_row_that_moves_from_under_the_pointer_is_followed(web):
    await web.window.mouse.move(900, 600)
    await web.show(ROWS + "<script>ann.onpointerover = () => { ann.onpointerover = null; ann.before(bob) }</script>")
    await web.do("click", "button")
    assert await web.title() == "hit"


async def test_live_numbers_do_not_starve_a_click(web):
    await web.show(ROWS + "<script>setInterval(() => ann.cells[1].textContent = Math.random(), 1)</script>")
    await web.do("click", "button")
    assert await web.title() == "hit"


async def test_a_number_that_names_the_row_must_not_change(web):
    await web.show(ROWS.replace("Ann", "Order 1").replace("Bob", "Order 2").replace("2.5", "1.5"))
    page, row = await web.tab.locate("button")
    await web.window.evaluate("ann.cells[0].textContent = 'Order 3'")
    with pytest.raises(Stale):
        await web.tab.perform(Action("click", row), page)


async def test_a_box_is_left_as_wanted(web):
    await web.show(f"<input id=a type=checkbox checked {HIT}><input id=b type=checkbox onclick='return false'>")
    await web.do("click", "#a", checked=True)
    assert await web.title() == ""
    await web.do("click", "#a", checked=False)
    assert await web.title() == "1"
    with pytest.raises(Refused):
        await web.do("click", "#b", checked=True)


@pytest.mark.parametrize(
    ("field", "text", "held"),
    [
        ("<input id=t value=old>", 'new "é" 🙂', None),
        ("<input id=t value=old>", "", None),
        ("<textarea id=t>old</textarea>", "a\nb\n", None),
        ("<div id=t contenteditable><p>old</div>", "rich text", None),
        ("<input id=t type=date>", "2031-12-24", None),
        ("<input id=t type=number value=5>", "-1.5", None),
        ("<input id=t onbeforeinput='return !(event.data?.length > 1)' value=9>", "1234", None),
        ("<input id=t oninput=\"value = value.replace(/-/g, '').replace(/(..)(?=.)/g, '$1-')\">", "123456", "12-34-56"),
    ],
)
async def test_typing_replaces_the_content(web, field, text, held):
    await web.show(field)
    await web.do("type", "#t", text)
    assert (await web.element("#t"))["value"] == (held or text)


@pytest.mark.parametrize(
    "field", ["<input maxlength=3>", "<input readonly>", "<input type=date>", "<input type=number>"]
)
async def test_text_that_does_not_stick_is_refused(web, field):
    await web.show(field)
    with pytest.raises(Refused) as raised:
        await web.do("type", "input", "sesame")
    assert "ses" not in str(raised.value)


async def test_text_never_follows_a_stolen_focus(web):
    await web.show("<input id=a onfocus='queueMicrotask(() => b.focus())'><input id=b>")
    with pytest.raises(Refused):
        await web.do("type", "#a", "secret")
    assert (await web.element("#b"))["value"] == ""


async def test_widgets_hear_keys_and_enter_is_pressed(web, site):
    await web.show("<form method=post><input name=q onkeyup='document.title = value'></form>")
    await web.do("type", "input", "café")
    assert await web.title() == "café"
    with pytest.raises(Refused):
        await web.do("press", text="Entr")
    effect = await web.do("press", text="Enter")
    assert (effect.sent, effect.navigated, site.posts) == (True, True, ["q=caf%C3%A9"])


async def test_selecting(web):
    options = "<option>A<option>B&nbsp;b<option disabled>C<option>D"
    await web.show(
        f"<select id=one onchange='document.title = value'>{options}</select><select id=m multiple>{options}"
    )
    await web.do("select", "#one", "D")
    await web.do("select", "#m", "A\nB b")
    assert (await web.title(), (await web.element("#m"))["value"]) == ("D", "A\nB b")
    with pytest.raises(Refused):
        await web.do("select", "#one", "C")


async def test_nested_menus_that_open_late(web):
    await web.show(f"""<ul><li><b>A</b><ul hidden><li><i>B</i><ul hidden><li><u {HIT}>C</u></ul></ul></ul><script>
        for (const item of document.querySelectorAll("li:has(ul)")) {{
          item.onmouseenter = () => setTimeout(() => item.lastChild.hidden = false, 60);
          item.onmouseleave = () => item.lastChild.hidden = true;
        }}</script>""")
    await web.do("hover", "b")
    await web.do("hover", "i")
    assert await web.text() == "A B C"
    await web.do("click", "u")
    assert await web.title() == "1"


async def test_double_click_and_both_kinds_of_drag(web):
    await web.show("""<p id=d ondblclick="document.title += 'd'">d<p id=a draggable=true>a<p id=m onmousedown="held = 1; return false">m
        <p id=z ondragover="return false" ondrop="document.title += 'a'" onmouseup="if (window.held) document.title += 'm'">z""")
    await web.do("dblclick", "#d")
    for selector in "#a", "#m":
        await web.do("drag", selector, onto=(await web.tab.locate("#z"))[1])
    assert await web.title() == "dam"


@pytest.mark.parametrize("selector", ["input", "button"])
async def test_upload(web, tmp_path, selector):
    await web.show("""<input id=f type=file hidden onchange="document.title = files[0].name">
        <button onclick="f.click()">Attach</button>""")
    with pytest.raises(Refused, match="no file"):
        await web.do("upload", selector, str(tmp_path / "a.txt"))
    (tmp_path / "a.txt").write_text("x")
    await web.do("upload", selector, str(tmp_path / "a.txt"))
    assert await web.title() == "a.txt"


async def test_downloads_are_kept_and_never_overwrite(web, site):
    site.page("one", "/file", {"Content-Disposition": 'attachment; filename="../.report.txt"'})
    await web.show("""<a id=a href=/file>a</a> <a id=b href=/file target=_blank>b</a> <a id=c href=/file download>c</a>
        <a id=d onclick="href = window.URL.createObjectURL(new Blob(['one']))" download=x.txt>d</a>
        <b id=e onclick="Object.assign(document.createElement('a'), {href: 'data:,one', download: 'y'}).click()">e""")
    paths = [path for name in "abcde" for path in (await web.do("click", f"#{name}")).downloads]
    assert len(set(paths)) == 5
    assert all(path.parent == web.tab.downloads and path.read_text() == "one" for path in paths)


async def test_a_new_tab_is_followed_and_left(web, site):
    site.page("<button onclick='window.close()'>Close</button>", "/new")
    await web.show("<a onclick=\"window.open('/new?delay=80')\">Open</a>")
    assert (await web.do("click", "a")).navigated
    assert await web.text() == "Close"
    await web.do("click", "button")
    assert await web.text() == "Open"


async def test_dialogs_hold_an_action_up_until_answered(web, site):
    await web.show("""<button onclick="if (confirm('Sure?')) fetch('/?delay=50', {method: 'POST', body: prompt('Why?')})
        .then(() => alert('Done'))">Go</button>""")
    await web.do("click", "button")
    page = await web.tab.observe()
    assert (page.dialog, page.text_of(0)) == (Dialog("confirm", "Sure?"), "Go")
    await web.do("dismiss")
    await web.do("click", "button")
    await web.do("accept")
    assert (await web.do("accept", text="because")).sent
    assert (await web.tab.observe()).dialog == Dialog("alert", "Done")
    await web.do("accept")
    assert ((await web.tab.observe()).dialog, site.posts) == (None, ["because"])


async def test_a_dialog_while_loading(web):
    assert (await web.show("<script>alert('Hi')</script><p>in")).dialog == Dialog("alert", "Hi")
    await web.do("accept")
    assert await web.text() == "in"


@pytest.mark.parametrize(
    ("typed", "shown", "same"),
    [
        ("5550142277", "(555) 014-2277", True),
        ("5550142277", "555.014.2277", True),
        ("555-019-5512", "5550195512", True),
        ("4111 1111 1111 1111", "4111111111111111", True),
        ("4111111111111111", "4111 1111 1111 1111", True),
        ("12242031", "12/24/2031", True),
        ("ew4 2pl", "EW42PL", True),
        ("1200", "$1,200.00", True),
        ("1,5", "1.50", True),
        ("555012345678", "(555) 012-3456", False),
        ("120", "1.20", False),
        ("0120", "01.20", False),
        ("1.5", "15", False),
        ("1.5 kg", "15 kg", False),
        ("-5", "5", False),
        ("00123", "123", False),
        ("ann@x.org", "annxorg", False),
        ("!", "", False),
    ],
)
def test_same_value(typed, shown, same):
    assert same_value(typed, shown) is same
