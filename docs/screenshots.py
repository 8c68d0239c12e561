"""Makes the pictures in docs/images, by teaching on the practice site with real keys: python docs/screenshots.py"""

import asyncio
import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright

from sessions.session import Session
from tutor.browser.chromium import installed_browser
from tutor.demo.server import serving
from tutor.demo.shop import Shop
from tutor.teaching import open_teaching
from tutor.tui import NotebookApp

WIDE, SMALL = (124, 36), (80, 24)


async def main(folder):
    pictures = {}
    with serving(Shop()) as url, TemporaryDirectory() as home:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = home  # without anybody's own words
        session = Session(url, inputs={"customer": "Mara Quinn", "tracking": "SP-20417"}, backend="led-syntax")
        async with open_teaching(session, Path(home, "orders.json"), headless=True) as teaching:
            app = NotebookApp(teaching)
            async with app.run_test(size=WIDE) as pilot:
                await _teach(pilot, pictures)
    await _save(pictures, folder)


async def _teach(pilot, pictures):
    app = pilot.app

    async def press(*keys):
        await pilot.press(*keys)
        await app.caught_up()
        await pilot.pause(0.3)

    def shoot(name):
        pictures[name] = app.export_screenshot(title="tutor")

    app.notebook.prompt.cursor_blink = False
    await press(*"Search for the customer", "enter")
    await press(*"/type input 'Mara Quinn'", "enter", *"/click button", "enter")
    await press(*"Open the customer's order")
    shoot("notebook")
    await press("ctrl+g")
    await press(*"Enter the tracking number")
    await press("ctrl+g")
    app.theme = "textual-light"
    await press("tab", "tab", "up", "up")
    shoot("notebook-light")
    app.theme = "textual-dark"
    await press("f4")
    shoot("debugger")
    await press("escape", "escape")
    await pilot.resize_terminal(*SMALL)
    await press(*"Choose Swift Post as the carrier", "enter")
    await press("tab")
    shoot("notebook-small")


async def _save(pictures, folder):
    folder.mkdir(exist_ok=True)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=installed_browser())
        page = await browser.new_page(viewport={"width": 2000, "height": 1400})
        for name, svg in pictures.items():
            offline = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code", "DejaVu Sans Mono")
            await page.set_content(f"<style>svg {{ width: {svg.split('viewBox=')[1].split()[2]}px }}</style>{offline}")
            await page.locator("svg").screenshot(path=folder / f"{name}.png", omit_background=True)
            print(folder / f"{name}.png")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("images")))
