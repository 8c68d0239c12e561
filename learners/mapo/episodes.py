"""What the programmer sees of any world: a sentence, a memory of tokens, and at each step the tokens that are valid."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learners.neural.layers import Array
from learners.neural.vectors import Floats, word_vectors

Program = tuple[int, ...]  # slots of the memory


@dataclass(frozen=True)
class Prompt:
    """A sentence with its memory, whose first slots are the variables. Features lie between 0 and 1, or near it."""

    words: Sequence[str]
    word_features: Array  # [words, features]
    names: Sequence[str]  # of each slot; a name in the vocabulary has a learned key
    slot_vectors: Array  # [slots, width]: what each slot is about
    slot_features: Array  # [slots, features]
    links: Array  # [slots, words, kinds]: how strongly each word refers to each slot


class Node(ABC):
    """An unfinished program, at a point where there is a choice. Tokens that leave no choice are filled in."""

    __slots__ = ("binds", "choices", "features", "program", "state")

    program: Program
    choices: Sequence[int]  # the valid next slots; none, if the program is finished or at a dead end
    features: bytes  # a row of flags for each choice
    state: bytes  # flags for the situation as a whole
    binds: int  # the variable that the last token defined, or -1

    @abstractmethod
    def child(self, choice: int) -> Node:
        """The node that follows the choice at this position of `choices`."""


class Prompts(NamedTuple):
    """Several prompts, padded to one shape."""

    word_vectors: Array
    word_ids: Array
    word_features: Array
    present: Array
    slot_ids: Array
    slot_vectors: Array
    slot_features: Array
    links: Array


class Steps(NamedTuple):
    """One decoding step of several programs for each prompt. Every array starts with [prompts, programs]."""

    previous: Array  # the slot that was chosen last, or -1
    binds: Array
    state: Array
    choices: Array  # slots, padded with -1
    features: Array


def round_up(count: int, multiple: int) -> int:
    return max(1, -(-count // multiple)) * multiple


def stacked(arrays: Sequence[Array], *leading: int) -> Array:
    stack = np.zeros((len(arrays), *leading, *arrays[0].shape[len(leading) :]), arrays[0].dtype)
    for i, array in enumerate(arrays):
        stack[i][tuple(slice(size) for size in array.shape)] = array
    return stack


def pad_prompts(prompts: Sequence[Prompt], vocabulary: Mapping[str, int], words: int = 1, slots: int = 1) -> Prompts:
    """Pad to multiples of `words` and `slots`, so that training meets few shapes."""
    length = round_up(max(len(prompt.words) for prompt in prompts), words)
    size = round_up(max(len(prompt.names) for prompt in prompts), slots)

    def ids(names: Sequence[str]) -> NDArray[np.int32]:
        return np.array([vocabulary.get(name, 0) for name in names], np.int32)

    def floats(arrays: Sequence[Array], *leading: int) -> Floats:
        return np.asarray(stacked(arrays, *leading), np.float32)

    return Prompts(
        floats([word_vectors(p.words) for p in prompts], length),
        stacked([ids([lexeme(word) for word in p.words]) for p in prompts], length),
        floats([p.word_features for p in prompts], length),
        floats([np.ones(len(p.words)) for p in prompts], length),
        stacked([ids([f"<{name}>" for name in p.names]) for p in prompts], size),
        floats([p.slot_vectors for p in prompts], size),
        floats([p.slot_features for p in prompts], size),
        floats([p.links for p in prompts], size, length),
    )


def lexeme(word: str) -> str:
    """A word's entry in the vocabulary. Numbers differ only by their length."""
    return "0" * min(len(word), 5) if word[:1].isdigit() else word


def pad_steps(
    rows: Sequence[Sequence[tuple[int, Node] | None]], width: int, choices: int, flags: tuple[int, int]
) -> Steps:
    """Each row is the slot that was chosen last with the node that it led to. `flags` is as a Policy has it."""
    shape = (len(rows), width)
    previous, binds = np.full(shape, -1, np.int32), np.full(shape, -1, np.int32)
    state = np.zeros((*shape, flags[0]), np.uint8)
    slots = np.full((*shape, choices), -1, np.int32)
    features = np.zeros((*shape, choices, flags[1]), np.uint8)
    live = [(q, w, *row) for q, group in enumerate(rows) for w, row in enumerate(group) if row]
    if live:
        qs, ws, last, nodes = zip(*live, strict=True)
        previous[qs, ws], binds[qs, ws] = last, [node.binds for node in nodes]
        state[qs, ws] = np.frombuffer(b"".join([node.state for node in nodes]), np.uint8).reshape(len(live), -1)
        counts = np.zeros(shape, np.int32)
        counts[qs, ws] = [len(node.choices) for node in nodes]
        valid = np.arange(choices) < counts[..., None]
        slots[valid] = [slot for node in nodes for slot in node.choices]
        features[valid] = np.frombuffer(b"".join([node.features for node in nodes]), np.uint8).reshape(-1, flags[1])
    return Steps(previous, binds, state, slots, features)
