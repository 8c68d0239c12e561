"""Guessing which words are a password that has been mentioned and not yet typed.

Only typing into a password field proves that a text is a password, and a session is saved long before that. So what is
written in the meantime goes without the suspects. A wrong guess costs nothing once it is cleared, and a missed one is
a leak, so the guess is generous.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from dsl.page import Page, State, derived
from dsl.text import placeholder
from sessions.secrets import Secrets
from sessions.session import Session

_PASSWORD = r"pass\s?(?:word|code|phrase)s?|passwd|pwd?|pin|secret|credentials"
_CUE = re.compile(rf"\b(?:{_PASSWORD}|pass|(?:log|sign)\W?(?:in|on))\b", re.IGNORECASE)
_NAMED = re.compile(_PASSWORD, re.IGNORECASE)
_BESIDE = re.compile(
    rf"\b(?:{_PASSWORD}|pass)\b(?:\s+(?:is|of|to|as)\b|\W)*[\s:=]+(\S+)"
    rf"|(\S+)\s+(?:as|for|in|into|is)\s+(?:(?:the|my|our|his|her|their|new)\s+)*(?=(?:{_PASSWORD})\b)",
    re.IGNORECASE,
)
_IN_ADDRESS = re.compile(
    r"(?i)://[^/?#:\s]*:([^/?#\s]+)@|[?&#;][\w.-]*?(?:password|passwd|pwd|(?<![a-z])pass)=([^&#\s]+)"
)
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|'([^']+)'|“([^”]+)”|‘([^’]+)’)(?!\w)""")
_PLAIN_WORD = re.compile(r"[^\W\d_][a-zß-ÿ]*(?:['’-][a-z]+)*")
_GRAMMAR = frozenset(
    """a again an and are as at below box but button click enter field fields fill for from given here i if in input
    into is it link my of on one or page press put reset same so submit text that the then there this to too twice type
    use was we which with word you""".split()
)


def suspects(text: str) -> set[str]:
    """The parts of a text that speaks of a password and that might be it."""
    if not _CUE.search(text):
        return set()
    quoted = {found[found.lastindex or 0] for found in _QUOTED.finditer(text)}
    rest = _QUOTED.sub(" . ", text)
    beside = {_bare(found[found.lastindex or 0]) for found in _BESIDE.finditer(rest)}
    odd = {word for word in map(_bare, re.split(r"[\s=:]+", rest)) if not _PLAIN_WORD.fullmatch(word)}
    return {
        word
        for word in quoted | beside | odd
        if len(word) > 2
        and word.lower() not in _GRAMMAR
        and not _CUE.fullmatch(word)
        and placeholder("")[0] not in word
    }


def in_addresses(texts: Iterable[str]) -> dict[str, str]:
    """The passwords in any addresses among some texts, each under a name of its own."""
    found = (unquote(one[1] or one[2]) for text in texts if "://" in text for one in _IN_ADDRESS.finditer(text))
    real = dict.fromkeys(word for word in found if placeholder("")[0] not in word)
    return {"site_password" if n == 1 else f"site_password_{n}": word for n, word in enumerate(real, 1)}


def withheld(session: Session) -> Secrets:
    """The session's suspects, but for those that were typed in the open or that the pages show anyway."""
    shown = [one for cell in session.cells for one in cell.shown]
    texts = {session.request, *(cell.sentence for cell in session.cells), *(s.scene.request for s in shown)}
    found = {word for text in texts for word in suspects(text)}
    found -= set(session.inputs.values())
    found |= {value for name, value in session.inputs.items() if _NAMED.fullmatch(name) or "password" in name.lower()}
    found -= {one.action.text for one in shown}
    return guessed({word for word in found if not any(word in _public_text(one.scene.page) for one in shown)})


def guessed(words: set[str]) -> Secrets:
    return Secrets({f"withheld_{n}": word for n, word in enumerate(sorted(words), 1)})


@derived
def _public_text(page: Page) -> str:
    """The captions of the page's controls: a page's other text may well state a password."""

    def captions() -> Iterator[str]:
        controls = page.subtrees(page.has(State.CONTROL)) & ~page.has(State.REQUEST)
        for column in ("text", "name", "label"):
            yield from (page.strings[code] for code in set(page[column][controls].tolist()))

    return "\n".join(captions())


def _bare(word: str) -> str:
    return word.strip(".,;:()")
