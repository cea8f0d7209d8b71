"""Rows of cells, and splitting text into them."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from regression_studio.data.cells import kind_of
from regression_studio.data.numbers import shapes_of
from regression_studio.data.options import BLANKS
from regression_studio.data.table import Kind
from regression_studio.errors import InputError

GAPS = "  "
"""As a separator: a tab or two spaces or more, so that a cell may hold single spaces."""
ONE_COLUMN = "\x1f"
"""As a separator: none."""

_ALIGNED_CELL = {
    BLANKS: re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|([^ \t]+)'),
    GAPS: re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|([^ \t]+(?: [^ \t]+)*)'),
}
_END = "\x1e"
_cached_kind = lru_cache(maxsize=4096)(kind_of)


class Row(NamedTuple):
    line: int
    """Where it starts in the file or sheet, counted from 1."""
    cells: list[str]
    spaced: bool = False
    """Its commas have a space after them, as in a sentence. Known only for the first rows."""

    def within(self, columns: range) -> "Row":
        return Row(self.line, self.cells[columns.start : columns.stop], self.spaced)

    @property
    def filled(self) -> list[str]:
        return [cell for cell in map(str.strip, self.cells) if cell]

    @property
    def extent(self) -> int:
        """The number of fields, empty trailing ones aside."""
        count = len(self.cells)
        while count and not self.cells[count - 1].strip():
            count -= 1
        return count

    @property
    def has_value(self) -> bool:
        return any(map(is_value, kinds_of(self.cells)))

    @property
    def text(self) -> str:
        return ", ".join(self.filled)


class UnclosedQuote(InputError):
    """The text ended inside quotes. If it was only a piece of the file, more may mend it."""


def kinds_of(cells: list[str]) -> list[Kind | None]:
    return list(map(_cached_kind, shapes_of(list(map(str.strip, cells)))))


def is_value(kind: Kind | None) -> bool:
    return kind in ("number", "date")


def is_aligned(separator: str) -> bool:
    return separator in _ALIGNED_CELL


def split_rows(text: str, separator: str, first_line: int = 1) -> Iterator[Row]:
    """The rows of a text. An empty line gives a row without cells."""
    lines = io.StringIO(text, newline=None).readlines()
    if not is_aligned(separator):
        yield from _delimited(lines, separator, first_line)
        return
    for number, line in enumerate(lines, first_line):
        # A mark at the very end, as after a row of a matrix, separates nothing.
        found = _ALIGNED_CELL[separator].findall(line.rstrip("\n,;"))
        yield Row(number, [bare or quoted.replace('""', '"') for quoted, bare in found])


def _delimited(lines: list[str], separator: str, first_line: int) -> Iterator[Row]:
    reader = csv.reader([*lines, _END], delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            end = reader.line_num
            if end - start > 1:
                if end > len(lines):
                    raise UnclosedQuote(_never_closed(first_line + start))
                _refuse_dittos(lines[start:end], separator, first_line + start)
                # A stray quote would swallow the rows up to the next one, and only this notices.
                list(
                    csv.reader(
                        lines[start:end], delimiter=separator, skipinitialspace=True, strict=True
                    )
                )
            if end <= len(lines):
                yield Row(first_line + start, cells)
            start = end
    except csv.Error as error:
        if '"' in lines[start]:
            raise InputError(_never_closed(first_line + start)) from error
        raise InputError(
            f"Line {first_line + start:,} has a cell of more than {csv.field_size_limit():,} "
            "characters, so this does not look like a table."
        ) from error


def _refuse_dittos(lines: list[str], separator: str, line: int) -> None:
    """Two ditto marks pass for quotes around one cell, which swallows the rows between them."""
    first, *others = ([cell.strip() for cell in each.split(separator)] for each in lines)
    is_closed = any('"' in other and len(other) == len(first) > 1 for other in others)
    if '"' in first and is_closed and all(len(other) > 1 for other in others if any(other)):
        raise InputError(
            f'Line {line:,} has a lone quotation mark ("). If it means “the same as above”, '
            "write the value out in its place."
        )


def _never_closed(line: int) -> str:
    return f'A quotation mark (") on line {line:,} is never closed. Close it or remove it.'
