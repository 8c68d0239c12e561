"""The cells of an XLSX workbook as text: numbers with the zeros that their format shows, and dates in ISO form."""

from __future__ import annotations

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any
from xml.etree.ElementTree import iterparse
from zipfile import BadZipFile

import openpyxl
from openpyxl.styles.numbers import is_datetime
from openpyxl.worksheet.cell_range import CellRange

from sessions.sheets import Line, SheetError

DAMAGE = (BadZipFile, KeyError, OSError, SyntaxError, ValueError)
UNCALCULATED = "#VALUE!"


def worksheets(data: bytes) -> dict[str, Callable[..., Iterator[Line]]]:
    """For each visible worksheet, by title, a function that reads its lines. Without `strict` it is only a glance."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that do not matter here
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
            )
    except DAMAGE as error:
        raise SheetError("it is an old, protected or damaged workbook. Save it as XLSX or CSV.") from error
    visible = (sheet for sheet in values.worksheets if sheet.sheet_state == "visible")
    return {sheet.title: partial(_lines, sheet, formulas[sheet.title]) for sheet in visible}


def _lines(values: Any, formulas: Any, *, strict: bool) -> Iterator[Line]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs declare a smaller size than they wrote
    try:
        hidden, merged = _layout(values) if strict else (set(), {})
        above: list[str] = []
        for number, (cells, sources) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
            # A formula that no spreadsheet has calculated has no stored value, and must not pass for a blank.
            texts = [
                UNCALCULATED
                if source.data_type == "f" and cell.value is None and cell.data_type == "n"
                else _text(cell)
                for cell, source in zip(cells, sources, strict=True)
            ]
            for column in merged.get(number, ()):
                texts += [""] * (column - len(texts))
                texts[column - 1] = "".join(above[column - 1 : column])
            if number in hidden and any(texts):
                raise SheetError(
                    f"line {number} is hidden, as by a filter, so it may not be meant to run. "
                    "Show every row, or copy the ones to run to a new worksheet."
                )
            yield number, (above := texts)
    except DAMAGE as error:
        raise SheetError(f"the worksheet {values.title} is damaged.") from error


def _layout(sheet: Any) -> tuple[set[int], dict[int, list[int]]]:
    """The hidden lines, and for each line the columns that are merged with the line above. Both count from 1."""
    hidden, merged = set(), defaultdict(list)
    # openpyxl tells of neither unless it holds the whole workbook in memory.
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}row") and element.get("hidden") in ("1", "true"):
                hidden.add(int(element.get("r", 0)))
            elif element.tag.endswith("}mergeCell"):
                cells = CellRange(element.attrib["ref"])
                for number in range(cells.min_row + 1, cells.max_row + 1):
                    merged[number].append(cells.min_col)
            element.clear()
    return hidden, merged


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, cell.number_format)
        case datetime() if is_datetime(cell.number_format) == "date":
            return value.date().isoformat()
        case datetime() | time():
            return value.isoformat(timespec="seconds" if value.second else "minutes")
        case date():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return str(value)


def _number(value: float, style: str) -> str:
    """Padded as its format shows, but never rounded, grouped or given a currency."""
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)  # a spreadsheet keeps 15 digits
    style = re.sub(r'"[^"]*"|\[[^]]*]|[_*].|\\', "", style.split(";")[0])
    if re.fullmatch(r"0+([- ]0+)+", style) and number == int(number) and len(str(int(number))) <= style.count("0"):
        digits = iter(str(int(number)).zfill(style.count("0")))  # a postcode or a phone number
        return re.sub("0", lambda _: next(digits), style)
    unit = "%" if "%" in style else ""
    whole, _, fraction = f"{abs(number * 100 if unit else number).normalize():f}".partition(".")
    before, _, after = style.upper().partition("E+")[0].partition(".")
    fraction = fraction.ljust(after.count("0"), "0")
    return "-" * (number < 0) + whole.zfill(before.count("0")) + "." * bool(fraction) + fraction + unit
