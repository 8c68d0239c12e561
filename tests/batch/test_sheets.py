"""Sheets as people save them give the same rows as clean ones, or a message that names the cause."""

import csv
import io
import random
from datetime import date, datetime, time

import openpyxl
import pytest

from dsl import limits
from dsl.errors import LimitError, TutorError
from sessions.sheets import SheetError, read_sheet

NAMES = ["customer", "order", "start_url"]
CLEAN = "customer,order\nZoë Müller,00123\nJosé García,7\n"
ROWS = [{"customer": "Zoë Müller", "order": "00123"}, {"customer": "José García", "order": "7"}]


@pytest.fixture
def read(tmp_path):
    def read(content, worksheet=None):
        path = tmp_path / "rows.csv"
        if isinstance(content, openpyxl.Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sheet(path, NAMES, worksheet)

    return read


def workbook(*lines):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    return book


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows code page": CLEAN.encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "header case and spaces": CLEAN.replace("customer,order", " Customer ,ORDER"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,\n\n"),
    "title": "Orders to ship, March\n\n" + CLEAN,
    "title that is a column's name": "Customer\n" + CLEAN,
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "spaces after commas": CLEAN.replace(",", ", "),
    "repeated header": CLEAN.replace("José", "customer,order\nJosé"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_however_it_was_saved_the_rows_are_the_same(read, content):
    assert read(content).rows == ROWS


def test_one_column_keeps_its_commas(read):
    assert read("customer\nLee, Ann\nBo Lind\n").rows == [{"customer": "Lee, Ann"}, {"customer": "Bo Lind"}]


def test_headings_are_matched_loosely_and_the_rest_are_named(read):
    sheet = read("Start URL,Remarks\nhttp://127.0.0.1/,soon\n")
    assert (sheet.columns, sheet.others) == (("start_url",), ("Remarks",))


def test_a_quoted_value_may_follow_a_space(read):
    assert read('order, customer\n7, "Lee, Ann"\n').rows == [{"customer": "Lee, Ann", "order": "7"}]


@pytest.mark.parametrize("separator", ",;\t")
def test_any_text_survives_quoting(read, separator):
    draw = random.Random(separator)
    rows = [{name: "x" + "".join(draw.choices("ab ,;\t|\"'\né東0", k=8)) for name in NAMES[:2]} for _ in range(200)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([NAMES[:2], *(row.values() for row in rows)])
    assert read(text.getvalue()).rows == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("customer,order\n", "a header but no rows"),
        ("customer,Customer\nAnn,Bo\n", "more than one column called 'customer'"),
        ("customer,order\nLee, Ann,7\n", "line 2 has more cells than the header"),
        ('customer,order\nAnn,1\n"Bo,2\nCy,3\n', "line 3 has a stray or unclosed quote"),
        ("customer,order\nAnn,1.23457E+11\n", r"line 2 has 1.23457E\+11 for 'order'"),
        ("customer,order\nAnn,#REF!\n", "line 2 has #REF! for 'order'"),
        ("customer,order\nAnn\x1b[0m,1\n", "line 2 has a control character"),
        ("customer,order\nAnn,1\nBo,2\nTotal,3\n", "line 4 looks like totals"),
        ("customer,order\n,(kg)\nAnn,1\n", "line 2 looks like units"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as XLSX or CSV"),
        (b"PK\x03\x04 cut short", "damaged workbook"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(SheetError, match=cause):
        read(content)


def test_a_sheet_with_no_header_is_not_quoted(read):
    with pytest.raises(SheetError, match="no line of it is a header") as refusal:
        read("ann,hunter2\nbo,swordfish\n")
    assert "hunter2" not in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TutorError, match=r"absent\.csv cannot be read"):
        read_sheet(tmp_path / "absent.csv", NAMES)


def test_too_many_rows_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 10)
    with pytest.raises(LimitError, match="12 rows"):
        read("customer\n" + "Ann\n" * 12)


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        ("00123", "@", "00123"),
        (123, "00000", "00123"),
        (21340001, "00000-0000", "02134-0001"),
        (41.5, "#,##0.00", "41.50"),
        (1234.567, '"$"#,##0.00', "1234.567"),
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931, "General", "4006381333931"),
        (-7.0, "General", "-7"),
        (0.15, "0%", "15%"),
        (True, "General", "TRUE"),
        (date(2024, 3, 4), "dd/mm/yyyy", "2024-03-04"),
        (datetime(2024, 3, 4, 9, 30), "yyyy-mm-dd h:mm", "2024-03-04T09:30"),
        (time(9, 5), "h:mm AM/PM", "09:05"),
    ],
)
def test_a_workbook_cell_becomes_the_text_that_was_meant(read, value, style, text):
    book = workbook(["order"], [value])
    book.active["A2"].number_format = style
    assert read(book).rows == [{"order": text}]


def test_a_formula_that_was_never_calculated_is_not_a_blank(read):
    with pytest.raises(SheetError, match="line 2"):
        read(workbook(["customer", "order"], ["Ann", "=1+1"]))


def test_the_worksheet_with_the_columns_is_found_and_two_need_a_choice(read):
    book = workbook(["Read me first"])
    for title in ("March", "April"):
        sheet = book.create_sheet(title)
        sheet.append(["customer"])
        sheet.append([f"Ann in {title}"])
        if title == "March":
            assert read(book).rows == [{"customer": "Ann in March"}]
    with pytest.raises(SheetError, match=r"March, April .* --sheet"):
        read(book)
    assert read(book, "April").rows == [{"customer": "Ann in April"}]
    with pytest.raises(SheetError, match="no worksheet called 'May'"):
        read(book, "May")


def test_rows_that_a_filter_hides_are_neither_run_nor_dropped_in_silence(read):
    book = workbook(["customer"], ["Ann"], ["Bo"], ["Cy"])
    book.active.row_dimensions[3].hidden = True
    with pytest.raises(SheetError, match="line 3 is hidden"):
        read(book)


def test_a_merged_cell_gives_its_value_to_each_of_its_rows(read):
    book = workbook(["Orders"], ["customer", "order"], ["Ann", "1"], [None, "2"], ["Bo", "3"])
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("A3:A4")
    assert [row["customer"] for row in read(book).rows] == ["Ann", "Ann", "Bo"]
