"""What a word means where it stands, for comparing a sentence with a caption."""

from __future__ import annotations

from functools import lru_cache

from dsl.meanings import FUNCTION_WORDS, meaning, meanings

# Without the words that carry no content in a sentence, but do in a caption: "First name", "Next", "Log out".
SLIGHT = FUNCTION_WORDS - set("first next out up off ok okay go one again about now before after".split())


@lru_cache(maxsize=1 << 12)
def senses(said: tuple[str, ...]) -> tuple[str, ...]:
    """Each word's meaning. Both words of "sign in" and the like have that of the pair."""
    found = [meaning(word) for word in said]
    for k in range(len(said) - 1):
        if len(said[k]) <= 4 and len(pair := meanings(f"{said[k]} {said[k + 1]}")) == 1:
            found[k] = found[k + 1] = pair[0]
    return tuple(found)
