"""The results file."""

import csv
import io
import random
import re

import openpyxl
import pytest

from sessions.results import Result, render

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1", "\r=1", '"=1', "＝1", "a;=1", "a,=1", "a\n=1", "-1+A1"]


def table(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


def test_each_row_has_its_status_inputs_outputs_and_reason():
    results = [Result(2, "unsure", {}, 0.5, "No Bo"), Result(1, "done", {"total": "-41.50"}, 0.25)]
    assert table(render(results, [{"who": "Zoë"}, {"who": "Bo"}, {"who": "Cy"}], ".csv")) == [
        ["row", "status", "who", "total", "reason", "seconds"],
        ["1", "done", "Zoë", "-41.50", "", "0.25"],
        ["2", "unsure", "Bo", "", "No Bo", "0.50"],
        ["3", "not run", "Cy", "", "", ""],
    ]


def test_a_list_takes_a_line_for_each_item():
    result = Result(1, "done", {"shop": "North", "name": ["a", "b"], "price": ["1", "2"]})
    assert [line[2:5] for line in table(render([result], [{}], ".tsv"), "\t")] == [
        ["shop", "name", "price"],
        ["North", "a", "1"],
        ["North", "b", "2"],
    ]


def test_a_name_that_is_taken_is_told_apart():
    header = table(render([Result(1, "done", {"status": "Paid"})], [{"row": "7"}], ".csv"))[0]
    assert header == ["row", "status", "row (input)", "status (output)", "reason", "seconds"]


@pytest.mark.parametrize("written", ",;\t")
@pytest.mark.parametrize("opened", ",;\t")
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(written, opened):
    draw = random.Random(1)
    texts = FORMULAS + ["".join(draw.choices('=+-@",;\t\r\n A1', k=draw.randint(1, 6))) for _ in range(3000)]
    results = [Result(n, "failed", {"=out": text, "list": [text]}, 0, text) for n, text in enumerate(texts, 1)]
    data = render(results, [{"+in": text} for text in texts], ".csv", written)
    for cell in (cell for line in table(data, opened) for cell in line):
        # Opened with the wrong separator, a negative number runs on into the next cell.
        assert not re.match(r" *=|@|[+-](?!\d[\d.,]*(?:$|[,;\t\"]))", cell), cell


def test_a_workbook_holds_only_text():
    results = [Result(n, "done", {"seen": text}) for n, text in enumerate(["=1+1", "00123", "#N/A", "a\x00b"], 1)]
    sheet = openpyxl.load_workbook(io.BytesIO(render(results, [{}] * 4, ".xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet["C"][1:]] == [
        (text, "s") for text in ("=1+1", "00123", "#N/A", "a\ufffdb")
    ]
