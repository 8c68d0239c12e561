"""Actions that check their own effect."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import Error, Locator

from tutor.export.helpers.elements import whole
from tutor.export.helpers.site import Stopped


def content(element: Locator) -> str:
    """A field's value, or else the element's text."""
    script = """e => e.localName === "select" ? [...e.selectedOptions].map(option => option.label).join("\\n")
        : e.matches("input, textarea") ? e.value : e.isContentEditable ? e.innerText
        : (e.innerText ?? e.textContent).replace(/\\s+/g, " ").trim()"""
    return str(element.evaluate(script))


def fill(field: Locator, text: str) -> None:
    """Replace a field's content, and see that it stays. A mask may add spaces, brackets, dashes and slashes."""

    def kept() -> bool:
        return len({re.sub(r"[\s()/]|(?<=\w)-", "", one).casefold() for one in (content(field), text)}) == 1

    field.fill(text)
    field.press("Shift")  # some pages listen only for keys
    if not kept() and text.isprintable():
        field.clear()
        field.press_sequentially(text)
    if not kept():
        raise Stopped("The field did not keep what was typed.")


def fill_secret(field: Locator, text: str, *addresses: str) -> None:
    """The same, but only on the origin of one of these addresses, and with the text in no message."""
    origin = field.evaluate("() => location.origin")
    parts = [urlsplit(address) for address in addresses]
    if origin not in [f"{part.scheme}://{part.netloc.rpartition('@')[2]}" for part in parts]:
        raise Stopped(
            f"A secret is not typed on {origin}, which is neither where this started nor where it was taught."
        )
    try:
        fill(field, text)
    except Error:
        raise Stopped("The secret could not be typed.") from None


def choose(select: Locator, *labels: str) -> None:
    """Choose options by their whole labels, each of which must be the only one."""
    select.wait_for(state="attached")
    offered = [" ".join(text.split()) for text in select.locator("option").all_text_contents()]
    chosen = []
    for label in labels:
        fitting = [i for i, text in enumerate(offered) if text == label]
        fitting = fitting or [i for i, text in enumerate(offered) if whole(label).search(text)]
        if len(fitting) != 1:
            raise Stopped(f"The list has {len(fitting) or 'no'} options {label!r}.")
        chosen += fitting
    select.select_option(index=chosen)


def upload(control: Locator, paths: str) -> None:
    """Choose files, one a line, in a file field or through the button that stands for one."""
    if control.evaluate("e => e.type === 'file'"):
        control.set_input_files(paths.splitlines())
        return
    with control.page.expect_file_chooser() as chooser:
        control.click()
    chooser.value.set_files(paths.splitlines())


def tick(box: Locator, on: bool = True) -> None:
    """Leave a checkbox or radio button on or off. One that is hidden behind a drawn one is clicked by its label."""
    if box.evaluate("e => !e.labels?.length || e.checkVisibility({opacityProperty: true}) && e.offsetWidth > 1"):
        box.set_checked(on)
    elif box.is_checked() != on:
        label = box.evaluate_handle("e => e.labels[0]").as_element()
        assert label is not None
        label.click()
        if box.is_checked() != on:
            raise Stopped("The checkbox did not change.")
