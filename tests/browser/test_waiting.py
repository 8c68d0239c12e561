"""Where tutor must not wait, the page would say "late" or the deadline would pass, so no test reads a clock."""

import pytest

from tutor.browser import effects

DONE = "document.title = 'done'"
LATE = "document.title = 'late'"
AWAITED = {
    "debounce": f"setTimeout(() => fetch('/a?delay=60').then(r => r.text()).then(() => setTimeout(() => {DONE}, 20)), 150)",
    "xhr": f"const x = new XMLHttpRequest(); x.open('GET', '/a?delay=80'); x.onload = () => setTimeout(() => {DONE}, 30); x.send()",
    "requests in a row": f"(async () => {{ for (const n of 'abcd') await fetch('/a?delay=20&' + n); {DONE} }})()",
    "frames": f"let n = 0; (function f() {{ this.id = ++n; document.body.id = n; n < 9 ? requestAnimationFrame(f) : {DONE} }})()",
    "interval": f"let n = 0; const t = setInterval(() => {{ document.body.id = ++n; if (n > 9) clearInterval(t), {DONE} }}, 13)",
    "transition": f"this.ontransitionend = () => {DONE}; this.style = 'transition: margin .15s; margin-left: 90px'",
    "message": f"const c = new MessageChannel(); c.port1.onmessage = () => fetch('/a?delay=50').then(() => {DONE}); c.port2.postMessage(0)",
    "new frame": f"const f = document.createElement('iframe'); f.src = '/a?delay=80'; f.onload = () => {DONE}; this.after(f)",
    "script": f"const s = document.createElement('script'); s.src = '/a?delay=80&status=404'; s.onerror = () => {DONE}; this.after(s)",
    "redirect": "setTimeout(() => location = '/next?delay=60', 40)",
}
IGNORED = {
    "toast": f"setTimeout(() => {LATE}, 4000)",
    "short toast": f"setTimeout(() => {{ this.remove(); {LATE} }}, 1900)",
    "clock": f"setInterval(() => {LATE}, 2000)",
    "chain": "(function f() { document.body.id++; setTimeout(f, 70) })()",
    "canvas loop": "(function f() { requestAnimationFrame(f) })()",
    "poll": "(async () => { for (;;) await fetch('/a?delay=20') })()",
    "spinner": "this.animate({rotate: '1turn'}, {duration: 300, iterations: Infinity})",
    "link to nowhere": "location = '/a?delay=1&status=204'",
}
BUSY = f"""<script>setInterval(() => document.body.id = Math.random(), 10);
    (async () => {{ for (;;) await fetch('/poll?delay=10&status=500', {{method: 'POST'}}) }})();
    fetch('/long?delay=9000').then(() => {LATE})</script>"""


@pytest.fixture(autouse=True)
def short_deadline(monkeypatch):
    monkeypatch.setattr(effects, "DEADLINE_SECONDS", 5)


@pytest.mark.parametrize("kind", AWAITED)
async def test_what_a_click_starts_is_awaited(web, site, kind):
    site.page("<title>done</title>", "/next")
    await web.show(f'<button onclick="{AWAITED[kind]}">Go</button>{BUSY}')
    effect = await web.do("click", "button")
    assert (await web.title(), effect.unfinished) == ("done", False)


@pytest.mark.parametrize("kind", IGNORED)
async def test_what_never_ends_is_not(web, kind):
    await web.show(f'<button onclick="{IGNORED[kind]}">Go</button>')
    effect = await web.do("click", "button")
    assert (await web.title(), effect.unfinished) == ("", False)


async def test_background_requests_are_not_the_actions(web):
    await web.show(f"""<button onclick="fetch('/a?delay=80')">Go</button>{BUSY}""")
    effect = await web.do("click", "button")
    assert (effect, effect.refusals) == (effects.Effect(), ())


@pytest.mark.parametrize(
    "save", ["navigator.sendBeacon('/s?delay=80', value)", "fetch('/s?delay=80', {method: 'POST', body: value})"]
)
async def test_a_late_save_is_delivered(web, site, save):
    await web.show(f'<input oninput="clearTimeout(this.t); this.t = setTimeout(() => {save}, 100)">')
    assert (await web.do("type", "input", "note")).sent
    assert site.posts == ["note"]


async def test_refusals(web):
    await web.show("""<button onclick="fetch('/s?status=422&key=k', {method: 'POST'})">Go</button>
        <form method=post action=/f?status=500><input type=submit></form>""")
    assert (await web.do("click", "button")).refusals == ("POST /s: status 422",)
    assert (await web.do("click", "input")).refusals == ("POST /f: status 500",)


async def test_the_deadline_is_reported(web, monkeypatch):
    monkeypatch.setattr(effects, "DEADLINE_SECONDS", 0.3)
    await web.show("""<button onclick="fetch('/s?delay=5000', {method: 'POST'})">Go</button>""")
    effect = await web.do("click", "button")
    assert effect.sent
    assert effect.unfinished


async def test_quiet_waits_for_loading_but_not_for_polling(web):
    await web.show(f"""<script>setTimeout(() => fetch('/a?delay=80').then(() => {DONE}), 80);
        setInterval(() => fetch('/b?delay=300'), 60); (async () => {{ for (;;) await fetch('/c?delay=20') }})()</script>""")
    assert await web.tab.quiet(5)
    assert await web.title() == "done"
    await web.show("<script>fetch('/a?delay=5000')</script>")
    assert not await web.tab.quiet(0.05)


async def test_changed(web):
    page = await web.show("<p>a")
    assert not await web.tab.changed(page, 0.02)
    await web.window.evaluate("setTimeout(() => document.body.append('b'), 50)")
    assert await web.tab.changed(page, 5)
    assert await web.tab.changed(page, 0)


async def test_scrolling_loads_a_list_to_its_end(web):
    await web.show("""<div id=list style="height:100px;overflow:auto"><p id=more style="height:1px"></div><script>
        let n = 0; const add = () => more.insertAdjacentHTML("beforebegin", `<p style="height:150px">${++n}`); add();
        new IntersectionObserver(([e]) => e.isIntersecting && n < 3 && fetch("/a?delay=30").then(add)).observe(more)</script>""")
    while await web.tab.scroll_further():
        pass
    assert await web.text() == "1 2 3"
    await web.tab.scroll_back()
    assert await web.window.evaluate("list.scrollTop") == 0
