"""Sets of elements by how they look: swatches, status dots, chart marks, seats on a plan, and unnamed icons."""

from __future__ import annotations

import colorsys
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import webcolors

from dsl.errors import NoValue
from dsl.forms import Form, Scene, Type, inverse, operator
from dsl.inverse import Sought, attempt
from dsl.operators.request import spans_of
from dsl.operators.sets import members
from dsl.page import Mask, Page, State, derived
from dsl.spans import quoted
from dsl.structure import caption, controls, fields, interactive, lift, shapes, targets
from dsl.text import TOKEN, fold

E, TEXT, WORD = Type.ELEMENTS, Type.TEXT, Type.WORD
Arguments = Iterator[tuple[Form | str, ...]]
_HUES = ((15, "red"), (45, "orange"), (70, "yellow"), (165, "green"), (195, "cyan"), (262, "blue"), (320, "purple"))
_SIZES = {"small": False, "little": False, "tiny": False, "large": True, "big": True}
_SAME_KIND = {"square": "rectangle", "number": "digit", "dot": "circle", "character": "letter", "textbox": "text"}
_ANYTHING = ("item", "thing", "one", "widget", "colored", "coloured", "box", "mark")
_KINDS = "circle rectangle triangle shape letter digit text textarea checkbox radio button link".split()
_TEXT_PIXELS = 16  # where all marks are of one size, those above ordinary text are large


@lru_cache(maxsize=512)
def rgb(name: str) -> int | None:
    try:
        return int(webcolors.normalize_hex(name if name[:1] == "#" else webcolors.name_to_hex(name))[1:], 16)
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def family(colour: int) -> str:
    """The plain name that a person would give a colour."""
    hue, light, saturation = colorsys.rgb_to_hls(*((colour >> shift & 255) / 255 for shift in (16, 8, 0)))
    if saturation < 0.12 or not 0.04 < light < 0.98:
        return "black" if light < 0.2 else "white" if light > 0.9 else "grey"
    return next((name for limit, name in _HUES if hue * 360 < limit), "pink" if hue * 360 < 345 else "red")


@derived
def _colours(page: Page) -> np.ndarray:
    """A thing's colour is its fill, or its ink where it has none or has only the page's plain white."""
    inked = (page["text"] != 0) & (page["ink"] >= 0) & ((page["fill"] < 0) | (page["fill"] == 0xFFFFFF))
    return np.where(page.has(State.REQUEST), -1, np.where(inked, page["ink"], page["fill"]))


def is_exactly(page: Page, i: int, name: str) -> bool:
    return bool(_colours(page)[i] == rgb(fold(name).replace(" ", "")))


def _named(name: str) -> int:
    if (colour := rgb(fold(name).replace(" ", ""))) is None:
        raise NoValue(f"“{name}” is not a colour")
    return colour


@operator("colour", (TEXT,), E, "{0}-coloured item", "colour color coloured colored same", cost=3.5)
def _colour(scene: Scene, name: str) -> Mask:
    """The elements of exactly a CSS colour; failing any, those of a shade of it."""
    exact = lift(scene.page, _colours(scene.page) == _named(name))
    return exact if (exact & targets(scene.page)).any() else _shade(scene, name)


@operator("shade", (TEXT,), E, "item in a shade of {0}", "shade shades colour color tone hue", cost=4.0)
def _shade(scene: Scene, name: str) -> Mask:
    """The elements that a person would call by the same colour name, lighter or darker."""
    colours, wanted = _colours(scene.page), family(_named(name))
    alike = [colour for colour in np.unique(colours).tolist() if colour >= 0 and family(colour) == wanted]
    return lift(scene.page, np.isin(colours, alike))


