"""From a Chrome DevTools Recorder flow to a lesson, to which a person only adds the sentences.

Each typed value becomes an input. A flow does not say which field was for a password, so that is told from its
selectors, and the lesson then names the secret without holding it.
"""

from __future__ import annotations

import json
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

import msgspec

from dsl.errors import TutorError
from dsl.keys import in_place
from dsl.text import code_words
from sessions.secrets import Secrets

_SECRET = re.compile(
    r"(?i)passw|pass.?(code|phrase)|pwd|secret|token|api.?key|kennwort|mot.de.passe|contraseña|senha|wachtwoord|"
    r"lösenord|hasło|пароль|密码|密碼|パスワード|비밀번호|(?<![a-z])(pass|pw|pin|otp|cvv|cvc)(?![a-z])"
)
_ARIA = re.compile(r'aria/(?P<name>.*?)(?:\[role="(?P<role>\w+)"\])?', re.DOTALL)
_GENERATED_ID = re.compile(r"#(?:\\:|[\w-]*(?:ember|mui-|react-|radix-|mat-[a-z]+-)[\w-]*\d)")
_POINTER = {"click": "click", "doubleClick": "dblclick", "hover": "hover"}
_NOT_NEEDED = ("setViewport", "scroll", "emulateNetworkConditions", "waitForElement", "waitForExpression")
_MODIFIERS = ("Control", "Alt", "Meta", "Shift")
_EDITING = ("Backspace", "Delete", "ArrowLeft", "ArrowRight", "Home", "End", "CapsLock", "Dead", "Process")


class FlowError(TutorError):
    title = "That flow cannot be imported"


class _Event(msgspec.Struct):
    url: str = ""


class _Step(msgspec.Struct, rename="camel"):
    type: str
    selectors: list[str | list[str]] = []
    target: str = "main"  # or the address of another tab, or of a frame from another site
    frame: list[int] = []
    document: str = ""  # not the Recorder's: how a selector names the target
    url: str = ""
    value: str = ""
    key: str = ""
    button: str = "primary"
    asserted_events: list[_Event] = []

    @property
    def chains(self) -> list[list[str]]:
        """The alternative selectors, each as its path through shadow roots."""
        return [[one] if isinstance(one, str) else one for one in self.selectors if one]


class _Flow(msgspec.Struct):
    steps: list[_Step]
    title: str = ""


@dataclass(frozen=True)
class _Action:
    command: str
    selector: str = ""
    text: str | None = None
    caption: str = ""
    secret: bool = False


@dataclass(frozen=True)
class Imported:
    url: str
    lesson: str
    secrets: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)


def import_flow(text: str, secret_fields: Sequence[str] = ()) -> Imported:
    """`secret_fields` are parts of the names or selectors of further fields whose values are secret."""
    try:
        flow = msgspec.json.decode(text, type=_Flow)
    except msgspec.DecodeError as error:
        raise FlowError(f"This is not a Recorder flow ({error}). In the Recorder, export it as JSON.") from error
    url = next((step.url for step in flow.steps if step.type == "navigate"), "")
    actions = _tidied(_actions(_with_documents(flow.steps), secret_fields))
    if not (url and actions):
        raise FlowError("The flow does not open a page and then act on it.")
    names = _names(actions)
    secrets = Secrets({names[a.text]: a.text for a in actions if a.secret and a.text})
    inputs = {name: value for value, name in names.items() if name not in secrets}
    url = secrets.hide(url)
    lines = [
        f"# Imported from the Recorder flow {_one_line(secrets.hide(flow.title))!r}, which starts at {_one_line(url)}",
        "# Replace each 'Why' line with a sentence, without the #. One sentence may cover several actions.",
        "# Delete the /input line of any value that is always the same.",
        *(f"/secret {name}" for name in secrets),
        *(_command("input", name, secrets.hide(value)) for name, value in inputs.items()),
    ]
    for action in actions:
        words = [word for word in (action.selector or None, action.text) if word is not None]
        why = f"{action.command} {action.caption or action.selector or action.text}"
        lines += ["", f"# Why {_one_line(secrets.hide(why))}?"]
        lines.append(_command(action.command, *(words if action.command == "press" else map(secrets.hide, words))))
    return Imported(url, "\n".join(lines) + "\n", list(secrets), list(inputs))


