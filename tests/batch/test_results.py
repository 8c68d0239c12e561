"""The results file."""

import csv
import io
import random
import re

import openpyxl
import pytest

from sessions.results import Result, render
from sessions.sheets import read_sheet

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1", "\r=1", '"=1', "＝1", "a;=1", "a,=1", "a\n=1", "-1+A1"]


def table(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


def test_each_row_has_its_status_inputs_outputs_and_reason():
    results = [Result(2, "unsure", {}, 0.5, "No Bo"), Result(1, "done", {"total": "-41.50"}, 0.25, skipped=True)]
    assert table(render(results, [{"who": "Zoë"}, {"who": "Bo"}, {"who": "Cy"}], ".csv", batch="May")) == [
        ["row", "status", "who", "total", "reason", "seconds", "skipped", "tutor batch"],
        ["1", "done", "Zoë", "-41.50", "", "0.25", "yes", "May"],
        ["2", "unsure", "Bo", "", "No Bo", "0.50", "no", "May"],
        ["3", "not run", "Cy", "", "", "", "", "May"],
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
    assert header[:6] == ["row", "status", "row (input)", "status (output)", "reason", "seconds"]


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


def test_an_output_that_is_too_long_for_a_cell_goes_on_in_further_columns():
    text = "".join(f"{n} " for n in range(15_000))
    data = render([Result(1, "done", {"terms": text})], [{}], ".xlsx")
    cells = dict(zip(*openpyxl.load_workbook(io.BytesIO(data)).active.values, strict=True))
    assert cells["terms"] + cells["terms (part 2)"] + cells["terms (part 3)"] == text


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_a_results_file_reads_back_as_the_rows_that_it_is_of(tmp_path, suffix):
    draw = random.Random(suffix)
    texts = ["".join(draw.choices("=+-@'\",;\t\n A1", k=draw.randint(1, 6))) + "x" for _ in range(500)]
    inputs = [{"status": text, "who": "Total"} for text in [*texts, "twice", "twice"]]
    results = [Result(n, "done", {"who": ["a", "b"]}) for n in range(1, 400)]
    (path := tmp_path / f"rows.results{suffix}").write_bytes(render(results, inputs, suffix, batch="May"))
    sheet = read_sheet(path, ["status", "who", "row"])
    assert (sheet.rows, sheet.batch, sheet.others) == (inputs, "May", ())
