"""A Neural Symbolic Machine, trained by Memory Augmented Policy Optimization from denotations alone."""

from __future__ import annotations

from pathlib import Path

from learners.mapo.network import Policy
from learners.mapo.pages.backend import Mapo
from learners.mapo.tables.asking import Answer, ask
from learners.training import weights

__all__ = ["Answer", "ask", "load"]


def load(name: str, path: Path | None = None) -> Mapo:
    return Mapo(name, Policy.load(path or weights(name)))
