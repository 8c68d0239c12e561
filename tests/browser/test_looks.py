import numpy as np
import pytest

from dsl import limits
from dsl.errors import LimitError
from dsl.page import State
from tutor.browser.errors import NotFound


def ids(page, mask=None):
    return [page.get("id", i) for i in range(len(page)) if page["id"][i] and (mask is None or mask[i])]


async def test_only_rendered_elements_are_kept(web):
    page = await web.show("""
        <p id=plain>a</p><p id=none hidden>b</p><p id=unseen style="visibility:hidden">c <b id=seen style="visibility:visible">d</b></p>
        <p id=far style="margin-top:3000px">e</p><div id=empty></div><input id=token type=hidden>
        <div id=shut style="height:0;overflow:hidden"><a id=clipped href=#>f</a></div>
        <div id=wrapper style="height:0"><span id=floated style="float:left">g</span></div>
        <details id=details><summary id=summary>h</summary><p id=folded>i</p></details>
        <p id=faded style="opacity:0">Saved</p><button id=shy style="opacity:0">j</button>
        <input id=box type=checkbox hidden><label id=label for=box>k</label><input id=file type=file hidden>
        <div hidden><label><input id=deep type=checkbox> l</label></div>""")
    assert ids(page) == "plain unseen seen far wrapper floated details summary shy box label file".split()
    assert page.text_of(0) == "a d e g h j k"


async def test_text_names_and_labels(web):
    await web.show("""
        <p>Total:&nbsp;<b>4</b>2<br>due</p><label>Size <select><option>S<option disabled>M<option selected>L</select></label>
        <span id=cap>Town</span><input aria-labelledby=cap placeholder=Where title=Tip name=town class=wide data-testid=t value=" x ">
        <a href=/x><img alt=Home src=/i/house.3fa9c01d77.png width=9 height=9></a><button aria-label=Go>Go</button>
        <input type=submit value=Send><table><tr><th>H<tr><th>R<td colspan=2>c</table>""")
    expected = {
        "p": {"text": "Total: 42 due", "own": "Total: 2 due"},
        "label": {"text": "Size"},
        "select": {"label": "Size", "value": "L", "options": ("S", "L"), "text": ""},
        "[name=town]": {"label": "Town", "hint": "Where", "value": " x ", "classes": "wide t", "role": "textbox"},
        "a": {"name": "Home", "href": "/x", "role": "link"},
        "img": {"icon": "house"},
        "button": {"name": "", "text": "Go"},
        "[type=submit]": {"name": "Send", "role": "button"},
        "text=H": {"role": "columnheader"},
        "th:text-is('R')": {"role": "rowheader"},
        "td": {"span": 2},
    }
    for selector, columns in expected.items():
        assert columns.items() <= (await web.element(selector)).items(), selector


async def test_a_password_never_leaves_the_page_even_when_revealed(web):
    await web.show("""<input type=password id=p><button onclick="p.type='text'">Show</button>""")
    await web.do("type", "#p", "hunter2")
    await web.do("click", "button")
    assert not any("hunter2" in text for text in (await web.tab.observe()).strings)
    assert (await web.element("#p"))["value"] == "•"


async def test_controls_and_states(web):
    page = await web.show("""
        <div id=heard>a</div><div id=inline onclick=1>b</div><div id=pointer style="cursor:pointer"><b id=inside>c</b></div>
        <div id=delegate><p id=prose>d</p><button id=button disabled><b id=face>e</b></button></div>
        <div id=toast style="position:fixed;top:0;right:0" aria-busy=true>f</div><input id=ticked type=checkbox checked>
        <div id=list style="height:20px;overflow:auto"><p>g<p>h<p id=below>i</div><div id=editor contenteditable>j</div>
        <script>for (const e of [heard, delegate]) e.addEventListener("click", () => {})</script>""")
    assert ids(page, page.has(State.CONTROL)) == "heard inline pointer button ticked editor".split()
    assert ids(page, page.has(State.DISABLED)) == ["button", "face"]
    for state, name in {"FLOATS": "toast", "BUSY": "toast", "CHECKED": "ticked", "SCROLLS": "list"}.items():
        assert ids(page, page.has(State[state])) == [name]
    assert "below" in ids(page)


async def test_shapes_and_colours(web):
    await web.show("""<svg><polygon points="0,0 20,0 10,20" fill=red /><line x1=30 x2=90 y1=5 y2=5 stroke=black />
        <text x=9 y=50 fill=blue>7</text></svg><p style="background:oklch(1 0 0);color:#123456;font-size:20px">x""")
    assert {"type": "triangle", "fill": 0xFF0000}.items() <= (await web.element("polygon")).items()
    assert (await web.element("line"))["width"] == 60
    assert (await web.element("text"))["ink"] == 0x0000FF
    assert {"fill": 0xFFFFFF, "ink": 0x123456, "font": 20}.items() <= (await web.element("p")).items()


