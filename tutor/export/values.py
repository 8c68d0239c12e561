"""From a text, a list, some rows or a condition to a Python expression."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from dsl.english import english
from dsl.forms import Form, Scene
from dsl.spans import GAP
from dsl.tasks import Task
from dsl.text import placeholder, shorten
from sessions.session import Session
from tutor.export import tables
from tutor.export.locators import Locators
from tutor.export.source import Inexpressible, Names, comment, literal

PLACEHOLDER = re.compile(placeholder(f"([^{placeholder('')[1]}]*)"))
# A template takes the expressions for the form's arguments.
_TEMPLATES = {
    "quoted": "member(quotations(goal), {0})",
    "number": "member(numbers_in(goal), {0})",
    "ordinal": "ordinal_in(goal)",
    "items": "items({0})",
    "the_item": "only({0})",
    "upper": "{0}.upper()",
    "lower": "{0}.lower()",
    "title": "{0}.title()",
    "unspaced": '"".join({0}.split())',
    "digits": '"".join(filter(str.isdecimal, {0}))',
    "initials": '"".join(word[0] for word in {0}.split())',
    "nth_word": """member({0}.split(), {1}).strip('.,;:!?()"')""",
    "prefix": "{0}[:{1}]",
    "suffix": "{0}[-{1}:]",
    "part": "between({0}, {1}, {2})",
    "join": "({0} + {1})",
    "date": "respell({0}, {1}, {2})",
    "amount": "digits(number({0}), {1})",
    "plus": "digits(number({0}) + number({1}))",
    "minus": "digits(number({0}) - number({1}))",
    "times": "digits(number({0}) * number({1}))",
    "equals": "same_text({0}, {1})",
    "affirmed": "says_yes({0})",
    "less": "is_below({0}, {1})",
    "unless": "not ({0})",
    "either": "any([{0}, {1}])",
    "escaped": "in_address({0})",
    "here": 'page.url.partition("?")[0]',
    "also": "all([{0}, {1}])",
}


@dataclass
class Variables:
    """What a script's expressions may refer to, and which of that they have."""

    session: Session
    lists: frozenset[str]  # the outputs that are read more than once
    names: Names = field(default_factory=Names)
    outputs: set[str] = field(default_factory=set)  # those that an earlier step reads
    parts: dict[str, tuple[str, str]] = field(default_factory=dict)  # by expression: a name, and the line that sets it

    def part(self, example: str, context: str) -> str:
        """The variable for a span of the request. All are worked out first, so a strange request changes nothing."""
        found = f"asked(goal, {literal(_request_pattern(self.session.task, example, context))})"
        name = f"asked_{len(self.parts) + 1}"
        line = f"{name} = {found}  {comment(f'Taught with {shorten(example, 30)}')[0]}"
        return self.parts.setdefault(found, (name, line))[0]

    def text(self, text: str) -> str:
        """A literal, with each secret's parameter in the place of its placeholder."""
        pieces = PLACEHOLDER.split(text)
        if any(name not in self.session.secrets for name in pieces[1::2]):
            raise Inexpressible("a password that only the taught request gave")
        parts = [self.names[p] if k % 2 else literal(p) for k, p in enumerate(pieces) if p]
        return f"({' + '.join(parts)})" if len(parts) > 1 else parts[0] if parts else '""'


@dataclass(frozen=True)
class Expressions:
    variables: Variables
    scenes: Sequence[Scene]
    current: str = "it"
    item: bool = False  # whether this is inside a loop over a list

    @property
    def locators(self) -> Locators:
        return Locators(self.scenes, self.of, self.current, bool(self.variables.session.request_selector))

    def of(self, form: Form | str | int) -> str:
        if not isinstance(form, Form):
            return self.variables.text(form) if isinstance(form, str) else str(form)
        if form.op in tables.OPERATORS:
            return tables.expression(form, self.scenes, self.of)
        if template := _TEMPLATES.get(form.op):
            return template.format(*map(self.of, form.args))
        match form.op, form.args:
            case "input", [str(name)]:
                return self._input(name)
            case "matching", [str(example), str(context)]:
                return self.variables.part(example, context)
            case "listed", [str(example), str(context)]:
                return f"items({self.of(Form('matching', example, context))})"
            case "number_shown", [source]:
                return f'({self.of(Form("text_of", source))} or "0")'
            case "asks", [phrase]:
                return f"containing({self.of(phrase)}).search(goal)"
            case "text_of", [Form() as source]:
                return f"content({self.locators.of(source, 'read')})"
            case "how_many", [Form() as counted]:
                return f"str({self.locators.of(counted)}.count())"
            case "exists", [Form() as sought]:
                return f"{self.locators.of(sought, 'exists')}.count()"
        raise Inexpressible(english(form))

    def _input(self, name: str) -> str:
        if name == "item" and self.item:
            return "item"
        if name in self.variables.outputs:
            return f"outputs[{literal(name)}]" + "[-1]" * (name in self.variables.lists)
        return self.variables.names[name]


def _request_pattern(task: Task, example: str, context: str) -> str:
    """The taught request as a pattern: a group for this span, and a wildcard for each other that the task uses."""
    start = context.index(GAP)
    taught, spans = context.replace(GAP, example, 1), [(start, start + len(example))]
    forms = [reading.form for step in task.steps() for reading in step.readings[:1]]
    forms += [form for node in task.nodes() for name in ("over", "condition") if (form := getattr(node, name, None))]
    for part in (part for form in forms for part in form.walk() if part.op in ("matching", "listed")):
        text, around = map(str, part.args)
        at = around.index(GAP)
        if all(at + len(text) <= begins or at >= ends for begins, ends in spans):
            spans.append((at, at + len(text)))
    pattern, at = "", 0
    for begins, ends in sorted(spans):
        if at and not taught[at:begins].strip():
            raise Inexpressible("two values of the request with no word between them")
        pattern += _escaped(taught[at:begins]) + ("(.+)" if begins == start else ".+")
        at = ends
    return pattern + _escaped(taught[at:].rstrip().removesuffix("."))


def _escaped(text: str) -> str:
    return PLACEHOLDER.sub(".+", re.sub(r"([.^$*+?{}\[\]\\|()])", r"\\\1", re.sub(r"\s+", " ", text)))
