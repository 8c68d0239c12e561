"""A shallow parse of a sentence: which words name what is acted on, and which only give a reason.

It is often wrong, so it rules nothing out. Its phrases only become traits of a reading.
"""

from __future__ import annotations

from dsl.meanings import ACTS, FUNCTION_WORDS
from learners.proposals.cues import VERBS
from learners.proposals.said import Said, as_bits, lowest, positions

_PARTICLES = frozenset("on up at in inside into over down off out back to for from onto again also just me".split())
_PREPOSITIONS = frozenset(
    """in into inside within on at of for from to with without by as under underneath beneath below above over beside
    near between after before along among next left right using that which whose who where when so""".split()
)
_NAMING = frozenset("labelled labeled named called titled marked says saying reads reading matches matching".split())
_PRONOUNS = frozenset("it them that this those these there here one him her".split())
_DETERMINERS = frozenset("the a an their its his her my your our this that it them all some".split())
_REASONS = ("so", "because", "since", "cause")
_LEADS_TO = frozenset("next close closest nearest back according similar equal corresponding belongs link due".split())
_PURPOSES = frozenset("see run start end begin get bring reveal move narrow complete review publish log sign".split())
_DESTINATIONS = ("in", "into", "inside", "as", "under", "from", "on", "there", "here")
_ASPECTS = ("name", "title", "text", "value", "number", "contents", "content")
_GROUPS = ("list", "group", "set", "pair")
_FINDING = ("find", "look", "locate", "see", "spot", "notice", "scroll", "go", "is", "are", "s")


class Grammar:
    """Each attribute is a set of words."""

    def __init__(self, said: Said) -> None:
        self.said = said
        self.aside = self._aside()
        self.context = as_bits(range(len(said.words))) & ~said.acting
        self.pointed = self._pointed()
        self.object = self._resolved(self._object())
        # In "at the top of the page" a side is meant, and in "the top link" a position.
        sides = said.saying("top", "bottom", "end") & (said.saying("the", "very") << 1)
        self.sides = as_bits(k for k in positions(sides) if not self._phrase(k) >> k + 1 & said.content >> k + 1 & 1)
        self.destination = self._destination()

    def focus(self, op: str) -> int:
        """The words that should name the target: the verb's object, or for a text, where it goes."""
        return (self.destination or self.object) if op in ("type", "select", "upload") else self.object

    def _aside(self) -> int:
        """A purpose or a reason: "to run the search", "so that it opens"."""
        said, found = self.said, 0
        for k in range(1 if said.verb is None else said.verb + 2, len(said.words) - 1):
            if not said.quoted >> k & 1 and (said.words[k].text in _REASONS or self._opens_purpose(k)):
                found |= as_bits(j for j in range(k, len(said.words)) if said.words[j].clause == said.words[k].clause)
        return found

    def _opens_purpose(self, k: int) -> bool:
        before, word, verb, *rest = self.said.words[k - 1 : k + 3]
        if word.text != "to" or before.text in _LEADS_TO or not self.said.text[verb.start].islower():
            return False
        if verb.text in FUNCTION_WORDS and verb.text != "go":
            return False
        acts = bool(verb.cues & VERBS) or verb.sense in ACTS or verb.text in _PURPOSES
        return any(after.text in _DETERMINERS for after in rest) or (acts and "part of a page" not in verb.cues)

    def _phrase(self, start: int) -> int:
        """The noun phrase that begins here, with a name that "labelled" or "that says" adds to it."""
        said, found = self.said, 0
        named = sum({bits & (bits - 1) for _, bits in said.names}) | said.quoted
        for k in range(start, len(said.words)):
            word, following = said.words[k], said.words[k + 1].text if k + 1 < len(said.words) else ""
            if word.clause != said.words[start].clause or self.aside >> k & 1:
                break
            sideways = word.text in ("next", "left", "right") and following not in ("to", "of")
            goes_on = sideways or following in _NAMING or named >> k & 1 or said.text[word.start].isupper()
            if found and word.text in _PREPOSITIONS and not goes_on and said.words[k - 1].text != "the":
                picks = word.text == "of" and not found & said.content & ~_ordinals(said) & ~said.saying(*_GROUPS)
                if not picks:  # as in "the first of the buttons" and "a list of names"
                    break
            found |= 1 << k
        return found

    def _after(self, k: int) -> int:
        said, start = self.said, k + 1
        while start < len(said.words) and (
            said.words[start].text in _PARTICLES or start - k == 1 == self._idles(start)
        ):
            start += 1
        in_clause = start < len(said.words) and said.words[start].clause == said.words[k].clause
        return self._phrase(start) if in_clause else 0

    def _idles(self, k: int) -> bool:
        """The second word of "double-click" and "make sure"."""
        return self.said.words[k].text in ("click", "sure")

    def _object(self) -> int:
        said = self.said
        if said.verb is None:
            return self._phrase(0) if said.words else 0
        found, purpose = self._after(said.verb), self.aside
        if said.words[said.verb].text == "use" and purpose:
            # "Use the menu to open Help" may name the target in either place.
            self.aside = 0
            found |= self._after(lowest(purpose) + 1) if purpose.bit_count() > 2 else 0
        elif said.saying("of") & 1 << found.bit_length() and not found & said.content & ~said.saying(*_ASPECTS):
            found |= self._after(found.bit_length())
        return found

    def _pointed(self) -> int:
        """What the clauses before the action bring up: "Find the box", "There is a link", "A message appears"."""
        said = self.said
        for clause in reversed(range(said.clause)):
            own = as_bits(k for k, word in enumerate(said.words) if word.clause == clause)
            if own and said.words[lowest(own)].text in ("how", "what", "who", "when"):
                return own
            if finding := said.saying(*_FINDING) & own:
                if found := self._after(lowest(finding)):
                    return found
            elif own and said.words[lowest(own)].text in ("a", "an", "the", "some", "one", "two"):
                return self._phrase(lowest(own))
        return 0

    def _resolved(self, phrase: int) -> int:
        said = self.said
        texts = {said.words[k].text for k in positions(phrase)}
        refers = (
            not texts
            or texts <= _PRONOUNS
            or {"what", "it"} <= texts
            or said.words[lowest(phrase)].text in ("that", "this")
        )
        return phrase | self.pointed if refers or texts & {"one", "ones", "them", "those"} else phrase

    def _destination(self) -> int:
        said, found = self.said, 0
        later = said.acting & ~self.aside & ~said.quoted & -(2 << (said.verb or 0))
        for k in positions(said.saying(*_DESTINATIONS) & later):
            text = said.words[k].text
            if text in ("there", "here"):
                found |= self.pointed
            elif k - 1 != said.verb or text != "in":  # not the "in" of "fill in"
                phrase = self._after(k)
                if not (text == "from" and phrase & said.cue("the request")):
                    found |= self._resolved(phrase)
        return found


def _ordinals(said: Said) -> int:
    return as_bits(k for k, word in enumerate(said.words) if any(cue.startswith(("nth:", "last")) for cue in word.cues))