@operator("asked_colour", (), TEXT, "the colour in the request", "colour color sample swatch shown same", cost=0.0)
def _asked_colour(scene: Scene) -> str:
    """The one colour that the request names, or shows as a sample."""
    page = scene.page
    samples = page.has(State.REQUEST) & (page["fill"] >= 0) & (page.count_within(page["text"] != 0) == 0)
    found = {f"#{colour:06x}" for colour in page["fill"][samples].tolist()}
    found |= {word for word in TOKEN.findall(fold(scene.request)) if word.isalpha() and rgb(word) is not None}
    if len(found) != 1:
        raise NoValue("the request does not give one colour")
    return found.pop()


@inverse("colour")
@inverse("shade")
def _(sought: Sought) -> Arguments:
    scene = sought.scene
    if (colour := int(_colours(scene.page)[sought.element])) >= 0:
        if family(colour) not in ("black", "white", "grey") or not (
            sought.get("text") or fields(scene.page)[sought.element]
        ):
            yield (family(colour),)
        if not interactive(scene.page)[sought.element] or not sought.get("text"):
            yield (Form("asked_colour"),)
            yield from ((Form("input", name),) for name, value in scene.values.items() if rgb(fold(value)) is not None)


@derived
def _kinds(page: Page) -> dict[str, Mask]:
    drawn = page.subtrees(page.among("tag", "svg")) & (controls(page) == np.arange(len(page)))
    glyphs = drawn & (page["text"] != 0)
    kinds = {
        "circle": page.among("tag", "circle", "ellipse"),
        "rectangle": page.among("tag", "rect"),
        "triangle": page.among("type", "triangle"),
        "letter": glyphs & page.where("text", lambda text: len(text) == 1 and text.isalpha()),
        "digit": glyphs & page.where("text", str.isdigit),
        "shape": drawn & shapes(page) & ~page.among("tag", "svg"),
        "text": page.among("role", "textbox") & ~page.among("tag", "textarea"),
        "textarea": page.among("tag", "textarea"),
    }
    kinds |= {role: page.among("role", role) for role in ("checkbox", "radio", "button", "link")}
    marks = kinds["shape"] | glyphs
    return kinds | {"": marks if marks.any() else targets(page)}


@derived
def _large(page: Page) -> Mask:
    size = np.where(page["text"] != 0, page["font"], np.maximum(page["width"], page["height"]))
    sizes = size[_kinds(page)[""]]
    spread = len(sizes) and sizes.max() > 1.3 * sizes.min()
    return np.asarray(size > ((sizes.max() + sizes.min()) / 2 if spread else _TEXT_PIXELS))


def _quality(scene: Scene, word: str, last: bool) -> Mask | None:
    page, kinds = scene.page, _kinds(scene.page)
    plain = fold(word)
    for single in (plain, plain.removesuffix("s"), plain.removesuffix("es")):
        if (kind := _SAME_KIND.get(single, single)) in kinds and kind:
            return kinds[kind]
        if single in _ANYTHING:
            return kinds[""]
    if plain in _SIZES:
        return np.asarray((_large(page) == _SIZES[plain]) & kinds[""])
    if (colour := rgb(plain)) is not None:
        # A drawing's marks take their colours from one palette, so a colour that none has is simply absent.
        named = all(_is_named(shade) for shade in np.unique(_colours(page)[kinds[""]]).tolist())
        return kinds[""] & (_colours(page) == colour if named else _shade(scene, plain))
    if last and len(word.removesuffix("s") or word) == 1:
        return kinds[""] & page.among("text", word[0])
    return None


def _is_named(colour: int) -> bool:
    try:
        return bool(webcolors.hex_to_name(f"#{colour:06x}"))
    except ValueError:
        return False


@operator("looks", (TEXT,), E, "that looks like {0}", "size colour color kind shape type described", cost=1.5)
def _looks(scene: Scene, description: str) -> Mask:
    """The elements that fit a few words for size, colour and kind, such as "small blue circle" or "checkbox"."""
    said = description.split()
    qualities = [_quality(scene, word, i == len(said) - 1) for i, word in enumerate(said)]
    understood = [mask for mask in qualities if mask is not None]
    if not said or len(understood) < len(said):
        raise NoValue(f"“{description}” does not describe a size, colour or kind")
    return np.logical_and.reduce(understood) & targets(scene.page)  # type: ignore[no-any-return]


