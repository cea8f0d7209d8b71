"""Overrides for the guesses that reading a file makes."""

import re
from dataclasses import dataclass
from typing import Literal

import msgspec

from regression_studio.errors import InputError

DateOrder = Literal["dmy", "mdy"]

BLANKS = " "
"""As a separator: any run of spaces and tabs."""

_SPELLED = {
    "tab": "\t",
    "\\t": "\t",
    "space": BLANKS,
    "blanks": BLANKS,
    "comma": ",",
    "semicolon": ";",
    "pipe": "|",
}
_CELLS = re.compile(r"([A-Z]{0,3})([1-9][0-9]{0,9}):([A-Z]{0,3})([1-9][0-9]{0,9})?")


@dataclass(frozen=True)
class Area:
    """Where a table lies. Lines count from 1, and columns from 0."""

    first_line: int = 1
    last_line: int | None = None
    columns: range | None = None

    @staticmethod
    def parse(text: str) -> "Area":
        if match := _CELLS.fullmatch(text.strip().upper()):
            left, top, right, bottom = match.groups()
            columns = range(_column_number(left) - 1, _column_number(right)) if left else None
            if (bool(columns) if left else not right) and int(bottom or top) >= int(top):
                return Area(int(top), int(bottom) if bottom else None, columns)
        raise InputError(
            f"“{text}” is not a range of cells such as B3:F40, B3:F (to the end) or 3:40 (lines)."
        )

    def __str__(self) -> str:
        left, right = (self.columns[0], self.columns[-1]) if self.columns else (-1, -1)
        return f"{cell_name(self.first_line, left)}:{column_letters(right)}{self.last_line or ''}"


def _column_number(letters: str) -> int:
    return sum(26**power * (ord(letter) - 64) for power, letter in enumerate(reversed(letters)))


def column_letters(position: int) -> str:
    return column_letters(position // 26 - 1) + chr(65 + position % 26) if position >= 0 else ""


def cell_name(line: int, position: int) -> str:
    return f"{column_letters(position)}{line}"


class ReadOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """None leaves a choice to be guessed from the file."""

    encoding: str | None = None
    """Any codec that Python names. A byte-order mark overrules it."""
    separator: str | None = None
    """One character, or a word such as "tab". A space means any run of blanks."""
    decimal: str | None = None
    skip_rows: int | None = None
    """The number of lines above the table. The table then starts on the next line with text."""
    table: int | None = None
    """Which of several tables, counted from 1."""
    cells: str | None = None
    """Where the table is, headings included: B3:F40, B3:F (to the end) or 3:40 (whole lines)."""
    header: bool | None = None
    header_rows: int | None = None
    """The number of rows at the top of the table that are joined into its headings."""
    row_names: bool | None = None
    """Whether a header that is one name short stands over row names."""
    sheet: str | None = None
    """A name, or else a position counted from 1."""
    missing: tuple[str, ...] = ()
    """Texts that mean "no value", besides the usual ones."""
    not_missing: tuple[str, ...] = ()
    """Labels and numbers that are values, though they look like codes for "no value"."""
    exact_labels: bool = False
    """Labels that differ in case stay apart."""
    ignore_marks: bool = False
    """A number with a mark after it, as in 35.5* or 2620 e, is that number."""
    dates: DateOrder | None = None

    @property
    def separator_character(self) -> str | None:
        return self.separator and _SPELLED.get(self.separator.lower(), self.separator)

    @property
    def area(self) -> Area:
        return Area.parse(self.cells) if self.cells else Area((self.skip_rows or 0) + 1)

    def check(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(
                f"There is no encoding “{self.encoding}”. Some are utf-8, cp1251 and gb18030."
            ) from None
        separator = self.separator_character
        if separator is not None and (len(separator) != 1 or separator in '"\r\n\0'):
            raise InputError(
                f"The separator must be one character other than a quote, or “tab” or “space”, "
                f"not “{self.separator}”."
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be “.” or “,”, not “{self.decimal}”.")
        if self.skip_rows is not None and self.skip_rows < 0:
            raise InputError(f"The number of rows to skip must be 0 or more, not {self.skip_rows}.")
        if self.table is not None and self.table < 1:
            raise InputError(f"Tables are counted from 1, so there is no table {self.table}.")
        if self.header_rows is not None and (self.header_rows < 1 or self.header is False):
            raise InputError("The headings take 1 row or more, unless there is no header.")
        if self.cells and self.area and (self.table or self.skip_rows is not None):
            raise InputError("A range of cells cannot go with a table's number or rows to skip.")
        if self.dates not in (None, "dmy", "mdy"):
            raise InputError(f"The order of dates must be dmy or mdy, not “{self.dates}”.")


GUESS = ReadOptions()