def _with_documents(steps: Sequence[_Step]) -> list[_Step]:
    """Once another tab may be open, a step of the main page must say so too. A query is kept only to tell two apart."""
    targets = {step.target for step in steps} - {"main"}
    places = Counter(re.split("[?#]", target)[0] for target in targets)
    named, strayed = [], False
    for step in steps:
        place, strayed = re.split("[?#]", step.target)[0], strayed or step.target != "main"
        document = (step.target if places[place] > 1 else place) if strayed else ""
        named.append(msgspec.structs.replace(step, document=document))
    return named


def _actions(steps: Sequence[_Step], secret_fields: Sequence[str]) -> Iterator[_Action]:
    held: set[str] = set()
    clicked: list[list[str]] = []
    reached: set[str] | None = None  # where the last action led; None before the first page
    for number, step in enumerate(steps, 1):
        if step.type == "navigate":
            if reached is not None and step.url not in reached:
                if step.target != "main":
                    raise FlowError(
                        f"Step {number} sends another tab or a frame to an address, which a lesson cannot do."
                    )
                yield _Action("goto", text=step.url)
            reached = {step.url, *(event.url for event in step.asserted_events)}
        elif step.type in _POINTER and step.button == "primary":
            yield _Action(_POINTER[step.type], _selector(step, number), caption=_caption(step))
        elif step.type == "change":
            # Some Recorders follow a click on a tick box with a change to the value that every tick box has.
            if not (step.value == "on" and step.chains == clicked):
                yield _change(step, number, secret_fields)
        elif step.type == "keyUp":
            held.discard(step.key)
        elif step.type == "keyDown" and step.key in _MODIFIERS:
            held.add(step.key)
        elif step.type == "keyDown":
            yield _Action("press", text=in_place("+".join([*(key for key in _MODIFIERS if key in held), step.key])))
        elif step.type not in _NOT_NEEDED and not (
            step.type == "close" and (number == len(steps) or step.target != "main")
        ):
            what = f"{step.button} click" if step.type in _POINTER else step.type
            raise FlowError(f"Step {number} is a {what!r}, which a lesson cannot do. Remove it in the Recorder.")
        clicked = step.chains if step.type == "click" else []
        if reached is not None and step.type != "navigate" and step.asserted_events:
            reached = {event.url for event in step.asserted_events}


def _change(step: _Step, number: int, secret_fields: Sequence[str]) -> _Action:
    selector, caption = _selector(step, number), _caption(step)
    if step.value.startswith("C:\\fakepath\\"):  # all that a browser tells of a chosen file
        return _Action("upload", selector, PureWindowsPath(step.value).name, caption)
    if "\n" in step.value or "\r" in step.value:
        raise FlowError(f"Step {number} types several lines, which a lesson cannot hold. Shorten it in the Recorder.")
    # Only the field's own part of a path says what it is for: the form around it may be called "password-reset".
    said = " ".join([caption, *(re.split(r" > |/(?=\w+(?:\[\d+\])?$)", chain[-1])[-1] for chain in _stable(step))])
    secret = bool(_SECRET.search(said)) or any(part.casefold() in said.casefold() for part in secret_fields)
    return _Action("type", selector, step.value, caption, secret)


def _stable(step: _Step) -> list[list[str]]:
    """A field's text selector is its value at the time, which may be part of a password."""
    return [chain for chain in step.chains if step.type != "change" or not chain[-1].startswith("text/")]


