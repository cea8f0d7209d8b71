"""What a scan learns of a sheet: whether it is within the limits, and what its values omit."""

from dataclasses import dataclass, field
from typing import NamedTuple

from regression_studio.data.reading.raw import READING
from regression_studio.errors import InputError
from regression_studio.limits import MAX_WORKBOOK_CELLS, MAX_WORKBOOK_TEXT_BYTES
from regression_studio.progress import checkpoint

CHUNK_BYTES = 500_000
MAX_SPARSE_WORKBOOK_CELLS = MAX_WORKBOOK_CELLS // 4


class Span(NamedTuple):
    """Cells that run down one column. Rows and columns are counted from 1."""

    first_row: int
    last_row: int
    column: int


@dataclass
class Size:
    """What is in memory at once: one sheet, or every sheet of a format that is loaded whole."""

    cells: int = 0
    text_bytes: int = 0

    def add(self, cells: int = 0, text_bytes: int = 0) -> None:
        self.cells += cells
        self.text_bytes += text_bytes
        if self.cells > MAX_WORKBOOK_CELLS:
            raise InputError(
                f"The workbook spans at least {self.cells:,} cells; the limit for a workbook is "
                f"{MAX_WORKBOOK_CELLS:,} cells. Save it as CSV, or delete stray cells far away."
            )
        if self.text_bytes > MAX_WORKBOOK_TEXT_BYTES:
            raise InputError(
                f"The workbook's text unpacks to more than the limit of "
                f"{MAX_WORKBOOK_TEXT_BYTES / 1e6:g} MB. Save it as CSV, or delete its long texts."
            )


@dataclass
class SheetScan:
    size: Size = field(default_factory=Size)
    height: int = 0
    width: int = 0
    filled: int = 0
    merged: list[Span] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    uncalculated: list[Span] = field(default_factory=list)
    """Formulas that were saved without a result."""

    def reach(self, row: int, column: int, filled: int = 0, text_bytes: int = 0) -> None:
        """A sheet takes memory for its whole rectangle, however few of the cells are filled."""
        checkpoint(READING)
        before = max(self.height * self.width, self.filled)
        self.height, self.width = max(self.height, row), max(self.width, column)
        self.filled += filled  # A damaged sheet can give one cell again and again.
        self.size.add(max(self.height * self.width, self.filled) - before, text_bytes)


def loaded_whole(scans: list[SheetScan]) -> list[SheetScan]:
    """A cell of xls or ods takes thrice the memory, which only real data is worth."""
    cells = sum(scan.height * scan.width for scan in scans)
    if cells > max(MAX_SPARSE_WORKBOOK_CELLS, 10 * sum(scan.filled for scan in scans)):
        raise InputError(
            f"The workbook spans {cells:,} cells, nearly all empty or repeated; the limit for such "
            f"a workbook is {MAX_SPARSE_WORKBOOK_CELLS:,} cells. Save it as CSV, or delete stray "
            "cells far away."
        )
    return scans
