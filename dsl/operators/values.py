"""Values that are read off the page, or made from other values."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

import numpy as np

from dsl.errors import NoValue
from dsl.forms import Form, Scene, Type, inverse, operator
from dsl.inverse import Sought, known, sources
from dsl.meanings import ORDINALS
from dsl.operators.appearance import asked_looks
from dsl.operators.request import place_in_english, positions_in, spans_of
from dsl.operators.sets import noun_phrase, position, preferred
from dsl.page import Mask
from dsl.spans import NUMBER
from dsl.structure import caption, fields, outermost, targets
from dsl.text import bare, find_whole, fold

E, TEXT, WORD, INTEGER = Type.ELEMENTS, Type.TEXT, Type.WORD, Type.INTEGER
Arguments = Iterator[tuple[Form | str | int, ...]]
_FULL_NAME = re.compile(r"[^\s\d]+(?: [^\s\d]+){1,2}")
_OPTION_PARTS = re.compile(r"[()\[\]<>|·:,]| [-–—/] ")
_PLACES = dict(enumerate(ORDINALS, 1)) | {-1: "last surname"}


@operator(
    "text_of",
    (E,),
    TEXT,
    lambda s: f"the text of the {noun_phrase(s)}",
    "copy shown displayed text value paste from",
    cost=1.0,
    relation=True,
    lazy=True,
)
def _text_of(scene: Scene, source: Form) -> str:
    """The text of the one element that fits, or its value if it is a field."""
    rows = preferred(scene, source, np.flatnonzero(outermost(scene.page, scene.evaluate(source))))
    texts = {scene.page.content(i) for i in rows[:50].tolist()}
    if len(texts) != 1:
        raise NoValue(f"{len(rows) or 'no'} elements fit the one whose text is wanted")
    return texts.pop()


@operator(
    "label_of", (E,), TEXT, lambda s: f"the label of the {noun_phrase(s)}", "label says asks", relation=True, lazy=True
)
def _label_of(scene: Scene, source: Form) -> str:
    """What the one field that fits is labelled, for a form whose questions change."""
    rows = np.flatnonzero(scene.evaluate(source) & fields(scene.page))
    if len(rows) != 1 or not (label := caption(scene.page, int(rows[0]))):
        raise NoValue(f"{len(rows) or 'no'} labelled fields fit")
    return label.rstrip(":* ")


@operator(
    "number_shown", (E,), TEXT, lambda s: f"the number in the {noun_phrase(s)}", "shows", relation=True, lazy=True
)
def _number_shown(scene: Scene, source: Form) -> str:
    """What a counter shows. An empty one is at 0."""
    return _text_of(scene, source).strip() or "0"


@operator("how_many", (E,), TEXT, lambda s: f"the count of each {noun_phrase(s)}", "count many number total", cost=1.5)
def _how_many(scene: Scene, counted: Mask) -> str:
    """How many things a set has."""
    return str(int((counted & targets(scene.page)).sum()))


@inverse("how_many")
def _(sought: Sought) -> Arguments:
    if sought.text.isdecimal():
        yield from ((form,) for form in asked_looks(sought.scene))


@operator("option_for", (TEXT,), TEXT, "the option for {0}", "option choose pick", cost=1.5)
def _option_for(scene: Scene, value: str) -> str:
    """The one option of a drop-down that has a value as one of its parts, as "France (FR)" has France and FR."""
    offered = {option for options in scene.page.options.values() for option in options}
    fitting = [option for option in offered if value.strip() and bare(value) in map(bare, _OPTION_PARTS.split(option))]
    if len(fitting) != 1:
        raise NoValue(f"{len(fitting) or 'no'} options are for “{value}”")
    return fitting[0]


@inverse("option_for")
def _(sought: Sought) -> Arguments:
    if sought.loose and len(pieces := _OPTION_PARTS.split(sought.text)) > 1 and sought.scene.page.options:
        yield from (
            (form,) for piece in pieces if piece.strip() for form in sources(sought.scene, piece.strip(), loose=True)
        )


@operator("the_item", (Type.LIST,), TEXT, "{0}", cost=0.0)
def _the_item(scene: Scene, listed: tuple[str, ...]) -> str:
    """The only member of a list."""
    if len(set(listed)) != 1:
        raise NoValue(f"one value was expected, and {len(listed)} were found")
    return listed[0]


def _recasing(name: str, change: Callable[[str], str], english: str, cues: str) -> None:
    def run(scene: Scene, text: str) -> str:
        return change(text)

    def invert(sought: Sought) -> Arguments:
        alike = [(form, text) for form, text in known(sought.scene) if fold(text) == fold(sought.text)]
        yield from ((form,) for form, text in alike if text != sought.text and not sought.loose)

    run.__doc__ = f"A text {english}."
    operator(name, (TEXT,), TEXT, f"{{0}} {english}", cues, cost=1.0)(run)
    inverse(name)(invert)


_recasing("upper", str.upper, "in capitals", "upper uppercase capitals caps capital")
_recasing("lower", str.lower, "in lower case", "lower lowercase small")
_recasing("title", str.title, "with capital initials", "capitalise capitalize title")


@operator("unspaced", (TEXT,), TEXT, "{0} without spaces", "without spaces together", cost=2.0)
def _unspaced(scene: Scene, text: str) -> str:
    """A text without its spaces, as a form may want a phone or account number."""
    return "".join(text.split())


@inverse("unspaced")
def _(sought: Sought) -> Arguments:
    yield from ((form,) for form, text in known(sought.scene) if " " in text and text.replace(" ", "") == sought.text)


@operator("digits", (TEXT,), TEXT, "the digits of {0}", "digits only numbers without", cost=2.5)
def _digits(scene: Scene, text: str) -> str:
    """Only the digits of a text, as a form may want a phone number."""
    return "".join(filter(str.isdecimal, text))


@inverse("digits")
def _(sought: Sought) -> Arguments:
    if sought.text.isdecimal() and len(sought.text) > 4:
        yield from (
            (form,) for form, text in known(sought.scene) if not text.isdecimal() and not NUMBER.fullmatch(text)
        )


@operator("initials", (TEXT,), TEXT, "the initials of {0}", "initials initial", cost=4.0)
def _initials(scene: Scene, text: str) -> str:
    """The first letter of each word."""
    return "".join(word[0] for word in text.split())


@inverse("initials")
def _(sought: Sought) -> Arguments:
    if not sought.loose:
        yield from ((form,) for form, text in known(sought.scene) if " " in text and sought.text.isalpha())


def _longer(sought: Sought) -> Iterator[tuple[Form, str]]:
    return (
        (form, text) for form, text in known(sought.scene) if sought.text in text and bare(sought.text) != bare(text)
    )


@operator(
    "nth_word",
    (TEXT, INTEGER),
    TEXT,
    lambda text, k: f"the {place_in_english(k)} word of {text}",
    "word name",
    cases=_PLACES,
    cost=2.5,
)
def _nth_word(scene: Scene, text: str, k: int) -> str:
    """A word of a text, counted from 1, or back from -1, without the punctuation around it."""
    parts = text.split()
    if not 0 < abs(k) <= len(parts):
        raise NoValue(f"“{text}” has no word {k}")
    return parts[k - 1 if k > 0 else k].strip('.,;:!?()"')


@inverse("nth_word")
def _(sought: Sought) -> Arguments:
    for form, text in _longer(sought):
        if not text.startswith(f"{sought.text}, "):  # all before the comma is meant, however many words
            yield from ((form, k) for k in (-1, *range(1, min(len(text.split()), 60))))


@operator("word_number", (TEXT, TEXT), TEXT, "the word of {0} at {1}", "word position", cost=1.0)
def _word_number(scene: Scene, text: str, place: str) -> str:
    """The word of a text at a position that the run gives."""
    return _nth_word(scene, text, position(place))


@inverse("word_number")
def _(sought: Sought) -> Arguments:
    yield from ((form, place) for form, _ in _longer(sought) for place, _ in positions_in(sought.scene))


@operator(
    "prefix",
    (TEXT, INTEGER),
    TEXT,
    lambda text, n: f"the first {'letter' if n == '1' else f'{n} characters'} of {text}",
    "first letters start few begin",
    cost=4.5,
)
def _prefix(scene: Scene, text: str, length: int) -> str:
    """The start of a text."""
    return text[:length]


@operator("suffix", (TEXT, INTEGER), TEXT, "the last {1} characters of {0}", "last digits letters end", cost=4.5)
def _suffix(scene: Scene, text: str, length: int) -> str:
    """The end of a text."""
    return text[-length:]


@operator(
    "characters",
    (TEXT, INTEGER, INTEGER),
    TEXT,
    "{2} characters of {0}, from character {1} on",
    "middle next",
    cost=5.0,
)
def _characters(scene: Scene, text: str, start: int, length: int) -> str:
    """A stretch of a text, counted from 1, as for one box of a code that is split over several."""
    if not 0 < start <= len(text) - length + 1:
        raise NoValue(f"“{text}” is too short")
    return text[start - 1 : start - 1 + length]


@inverse("prefix")
@inverse("suffix")
def _(sought: Sought) -> Arguments:
    if not sought.loose:
        yield from ((form, len(sought.text)) for form, _ in _longer(sought))


@operator("part", (TEXT, WORD, WORD), TEXT, "what {0} has between “{1}” and “{2}”", "part just only after", cost=3.5)
def _part(scene: Scene, text: str, left: str, right: str) -> str:
    """What a text has between two fixed parts. An empty one is the text's edge, and a comma may be any pause."""
    ending = r"(?:[,.;!](?!\S)|$)" if right in (",", ".") and left.endswith(" ") else re.escape(right) or "$"
    found = re.search(f"{re.escape(left) or '^'}(.+?){ending}", text, re.DOTALL)
    if not found:
        raise NoValue(f"“{text}” has nothing between “{left}” and “{right}”")
    return found[1].strip()


