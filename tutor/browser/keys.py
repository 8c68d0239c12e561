"""Pressing a key by its name. Playwright knows only the keys of a US keyboard."""

from __future__ import annotations

from tutor.browser.windows import Windows

# Shortcuts go by a key's place, and on these layouts its letter says which place that is.
_PLACES = dict(zip("йцукенгшщзфывапролдячсмитьі", "qwertyuiopasdfghjklzxcvbnms", strict=True))
_PLACES |= dict(zip("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm", strict=True))
_PLACES |= dict(zip("קראטוןםפשדגכעיחלךזסבהנמצ", "ertyuiopasdfghjklzxcvbnm", strict=True))
_MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


def in_place(name: str) -> str:
    """A shortcut by the letter that a US keyboard has in its key's place: Control+ы is Control+s."""
    held, _, key = name.rpartition("+")
    return f"{held}+{_PLACES[key.lower()]}" if held not in ("", "Shift") and key.lower() in _PLACES else name


async def press(windows: Windows, name: str) -> None:
    window = windows.newest
    *held, key = (name := in_place(name)).split("+")
    if key.isascii() or len(key) > 1:
        await window.keyboard.press(name)
        return
    event: dict[str, object] = {"key": key, "modifiers": sum(_MODIFIERS.get(one, 0) for one in held)}
    if place := _PLACES.get(key.lower(), "").upper():
        event |= {"code": f"Key{place}", "windowsVirtualKeyCode": ord(place)}
    session = await windows.session(window.main_frame)
    await session.send("Input.dispatchKeyEvent", event | {"type": "keyDown", "text": key * (set(held) <= {"Shift"})})
    await session.send("Input.dispatchKeyEvent", event | {"type": "keyUp"})
