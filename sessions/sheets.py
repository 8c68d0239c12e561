"""A sheet of work: CSV, TSV or XLSX as people save it. Every cell stays text.

The header is the first line that names the most of the expected columns, which also settles the separator and, in a
workbook, the worksheet. Rows count from 1 below it, and blank ones do not count.
"""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from dsl import limits
from dsl.errors import TutorError
from sessions.files import decoded, read_bytes

SEPARATORS = ",;\t|"
TITLE_LINES = 50  # how far down the header may be
# What a spreadsheet leaves of a long number, or of a formula that failed. Neither is what its author meant to enter.
DAMAGED = re.compile(r"\d([.,]\d{1,5})?E\+[1-9]\d|#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)")
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
TOTAL = re.compile(r"(?i)(grand |sub-?)?(totals?|sum) [^a-z\d]*\d[^a-z]*")
UNIT = re.compile(r"[$€£¥%]|[(\[][^\d]{1,12}[)\]]")

Line = tuple[int, list[str]]  # its number in the file, and its cells


class SheetError(TutorError):
    title = "That sheet cannot be used"


@dataclass(frozen=True)
class Sheet:
    rows: list[dict[str, str]]  # by the expected names, as the caller spelt them
    columns: tuple[str, ...]  # the expected names that it has
    others: tuple[str, ...]  # the headings that nothing expected
    separator: str = ","


def column_key(name: str) -> str:
    """What two spellings of one heading share: `Start URL` is `start_url`."""
    return re.sub(r"[\s_\-.:*\ufeff\u200b]+", "", unicodedata.normalize("NFKC", name).casefold())


def read_sheet(path: Path, expected: Collection[str], worksheet: str | None = None) -> Sheet:
    data = read_bytes(path)
    try:
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _from_workbook(data, expected, worksheet)
        return _from_text(decoded(data, str(path)), expected)
    except SheetError as error:
        raise SheetError(f"{path.name}: {error}") from error


def _from_text(text: str, expected: Collection[str]) -> Sheet:
    fits = {mark: _header(_split(text, mark), expected) for mark in SEPARATORS}
    most = max(len(names) for _, names in fits.values())
    faults = []
    # Every separator fits the header of a single column, so there the rows decide.
    for mark, (header, names) in fits.items():
        if len(names) == most:
            written = next((cells for start, cells in _split(text, mark, padded=False) if start == header[0]), [])
            padded = bool(written[1:]) and all(cell.startswith(" ") for cell in written[1:])
            try:
                return _table(_split(text, mark, strict=True, padded=padded), expected, mark)
            except SheetError as fault:
                faults.append(fault)
    raise faults[0]


def _split(text: str, separator: str, *, strict: bool = False, padded: bool = True) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=strict, skipinitialspace=padded)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise SheetError(f"line {start} has a stray or unclosed quote, or a huge cell ({error}).") from error


def _from_workbook(data: bytes, expected: Collection[str], wanted: str | None) -> Sheet:
    from sessions.workbooks import worksheets  # openpyxl is slow to import

    sheets = worksheets(data)
    if wanted is not None:
        if wanted not in sheets:
            raise SheetError(f"it has no worksheet called {wanted!r}, only: {', '.join(sheets)}.")
        return _table(sheets[wanted](strict=True), expected)
    counts = {title: len(_header(lines(strict=False), expected)[1]) for title, lines in sheets.items()}
    best = [title for title, count in counts.items() if count == max(counts.values())]
    if len(best) > 1 and counts[best[0]]:
        raise SheetError(f"the worksheets {', '.join(best)} all have the columns. Choose one with --sheet.")
    return _table(sheets[best[0]](strict=True), expected)


def _header(lines: Iterable[Line], expected: Collection[str]) -> tuple[Line, dict[int, str]]:
    """The header line, and the expected name at each of its positions."""
    keys = {column_key(name): name for name in expected}

    def names(cells: Sequence[str]) -> dict[int, str]:
        found = (cell if cell in expected else keys.get(column_key(cell)) for cell in cells)
        return {i: name for i, name in enumerate(found) if name}

    top = list(islice((line for line in lines if _filled(line[1])), TITLE_LINES))
    header = max(top, key=lambda line: len(set(names(line[1]).values())), default=(0, []))
    # A title may be just the name of a column, as "Customer" above "customer, notes".
    for line in top[top.index(header) + 1 :] if top else ():
        if _filled(header[1]) == 1 < _filled(line[1]) and set(names(line[1]).values()) == {*names(header[1]).values()}:
            header = line
    return header, names(header[1])


def _table(lines: Iterator[Line], expected: Collection[str], separator: str = ",") -> Sheet:
    filled = (line for line in lines if _filled(line[1]))
    top = list(islice(filled, TITLE_LINES))
    (start, headings), names = _header(top, expected)
    if not top:
        raise SheetError("it is empty.")
    if not names:
        # Its first line is not quoted, because without a header that is data, and may hold a password.
        raise SheetError(f"no line of it is a header. Name the columns, from: {', '.join(expected)}.")
    if doubled := [name for name in names.values() if list(names.values()).count(name) > 1]:
        raise SheetError(f"line {start} has more than one column called {doubled[0]!r}.")
    # Sheets that were pasted together repeat the header, and one copied from a chat ends with a fence.
    body = (line for line in chain(top, filled) if line[0] > start and line[1] not in (headings, ["```"]))
    records = list(islice(body, limits.ROWS + 1))
    limits.check(len(records) + sum(1 for _ in body), limits.ROWS, "rows")
    if not records:
        raise SheetError("it has a header but no rows.")
    _check_ends(records)
    rows = [_row(number, cells, names, len(headings)) for number, cells in records]
    others = tuple(cell.strip() for i, cell in enumerate(headings) if i not in names and cell.strip())
    return Sheet(rows, tuple(names.values()), others, separator)


def _check_ends(records: Sequence[Line]) -> None:
    """Units below the header and totals at the foot look like rows, but running them would enter nonsense."""
    first, last = ([cell.strip(" :") for cell in cells if cell.strip()] for _, cells in (records[0], records[-1]))
    if len(records) > 1 and len(first) < len(records[0][1]) and all(map(UNIT.fullmatch, first)):
        raise SheetError(f"line {records[0][0]} looks like units, not a row. Delete it, or move it down if it is one.")
    if len(records) > 2 and TOTAL.fullmatch(" ".join(last)):
        raise SheetError(f"line {records[-1][0]} looks like totals, not a row. Delete it, or move it up if it is one.")


def _row(number: int, cells: list[str], names: dict[int, str], width: int) -> dict[str, str]:
    if _filled(cells[width:]):
        raise SheetError(f"line {number} has more cells than the header. Quote any value that holds the separator.")
    row = {name: cells[i].replace("\r\n", "\n") if i < len(cells) else "" for i, name in names.items()}
    for name, cell in row.items():
        if CONTROL.search(cell):
            raise SheetError(f"line {number} has a control character in {name!r}, which cannot be typed. Remove it.")
        if DAMAGED.fullmatch(cell):
            raise SheetError(
                f"line {number} has {cell} for {name!r}: the spreadsheet has lost that value. "
                "Format the column as text, and enter it again."
            )
    return row


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
