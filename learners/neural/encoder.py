"""A small BERT, written once for running and for training. Its pretrained weights are MiniLM's."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from learners.neural.layers import Array, Compute, Weights, attention

HEADS, WIDTH, POSITIONS = 12, 384, 512
_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mixed": "attention.output.dense",
    "inner": "intermediate.dense",
    "output": "output.dense",
}


def pretrained(source: str) -> tuple[Weights, Array, list[str]]:
    """The layers, the pieces' vectors and the pieces. It downloads them once, and needs the [train] extra."""
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    theirs = load_file(hf_hub_download(source, "model.safetensors"))
    places = theirs["embeddings.position_embeddings.weight"] + theirs["embeddings.token_type_embeddings.weight"][0]
    weights, norms = {"places": places}, {"norm": "embeddings"}
    for n in range(sum(name.endswith("query.bias") for name in theirs)):
        norms |= {f"{n}.mixed.norm": f"encoder.layer.{n}.attention.output", f"{n}.norm": f"encoder.layer.{n}.output"}
        for ours, name in _PARTS.items():
            weights[f"{n}.{ours}.w"] = np.ascontiguousarray(theirs[f"encoder.layer.{n}.{name}.weight"].T)
            weights[f"{n}.{ours}.b"] = theirs[f"encoder.layer.{n}.{name}.bias"]
    for ours, name in norms.items():
        weights |= {f"{ours}.w": theirs[f"{name}.LayerNorm.weight"], f"{ours}.b": theirs[f"{name}.LayerNorm.bias"]}
    pieces = Path(hf_hub_download(source, "vocab.txt")).read_text(encoding="utf-8").split("\n")[:-1]
    return weights, theirs["embeddings.word_embeddings.weight"], pieces


def encode(compute: Compute, weights: Weights, vectors: Array, present: Array) -> Array:
    """[batch, time, width] of pieces' vectors gives the same in context. `present` is 0 for padding."""
    xp, (count, length, _) = compute.xp, vectors.shape

    def normed(name: str, x: Array) -> Array:
        x = x - xp.mean(x, axis=-1, keepdims=True)
        return x / xp.sqrt(xp.mean(x * x, axis=-1, keepdims=True) + 1e-12) * weights[f"{name}.w"] + weights[f"{name}.b"]

    def dense(name: str, x: Array) -> Array:
        flat = compute.rough_dot(x.reshape(count * length, -1), weights[f"{name}.w"]) + weights[f"{name}.b"]
        return flat.reshape(count, length, -1)

    def heads(x: Array) -> Array:
        return x.reshape(count, length, HEADS, -1).swapaxes(1, 2).reshape(count * HEADS, length, -1)

    x = compute.drop(normed("norm", vectors + weights["places"][np.minimum(np.arange(length), POSITIONS - 1)]), 0.1)
    for n in range(sum(name.endswith("query.b") for name in weights)):
        query, key, value = (heads(dense(f"{n}.{part}", x)) for part in ("query", "key", "value"))
        mixed = attention(xp, query, key, xp.repeat(present, HEADS, axis=0)) @ value
        mixed = mixed.reshape(count, HEADS, length, -1).swapaxes(1, 2).reshape(x.shape)
        x = normed(f"{n}.mixed.norm", x + dense(f"{n}.mixed", mixed))
        inner = dense(f"{n}.inner", x)
        inner = inner * (0.5 + 0.5 * xp.tanh(0.7978846 * inner * (1 + 0.044715 * inner * inner)))
        x = normed(f"{n}.norm", x + dense(f"{n}.output", inner))
    return x


def pieces_of(word: str, known: Mapping[str, int]) -> list[int]:
    """A lower-case word as the longest known pieces, from its start. Marks within it stand alone."""
    found, at = [], 0
    while at < len(word):
        joins = "##" if at and word[at - 1].isalnum() and word[at].isalnum() else ""
        end = next((end for end in range(min(len(word), at + 20), at, -1) if joins + word[at:end] in known), None)
        found.append(known["[UNK]" if end is None else joins + word[at:end]])
        at = end or at + 1
    return found


def as_bytes(weights: Weights) -> Weights:
    """Each large matrix as whole numbers of one byte, with a scale for each row."""
    small = {}
    for name, array in weights.items():
        if array.size < 100_000:
            small[name] = array
        else:
            scale = small[f"{name}.scale"] = np.abs(array).max(axis=1, keepdims=True) / 127 + np.float32(1e-12)
            small[name] = np.round(array / scale).astype(np.int8)
    return small


def from_bytes(small: Weights) -> Weights:
    return {name: a * small[f"{name}.scale"] if a.dtype == np.int8 else a for name, a in small.items()}
