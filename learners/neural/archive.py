"""Named arrays in an npz file, never pickled, with a record of plain data beside them."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from dsl.errors import TutorError
from learners.neural.layers import Weights

_RECORD = "record.json"


def save(path: Path, arrays: Weights, record: Mapping[str, Any]) -> None:
    """Replace the file in one step, so that an interrupted save leaves the one before."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.part")
    with unfinished.open("wb") as file:
        np.savez_compressed(
            file, allow_pickle=False, **arrays | {_RECORD: np.frombuffer(json.dumps(record).encode(), np.uint8)}
        )
    unfinished.replace(path)


def load(path: Path) -> tuple[Weights, dict[str, Any]]:
    """The arrays, with half precision widened to single, and the record."""
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        record = json.loads(arrays.pop(_RECORD).tobytes())
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise TutorError(f"The weights in {path} cannot be read: {error}") from error
    return {name: a.astype(np.float32) if a.dtype == np.float16 else a for name, a in arrays.items()}, record
