"""Rebuilds the shipped word vectors from the sentence encoder: `python -m learners.neural.distil`.

Each whole word of the encoder's vocabulary is encoded alone, and the principal components are kept as bytes.
"""

from __future__ import annotations

import numpy as np

from learners.neural import archive, encoder, vectors
from learners.neural.layers import NUMPY

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"


def distil() -> None:
    weights, table, vocabulary = encoder.pretrained(SOURCE)
    kept = [i for i, word in enumerate(vocabulary) if word.isascii() and word.isalnum()]
    first, last = vocabulary.index("[CLS]"), vocabulary.index("[SEP]")
    parts = np.array_split(np.array([[first, i, last] for i in kept]), 100)
    means = [encoder.encode(NUMPY, weights, table[part], np.ones(part.shape)).mean(axis=1) for part in parts]
    encoded = vectors.unit(np.vstack(means))
    encoded -= encoded.mean(axis=0)
    axes = np.linalg.eigh(encoded.T @ encoded)[1][:, ::-1][:, : vectors.WIDTH]
    reduced = encoded @ axes
    small = np.round(63 * reduced / np.abs(reduced).max(axis=1, keepdims=True)).astype(np.int8)
    record = {"words": [vocabulary[i] for i in kept], "credit": f"Distilled from {SOURCE} (Apache-2.0)."}
    archive.save(vectors.PATH, {"vectors": small}, record)


if __name__ == "__main__":
    distil()
