"""An immutable table of named columns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import compress
from typing import Literal
from unicodedata import normalize

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.data.truth import Truth
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.text.phrases import first_few

Kind = Literal["number", "date", "text"]


def label_key(label: str, exact: bool = False) -> str:
    """Labels that differ only in padding, or unless `exact` in case, share a key that sorts."""
    key = " ".join(normalize("NFKC", label).split()).casefold()
    return key + "\0" + " ".join(normalize("NFC", label).split()) if exact else key


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Every kind keeps float64 `values`, finite or NaN for "no value".

    A date is held in years (2020.5), and text as a position in `levels`.
    """

    name: str
    values: Floats
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    """The distinct labels of a text column: sorted by `label_key`, unless an order was given."""
    faults: Mapping[int, str] = field(default_factory=dict)
    """By row, the text of cells that are neither a value nor missing. Their value is NaN."""
    ambiguity: str | None = None
    """Why the column cannot be trusted as read. Using it is refused with this message."""
    unnamed: bool = False
    """The file had a header, but no name for this column."""
    exact_labels: bool = False
    """Labels that differ in case are different levels."""
    spellings: Mapping[float, str] = field(default_factory=dict)
    """By value, the text of numbers that are written another way: 02134, or the time 09:05."""
    suspects: tuple[str, ...] = ()
    """Values that may be codes for "missing", such as -999. Using them waits for an answer."""

    @lazy
    def gap_count(self) -> int:
        """Cells without a value, faults included."""
        return 0 if self.is_plainly_finite else int(np.count_nonzero(np.isnan(self.values)))

    @lazy
    def is_plainly_finite(self) -> bool:
        """One quick pass rules out both NaN and infinity."""
        with np.errstate(all="ignore"):
            return bool(np.isfinite(self.values.dot(self.values)))

    @property
    def is_blank(self) -> bool:
        """Whether no cell holds anything, not even an unreadable text."""
        return self.gap_count == len(self.values) and not self.faults

    def first_rows(self, count: int) -> "Column":
        faults = {row: text for row, text in self.faults.items() if row < count}
        return replace(self, values=self.values[:count], faults=faults)

    @lazy
    def extent(self) -> tuple[float, float]:
        """The least and greatest value, or NaN twice if there is none."""
        if not len(self.values):
            return math.nan, math.nan
        return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length and distinct names. An edited table shares unchanged columns."""

    columns: tuple[Column, ...]
    name: str = ""
    notes: tuple[str, ...] = ()
    """Plain sentences on what reading skipped or assumed, or on where a sample comes from."""
    choices: tuple[str, ...] = ()
    """A description of each table in the file or sheet, if it holds several."""
    split: str | None = None
    """The column in which the file itself marks rows as train, validation or test."""
    sheets: tuple[str, ...] = ()
    """All those of the workbook that it was read from."""
    answers: Mapping[str, bool] = field(default_factory=dict)
    """For each suspect code that has been settled, whether it means "missing"."""
    truth: Truth | None = None
    """Of a made-up table. Ask `samples.tables.truth_of`, which knows whether it still holds."""
    has_room: bool = False
    """Empty rows were added to type in. Until then, a row without values is missing data."""

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @lazy
    def blank_rows(self) -> Ints:
        """Rows that hold nothing at all, where they are room to type in."""
        if not self.has_room or not all(column.gap_count for column in self.columns):
            return np.arange(0)
        blank = np.ones(self.row_count, bool)
        for column in self.columns:
            blank &= np.isnan(column.values)
            blank[list(column.faults)] = False
        return np.flatnonzero(blank)

    @lazy
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.by_name)

    def named(self, name: str) -> Column | None:
        """The column with this name, ignoring case and padding if no name matches exactly."""
        if name in self.by_name:
            return self.by_name[name]
        alike = [c for c in self.columns if label_key(c.name) == label_key(name)]
        return alike[0] if len(alike) == 1 else None

    def column(self, reference: str | int) -> Column:
        """The column with this name, or else at this position counted from 1."""
        text = str(reference)
        if column := self.named(text):
            return column
        if text.isdecimal() and 1 <= int(text) <= len(self.columns):
            return self.columns[int(text) - 1]
        raise self.no_such_column(text)

    def no_such_column(self, name: str) -> InputError:
        close = get_close_matches(name, self.names, n=1)
        listed = first_few(self.names, 12)
        hint = f"Did you mean “{close[0]}”?" if close else f"The columns are: {listed}."
        return InputError(f"There is no column “{name}”. {hint}")


def without_unused_levels(column: Column) -> Column:
    if column.kind != "text":
        return column
    codes = np.nan_to_num(column.values, nan=len(column.levels)).astype(np.intp)
    used = np.bincount(codes, minlength=len(column.levels) + 1)[:-1] > 0
    if used.all():
        return column
    ranks = np.append(np.cumsum(used) - 1.0, np.nan)
    return replace(
        column, values=ranks[codes], levels=tuple(compress(column.levels, used.tolist()))
    )