@inverse("part")
def _(sought: Sought) -> Arguments:
    for form, text in _longer(sought):
        if not sought.loose and (found := find_whole(text, sought.text)):
            left = re.search(r"[^\W\d]*\W*$", text[: found.start()])
            right = re.match(r"\s*[^\w\s]|\s*[^\W\d]*", text[found.end() :])
            if left and right and (left[0].strip() or right[0].strip()):
                # What comes before a comma or an at sign is data too.
                yield form, re.sub(r".+(?=@$|, $)", "", left[0]), right[0]


@operator("join", (TEXT, TEXT), TEXT, "{0} followed by {1}", "with followed plus", cost=0.5)
def _join(scene: Scene, head: str, tail: str) -> str:
    """One text and then another."""
    return head + tail


@inverse("join")
def _(sought: Sought) -> Arguments:
    if sought.loose:
        return
    found: dict[tuple[int, int], Form] = {}
    values = sorted(known(sought.scene), key=lambda pair: -len(pair[1]))
    if any(text == sought.text for _, text in values) or spans_of(sought.scene, sought.text):
        return
    # A name may be taken apart, as for "Li, Wen" or "wen.li@example.org".
    names = [(form, text.split()) for form, text in values if _FULL_NAME.fullmatch(text) and text.istitle()]
    values += [(Form("nth_word", form, k), parts[min(k, 0)]) for form, parts in names for k in (1, -1)]
    for form, text in values:
        for shown, source in ((text, form), (text.lower(), Form("lower", form)), (text.upper(), Form("upper", form))):
            for match in re.finditer(rf"(?<![^\W_]){re.escape(shown)}(?![^\W_])", sought.text):
                if all(match.end() <= start or match.start() >= end for start, end in found):
                    found[match.span()] = source
    pieces: list[Form | str] = []
    at = 0
    for (start, end), form in sorted(found.items(), key=lambda item: item[0]):
        pieces += [sought.text[at:start], form]
        at = end
    if len(pieces := [piece for piece in (*pieces, sought.text[at:]) if piece != ""]) > 1:
        tail = pieces.pop()
        while len(pieces) > 1:
            tail = Form("join", pieces.pop(), tail)
        yield pieces[0], tail
