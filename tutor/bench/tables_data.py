"""WikiTableQuestions (Pasupat and Liang, ACL 2015): its files, and its rule for when an answer is right."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from dsl.errors import TutorError
from dsl.tables import Table

_ESCAPES = {"n": "\n", "p": "|", "\\": "\\"}
_STRAIGHT = str.maketrans("‘’´`“”‐‑‒–—−", "''''\"\"------")
_TRIMMINGS = re.compile(r"(?:(?<!^)\[[^\]]*\]|\[\d+\]|[•♦†‡*#+]|(?<!^) \([^)]*\))$")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_MEASURE = re.compile(r"[$£€]?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?:%| (?!million|billion|thousand)[a-z]+)?")
_DATE = re.compile(r"(\d+|xx|xxxx)-(\d\d?|xx)-(\d\d?|xx)")


class Item(NamedTuple):
    text: str
    number: float | None
    date: tuple[int, ...] | None

    def matches(self, other: Item) -> bool:
        if self.number is not None and other.number is not None and abs(self.number - other.number) < 1e-6:
            return True
        return self.text == other.text or (self.date is not None and self.date == other.date)


def normalise(text: str) -> str:
    text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).translate(_STRAIGHT)
    while (shorter := re.sub(r'^"([^"]*)"$', r"\1", _TRIMMINGS.sub("", text.strip()).strip())) != text:
        text = shorter
    return " ".join(text.removesuffix(".").split()).lower()


@lru_cache(maxsize=1 << 18)
def _item(text: str) -> Item:
    date = _DATE.fullmatch(text)
    fields = tuple(int(part) if part.isdigit() else -1 for part in date.groups()) if date else None
    return Item(normalise(text), float(text) if _NUMBER.fullmatch(text.strip()) else None, fields)


def _distinct(items: Sequence[Item]) -> list[Item]:
    return list({item.date or (item.text if item.number is None else item.number): item for item in items}.values())


class Target:
    """A gold answer.

    The official scorer takes the gold items' types from a tagged file, where "1,200" and "9 years" are numbers. They
    are here too, unless `literal`, under which only what Python reads as a number is one.
    """

    def __init__(self, texts: Sequence[str], *, literal: bool = False) -> None:
        self.texts = tuple(texts)
        items = [_item(text) for text in texts]
        for i, text in enumerate(texts):
            if not literal and (measure := _MEASURE.fullmatch(text)):
                items[i] = items[i]._replace(number=float(measure[1].replace(",", "")))
        self._items = _distinct(items)
        self.numeric = all(item.number is not None for item in self._items)

    def has(self, item: str) -> bool:
        return any(map(_item(item).matches, self._items))

    def accepts(self, items: Sequence[str]) -> bool:
        if not items or not self.has(items[0]):
            return False
        given = _distinct([_item(text) for text in items])
        return len(given) == len(self._items) and all(any(map(gold.matches, given)) for gold in self._items)


class Question(NamedTuple):
    id: str
    text: str
    table: Table
    gold: Target


def _unescape(field: str) -> str:
    return re.sub(r"\\([np\\])", lambda found: _ESCAPES[found[1]], field)


def _fields(path: Path) -> list[list[str]]:
    try:
        return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]
    except (OSError, UnicodeDecodeError) as error:
        raise TutorError(f"{path} cannot be read: {error}") from error


def _table(path: Path) -> Table:
    headings, *rows = [[_unescape(field) for field in line] for line in _fields(path) or [[]]]
    headers: list[str] = []
    for position, heading in enumerate(headings, 1):
        # The table language names a column by its heading, so each needs one of its own.
        heading = " ".join(heading.split())
        headers.append(heading if heading and heading not in headers else f"{heading} ({position})".strip())
    return Table(headers, rows)


def read_questions(path: Path) -> list[Question]:
    """The questions of a file inside an unpacked copy of the data set. Those on one table share it."""
    lines = _fields(path)
    if len(lines) < 2 or lines[0][:4] != ["id", "utterance", "context", "targetValue"]:
        raise TutorError(f"{path} is not a question file: it needs the columns id, utterance, context and targetValue.")

    @cache
    def table(context: str) -> Table:
        name = Path(context).with_suffix(".tsv")
        folder = next((folder for folder in path.resolve().parents if (folder / name).is_file()), None)
        if folder is None:
            raise TutorError(f"The table {name} is in no folder above {path}. Unpack the whole data set.")
        return _table(folder / name)

    questions = []
    for number, fields in enumerate(lines[1:], 2):
        if len(fields) < 4 or not Path(fields[2]).name:
            raise TutorError(f"Line {number} of {path} does not have an id, a question, a table and an answer.")
        gold = Target([_unescape(item) for item in fields[3].split("|")])
        questions.append(Question(fields[0], _unescape(fields[1]), table(fields[2]), gold))
    return questions
