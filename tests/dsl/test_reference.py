import re
from pathlib import Path

from dsl.forms import OPERATORS
from dsl.reference import reference
from dsl.syntax import parse

PAGE = Path(__file__).parents[2] / "docs" / "dsl.md"


def test_the_reference_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == reference(), "run: python -m dsl.reference > docs/dsl.md"


def test_its_examples_parse_and_every_operator_is_described():
    (examples,) = re.findall(r"```\n(.+?)```", reference(), re.DOTALL)
    assert [str(parse(line)) for line in examples.splitlines()] == examples.splitlines()
    assert [name for name, operator in OPERATORS.items() if not operator.summary] == []
