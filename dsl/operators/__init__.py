"""Importing this package declares every operator."""

from dsl.operators import (
    actions,
    appearance,
    arithmetic,
    conditions,
    descriptions,
    errands,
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
    "arithmetic",
    "conditions",
    "descriptions",
    "errands",
    "navigation",
    "relations",
    "request",
    "sets",
    "superlatives",
    "tables",
    "values",
]
