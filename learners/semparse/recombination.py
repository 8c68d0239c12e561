"""Data recombination (Jia and Liang, 2016): new pairs from a synchronous grammar that the labelled ones induce.

Their three rules are here: abstracting entities, abstracting whole phrases, and concatenation. A fourth treats an
operator and its cue word as an entity, which is how operators that no label uses are learned.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from dsl.forms import Type
from dsl.text import fold
from learners.semparse.grammar import CLOSE, OPEN, SYMBOLS
from learners.semparse.sentence import cued
from learners.semparse.writing import Tokens

# The chance that each rule is applied to a drawn pair.
PHRASE, ENTITY, OPERATOR, CONCATENATION = 0.25, 0.6, 0.25, 0.1
_LONGEST_PHRASE = 7
_NAMING = ("text", "label")


class Pair(NamedTuple):
    said: tuple[str, ...]  # beginning with the empty position
    tokens: Tokens


class Hole(NamedTuple):
    """Some words and the tokens that stand for them."""

    said: slice
    tokens: slice

    def of(self, pair: Pair) -> Pair:
        return Pair(pair.said[self.said], pair.tokens[self.tokens])

    def filled(self, pair: Pair, part: Pair) -> Pair:
        said, tokens = list(pair.said), list(pair.tokens)
        said[self.said], tokens[self.tokens] = part
        return Pair(tuple(said), tuple(tokens))


def entities(pair: Pair) -> Iterator[tuple[str, Hole]]:
    """Each literal that the sentence spells out and the form has once, with the token before it."""
    said = [fold(word) for word in pair.said]
    for start in (k for k, token in enumerate(pair.tokens) if token == OPEN):
        end = pair.tokens.index(CLOSE, start)
        tokens = pair.tokens[start + 1 : end]
        literal = [token[1:] for token in tokens]
        places = [k for k in range(len(said)) if literal and said[k : k + len(literal)] == literal]
        if len(places) == 1 and all(pair.tokens.count(token) == 1 for token in tokens):
            yield pair.tokens[start - 1], Hole(slice(places[0], places[0] + len(literal)), slice(start, end + 1))


def _operators(pair: Pair) -> Iterator[Hole]:
    """Each operator that one word of the sentence is a cue of."""
    for k, token in enumerate(pair.tokens):
        places = [i for i, word in enumerate(pair.said) if token in cued(word)]
        if len(places) == 1 and f"'{fold(pair.said[places[0]])}" not in pair.tokens:
            yield Hole(slice(places[0], places[0] + 1), slice(k, k + 1))


def _signature(token: str) -> object:
    return SYMBOLS[token].takes, SYMBOLS[token].operator.gives


def _phrase(pair: Pair) -> Pair | None:
    """In "click the red button", all that follows the verb stands for the target's set."""
    simple = SYMBOLS[pair.tokens[0]].operator.takes == (Type.TARGET,) and pair.tokens[1] == "the"
    if simple and 2 < len(pair.said) <= 2 + _LONGEST_PHRASE and pair.tokens[0] in cued(pair.said[1]):
        return Pair(pair.said[2:], pair.tokens[2:-1])
    return None


class Recombiner:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.pairs, self.phrases = pairs, list(filter(None, map(_phrase, pairs)))
        self.entities: dict[str, list[Pair]] = defaultdict(list)
        for pair in pairs:
            for kind, hole in entities(pair):
                self.entities[kind].append(hole.of(pair))
        self.operators: dict[object, list[str]] = defaultdict(list)
        for token, symbol in SYMBOLS.items():
            self.operators[_signature(token)] += [token] if symbol.cues else []

    def sample(self, random: Random) -> Pair:
        pair = self._one(random)
        if random.random() < CONCATENATION:
            other = self._one(random)
            return Pair((*pair.said, ",", "then", *other.said[1:]), pair.tokens + other.tokens)
        return pair

    def _one(self, random: Random) -> Pair:
        pair = random.choice(self.pairs)
        named = [hole for kind, hole in entities(pair) if kind in _NAMING]
        if named and self.phrases and random.random() < PHRASE:
            said, tokens = random.choice(named)
            pair = Hole(said, slice(tokens.start - 1, tokens.stop)).filled(pair, random.choice(self.phrases))
        if (found := list(entities(pair))) and random.random() < ENTITY:
            kind, hole = random.choice(found)
            pair = hole.filled(pair, random.choice(self.entities[kind] or [hole.of(pair)]))
        if random.random() < OPERATOR and (holes := list(_operators(pair))):
            hole = random.choice(holes)
            token = random.choice(self.operators[_signature(hole.of(pair).tokens[0])])
            pair = hole.filled(pair, Pair((random.choice(SYMBOLS[token].cues),), (token,)))
        return pair
