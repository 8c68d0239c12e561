"""Frozen word vectors: they say what a word is about, and cannot tell it from its opposite."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from learners.neural import archive

PATH = Path(__file__).with_name("vectors.npz")
WIDTH = 96
Floats = NDArray[np.float32]


@cache
def _table() -> tuple[dict[str, int], Floats]:
    arrays, record = archive.load(PATH)
    rows = np.vstack([np.zeros(WIDTH, np.float32), arrays["vectors"].astype(np.float32)])
    return {word: row for row, word in enumerate(record["words"], 1)}, unit(rows)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-6))
    return scaled


def _row(word: str, rows: dict[str, int]) -> int:
    """An unknown word stands for its longest known beginning, which covers most inflections."""
    if word in rows:
        return rows[word]
    return next((rows[word[:n]] for n in range(min(len(word), 20) - 1, 3, -1) if word[:n] in rows), 0)


def word_vectors(words: Sequence[str]) -> Floats:
    """A unit vector for each lower-case word; zeros for one that is unknown."""
    rows, table = _table()
    return table[[_row(word, rows) for word in words]]


def phrase_vector(words: Sequence[str]) -> Floats:
    return unit(word_vectors(words).sum(axis=0))
