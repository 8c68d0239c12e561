"""Values that come with a run: named inputs, and the parts of the request."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from dsl import spans
from dsl.errors import NoValue
from dsl.forms import Form, Scene, Type, inverse, operator
from dsl.inverse import Sought
from dsl.meanings import ORDINALS
from dsl.operators.sets import position
from dsl.text import TOKEN, bare, fold

TEXT, WORD, INTEGER = Type.TEXT, Type.WORD, Type.INTEGER
Arguments = Iterator[tuple[Form | str | int, ...]]
_PLACES = dict(enumerate(ORDINALS[:4], 1)) | {-1: "last final"}
_ORDINAL = re.compile(rf"\b(?:\d+(?:st|nd|rd|th)|{'|'.join(ORDINALS)})\b", re.IGNORECASE)


def place_in_english(k: str) -> str:
    return "last" if k == "-1" else ORDINALS[int(k) - 1] if 0 < int(k) <= len(ORDINALS) else f"no. {k}"


def _pick(found: Sequence[str], k: int, what: str) -> str:
    if not 0 < abs(k) <= len(found):
        raise NoValue(f"the request has no {place_in_english(str(k))} {what}")
    return found[k - 1 if k > 0 else k]


def _places(found: Sequence[str], sought: Sought) -> Arguments:
    yield from ((k,) for k, text in enumerate(found, 1) if bare(text) == bare(sought.text))


@operator("input", (WORD,), TEXT, "{{{0}}}", "given their new", cost=0.0)
def _input(scene: Scene, name: str) -> str:
    """A named input, an output that was read earlier, or a loop's item. It is written `$name`."""
    if name not in scene.values:
        raise NoValue(f"there is no value for {{{name}}}")
    return scene.values[name]


@inverse("input")
def _(sought: Sought) -> Arguments:
    yield from ((name,) for name, value in sought.scene.values.items() if bare(value) == bare(sought.text))


@operator(
    "matching",
    (WORD, WORD),
    TEXT,
    lambda example, _: f"what the request has in place of “{example}”",
    "request requested given named asked specified mentioned instructions task prompt after before says",
    cost=0.5,
)
def _matching(scene: Scene, example: str, context: str) -> str:
    """The span of the request that stands where an example stood in its context (the paper's FindMatchingContext)."""
    if (found := spans.matching(example, context, scene.request)) is None:
        raise NoValue(f"nothing in the request stands clearly for “{example}”")
    return found


@inverse("matching")
def _(sought: Sought) -> Arguments:
    yield from (form.args for form in spans_of(sought.scene, sought.text))


def spans_of(scene: Scene, text: str) -> list[Form]:
    """The places where the request has a text, those where it looks like a value before all others."""
    request = scene.request
    starts, ends = ({edge(token) for token in TOKEN.finditer(request)} for edge in (re.Match.start, re.Match.end))
    found = [m for m in re.finditer(re.escape(text), request, re.IGNORECASE) if m.start() in starts and m.end() in ends]
    values = [m for m in found if spans.kind_of(request, *m.span()) != "words"]
    exact = [m for m in values or found if m[0] == text]
    return [Form("matching", m[0], spans.context(request, *m.span())) for m in (exact or values or found)[:3]]


@operator(
    "quoted",
    (INTEGER,),
    TEXT,
    lambda k: f"the {place_in_english(k)} quoted text of the request",
    "quoted quotes quotation marks given",
    cost=1.5,
)
def _quoted(scene: Scene, k: int) -> str:
    """A quoted part of the request, counted from 1."""
    return _pick([span.text for span in spans.quoted(scene.request)], k, "quoted text")


@inverse("quoted")
def _(sought: Sought) -> Arguments:
    yield from _places([span.text for span in spans.quoted(sought.scene.request)], sought)


def _words(request: str) -> list[re.Match[str]]:
    return [token for token in TOKEN.finditer(request) if len(token[0]) > 1 or token[0].isalnum()]


@operator(
    "word_at",
    (INTEGER,),
    TEXT,
    lambda k: f"the {place_in_english(k)} word of the request",
    "word",
    cases=_PLACES,
    cost=7.0,
)
def _word_at(scene: Scene, k: int) -> str:
    """A word of the request, counted from 1, or back from -1 (the paper's IndexedWord)."""
    return _pick([word[0] for word in _words(scene.request)], k, "word")


