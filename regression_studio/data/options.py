"""Overrides for the guesses that reading a file makes."""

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


class ReadOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """None leaves a choice to be guessed from the file."""

    encoding: str | None = None
    """Any codec that Python names. A byte-order mark overrules it."""
    separator: str | None = None
    """One character, or a word such as "tab". A space means any run of blanks."""
    decimal: str | None = None
    skip_rows: int | None = None
    """The number of lines above the table. The table then starts on the next line with text."""
    header: bool | None = None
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
        if self.dates not in (None, "dmy", "mdy"):
            raise InputError(f"The order of dates must be dmy or mdy, not “{self.dates}”.")


GUESS = ReadOptions()
