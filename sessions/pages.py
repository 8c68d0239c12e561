"""A page as it is stored: what identifies it in the clear, and its elements packed.

The packed bytes are one zlib stream: a line of JSON with the strings and options, then each column as little-endian
64-bit integers. A number column holds the differences between neighbours, and the bytes of all columns are
transposed, since both make long runs.
"""

from __future__ import annotations

import hashlib
import zlib

import msgspec
import numpy as np

from dsl import limits
from dsl.page import NUMBER_COLUMNS, STRING_COLUMNS, Dialog, Page, derived
from dsl.tasks import Record

_INTEGER = np.dtype("<i8")
_UNPACKED_BYTES = 2_000 * limits.ELEMENTS


class PageRecord(Record, frozen=True):
    elements: int
    url: str = ""
    title: str = ""
    request: str = ""
    dialog: Dialog | None = None
    packed: bytes = b""


class _Header(Record, frozen=True):
    columns: list[str]
    strings: list[str]
    options: dict[int, tuple[str, ...]]


@derived
def packed(page: Page) -> tuple[str, PageRecord]:
    """The page's record, and a key that equal pages share."""
    names = [*STRING_COLUMNS, *NUMBER_COLUMNS]
    rows = [np.diff(page[name], prepend=0) if name in NUMBER_COLUMNS else page[name] for name in names]
    planes = np.array(rows, _INTEGER).reshape(-1, 1).view(np.uint8).T
    header = msgspec.json.encode(_Header(names, list(page.strings), dict(page.options)))
    data = zlib.compress(header + b"\n" + planes.tobytes())
    record = PageRecord(len(page), page.url, page.title, page.request, page.dialog, data)
    return hashlib.blake2b(msgspec.json.encode(record), digest_size=8).hexdigest(), record


def unpacked(record: PageRecord) -> Page:
    """Raises ValueError if the record is damaged."""
    stream = zlib.decompressobj()
    try:
        line, _, data = stream.decompress(record.packed, _UNPACKED_BYTES).partition(b"\n")
        header = msgspec.json.decode(line, type=_Header)
    except (zlib.error, msgspec.DecodeError) as error:
        raise ValueError(f"a page cannot be unpacked ({error})") from error
    size = len(header.columns) * record.elements
    if not stream.eof or len(data) != size * _INTEGER.itemsize:
        raise ValueError("a page is cut short")
    planes = np.frombuffer(data, np.uint8).reshape(_INTEGER.itemsize, size)
    rows = planes.T.copy().view(_INTEGER).astype(np.int64).reshape(len(header.columns), record.elements)
    # A column that was added to pages after this one was stored is blank.
    blanks = dict.fromkeys(STRING_COLUMNS, 0) | NUMBER_COLUMNS
    columns = {name: np.full(record.elements, blank, np.int64) for name, blank in blanks.items()}
    for name, row in zip(header.columns, rows, strict=True):
        columns[name] = np.cumsum(row) if name in NUMBER_COLUMNS else row.copy()
    page = Page(header.strings, columns, header.options, record.url, record.title, record.request, record.dialog)
    _check(page)
    return page


def _check(page: Page) -> None:
    row = np.arange(len(page))
    in_range = all(((page[name] >= 0) & (page[name] < len(page.strings))).all() for name in STRING_COLUMNS)
    a_tree = ((page["parent"] >= -1) & (page["parent"] < row) & (page["end"] > row) & (page["end"] <= len(page))).all()
    if not (in_range and a_tree):
        raise ValueError("a page's elements do not form a tree")
