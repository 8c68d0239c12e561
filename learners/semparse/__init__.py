"""The paper's supervised baseline: a sequence-to-sequence parser with attention and copying (Jia and Liang, 2016)."""

from __future__ import annotations

from pathlib import Path

from learners.semparse.backend import SemParse
from learners.semparse.parser import Parser
from learners.training import weights


def load(name: str, path: Path | None = None) -> SemParse:
    return SemParse(name, Parser.load(path or weights(name)))
