import json
import os
import signal
import socket
import stat
import subprocess
import sys

import pytest

from tutor.browser import chromium, launch
from tutor.browser.errors import BadStorage, BrowserClosed, NoBrowser, Unreachable

DIRTY = """async () => {
    document.cookie = "a=1"; localStorage.a = sessionStorage.a = window.name = "1";
    await new Promise(done => indexedDB.open("a").onsuccess = done);
    await caches.open("a");
    await (await navigator.storage.getDirectory()).getFileHandle("a", {create: true});
    setInterval(() => { localStorage.late = 1; document.cookie = "late=1" }, 1);
}"""
TRACES = """async () => [
    document.cookie, window.name, ...Object.keys(localStorage), ...Object.keys(sessionStorage),
    ...(await indexedDB.databases()).map(d => d.name), ...await caches.keys(),
    ...await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
    ...(await navigator.serviceWorker.getRegistrations()).map(r => r.scope),
].filter(Boolean)"""


async def test_a_reused_window_is_wiped(web, site):
    await web.show("<p>a")
    await web.show("<p>a")
    window = web.window
    await window.evaluate(DIRTY)
    assert len(await window.evaluate(TRACES)) >= 7
    await web.show("<p>a")
    assert web.window is window
    assert await window.evaluate(TRACES) == []


async def test_other_origins_frames_and_tabs_are_wiped(web, second_site):
    other = second_site.page("<p>b")
    html = f"<iframe src={other}></iframe><a href={other} target=_blank>b</a>"
    await web.show(html)
    await web.window.frames[1].evaluate(DIRTY)
    await web.do("click", "a")
    await web.window.evaluate(DIRTY)
    await web.show(html)
    assert len(web.window.context.pages) == 1
    assert await web.window.frames[1].evaluate(TRACES) == []
    await web.do("click", "a")
    assert await web.window.evaluate(TRACES) == []


async def test_a_service_worker_is_wiped(web, site):
    site.page("", "/worker.js", {"Content-Type": "text/javascript"})
    await web.show("<p>a")
    await web.window.evaluate("navigator.serviceWorker.register('/worker.js').then(() => 0)")
    await web.show("<p>a")
    assert await web.window.evaluate(TRACES) == []


async def test_last_words_are_delivered_and_leave_no_trace(web, site):
    site.page("", "/bye", {"Set-Cookie": "late=1"})
    await web.show("""<button>a</button><script>onbeforeunload = () => "Stay";
        addEventListener("pagehide", () => { localStorage.a = 1; navigator.sendBeacon("/bye?delay=200", "bye") })</script>""")
    await web.do("click", "button")
    await web.show("<p>a")
    assert (site.posts, await web.window.evaluate(TRACES)) == (["bye"], [])


@pytest.mark.parametrize("html", ["{}", '<iframe srcdoc="{}"></iframe>'])
async def test_last_words_that_stay_in_the_browser_do_not_cost_a_new_context(web, html):
    await web.show("<p>a")
    await web.show(html.format("<script>onpagehide = () => sessionStorage.a = localStorage.a = 1</script>"))
    window = web.window
    await window.evaluate(DIRTY)
    await web.show("<p>a")
    assert (web.window, await window.evaluate(TRACES)) == (window, [])


async def test_a_page_that_asks_to_stay_is_left_and_a_fragment_reloads(web, site):
    url = site.page("<button onclick='this.append(1)'>a</button><script>onbeforeunload = () => 'Stay'</script>")
    for address in url, url, url + "#x":
        await web.tab.open(address)
        assert await web.text() == "a"
        await web.do("click", "button")


async def test_every_run_starts_from_the_saved_login(web, site, browser, tmp_path):
    await web.show("<script>document.cookie = 'user=ann'; localStorage.token = 't'</script>")
    await web.tab.save_storage(path := tmp_path / "login.json")
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    url = site.page("""<script>document.title = document.cookie + JSON.stringify(localStorage);
        document.cookie = 'user=bob'; localStorage.token = localStorage.more = 'x'</script>""")
    tab = await browser.tab(path)
    for _ in range(2):
        await tab.open(url)
        assert (await tab.observe()).title == 'user=ann{"token":"t"}'
    await tab.close()
    assert not tab.alive
    with pytest.raises(BrowserClosed):
        await tab.observe()


@pytest.mark.parametrize("content", [None, "{", "[]", json.dumps({"cookies": [{"name": "a", "value": "b"}]})])
async def test_a_bad_storage_file(browser, tmp_path, content):
    if content:
        (tmp_path / "login.json").write_text(content)
    with pytest.raises(BadStorage):
        await browser.tab(tmp_path / "login.json")


async def test_start_pages_that_do_not_open(web, site):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        deaf = f"http://127.0.0.1:{reserved.getsockname()[1]}/"
        for url, words in {deaf: "nothing is listening", site.origin + "/no": "HTTP 404", "shop": "not a web"}.items():
            with pytest.raises(Unreachable, match=words):
                await web.tab.open(url)
    assert (await web.show("<p>fine")).text_of(0) == "fine"


async def test_no_browser(monkeypatch, tmp_path):
    monkeypatch.setenv("TUTOR_BROWSER", str(tmp_path / "absent"))
    with pytest.raises(NoBrowser, match="TUTOR_BROWSER"):
        chromium.installed_browser()
    monkeypatch.setattr(chromium, "installed_browser", lambda: None)
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with pytest.raises(NoBrowser, match="-m playwright install"):
        async with launch(headless=True):
            pass


INTERRUPTED = """
import asyncio, pathlib, sys
from tutor.browser import launch

async def main():
    async with launch(headless=True, profile=pathlib.Path(sys.argv[2])) as browser:
        tab = await browser.tab()
        await tab.open(sys.argv[1])
        session = await browser._chromium.new_browser_cdp_session()
        print((await session.send("SystemInfo.getProcessInfo"))["processInfo"][0]["id"], flush=True)
        await asyncio.sleep(60)

try:
    asyncio.run(main())
except KeyboardInterrupt:
    pass
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_leaves_no_browser_and_keeps_the_profile(site, tmp_path):
    command = [
        sys.executable,
        "-c",
        INTERRUPTED,
        site.page("<script>document.cookie = 'user=ann'</script>"),
        tmp_path / "p",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as child:
        browser_id = int(child.stdout.readline())
        os.killpg(child.pid, signal.SIGINT)
        assert child.communicate(timeout=30)[1] == b""
    with pytest.raises(ProcessLookupError):
        os.kill(browser_id, 0)
    assert stat.S_IMODE((tmp_path / "p").stat().st_mode) == 0o700
    assert "ann" in (tmp_path / "p" / "storage.json").read_text()
