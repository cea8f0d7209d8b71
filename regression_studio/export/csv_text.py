"""Columns as CSV, in which numbers keep every digit and text cannot become a formula."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence

import msgspec
import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.dates import date_text
from regression_studio.data.table import Column
from regression_studio.files import AnyPath, atomic_write
from regression_studio.progress import checkpoint

_BLOCK_CELLS = 20_000
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def write_csv(path: AnyPath, columns: Sequence[Column]) -> None:
    with atomic_write(path) as file:
        if _excel_needs_mark(columns):
            file.write(codecs.BOM_UTF8)
        file.writelines(csv_blocks(columns))


def _excel_needs_mark(columns: Sequence[Column]) -> bool:
    """Unmarked, Excel assumes a legacy encoding, and takes a file that starts with ID for SYLK."""
    groups = (([c.name], c.levels, c.faults.values(), c.spellings.values()) for c in columns)
    is_ascii = all(all(map(str.isascii, texts)) for group in groups for texts in group)
    return not is_ascii or columns[0].name.startswith("ID")


def csv_blocks(columns: Sequence[Column]) -> Iterator[bytes]:
    """The heading line, and then the rows a block at a time, in UTF-8."""
    yield b",".join(_text_cell(column.name) for column in columns) + b"\n"
    count, writers = len(columns[0].values), [_cell_writer(column) for column in columns]
    size = max(_BLOCK_CELLS // len(columns), 20)
    for start in range(0, count, size):
        checkpoint("Writing the table", start / count)
        cells = [write(start, start + size) for write in writers]
        yield b"\n".join(map(b",".join, zip(*cells, strict=True))) + b"\n"


def _text_cell(text: str) -> bytes:
    if _FORMULA.match(text):
        text = "'" + text
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode(errors="replace")


def _cell_writer(column: Column) -> Callable[[int, int], list[bytes]]:
    write = {"number": _numbers, "date": _dates, "text": _labeller(column.levels)}[column.kind]

    def cells(start: int, stop: int) -> list[bytes]:
        values = column.values[start:stop]
        written = write(values)
        if column.spellings:
            for row, text in enumerate(map(column.spellings.get, values.tolist())):
                if text:
                    written[row] = _text_cell(text)
        if column.faults:
            for row in np.flatnonzero(np.isnan(values)).tolist():
                written[row] = _text_cell(column.faults.get(start + row, ""))
        return written

    return cells


def _numbers(values: Floats) -> list[bytes]:
    # JSON's numbers are the shortest that read back exactly, and come ten times faster than repr's.
    text = msgspec.json.encode(values.tolist())[1:-1] + b","
    return text.replace(b"null", b"").replace(b".0,", b",").split(b",")[:-1]


def _dates(values: Floats) -> list[bytes]:
    distinct, places = np.unique(values, return_inverse=True)
    texts = [b"" if np.isnan(years) else date_text(years).encode() for years in distinct.tolist()]
    return [texts[place] for place in places.tolist()]


def _labeller(levels: Sequence[str]) -> Callable[[Floats], list[bytes]]:
    known = {-1: b""}  # filled as needed, since a column of names has a million

    def labels(values: Floats) -> list[bytes]:
        codes = np.nan_to_num(values, nan=-1).astype(np.intp).tolist()
        known.update({code: _text_cell(levels[code]) for code in set(codes).difference(known)})
        return [known[code] for code in codes]

    return labels
