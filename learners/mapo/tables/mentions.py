"""The constants of a question: the spans that name a cell, a number or a date."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from dsl import quantities
from dsl.tables import Table, plain
from learners.neural.vectors import Floats, word_vectors

MOST_CONSTANTS = 12
LONGEST_SPAN = 12
STOP_WORDS = frozenset(
    """a an the of in on at to for from by with as and or is are was were be been being has have had do does did what
    which who whom whose when where how many much that this these those there it its their his her he she they them s
    than number total name list listed chart table other only most least more less after before next previous same
    amount times not all each any between above below""".split()
)
_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_NUMBER_WORDS = {word: n for n, word in enumerate(_CARDINALS)} | {word: n for n, word in enumerate(_ORDINALS, 1)}
_NUMBER_WORDS |= {"no": 0, "once": 1, "twice": 2, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "hundred": 100}
# Words that tables abbreviate or inflect beyond what spelling shows.
_KIN = [
    group.split()
    for group in (
        "won win wins winner winning winners w victory victories beat champion champions 1st 1",
        "lost loss lose losses losing l defeat defeats",
        "draw drawn draws tie tied ties d t",
        "usa us america american u",
        "uk british britain gbr",
        "home h",
        "away a",
        "female women woman f",
        "male men man m",
        "first 1st",
        "second 2nd",
        "third 3rd",
        *(f"{word} {n}th" for n, word in enumerate(_ORDINALS[3:], 4)),
    )
]


class Constant(NamedTuple):
    """`start` and `end` count the question's words. A pair is two cells that are offered together, as in "A or B"."""

    kind: Literal["text", "number", "date", "pair"]
    texts: tuple[str, ...]
    start: int
    end: int
    guessed: bool = False  # whether a word had to be respelt to find it


class _Contents(NamedTuple):
    lines: str  # each distinct cell's words, one cell a line, with a space at either end
    cells: frozenset[str]
    words: frozenset[str]
    spelt: list[str]  # the words that are made of letters
    vectors: Floats


@lru_cache(maxsize=8)
def _contents(table: Table) -> _Contents:
    cells = frozenset(column.words[i] for column in table.columns for i in table.body.indices)
    words = frozenset(word for cell in cells for word in cell.split())
    spelt = sorted(word for word in words if len(word) > 2 and word.isalpha() and word not in STOP_WORDS)
    return _Contents("\n".join(f" {cell} " for cell in cells), cells, words, spelt, word_vectors(spelt))


def stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ies|ied|es|ed|ing|ers?|s|e|y)$", "", word)


def kin(word: str) -> list[str]:
    return next((group for group in _KIN if word in group and not word.isdigit() and len(word) > 1), [])


def _respellings(word: str, contents: _Contents) -> Iterator[str]:
    """The table's words that this word may stand for."""
    if word in STOP_WORDS:
        return
    yield from [other for other in kin(word) if other in contents.words and other not in (word, "1")][:2]
    if word in contents.words or len(word) < 3 or not word.isalpha() or not contents.spelt:
        return
    close = process.extractOne(word, contents.spelt, scorer=fuzz.ratio, score_cutoff=70)
    likeness = contents.vectors @ word_vectors([word])[0]
    if close and (close[1] >= 82 or stem(close[0]) == stem(word) or close[0][:5] == word[:5]):
        yield close[0]
    elif likeness.max() > 0.8:
        yield contents.spelt[int(np.argmax(likeness))]
    elif len(word) > 4 and word[:3] in contents.cells:
        yield word[:3]


def _spans(words: Sequence[str], contents: _Contents) -> Iterator[tuple[int, int]]:
    """Runs of words that are a whole cell, or as much of a cell as the question has."""
    reach = 0
    for start in range(len(words)):
        longest = None
        for end in range(start + 1, min(len(words), start + LONGEST_SPAN) + 1):
            text = " ".join(words[start:end])
            if f" {text} " not in contents.lines:
                break
            if text in contents.cells and (end - start > 1 or text not in STOP_WORDS):
                yield start, end
            if words[start] not in STOP_WORDS and words[end - 1] not in STOP_WORDS:
                longest = end
        if longest and longest > reach:
            reach = longest
            yield start, longest


def _texts(words: Sequence[str], table: Table) -> list[Constant]:
    contents = _contents(table)
    found = {span: Constant("text", (" ".join(words[slice(*span)]),), *span) for span in _spans(words, contents)}
    guesses = []
    for i, word in enumerate(words):
        if any(start <= i < end and end - start > 1 for start, end in found):
            continue
        for other in _respellings(word, contents):
            respelt = [*words[:i], other, *words[i + 1 :]]
            spans = dict.fromkeys(span for span in _spans(respelt, contents) if span[0] <= i < span[1])
            guesses += [Constant("text", (" ".join(respelt[slice(*span)]),), *span, True) for span in spans]
    return [*found.values(), *guesses]


def _quantities(question: str, words: Sequence[str]) -> Iterator[Constant]:
    dated: set[int] = set()
    for found in quantities.DATE.finditer(question):
        start = len(plain(question[: found.start()]).split())
        end = start + len(plain(found[0]).split())
        if end <= len(words) and (when := quantities.date(found[0])):
            yield Constant("date", (found[0],), start, end)
            dated |= set(range(start, end)) if when.day else set()
    for i, word in enumerate(words):
        if i in dated:
            continue
        if re.fullmatch(r"(?:\d\d)?\d0s", word):
            decade = int(word[:-1]) + (1900 if len(word) == 3 else 0)
            yield Constant("number", (str(decade),), i, i + 1)
            yield Constant("number", (str(decade + 10),), i, i + 1, True)
        elif word in _NUMBER_WORDS or word[0].isdigit():
            text = re.sub(r"(?:st|nd|rd|th)$", "", str(_NUMBER_WORDS.get(word, word)))
            yield Constant("number", (text,), i, i + 1, word in _NUMBER_WORDS)
            unit = f"{text} {''.join(words[i + 1 : i + 2])}"
            if quantities.magnitude(unit) != quantities.magnitude(text):
                yield Constant("number", (unit,), i, i + 2)


def _pairs(constants: Sequence[Constant], words: Sequence[str], table: Table) -> Iterator[Constant]:
    for one, other in combinations(sorted(constants, key=lambda c: (c.start, -c.end)), 2):
        between = words[one.end : other.start]
        if len(between) <= 4 and ("or" in between or "and" in between):
            rows = [(column.containing(one.texts[0]), column.containing(other.texts[0])) for column in table.columns]
            if any(a and b and a != b for a, b in rows):
                yield Constant("pair", one.texts + other.texts, one.start, other.end, one.guessed or other.guessed)


def constants(question: str, words: Sequence[str], table: Table) -> list[Constant]:
    """In the question's order. Where there are too many, guesses and short spans are the first to go."""
    measured = list(_quantities(question, words))
    texts = [c for c in _texts(words, table) if not any(c.texts == m.texts and c.start == m.start for m in measured)]
    found = list(dict.fromkeys([*measured, *texts]))
    found += _pairs([c for c in found if c.kind != "date"], words, table)
    found.sort(key=lambda c: (c.guessed, c.start - c.end))
    return sorted(found[:MOST_CONSTANTS], key=lambda c: (c.start, c.end))
