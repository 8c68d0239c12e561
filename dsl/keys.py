"""Keys of a keyboard that is not Latin."""

# Shortcuts go by a key's place, and on these layouts its letter says which place that is.
PLACES = dict(zip("йцукенгшщзфывапролдячсмитьі", "qwertyuiopasdfghjklzxcvbnms", strict=True))
PLACES |= dict(zip("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm", strict=True))
PLACES |= dict(zip("קראטוןםפשדגכעיחלךזסבהנמצ", "ertyuiopasdfghjklzxcvbnm", strict=True))


def in_place(name: str) -> str:
    """A shortcut by the letter that a US keyboard has in its key's place: Control+ы is Control+s."""
    held, _, key = name.rpartition("+")
    return f"{held}+{PLACES[key.lower()]}" if held not in ("", "Shift") and key.lower() in PLACES else name
