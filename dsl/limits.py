"""The stated limits. Each is set well above real use, and input past one is refused at once."""

from dsl.errors import LimitError

ELEMENTS = 200_000
SENTENCE_CHARACTERS = 1_000
REQUEST_CHARACTERS = 10_000
FORM_DEPTH = 40
ROWS = 100_000
LOOP_PASSES = 1_000


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"There are {count:,} {what}; tutor takes at most {limit:,}.")
