"""Single keys: one that answers a question, and those that are pressed while tutor is busy."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app_session
from prompt_toolkit.input.typeahead import clear_typeahead, store_typeahead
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


async def unseen_text(message: str) -> str | None:
    try:
        return await PromptSession[str](
            f"{plain(message)} ", is_password=True, interrupt_exception=EOFError
        ).prompt_async()
    except EOFError:
        return None


def drop_typed_ahead() -> None:
    """What was pressed before a question was asked is no answer to it."""
    keyboard = get_app_session().input
    with keyboard.raw_mode():
        keyboard.read_keys()
    clear_typeahead(keyboard)


@contextmanager
def holding_keys(on_ctrl_c: Callable[[], object]) -> Iterator[None]:
    """Keep keys for the next prompt. Left to itself the terminal would echo them, secrets and all."""
    keyboard = get_app_session().input

    def read() -> None:
        keys = keyboard.read_keys()
        if any(key.key == Keys.ControlC for key in keys):
            on_ctrl_c()
        else:
            store_typeahead(keyboard, keys)

    with keyboard.raw_mode(), keyboard.attach(read):
        yield