def _tidied(actions: Iterator[_Action]) -> list[_Action]:
    """Keep each field's last value, and drop the clicks and keys that only served to type it."""
    kept: list[_Action] = []
    for action in actions:
        if action.command in ("type", "upload", "dblclick"):
            while kept and _leads_to(kept[-1], action):
                kept.pop()
        last = kept[-1] if kept else _Action("")
        typing = last.command == "type" and (
            _edits(action) or (action.command, action.selector) == ("click", last.selector)
        )
        if not typing:
            kept.append(action)
    return kept


def _leads_to(earlier: _Action, action: _Action) -> bool:
    if earlier.command == "press":
        return action.command == "type" and (_edits(earlier) or earlier.text in ("Tab", "Shift+Tab"))
    return earlier.selector == action.selector and (action.command != "dblclick" or earlier.command == "click")


def _edits(action: _Action) -> bool:
    key = re.sub(r"^(\w+\+)+", "", action.text or "")
    is_shortcut = re.match(r"(Control|Meta)\+(?!Alt)", action.text or "") and key.lower() not in "acvxyz"
    return action.command == "press" and (key in _EDITING or (len(key) == 1 and not is_shortcut))


def _selector(step: _Step, number: int) -> str:
    """The Recorder's selectors all single the element out. CSS is the one that Playwright reads in the same way."""

    def merit(chain: list[str]) -> int:
        kind = chain[-1].partition("/")[0]
        rank = {"pierce": 1, "xpath": 2, "aria": 3, "text": 4}.get(kind, 0)
        changes = any(_GENERATED_ID.search(part.replace('[@id="', "#").replace("#:", "#\\:")) for part in chain)
        return rank + 5 * changes

    if not (chains := _stable(step)):
        raise FlowError(f"Step {number} has no selector.")
    inner = " >> ".join(_translated(part, step.type == "change") for part in min(chains, key=merit))
    document = [f"document={step.document}"] * bool(step.document)
    return " >>> ".join([*document, *(f"iframe, frame >> nth={position}" for position in step.frame), inner])


def _translated(part: str, is_field: bool) -> str:
    kind, _, rest = part.partition("/")
    if aria := _ARIA.fullmatch(part):
        name = json.dumps(aria["name"], ensure_ascii=False)
        if aria["role"]:
            role = {"image": "img"}.get(aria["role"], aria["role"])
            return f"role={role}" + (f"[name={name}s]" if aria["name"] else "")
        if is_field:
            return f"internal:label={name}s >> internal:or={json.dumps(f'[placeholder={name}]')}"
        return f":text-is({name}), [aria-label={name}], [title={name}], [alt={name}]"
    if kind == "text":
        return f":text({json.dumps(rest, ensure_ascii=False)})"
    return {"xpath": f"xpath={rest}", "pierce": rest}.get(kind, part)


def _caption(step: _Step) -> str:
    parts = [part for chain in _stable(step) for part in chain]
    names = [found["name"] for part in parts if (found := _ARIA.fullmatch(part))]
    return next(filter(None, [*names, *(part[5:] for part in parts if part.startswith("text/"))]), "")


def _names(actions: Sequence[_Action]) -> dict[str, str]:
    """A name for each typed value, after its field. A password's field is the better name, if it has two."""
    names: dict[str, str] = {}
    for action in sorted(actions, key=lambda action: not action.secret):
        if action.command in ("type", "upload") and action.text and action.text not in names:
            said = action.caption or "".join(re.findall(r"(?:#|name=\W?)([\w-]+)", action.selector)[-1:])
            stem = "_".join([word for word in code_words(said) if word != "id"][:4])
            stem = stem if stem and stem not in ("goal", "start_url") else "secret" if action.secret else "value"
            options = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(names) + 2))
            names[action.text] = next(name for name in options if name not in names.values())
    return names


def _command(name: str, *words: str) -> str:
    return f"/{name} {shlex.join(map(_one_line, words))}"


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())
