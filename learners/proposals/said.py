"""A sentence as the search sees it: its words up to the end of its first action, and what each may stand for.

A set of words is an integer with one bit for each position.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dsl.meanings import ACTS, FUNCTION_WORDS
from dsl.spans import Span, entities
from dsl.text import bare, code_words, fold, stem, words
from learners.proposals.cues import VERBS, cued_by
from learners.proposals.index import Index
from learners.senses import SLIGHT, senses
from learners.sentences import clauses, likeness

_WORD = re.compile(r"⟦[^⟧]*⟧|[^\W_]+")
_MOST_WORDS = 60


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    clause: int
    sense: str
    slips: frozenset[str]  # the senses on the page of which it may be a typo
    cues: frozenset[str]


def positions(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def as_bits(places: Iterable[int]) -> int:
    return sum(1 << k for k in set(places))


class Said:
    def __init__(self, sentence: str, index: Index) -> None:
        self.words = list(_words(sentence, index))
        self.verb: int | None = None  # the position of the word that says what to do
        self.text = self._first_action(sentence, index)
        self.clause = 0 if self.verb is None else self.words[self.verb].clause
        self.content = as_bits(k for k, word in enumerate(self.words) if word.text not in FUNCTION_WORDS)
        self.acting = as_bits(k for k, word in enumerate(self.words) if word.clause >= self.clause)
        self.names = [named for span in entities(self.text) if (named := self._name(span))]
        self.quoted = sum(bits for span, bits in self.names if span.kind == "quoted")
        self._cues: dict[str, int] = {}
        for k, word in enumerate(self.words):
            for cue in word.cues:
                self._cues[cue] = self._cues.get(cue, 0) | 1 << k

    def cue(self, name: str) -> int:
        """The words that may stand for an operator, for one of its cases ("role:link"), or for a kind of word."""
        return self._cues.get(name, 0)

    def saying(self, *texts: str) -> int:
        return as_bits(k for k, word in enumerate(self.words) if word.text in texts)

    def echo(self, text: str) -> int:
        """The words that repeat a content word of a text or an identifier."""
        theirs = [word for word in code_words(text)[:12] if word not in SLIGHT]
        return as_bits(k for k, word in enumerate(self.words) if any(likeness(word.text, other) for other in theirs))

    def quote(self, text: str) -> int:
        """The words that give all of a text, in order."""
        theirs, ours = words(text), tuple(word.text for word in self.words)
        starts = (k for k in range(len(ours)) if theirs and ours[k : k + len(theirs)] == theirs)
        return as_bits(k + step for k in starts for step in range(len(theirs)))

    def within(self, start: int, end: int) -> int:
        return as_bits(k for k, word in enumerate(self.words) if start <= word.start < end)

    def spelling(self, bits: int) -> str:
        """The sentence from the first of these words to the last, as it was written."""
        return self.text[self.words[lowest(bits)].start : self.words[bits.bit_length() - 1].end]

    def before(self, bits: int, reach: int) -> int:
        """The few words of the same clause that lead up to these."""
        first = lowest(bits)
        return as_bits(
            k for k in range(max(0, first - reach), first) if self.words[k].clause == self.words[first].clause
        )

    def assigns(self, bits: int) -> bool:
        """Whether these words follow "is", a colon or an equals sign, as a value does where there is no verb."""
        lead = self.text[: self.words[lowest(bits)].start].rstrip() if bits else ""
        return lead.endswith((":", "=", " is", " be"))

    def _name(self, span: Span) -> tuple[Span, int] | None:
        """A capital that only opens a sentence makes no name."""
        bits = self.within(span.start, span.end)
        if span.kind == "name" and not bits & self.content & ~self.saying("m", "ve", "d", "re"):
            return None
        if bits and span.kind == "name" and self.text[: span.start].rstrip()[-1:] in ("", ".", "!", "?"):
            opener = self.words[lowest(bits)]
            if opener.cues or bits.bit_count() == 1 or lowest(bits) == self.verb:
                bits &= bits - 1
                if bits:
                    span = Span(self.words[lowest(bits)].start, span.end, self.spelling(bits), span.kind)
        return (span, bits) if bits and (span.kind != "name" or any(map(str.islower, self.text))) else None

    def _first_action(self, sentence: str, index: Index) -> str:
        """Drops the words from the second verb on. Clauses before the first only point, and stay as context."""
        verbs = list(self._verbs())
        self.verb = verbs[0] if verbs else None
        sequels = [k + 1 for k in positions(self.saying("then")) if verbs and verbs[0] < k < len(self.words) - 1]
        for k in sorted({*verbs[1:], *sequels}):
            clause = self.words[k].clause
            cut = next(j for j, word in enumerate(self.words) if word.clause == clause)
            if not self._in_caption(sentence, cut, index):
                cut -= self.words[cut - 1].text == "then"
                cut -= self.words[cut - 1].text == "and"
                end = self.words[cut].start
                del self.words[cut:]
                return sentence[:end].rstrip(" ,;")
        return sentence

    def _verbs(self) -> Iterator[int]:
        """In each clause, the verb that opens it, or that follows "I" or "we"."""
        settled = -1
        for k, word in enumerate(self.words):
            subject = k > 0 and self.words[k - 1].text in ("i", "we", "just", "ll", "so", "keep", "gonna")
            if (word.clause == settled and not subject) or (word.text in FUNCTION_WORDS and word.text != "go"):
                continue
            if word.text == "keep" and any(later.text.endswith(("ing", "in")) for later in self.words[k + 1 : k + 2]):
                continue
            settled = word.clause
            acts = bool(word.cues & VERBS) or word.sense in ACTS
            leads = word.text in ("go", "search", "move") and any(
                "anaphor" in w.cues for w in self.words if w.clause > settled
            )
            named = k > 0 and self.words[k - 1].text in ("the", "a", "an", "their", "its", "my", "your", "if")
            if acts and "pointing" not in word.cues and not leads and not named:
                yield k

    def _in_caption(self, sentence: str, cut: int, index: Index) -> bool:
        """Whether a clause begins inside something like "Save and add another"."""
        starts, ends = self.words[max(0, cut - 5) : cut], self.words[cut : cut + 5]
        return not starts or any(bare(sentence[a.start : b.end]) in index.whole for a in starts for b in ends)


def _words(sentence: str, index: Index) -> Iterator[Word]:
    starts, at = [], 0
    for clause in clauses(sentence):
        starts.append(at := sentence.find(clause, at))
        at += len(clause)
    found = list(_WORD.finditer(sentence))[:_MOST_WORDS]
    texts = tuple(fold(match[0]) for match in found)
    for match, text, sense in zip(found, texts, senses(texts), strict=True):
        known = index.knows(sense) or text in FUNCTION_WORDS or not text.isalpha()
        slips = frozenset[str]() if known or cued_by(text, False) else index.slips(text) - {stem(text)}
        if numbered := re.fullmatch(r"(\d+)(?:st|nd|rd|th)", text):
            slips = frozenset([numbered[1]])
        clause_number = max(0, sum(start <= match.start() for start in starts) - 1)
        yield Word(text, *match.span(), clause_number, sense, slips, cued_by(text, not known))
