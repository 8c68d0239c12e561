"""A question that one key answers."""

from __future__ import annotations

from collections.abc import Collection

from prompt_toolkit import PromptSession
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

from tutor.printing import plain

ENTER = "\r"


async def one_key(message: str, keys: Collection[str], otherwise: str) -> str:
    """Other keys do nothing. Ctrl-C, Ctrl-D and the end of the input give `otherwise`."""
    bindings = KeyBindings()

    @bindings.add(Keys.Any)
    @bindings.add("enter")
    def pressed(event: KeyPressEvent) -> None:
        if (key := event.data.lower().replace("\n", ENTER)) in keys:
            event.current_buffer.text = key.strip()
            event.app.exit(result=key)

    try:
        return await PromptSession[str](
            plain(message) + " ", key_bindings=bindings, interrupt_exception=EOFError
        ).prompt_async()
    except EOFError:
        return otherwise
