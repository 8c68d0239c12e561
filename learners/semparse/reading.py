"""The decoder's tokens as a form again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from dsl.errors import NoValue
from dsl.forms import Form, Scene, Type, both
from dsl.operators.request import spans_of
from dsl.spans import entities
from dsl.text import code_words, fold, words
from learners.semparse.grammar import AND, CLOSE, OPEN, SYMBOLS, UNSAID
from learners.semparse.sentence import pieces

Written = str | int  # a token, or the position of a copied word
_SUPPLIED = {"read": {1: "value"}, "same": {0: "div"}, "date": {1: "", 2: "%Y-%m-%d"}}


def read_form(written: Sequence[Written], sentence: str, scene: Scene) -> Form | None:
    """The form of a complete and grammatical sequence, or None if it leaves open what the scene does not settle."""
    rest = iter(written)
    try:
        return _Reader(rest, sentence, scene).term(str(next(rest)))
    except NoValue:
        return None


class _Reader:
    def __init__(self, rest: Iterator[Written], sentence: str, scene: Scene) -> None:
        self.rest, self.sentence, self.scene = rest, sentence, scene

    def term(self, token: str) -> Form:
        symbol = SYMBOLS[token]
        op, takes = symbol.operator.name, symbol.operator.takes
        if op in ("input", "matching"):
            next(self.rest)
            return _source(op, self.literal(), self.scene)
        args: dict[int, Form | str | int] = {**_SUPPLIED.get(op, {})}
        args |= {position: self.argument(takes[position]) for position in symbol.written}
        if symbol.case:
            args[symbol.case[0]] = symbol.case[1]
        if op in ("accept", "dismiss") and self.scene.page.dialog:
            args[0] = self.scene.page.dialog.message
        if len(args) < len(takes):
            raise NoValue(f"the words do not settle all the arguments of {op}")
        if op == "press":
            args[0] = str(args[0]).title()
        return Form(op, *(args[position] for position in range(len(takes))))

    def argument(self, kind: Type) -> Form | str | int:
        token = str(next(self.rest))
        if token != OPEN:
            parts = [self.term(token)]
            while kind is Type.ELEMENTS and next(self.rest) == AND:
                parts.append(self.term(str(next(self.rest))))
            return both(*parts)
        text = self.literal()
        if text is None or (kind is Type.INTEGER and not (text.removeprefix("-").isdecimal() and len(text) < 10)):
            raise NoValue("a literal is not spelt out")
        return int(text) if kind is Type.INTEGER else text

    def literal(self) -> str | None:
        """Words that are copied in a run keep what stood between them, as in an address."""
        parts = list(takewhile(lambda part: part != CLOSE, self.rest))
        if UNSAID in parts:
            return None
        said, text = pieces(self.sentence), ""
        for before, part in zip([None, *parts], parts, strict=False):
            if isinstance(part, str):
                text += f" {part[1:]}"
            elif isinstance(before, int) and before < part and not _words_between(said[before : part - 1]):
                text += self.sentence[said[before - 1].end() : said[part - 1].end()]
            else:
                text += f" {said[part - 1][0]}"
        return text.strip()


def _words_between(between: Sequence[re.Match[str]]) -> bool:
    return any(words(piece[0]) for piece in between)


def _source(op: str, text: str | None, scene: Scene) -> Form:
    """The input or the part of the request that a text names. Unnamed, it is the only one that there is."""
    if op == "input":
        named = (name for name, value in scene.values.items() if text is None or _names(text, name, value))
        found = [Form(op, name) for name in named]
    else:
        texts = [span.text for span in entities(scene.request)] if text is None else [text]
        found = [form for one in filter(None, texts) for form in spans_of(scene, one)[:1]]
    if len(found) != 1:
        raise NoValue("the words do not name one value")
    return found[0]


def _names(text: str, name: str, value: str) -> bool:
    return words(text) == code_words(name) or fold(text) == fold(value)
