"""Importing this package declares every operator."""

from dsl.operators import (
    actions,
    appearance,
    conditions,
    descriptions,
    navigation,
    relations,
    request,
    sets,
    superlatives,
    tables,
    values,
)

__all__ = [
    "actions",
    "appearance",
    "conditions",
    "descriptions",
    "navigation",
    "relations",
    "request",
    "sets",
    "superlatives",
    "tables",
    "values",
]
