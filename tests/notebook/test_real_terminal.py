"""The notebook beside a real window, and `tutor teach` itself on a real terminal."""

import asyncio
import os
import sys

import pytest

from sessions import store
from tutor.browser import launch

PAGE = """<!doctype html><p><label>Name <input id=name></label>
    <p><button id=go onclick="total.innerText = '41.50'">Go</button>
    <p><b id=total onclick="document.title = 'clicked'">0.00</b>
    <script>onmousemove = (e) => window.corner = [e.screenX - e.clientX, e.screenY - e.clientY]</script>"""


async def test_a_person_shows_in_the_window_and_explains_in_the_notebook(site, xdotool, notebook, until):
    async with launch(headless=False) as browser, notebook(site.page(PAGE), tab=await browser.tab()) as person:
        window = person.teaching.tab._windows.newest
        while not (corner := await window.evaluate("window.corner")):
            await xdotool("mousemove", 400, 400, "mousemove", 410, 410)

        async def click(name):
            page = person.teaching.page
            row = page.among("id", name).argmax()
            await xdotool("mousemove", corner[0] + page["x"][row] + 8, corner[1] + page["y"][row] + 8, "click", 1)

        await click("name")
        await window.wait_for_function("document.activeElement.id == 'name' && document.hasFocus()")
        await xdotool("key", "A", "n", "m", "BackSpace", "n")
        await until(lambda: person.shown == ["type “Ann” → Name"])
        await person.enter("Enter the name", "Click Go")
        assert person.page.marks  # the button is marked in the window too, and the click must still reach it
        await click("go")
        await until(lambda: len(person.shown) == 2)
        await person.enter("Note the total")
        await person.press("<ctrl+t>", "total", "<enter>")
        await window.evaluate("new Promise(requestAnimationFrame)")
        await click("total")
        await person.sees("total = 41.50")
        assert [(cell.sentence, [one.action for one in cell.actions]) for cell in person.teaching.cells] == [
            ("Enter the name", ["type “Ann” → Name"]),
            ("Click Go", ["click Go"]),
            ("Note the total", ["read 41.50 as total"]),
        ]
        assert person.teaching.page.title != "clicked"


async def test_after_kill_9_resuming_has_every_finished_cell(orders_page, path, notebook, until):
    pty = pytest.importorskip("pty")
    master, terminal = pty.openpty()
    command = [sys.executable, "-m", "tutor", "teach", orders_page(), "-o", str(path), "--headless"]
    process = await asyncio.create_subprocess_exec(*command, stdin=terminal, stdout=terminal, stderr=terminal)
    drawn, loop = bytearray(), asyncio.get_running_loop()
    loop.add_reader(master, lambda: drawn.extend(os.read(master, 1 << 16)))
    try:
        await until(lambda: b"Bo Chan" in drawn)
        os.write(master, b"Edit the first one\r/click button\rEdit the last one\r\td\rhalf a sent")
        await until(lambda: path.exists() and sum(len(cell.shown) for cell in store.load(path).cells) == 2)
    finally:
        process.kill()
        await process.wait()
        loop.remove_reader(master)
        os.close(master)
        os.close(terminal)
    async with notebook(store.load(path)) as person:
        assert person.sentences == ["Edit the first one", "Edit the last one"]
        assert person.shown == ["click Edit (row 1)", "click Edit (row 3)"]
