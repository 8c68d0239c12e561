"""Values in a request: quoted parts, names, numbers and dates, and the span that stands where a taught one stood."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from dsl.meanings import ACTS, FUNCTION_WORDS, NOTHING, meaning
from dsl.text import TOKEN, fold, stem

GAP = "␣"  # marks a value's place in its context
_QUOTED = re.compile(r"\"([^\"]*)\"|“([^”]*)”|(?<!\w)'([^']+)'(?!\w)|‘([^’]+)’")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"\b\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}\b|\b\d{{1,2}}(?:st|nd|rd|th)?(?: of)? {_MONTH}(?:,? \d{{4}})?\b"
    rf"|\b{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?\b(?:,? \d{{4}}\b)?|\b\d{{1,2}}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b)?"
    r"|\b\d{1,2} ?[ap]m\b",
    re.IGNORECASE,
)
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?")
_CODE = re.compile(r"⟦[^⟧]*⟧|[\w.+-]+@\w[\w.-]*\w|[@#$£€+-]?\w[\w-]*(?:[.,/:]\d\w*)*|\+?\d+(?: \d+)+")
_DIGITS = re.compile(r"\+?\d+(?: \d{2,})+")
_NAME = re.compile(r"[^\W\d_][\w'’-]*")
_SUBJECT = re.compile(
    r"\w+(?: [^\Wa-z][\w-]*)*(?:['’]s\b|\s*(?:[,:;(]|$|- )"
    r"| (?:is|was|has|would|will|should|can|and|from|\w+(?:s|ed))\b)"
)
_JOINED_NAME = re.compile(r"[^\Wa-z]\S*(?: (?:(?:and|of|the|upon|-) )*[^\Wa-z]\S*)+")  # Trinidad and Tobago
_LIST = re.compile(r"\s*(?:[,;\n]\s*(?:and\s+)?|\s+and\s+)")
_OPENERS = frozenset(
    """click enter select choose pick type put set make move give get open mark tick use show list check turn switch
    upgrade downgrade assign ship order schedule raise lower focus expand hi hello kindly write fill drag""".split()
)
_MARKERS = frozenset("from to for by on in at with into".split())
_REACH = 6  # tokens of context that are compared on each side


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    text: str
    kind: str  # quoted, date, email, number, code, name or words


def quoted(text: str) -> list[Span]:
    return [Span(*m.span(m.lastindex or 0), m[m.lastindex or 0], "quoted") for m in _QUOTED.finditer(text)]


def items(text: str) -> tuple[str, ...]:
    """The members of a list in words. "nothing" is the empty list."""
    if fold(text) in NOTHING:
        return ()
    listed = [span.text for span in quoted(text)] or _LIST.split(text.strip())
    return tuple(item for item in listed if item)


@lru_cache(maxsize=256)
def entities(text: str) -> tuple[Span, ...]:
    """The parts of a text that look like values rather than wording, in order and without overlap."""
    found = quoted(text)

    def take(start: int, end: int, kind: str) -> None:
        if all(end <= span.start or start >= span.end for span in found):
            found.append(Span(start, end, text[start:end], kind))

    for pattern, kind in ((DATE, "date"), (_DIGITS, "code")):
        for match in pattern.finditer(text):
            take(*match.span(), kind)
    for match in _CODE.finditer(text):
        word = match[0]
        if "@" in word[1:] or word[0] in "@⟦" or any(map(str.isdigit, word)):
            take(
                *match.span(),
                "email" if "@" in word[1:] else "number" if NUMBER.fullmatch(word.lstrip("$£€")) else "code",
            )
    for start, end in _capitalised(text):
        take(start, end, "name")
    return tuple(sorted(found, key=lambda span: span.start))


def _capitalised(text: str) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for match in _NAME.finditer(text):
        word, (start, end) = re.sub(r"['’]s$", "", match[0]), match.span()
        opens = text[:start].rstrip()[-1:] in ("", ".", "!", "?")
        ordinary = fold(word) in FUNCTION_WORDS | _OPENERS or meaning(fold(word)) in ACTS
        # A sentence's first word has a capital anyway. It is a name only if it is spoken of, or stands apart.
        if word[0].isupper() and word != "I" and not (opens and (ordinary or not _SUBJECT.match(text, start))):
            apart = text[runs[-1][1] : start] if runs else ""
            state = apart == ", " and len(word) == 2 and word.isupper() and text[slice(*runs[-1])].istitle()
            joins = apart == " " or state
            runs.append((runs.pop()[0] if joins else start, end - len(match[0]) + len(word)))
    return runs


def kind_of(text: str, start: int, end: int) -> str:
    return next((span.kind for span in entities(text) if (span.start, span.end) == (start, end)), "words")


def context(text: str, start: int, end: int) -> str:
    return text[:start] + GAP + text[end:]


def between(around: str, request: str) -> str | None:
    """What a request has in the gap, if the rest of it is worded exactly as the context is."""
    before, _, after = around.partition(GAP)
    fits = len(request) > len(before) + len(after) and request.startswith(before) and request.endswith(after)
    return request[len(before) : len(request) - len(after)] if fits else None


@lru_cache(maxsize=1024)
def matching(example: str, around: str, request: str) -> str | None:
    """The span of a request that stands as `example` stood in its context, or None unless one clearly does."""
    before, _, after = around.partition(GAP)
    taught = before + example + after
    if request == taught:
        return example
    slot = _Slot(taught, len(before), len(before) + len(example))
    # A request that merely goes on for longer than the taught one has not given a longer value.
    if (middle := between(around, request) or slot.in_template(request)) is not None:
        wordy = len(FUNCTION_WORDS.intersection(middle.split())) > len(FUNCTION_WORDS.intersection(example.split()))
        longer = len(middle.split()) > len(example.split())
        wordy = wordy and not (slot.kind == "name" and _JOINED_NAME.fullmatch(middle))
        stretched = longer and (wordy or slot.kind not in ("name", "words"))
        if not ('"' in middle if slot.kind == "quoted" else stretched):
            return middle
    ranked = sorted(slot.rivals(request), reverse=True)
    if not ranked or ranked[0][0] < 3.0:
        return None
    runner_up = next((score for score, text in ranked if text != ranked[0][1]), 0.0)
    return ranked[0][1] if ranked[0][0] - runner_up >= 0.75 else None


class _Slot:
    """A value's place in the taught request, which scores the spans of another request by context and by kind."""

    def __init__(self, taught: str, start: int, end: int) -> None:
        self.example, self.kind = taught[start:end], kind_of(taught, start, end)
        self.left, self.right = _keys(taught[:start])[::-1], _keys(taught[end:])
        self.others = [span for span in entities(taught) if span.end <= start or span.start >= end]
        self.taught, self.start = taught, start
        self.places = sorted([(start, end), *((span.start, span.end) for span in self.others)])
        blanked = [*self.others, Span(start, end, "", "")]
        self.wording = {
            stem(fold(m[0])) for m in TOKEN.finditer(taught) if not any(s.start <= m.start() < s.end for s in blanked)
        }

    def in_template(self, request: str) -> str | None:
        """The value, if the request is the taught one but for its values, and can be cut into them in one way only."""
        edges = [0, *(edge for place in self.places for edge in place), len(self.taught)]
        fixed = [self.taught[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        ours = next(k for k, place in enumerate(self.places) if place[0] == self.start)
        cuts = {
            _cut(request, fixed)[ours : ours + 1],
            _cut(request[::-1], [part[::-1] for part in fixed[::-1]], -1)[ours : ours + 1],
        }
        return next(iter(cuts.pop()), None) if len(cuts) == 1 else None

    def rivals(self, request: str) -> list[tuple[float, str]]:
        tokens = list(TOKEN.finditer(request))
        keys = _keys(request)
        starts = {t.start(): _run(self.left, keys[:i][::-1]) for i, t in enumerate(tokens)}
        ends = {t.end(): _run(self.right, keys[i + 1 :]) for i, t in enumerate(tokens)}
        spans = {(span.start, span.end) for span in entities(request) if span.kind == self.kind}
        if self.kind != "quoted":
            spans |= {(s, e) for s, left in starts.items() if left for e, right in ends.items() if right and s < e}
        if self.kind == "words":
            spans |= {m.span() for m in re.finditer(rf"(?<!\w){re.escape(self.example)}(?!\w)", request, re.IGNORECASE)}
        scores = {(s, e): self._score(request, s, e, starts.get(s, 0), ends.get(e, 0)) for s, e in spans}
        alike = [(span.start, span.end) for span in entities(request) if span.kind == self.kind]
        left_over = [place for place in alike if scores[place]]
        if len(left_over) == 1 < len(alike) == 1 + sum(other.kind == self.kind for other in self.others):
            scores[left_over[0]] += 1.5  # the other values of its kind stand where other taught ones stood
        return [(score, request[s:e]) for (s, e), score in scores.items()]

    def _score(self, request: str, start: int, end: int, left: int, right: int) -> float:
        text, kind = request[start:end], kind_of(request, start, end)
        if kind == "words" and left and right and _JOINED_NAME.fullmatch(text):
            kind = "name"
        before, after = _keys(request[:start])[::-1], _keys(request[end:])
        # "From" and "to" keep their values, in whatever order they come.
        marker = before[:1] if _MARKERS.intersection(before[:1]) else None
        marked = marker == self.left[:1] and kind == self.kind
        for other in (other for other in self.others if other.kind == kind):
            theirs = _keys(self.taught[: other.start])[::-1]
            fit = _run(theirs, before) + _run(_keys(self.taught[other.end :]), after)
            marked = marked and marker != theirs[:1]
            if not marked and (fit > left + right + 1 or marker == theirs[:1] != self.left[:1]):
                return 0.0  # it stands where another of the taught values stood
        score = 1.5 * marked + min(left, 3) * 0.75 + min(right, 3) * 0.75 + (1.5 if left and right else 0.0)
        near = {*self.left[:3], *self.right[:3]} & {*before[:3], *after[:3]}
        score += 0.5 * sum(key.isalpha() and key not in ("the", "a") for key in near)
        if kind == self.kind != "words":
            alone = not any(other.kind == kind for other in self.others)
            score += (3.0 if alone else 1.5) + 0.75 * (len(text.split()) == len(self.example.split()))
        elif fold(text) == fold(self.example):
            score += 3.0
        if kind != "quoted":
            inner = [key for key in _keys(text) if key not in _keys(self.example) and key != ","]
            score -= sum(1.5 if key in self.wording else 0.0 for key in inner)
            if kind == "words" != self.kind:
                score -= 1.5 * sum(word.islower() for word in text.split()[1:]) + 2.0 * (
                    text.split()[0] in FUNCTION_WORDS
                )
        return score


def _cut(text: str, fixed: list[str], step: int = 1) -> tuple[str, ...]:
    """The shortest values between some fixed parts, or none if they do not fit. A `step` of -1 turns them round."""
    if not (text.startswith(fixed[0]) and text.endswith(fixed[-1])):
        return ()
    values, at, end = [], len(fixed[0]), len(text) - len(fixed[-1])
    for part in fixed[1:-1]:
        if (found := text.find(part, at + 1, end)) < 0:
            return ()
        values.append(text[at:found])
        at = found + len(part)
    return tuple(value[::step] for value in [*values, text[at:end]])[::step] if at < end else ()


def _keys(text: str) -> list[str]:
    return [stem(fold(token)) for token in TOKEN.findall(text)]


def _run(taught: list[str], new: list[str]) -> int:
    """How many tokens agree going outwards. The edge of the text counts as one, with or without a full stop."""
    count = 0
    for ours, theirs in zip(_edged(taught)[:_REACH], _edged(new), strict=False):
        if ours != theirs:
            break
        count += 1
    return count


def _edged(keys: list[str]) -> list[str]:
    return [*(keys[:-1] if keys[-1:] in (["."], ["?"], ["!"]) else keys), ""]