def descriptions_in(scene: Scene, text: str) -> list[str]:
    """The longest runs of words in a text that `looks` understands."""
    runs: list[list[str]] = [[]]
    tokens = TOKEN.findall(text)
    for word, after in zip(tokens, [*tokens[1:], ""], strict=False):
        article = fold(word) == "a" and after.isalnum() and not runs[-1]
        ended = runs[-1] and fold(word) in _ANYTHING and fold(runs[-1][-1]) not in _SIZES and not rgb(runs[-1][-1])
        if word.isalnum() and not article and not ended and _quality(scene, word, True) is not None:
            runs[-1].append(word)
        else:
            runs.append([])
    return [" ".join(run) for run in runs if run]


def is_vague(description: str) -> bool:
    return all(word.removesuffix("s") in _ANYTHING for word in fold(description).split())


def _is_a_look(scene: Scene, form: Form) -> bool:
    """Beside a drawing, a look is one of a mark, even if no mark has it."""
    mask = attempt(scene, form)
    return mask is not None and not (mask & ~_kinds(scene.page)[""]).any()


def asked_looks(scene: Scene) -> list[Form]:
    """Each description of a look that the request or an input gives, as a set."""

    def find() -> list[Form]:
        phrases = descriptions_in(scene, scene.request)
        if _kinds(scene.page)[""] is targets(scene.page):
            # Without a drawing, "the button" in a request is wording.
            phrases = [span.text for span in quoted(scene.request) if span.text in phrases and not is_vague(span.text)]
        phrases = [phrase for phrase in phrases if not is_vague(phrase)] or phrases
        given = [source for phrase in phrases for source in spans_of(scene, phrase)]
        given += [Form("input", name) for name in scene.values]
        return [form for source in given if _is_a_look(scene, form := Form("looks", source))]

    return scene.remember("looks", find)


@inverse("looks")
def _(sought: Sought) -> Arguments:
    scene = sought.scene
    if _kinds(scene.page)[""] is not targets(scene.page) or interactive(scene.page)[sought.element]:
        yield from ((form.child(),) for form in asked_looks(scene))
    if _kinds(scene.page)[""] is not targets(scene.page):
        yield from ((phrase,) for phrase in descriptions_in(scene, sought.words) if not is_vague(phrase))


@operator("describes", (E,), E, "that describes {0}", "describes names kind figure shape matches", cost=1.0, lazy=True)
def _describes(scene: Scene, subject: Form) -> Mask:
    """The controls whose words describe how an element looks: the legend entry of a mark, the name of a swatch."""
    page, rows = scene.page, members(scene, subject)
    mask = page.nothing()
    for i in np.flatnonzero(interactive(page) & ~fields(page))[:200].tolist() if len(rows) == 1 else ():
        fitting = attempt(scene, Form("looks", caption(page, i)))
        mask[i] = fitting is not None and fitting[rows[0]] and fold(caption(page, i)) not in _ANYTHING
    return mask


@inverse("describes")
def _(sought: Sought) -> Arguments:
    if _kinds(sought.scene.page)[""].sum() == 1 and interactive(sought.scene.page)[sought.element]:
        yield (Form("looks", "item"),)


@operator("picture", (WORD,), E, "icon that was shown", "icon picture symbol image", cost=2.0)
def _picture(scene: Scene, fingerprint: str) -> Mask:
    """The elements that show a drawing or image with this fingerprint."""
    return lift(scene.page, scene.page.among("picture", fingerprint))


@inverse("picture")
def _(sought: Sought) -> Arguments:
    page, i = sought.scene.page, sought.element
    if not page.text_of(i):
        drawn = (page.get("picture", j) for j in range(i, min(int(page["end"][i]), i + 4)))
        yield from ((fingerprint,) for fingerprint in [next(filter(None, drawn), "")] if fingerprint)
