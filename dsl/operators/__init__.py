"""Importing this package declares every operator."""

from dsl.operators import (
    actions,
    appearance,
    arithmetic,
    comparisons,
    conditions,
    descriptions,
    errands,
    navigation,
    records,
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
    "comparisons",
    "conditions",
    "descriptions",
    "errands",
    "navigation",
    "records",
    "relations",
    "request",
    "sets",
    "superlatives",
    "tables",
    "values",
]
