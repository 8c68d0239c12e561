"""The text of a form, read back and type-checked. Nothing in it is run."""

from __future__ import annotations

import json
import re
from functools import lru_cache

import dsl.operators  # noqa: F401
from dsl import limits
from dsl.errors import FormSyntaxError
from dsl.forms import OPERATORS, Form, Type

_TOKEN = re.compile(
    r'\s*(?:(?P<text>"(?:[^"\\]|\\.)*")|(?P<number>-?\d{1,9})|(?P<name>[^\W\d][^\s(),&$"]*)|(?P<mark>\S))'
)


@lru_cache(maxsize=4096)
def parse(text: str, want: Type | None = Type.ACTION) -> Form:
    """Read a form of the wanted type, or of any type."""
    reader = _Reader(text)
    form = reader.argument(want, 0)
    if reader.peek():
        raise reader.fault(f"“{reader.peek()}” is left over after the form")
    if not isinstance(form, Form):
        raise FormSyntaxError("A form starts with an operator, such as click.")
    return form


class _Reader:
    def __init__(self, text: str) -> None:
        self.tokens, self.at, self.length = list(_TOKEN.finditer(text)), 0, len(text)

    def peek(self) -> str:
        return self.tokens[self.at][0].strip() if self.at < len(self.tokens) else ""

    def fault(self, message: str, at: int | None = None) -> FormSyntaxError:
        at = self.at if at is None else at
        position = self.tokens[at].start(self.tokens[at].lastindex or 0) if at < len(self.tokens) else self.length
        return FormSyntaxError(f"{message} (at character {position + 1}).", position)

    def expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise self.fault(f"“{mark}” is missing")
        self.at += 1

    def argument(self, want: Type | None, depth: int) -> Form | str | int:
        if depth > limits.FORM_DEPTH:
            raise self.fault(f"A form may be nested at most {limits.FORM_DEPTH} deep")
        parts = [self.term(want, depth)]
        while self.peek() == "&" and isinstance(parts[0], Form) and parts[0].operator.gives is Type.ELEMENTS:
            self.at += 1
            parts.append(self.term(Type.ELEMENTS, depth))
        return parts[0] if len(parts) == 1 else Form("and", *parts)

    def term(self, want: Type | None, depth: int) -> Form | str | int:
        start, word = self.at, self.peek()
        kind = self.tokens[start].lastgroup if word else None
        self.at += 1
        term: Form | str | int
        if kind == "text":
            term, types = self.string(start), [Type.TEXT, Type.WORD]
        elif kind == "number":
            term, types = int(word), [Type.INTEGER]
        elif word == "$" and self.peek() and self.tokens[self.at].lastgroup in ("name", "text"):
            term, types = Form("input", self.string(self.at) if self.peek()[0] == '"' else self.peek()), [Type.TEXT]
            self.at += 1
        elif kind == "name" and word in OPERATORS and word != "and":
            term, types = self.call(word, depth), [OPERATORS[word].gives]
        else:
            raise self.fault(f"There is no operator “{word}”" if word else "The form ends too soon", start)
        if want and want not in types:
            raise self.fault(f"This gives {types[0].value} where {want.value} is needed", start)
        return term

    def string(self, at: int) -> str:
        try:
            return str(json.loads(self.tokens[at]["text"]))
        except ValueError:
            raise self.fault("This text has a bad escape", at) from None

    def call(self, name: str, depth: int) -> Form:
        self.expect("(")
        args = []
        for position, takes in enumerate(OPERATORS[name].takes):
            if position:
                self.expect(",")
            args.append(self.argument(takes, depth + 1))
        while OPERATORS[name].more and self.peek() == ",":
            for takes in OPERATORS[name].more:
                self.expect(",")
                args.append(self.argument(takes, depth + 1))
        self.expect(")")
        return Form(name, *args)
