"""Tables for Jupyter. Every cell is escaped, since it may be a page's text."""

from collections.abc import Iterable
from html import escape

# Else MathJax typesets whatever lies between the dollar signs of two inputs.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"


def table(heads: Iterable[str], rows: Iterable[Iterable[object]], caption: str = "") -> str:
    def row(tag: str, cells: Iterable[object]) -> str:
        return (
            "<tr>" + "".join(f'<{tag} style="text-align:left">{escape(str(cell))}</{tag}>' for cell in cells) + "</tr>"
        )

    title = f"<caption>{escape(caption)}</caption>" if caption else ""
    body = "".join(row("td", cells) for cells in rows)
    return f'<table class="{_NO_MATHS}">{title}<thead>{row("th", heads)}</thead><tbody>{body}</tbody></table>'