@inverse("word_at")
def _(sought: Sought) -> Arguments:
    said = [word[0] for word in _words(sought.scene.request)]
    for (k,) in _places(said, sought):
        yield from ((k,), (int(str(k)) - len(said) - 1,))


def _neighbour(name: str, step: int, paper: str) -> None:
    def run(scene: Scene, word: str) -> str:
        said = _words(scene.request)[::step]
        at = next((k for k, token in enumerate(said[:-1]) if fold(token[0]) == fold(word)), None)
        if at is None:
            raise NoValue(f"the request has nothing {name} “{word}”")
        beside = said[at + 1]
        whole = (span.text for span in spans.entities(scene.request) if span.start <= beside.start() < span.end)
        return next(whole, beside[0])

    def invert(sought: Sought) -> Arguments:
        if bare(sought.text) in fold(sought.scene.request):
            yield from ((fold(word[0]),) for word in _words(sought.scene.request)[:200])

    run.__doc__ = f"The word, name or quoted text just {name} a word of the request (the paper's {paper})."
    operator(name, (WORD,), TEXT, f"what the request has {name} “{{0}}”", name, cost=5.0)(run)
    inverse(name)(invert)


_neighbour("after", 1, "AfterWord")
_neighbour("before", -1, "BeforeWord")


@operator("number", (INTEGER,), TEXT, lambda k: f"the {place_in_english(k)} number in the request", "number", cost=3.0)
def _number(scene: Scene, k: int) -> str:
    """A number in the request, counted from 1."""
    return _pick(spans.NUMBER.findall(scene.request), k, "number")


@inverse("number")
def _(sought: Sought) -> Arguments:
    yield from _places(spans.NUMBER.findall(sought.scene.request), sought)


@operator("ordinal", (), TEXT, "the position that the request gives", "position requested given asked", cost=0.5)
def _ordinal(scene: Scene) -> str:
    """The one ordinal in the request, such as "3rd" or "third", as a number."""
    found = {position(word) for word in _ORDINAL.findall(scene.request)}
    if len(found) != 1:
        raise NoValue("the request does not give one position")
    return str(found.pop())


@inverse("ordinal")
def _(sought: Sought) -> Arguments:
    if sought.text.isdecimal() and len(_ORDINAL.findall(sought.scene.request)) == 1:
        yield ()


def positions_in(scene: Scene) -> list[tuple[Form, int]]:
    """The request's ordinals. Of several, each is known by the words around it."""
    found = list(_ORDINAL.finditer(scene.request))
    if len(found) == 1:
        return [(Form("ordinal"), position(found[0][0]))]
    return [(Form("matching", m[0], spans.context(scene.request, *m.span())), position(m[0])) for m in found]


@operator("items", (TEXT,), Type.LIST, "the items of {0}", "each every all listed list", cost=0.5)
def _items(scene: Scene, text: str) -> tuple[str, ...]:
    """The members of a list that is written with commas, semicolons or "and". "nothing" is the empty list."""
    return spans.items(text)


@operator(
    "listed",
    (WORD, WORD),
    Type.LIST,
    lambda example, _: f"the items that the request lists in place of “{example}”",
    "each every all listed request",
    cost=0.5,
)
def _listed(scene: Scene, example: str, context: str) -> tuple[str, ...]:
    """The items that stand in the request where a list stood in its context. There may be more of them, or none."""
    found = spans.between(context, scene.request)
    return spans.items(_matching(scene, example, context) if found is None else found)


@operator("steps_of", (TEXT,), Type.LIST, "the levels of {0} before its last", "path", cost=1.0)
def _steps_of(scene: Scene, path: str) -> tuple[str, ...]:
    """The levels that lead to the end of a path such as "Reports > Export > PDF"."""
    return tuple(level.strip() for level in path.split(">")[:-1])


@operator("end_of", (TEXT,), TEXT, "the last level of {0}", "path last", cost=1.0)
def _end_of(scene: Scene, path: str) -> str:
    """The last level of such a path."""
    return path.rpartition(">")[2].strip()
