"""Rebuilds the shipped word vectors from a sentence encoder: `python -m learners.neural.distil`.

It needs huggingface-hub and safetensors.
Each whole word of the encoder's vocabulary is encoded alone, and the principal components are kept as bytes.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from learners.neural import archive, vectors
from learners.neural.layers import Array, Weights, attention

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = 6
HEADS = 12


def _encode(weights: Weights, tokens: Array) -> Array:
    """BERT's forward pass over sequences of one length, averaged over their tokens."""
    count, length = tokens.shape

    def linear(name: str, x: Array) -> Array:
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normed(name: str, x: Array) -> Array:
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def heads(x: Array) -> Array:
        return x.reshape(count, length, HEADS, -1).swapaxes(1, 2).reshape(count * HEADS, length, -1)

    x = weights["embeddings.word_embeddings.weight"][tokens] + weights["embeddings.token_type_embeddings.weight"][0]
    x = normed("embeddings", x + weights["embeddings.position_embeddings.weight"][:length]).reshape(count * length, -1)
    for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
        query, key, value = (heads(linear(f"{layer}.attention.self.{part}", x)) for part in ("query", "key", "value"))
        mixed = attention(np, query, key, np.ones(key.shape[:2])) @ value
        mixed = mixed.reshape(count, HEADS, length, -1).swapaxes(1, 2).reshape(x.shape)
        x = normed(f"{layer}.attention.output", x + linear(f"{layer}.attention.output.dense", mixed))
        inner = linear(f"{layer}.intermediate.dense", x)
        inner *= 0.5 + 0.5 * np.tanh(0.7978846 * inner * (1 + 0.044715 * inner * inner))
        x = normed(f"{layer}.output", x + linear(f"{layer}.output.dense", inner))
    return x.reshape(count, length, -1).mean(axis=1)


def distil() -> None:
    weights = load_file(hf_hub_download(ENCODER, "model.safetensors"))
    vocabulary = Path(hf_hub_download(ENCODER, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    kept = [i for i, word in enumerate(vocabulary) if word.isascii() and word.isalnum()]
    first, last = vocabulary.index("[CLS]"), vocabulary.index("[SEP]")
    tokens = np.array([[first, i, last] for i in kept])
    encoded = vectors.unit(np.vstack([_encode(weights, part) for part in np.array_split(tokens, 100)]))
    encoded -= encoded.mean(axis=0)
    axes = np.linalg.eigh(encoded.T @ encoded)[1][:, ::-1][:, : vectors.WIDTH]
    reduced = encoded @ axes
    small = np.round(63 * reduced / np.abs(reduced).max(axis=1, keepdims=True)).astype(np.int8)
    record = {"words": [vocabulary[i] for i in kept], "credit": f"Distilled from {ENCODER} (Apache-2.0)."}
    archive.save(vectors.PATH, {"vectors": small}, record)


if __name__ == "__main__":
    distil()
