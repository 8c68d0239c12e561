"""Pressing a key by its name. Playwright knows only the keys of a US keyboard."""

from __future__ import annotations

from dsl.keys import PLACES, in_place
from tutor.browser.windows import Windows

_MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


async def press(windows: Windows, name: str) -> None:
    window = windows.newest
    *held, key = (name := in_place(name)).split("+")
    if key.isascii() or len(key) > 1:
        await window.keyboard.press(name)
        return
    event: dict[str, object] = {"key": key, "modifiers": sum(_MODIFIERS.get(one, 0) for one in held)}
    if place := PLACES.get(key.lower(), "").upper():
        event |= {"code": f"Key{place}", "windowsVirtualKeyCode": ord(place)}
    session = await windows.session(window.main_frame)
    await session.send("Input.dispatchKeyEvent", event | {"type": "keyDown", "text": key * (set(held) <= {"Shift"})})
    await session.send("Input.dispatchKeyEvent", event | {"type": "keyUp"})
