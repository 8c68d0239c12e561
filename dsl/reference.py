"""The language's reference page, made from the operators' declarations: `python -m dsl.reference > docs/dsl.md`."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from itertools import groupby

import dsl.operators  # noqa: F401
from dsl.forms import OPERATORS, Operator

_OPENING = """# The language of forms

<!-- Made by `python -m dsl.reference > docs/dsl.md`. Edit the operators, not this page. -->

A form says what a step does and how its target is found. The notebook shows it under its English, a session stores
it as text, and `/pin` takes one that you write.

```
click(the(text("Edit") & same_row(text($customer) & column("Customer"))))
type(the(label("Due")), date($due, "dmy", "%Y-%m-%d"))
read(the(column("Name") & in_rows(argmax(rows("Amount"), "Amount"))), "name")
```

An action takes a target, which is a set of elements under `the`, `any` or `every`. `a & b` is the elements in both
sets, `$name` is an input or something read earlier, and texts are in JSON's quotes. Texts are compared without case,
typographic variants or a caption's trailing `:` and `*`. A form that has no value on a page votes for no action.

| Type | What it is |
| --- | --- |
| action | something to do |
| target | elements with a quantifier |
| elements | a set of the page's elements |
| text | a literal, or a form that gives one |
| list | several texts |
| rows | some rows of an HTML table, an ARIA grid or a run of cards |
| truth | the condition of a loop or a branch |
| word, integer | a literal that picks a case of its operator |
"""


def _lines() -> Iterator[str]:
    yield _OPENING
    by_module = sorted(OPERATORS.values(), key=lambda operator: operator.run.__module__)
    for module, operators in groupby(by_module, lambda operator: operator.run.__module__):
        summary = (import_module(module).__doc__ or "").split("\n\n")[0]
        yield f"## {module.rpartition('.')[2].title()}\n\n{' '.join(summary.split())}\n"
        yield "| Operator | Gives | Meaning |\n| --- | --- | --- |"
        yield from map(_row, operators)
        yield ""


def _row(operator: Operator) -> str:
    takes = ", ".join(kind.value for kind in operator.takes)
    takes += f"[, {', '.join(kind.value for kind in operator.more)}]" if operator.more else ""
    return f"| `{operator.name}({takes})` | {operator.gives.value} | {operator.summary} |"


def reference() -> str:
    return "\n".join(_lines())


if __name__ == "__main__":
    print(reference(), end="")
