"""Learning from Explained Demonstrations (Srivastava et al., ACL 2020): `led`, and `led-syntax` with its HMM."""

from __future__ import annotations

from pathlib import Path

from learners.led.lexicon import Lexicon
from learners.led.model import Led
from learners.training import weights

__all__ = ["Led", "load"]


def load(name: str, path: Path | None = None) -> Led:
    return Led(name, Lexicon.load(path or weights(name)))
