"""Text for a screen. Textual takes a bare string for markup, so whatever came from a page or a person passes here."""

from __future__ import annotations

from textual.content import Content

from tutor.printing import plain
from tutor.widgets.layout import wrap

FAINT = "$foreground 60%"
_EIGHTHS = " ▏▎▍▌▋▊▉█"


def safe(text: str, style: str = "") -> Content:
    shown = "\n".join(map(plain, text.split("\n")))
    return Content.styled(shown, style) if style else Content(shown)


def share(p: float, cells: int = 0) -> Content:
    """A probability, with a bar if it is given room. Rounding never makes it certain or impossible."""
    number = "<1%" if 0 < p < 0.005 else ">99%" if 0.995 <= p < 1 - 1e-9 else f"{p:.0%}"
    bar = "".join(_EIGHTHS[max(0, min(8, round(8 * (p * cells - cell))))] for cell in range(cells))
    return Content.assemble((f"{number:>4} ", "bold"), (f"{bar} " if cells else "", "$primary"))


def hanging(margin: Content, text: str, style: str, width: int, below: Content | None = None) -> Content:
    """Text wrapped beside a margin. Its further lines stand beside `below`, or else beside blanks."""
    first, *rest = wrap(plain(text), width - margin.cell_length) or [""]
    below = below or Content(" " * margin.cell_length)
    return Content("\n").join([margin + safe(first, style), *(below + safe(line, style) for line in rest)])


def keys(*pairs: tuple[str, str]) -> Content:
    """Keys with what they do, as the footer shows them."""
    return Content("  ").join(Content.assemble((key, "bold $text-accent"), " ", safe(does)) for key, does in pairs)
