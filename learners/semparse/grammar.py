"""The tokens that the decoder writes, and which may come next. All of it is derived from the operators.

A form is written in prefix order. A set is its conjuncts with `&` between them and `.` after the last, and a literal
is its words between `“` and `”`. An operator and one of its cases, such as `role:button`, are a single token.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import dsl.operators  # noqa: F401
from dsl.forms import OPERATORS, Operator, Type

AND, STOP, OPEN, CLOSE = "&", ".", "“", "”"
START, COPY, UNSAID = "<start>", "<copy>", "<unsaid>"  # the last stands for words that are neither said nor common
WORD_MARK = "'"

# Arguments that nobody says, by position. They are not written, and the scene supplies them when a form is read back.
SILENT = {
    "matching": (1,),
    "listed": (1,),
    "picture": (0,),
    "date": (1, 2),
    "part": (1, 2),
    "same": (0,),
    "read": (1,),
    "accept": (0,),
    "dismiss": (0,),
}
_LITERALS = (Type.TEXT, Type.WORD, Type.INTEGER)
_MORE, _INSIDE = "more", "inside"  # after a conjunct, and within a literal
Slot = Type | str
Stack = tuple[Slot, ...]  # what is still to be written, the next first
BEGINNING: Stack = (Type.ACTION,)
SLOTS: tuple[Slot, ...] = (*Type, _MORE, _INSIDE)


class Symbol(NamedTuple):
    """An operator's token. `case` is the position and value of the argument that it includes."""

    operator: Operator
    case: tuple[int, str | int] | None = None

    @property
    def written(self) -> list[int]:
        """The positions of the arguments that follow the token."""
        left_out = (*SILENT.get(self.operator.name, ()), *(self.case or ())[:1])
        return [k for k in range(len(self.operator.takes)) if k not in left_out]

    @property
    def takes(self) -> Stack:
        return tuple(self.operator.takes[k] for k in self.written)

    @property
    def cues(self) -> tuple[str, ...]:
        return tuple(self.operator.cases[self.case[1]].split()) if self.case else self.operator.cues


def _symbols() -> dict[str, Symbol]:
    found = {name: Symbol(operator) for name, operator in OPERATORS.items() if name != "and"}
    for name, operator in OPERATORS.items():
        for value in operator.cases:
            position = max(k for k, kind in enumerate(operator.takes) if kind in _LITERALS)
            found[f"{name}:{value}"] = Symbol(operator, (position, value))
    return found


SYMBOLS = _symbols()


def fits(token: str, slot: Slot) -> bool:
    if token in SYMBOLS:
        return SYMBOLS[token].operator.gives is slot
    if token in (AND, STOP):
        return slot == _MORE
    return slot in _LITERALS if token == OPEN else slot == _INSIDE and token != START


@lru_cache(maxsize=1 << 14)
def advance(stack: Stack, token: str) -> Stack | None:
    """What remains to be written after a token, or None if the token is ungrammatical here."""
    if not stack or not fits(token, stack[0]):
        return None
    if token in SYMBOLS:
        return (*SYMBOLS[token].takes, *([_MORE] if stack[0] is Type.ELEMENTS else []), *stack[1:])
    following: dict[str, Stack] = {AND: (Type.ELEMENTS,), STOP: (), CLOSE: ()}
    return (*following.get(token, (_INSIDE,)), *stack[1:])
