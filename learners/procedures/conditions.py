"""A condition in words as a form: on the request, on an input or a value that was read, or on the page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

from dsl import spans
from dsl.forms import Form, Scene, both
from dsl.grids import column_names
from dsl.inverse import attempt
from dsl.meanings import ACT_WORDS, ACTS, FUNCTION_WORDS, content_words, meaning
from dsl.text import words
from learners.sentences import echoes, likeness, says

_REQUEST = "request task instruction instructions prompt goal quoted quotes quote"
_ASKING = re.compile(
    r"\b(?:say|says|said|ask|asks|asked|asking|want|wants|wanted|mentions?|is|are|was|it's|there'?s|been|has|have|shows?"
    r"|reads|offers|displays|contains|includes|sees?)\b",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:not|no|never|(?:is|are|was|has|does|do|ca)n['’]?t|cannot|without)\b", re.IGNORECASE)
_PRESENCE = frozenset(
    """there theres see sees seen show shows shown showing appear appears visible present pop pops come comes displayed
    asks asked ask get exists offered open available still any already yet""".split()
)
_EMPTY = "empty blank missing"
_GIVEN = "given provided supplied set filled"
_COMPARISONS = (  # the words; whether the subject is the greater side of "less"; whether that is then denied
    (r"at least|no less than|>=", False, True),
    (r"at most|no more than|up to|<=", True, True),
    (r"over|above|exceeds?|after|(?:more|greater|higher|larger|bigger|later) than|>", True, False),
    (r"under|below|before|(?:less|fewer|lower|smaller|earlier) than|<", False, False),
)
_ABSENT = re.compile(
    r"\b(?:nothing|no (?:\w+ )?(?:results?|match(?:es)?|such)|(?:not|t|cannot) (?:be )?(?:there|one of|among|available"
    r"|found|find|listed|exist|shown|showing|visible|see|(?:in|on) the (?:list|table|results|page)))\b"
)
NUISANCES = "cookie cookies consent banner popup newsletter advert survey tour"
_NO = frozenset(["no", "false"])
_OR_MORE = re.compile(
    r"(\W?\d[\d.,]*)((?: \w+)?) or (?:(more|over|above|higher|longer)|less|fewer|under|below|lower)\b"
)


def any_of(forms: Sequence[Form]) -> Form:
    return reduce(lambda one, other: Form("either", one, other), forms)


def negated(form: Form) -> Form:
    return form.child() if form.op == "unless" else Form("unless", form)


def about_request(text: str) -> bool:
    return (
        says(text, _REQUEST)
        or _is_an_errand(text)
        or bool(
            re.search(
                r"\b(?:it|they|he|she) (?:says?|said|wants?|wanted|gives?|asks? (?:for|to))\b|\bis asking\b", text
            )
        )
    )


def _is_an_errand(text: str) -> bool:
    """Whether a condition is one word for what may be asked for, as in "if forward". "If forwarded" is a state."""
    return len(said := words(text)) == 1 and not said[0].endswith("ed") and bool(_act_spelt(said[0]))


def _act_spelt(word: str) -> str:
    """The word for an act that a word is, or is a slip for."""
    slips = (act for act in ACT_WORDS if len(word) > 4 and len(word) != len(act) and likeness(word, act) == 0.5)
    return word if meaning(word) in ACTS else next(slips, "")


def about_presence(text: str) -> bool:
    """Whether a condition is only that the thing to act on is there."""
    present = bool(_PRESENCE & set(words(text))) or says(text, "needed necessary prompted")
    return present and not _NEGATION.search(text)


def is_blank(text: str) -> bool | None:
    """Whether a condition says that the value at hand is blank, or that there is one. None if it says neither."""
    said = " ".join(words(text))
    has_one = re.search(r"\b(?:(?:have|has|got|is|s|gave(?: us| me)?|t) (?:one|any)|given|provided)$", said)
    blank = re.fullmatch(r"(?:(?:its?|that|there) (?:is |s )?)?(?:not )?(?:blank|empty|missing|none)", said)
    return bool(blank) != bool(_NEGATION.search(text)) if has_one or blank else None


def is_absence(text: str) -> bool:
    """Whether a condition is that what is sought is not there."""
    return bool(_ABSENT.search(" ".join(words(text))))


def alternatives(text: str) -> list[str]:
    """What a condition says something is: each of "Reply, Retweet or Like"."""
    if quoted := spans.quoted(text):
        return [span.text for span in quoted]
    if _is_an_errand(text):
        return [_act_spelt(words(text)[0])]
    verbs = list(_ASKING.finditer(text))
    tail = _NEGATION.sub(" ", text[verbs[-1].end() :]) if verbs else ""
    found = (content_words(piece) or list(words(piece))[-1:] for piece in re.split(r",|\bor\b", tail))
    return [" ".join(piece) for piece in found if piece]


def conditions(text: str, scene: Scene, anchors: Sequence[Form] = ()) -> Iterator[Form]:
    """The forms that a condition may mean, likeliest first. `anchors` say which record "it" is."""
    text = re.sub(r",? instead\b", "", text)
    text = _OR_MORE.sub(lambda found: f"{found[2]} {'at least' if found[3] else 'at most'} {found[1]}", text)
    plain = re.sub(r"no (?:more|less) than", "", text)
    for form in _positive(text, scene, anchors):
        yield negated(form) if _NEGATION.search(re.sub(r'"[^"]*"', "", plain)) else form


def _positive(text: str, scene: Scene, anchors: Sequence[Form]) -> Iterator[Form]:
    named = [Form("input", name) for name in scene.values if _names(text, name)]
    for subject in named:
        yield from _predicates(text, subject, scene)
    if scene.request and about_request(text) and (options := alternatives(text)):
        if (says(text, "quoted quotes") or spans.quoted(text)) and len(spans.quoted(scene.request)) == 1:
            yield any_of([Form("equals", Form("quoted", 1), option) for option in options])
        yield any_of([Form("asks", _keyword(option)) for option in options])
        if says(text, _REQUEST):
            return
    for subject in _on_page(text, scene, anchors):
        yield from _predicates(text, subject, scene)
    if _compared(text) is None and (options := alternatives(text)) and not set(words(" ".join(options))) <= _PRESENCE:
        verbs = list(_ASKING.finditer(text))
        whole = _NEGATION.sub("", text[verbs[-1].end() :]).strip(" .") if verbs and len(options) == 1 else ""
        phrases = (
            [re.sub(r"^(?:(?:already|been|still|an?|marked|as)\s+)+", "", whole)]
            if whole and '"' not in whole
            else options
        )
        yield any_of([Form("exists", both(Form("stated", phrase), *anchors)) for phrase in phrases])


def _names(text: str, name: str) -> bool:
    return all(echoes(text, word) for word in words(name) if word not in FUNCTION_WORDS) and bool(content_words(name))


def _keyword(option: str) -> str:
    """Of "mark it as important", the one word that another wording of the request would share."""
    return next(filter(None, map(_act_spelt, option.split())), option)


def _on_page(text: str, scene: Scene, anchors: Sequence[Form]) -> Iterator[Form]:
    """The cell, field or captioned value that a condition speaks of."""
    places = [both(Form("column", name), *anchors) for name in column_names(scene.page)[0] if _names(text, name)]
    said = content_words(_ASKING.split(text)[0])[:6]
    for name in [*(" ".join(pair) for pair in pairwise(said)), *said]:
        places += [both(Form("label", name), *anchors), both(Form("follows", Form("text", name)), *anchors)]
    if anchors and _compared(text):
        # "If it is over 500" is about the record's one amount.
        places.append(both(Form("figure"), *anchors))
    yield from (form for place in places if attempt(scene, form := Form("text_of", place)) is not None)


def _compared(text: str) -> tuple[str, bool, bool] | None:
    for pattern, swapped, denied in _COMPARISONS:
        if found := re.search(rf"(?<!\w)(?:{pattern})(?!\w)(.+)", text, re.IGNORECASE):
            return found[1], swapped, denied
    return None


def _predicates(text: str, subject: Form, scene: Scene) -> Iterator[Form]:
    if compared := _compared(text):
        tail, swapped, denied = compared
        others: list[Form | str] = [Form("input", name) for name in scene.values if _names(tail, name)]
        for bound in [*spans.DATE.findall(tail), *spans.NUMBER.findall(tail), *others][:1]:
            if bound != subject and not (subject.op == "input" and _names(tail, str(subject.args[0]))):
                form = Form("less", bound, subject) if swapped else Form("less", subject, bound)
                yield negated(form) if denied else form
        return
    value = attempt(scene, subject) or ""
    if says(text, _EMPTY):
        yield Form("equals", subject, "")
    elif subject.op == "input" and (says(text, _GIVEN) or re.search(r"\bthere(?: is|'s)\b|\b(?:has|have)\b", text)):
        if len(content_words(text)) <= len(words(str(subject.args[0]))) + 2 and not says(text, "been"):
            yield negated(Form("equals", subject, ""))
    elif value and attempt(scene, yes := Form("affirmed", subject)) is not None and _NO.isdisjoint(alternatives(text)):
        yield yes
    elif options := alternatives(text):
        # "If the invoice is overdue" is about the record that the input names, not about the input's text.
        identifies = subject.op == "input" and (any(map(str.isdigit, value)) or _names_a_record(value, scene))
        if not identifies or any(likeness(option, value.casefold()) for option in options):
            yield any_of([Form("equals", subject, option) for option in options])


def _names_a_record(value: str, scene: Scene) -> bool:
    shown = attempt(scene, Form("same_row", Form("text", value)))
    return len(value.split()) > 1 and shown is not None and bool(shown.any())
