"""Forms for steps of the corpus, which only the supervised parser learns from.

They are model-labelled: a language model read each step's words beside the forms that are consistent with its action,
and kept one or wrote a better one. A line of ``labels.tsv`` has a step's words, a tab, and its form.
"""

from __future__ import annotations

from pathlib import Path

from dsl.forms import Form
from dsl.syntax import parse


def labels() -> list[tuple[str, Form]]:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    return [(said, parse(form)) for said, form in (line.split("\t") for line in lines)]