async def test_a_fingerprint_ignores_ids_origin_and_hover(web, site):
    html = """<style>i {{ display:block; width:20px; height:20px; background:url(/a.png) }} i:hover {{ background:url(/b.png) }}</style>
        <button id=star><svg width=9 height=9><symbol id={0}><path d="M0 0L9 9"/></symbol><use href=#{0} /></svg></button>
        <button id=flag><svg width=9 height=9><path d="M0 9L9 0"/></svg></button><i></i>"""
    seen = []
    for url in site.page(html.format("x1")), site.other(html.format("y2")):
        await web.tab.open(url)
        seen.append([(await web.element(selector))["picture"] for selector in ("#star", "#flag", "i")])
    assert seen[0] == seen[1]
    assert len(set(seen[0]) - {""}) == 3
    await web.do("hover", "i")
    assert (await web.element("i"))["picture"] == seen[0][2]


async def test_frames_and_shadow_roots_join_one_tree(web, site):
    inner = site.other("<body style='margin:0'><select id=far><option>A</select>")
    page = await web.show(f"""<div id=host><b id=slotted>s</b></div><iframe id=frame src={inner} style="border:5px solid"></iframe>
        <select id=after><option>B</select>
        <script>host.attachShadow({{mode: "open"}}).innerHTML = "<p id=shade><slot></slot></p>"</script>""")
    assert ids(page) == "host shade slotted frame far after".split()
    frame, far, after = (int(np.flatnonzero(page.among("id", name))[0]) for name in ("frame", "far", "after"))
    assert page.holds(frame, far)
    assert not page.holds(frame, after)
    assert page["x"][far] == page["x"][frame] + 5
    assert page.options == {far: ("A",), after: ("B",)}
    assert (web.tab.origin(page, far), web.tab.origin(page, after)) == (site.other_origin, site.origin)
    assert await web.tab.xpath(page, far) == "/html/body/iframe >>> /html/body/select"
    assert np.array_equal(page["uid"], (await web.tab.observe())["uid"])
    assert not set(page["uid"]) & set((await web.show("<p>new"))["uid"])


@pytest.mark.parametrize("selector", ["#ask", "div:has-text('Click')"])
async def test_the_request_is_read_and_flagged(web, selector):
    web.tab.request_selector = selector
    page = await web.show("<div id=ask>Click <b id=word>OK</b></div><button id=ok>OK</button>")
    assert page.request == "Click OK"
    assert ids(page, page.has(State.REQUEST)) == ["ask", "word"]


async def test_a_page_that_breaks_its_globals_can_be_seen(web):
    await web.show("""<form><input name=id><input name=localName><input name=children><input name=hidden></form>
        <p>ok</p><script>const Element = 1, Request = 2; JSON.stringify = null; Array.prototype.toJSON = () => "x";
        document.querySelector("p").append("\\ud800")</script>""")
    assert await web.text() == "ok\ufffd"
    await web.do("type", "[name=localName]", "fine")
    assert (await web.element("[name=localName]"))["value"] == "fine"
    await web.do("click", "form")


async def test_a_page_past_the_limit_is_refused(web, monkeypatch):
    monkeypatch.setattr(limits, "ELEMENTS", 5)
    with pytest.raises(LimitError):
        await web.show("<p>x" * 9)


async def test_locate_waits_and_explains(web):
    await web.show("<p hidden>a</p><script>setTimeout(() => document.body.innerHTML += '<b>late</b>', 100)</script>")
    assert (await web.element("b"))["text"] == "late"
    for selector, words in {
        "p": "Nothing visible",
        "i": "Nothing on",
        "iframe >>> i": "Nothing on",
        "p[": "not a selector",
    }.items():
        with pytest.raises(NotFound, match=words):
            await web.tab.locate(selector, 0)


async def test_marks_show_but_change_no_look(web):
    page = await web.show("<button>One</button>")
    plain = await web.tab.screenshot([])
    await web.tab.mark(page, {1: '<a> "1"'})
    assert await web.tab.screenshot([]) != plain
    assert not await web.tab.changed(page, 0)
    assert (await web.tab.observe()).element(0) == page.element(0)
    await web.tab.mark(page, {})
    assert await web.tab.screenshot([]) == plain


async def test_a_screenshot_does_not_depend_on_the_secret(web, site):
    shots = []
    for secret in "opal-111", "ruby-222":
        inner = site.other(f"<p>Welcome, {secret}")
        await web.show(f"<h1>Shop</h1><p>Key {secret}<p><input value={secret}><p><iframe src={inner}></iframe>")
        shots.append(await web.tab.screenshot([secret]))
    assert shots[0] == shots[1] != await web.tab.screenshot([])


async def test_an_editor_has_the_label_of_the_box_around_it(web):
    await web.show("""<label for=box>Value</label><div id=box><div>1</div><div id=code contenteditable>365</div></div>
        <label for=two>Both</label><div id=two><p id=one contenteditable>a</p><p contenteditable>b</p></div>""")
    assert [(await web.element(editor))["label"] for editor in ("#code", "#one")] == ["Value", ""]
