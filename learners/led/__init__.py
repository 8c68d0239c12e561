"""Learning from Explained Demonstrations (Srivastava et al., ACL 2020)."""

from learners.led.model import Led


def load(name: str) -> Led:
    return Led(name)
