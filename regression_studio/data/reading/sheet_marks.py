"""What a sheet says besides its values: merged cells, hidden rows, formulas without a result."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from regression_studio.data.reading.rows import Row
from regression_studio.data.reading.scans.sheet import SheetScan, Span
from regression_studio.data.table import Column, Table
from regression_studio.text.phrases import Notes, counted, listed

_UNCALCULATED = "=(never calculated)"
_REMEDY = "Open the workbook in a spreadsheet program, recalculate it and save it again."


def merged_down(rows: Iterable[Row], scan: SheetScan, first_line: int) -> Iterator[Row]:
    """A cell that is merged downwards holds its value in each row of the table that it covers.

    Headings, above `first_line`, stay as they are.
    """
    spans = [
        span
        for span in scan.merged
        if first_line <= span.first_row < span.last_row and span.column <= scan.width
    ]
    held: dict[int, str] = {}
    for row, covering in _covered(rows, spans):
        has_own = covering and any(row.cells)
        for position, span in covering.items():
            if span.first_row == row.line:
                held[position] = row.cells[position]
            elif has_own:
                row.cells[position] = held.get(position, "")
        yield row


def marked(rows: Iterable[Row], scan: SheetScan) -> Iterator[Row]:
    """A formula without a result must not pass for an empty cell, or for 0."""
    for row, covering in _covered(rows, scan.uncalculated):
        for position in covering:
            row.cells[position] = _UNCALCULATED
        yield row


def _covered(rows: Iterable[Row], spans: list[Span]) -> Iterator[tuple[Row, dict[int, Span]]]:
    """Each row, with the spans that cover it by their position in it."""
    waiting = deque(sorted(spans))
    covering: dict[int, Span] = {}
    for row in rows:
        while waiting and waiting[0].first_row <= row.line:
            span = waiting.popleft()
            covering[span.column - 1] = span
        if covering:
            covering = {at: span for at, span in covering.items() if span.last_row >= row.line}
            row.cells.extend([""] * (max(covering, default=-1) + 1 - len(row.cells)))
        yield row, covering


def note_hidden_rows(scan: SheetScan, first_line: int, last_line: int, notes: Notes) -> None:
    runs = (range(max(r.start, first_line), min(r.stop, last_line + 1)) for r in scan.hidden_rows)
    if hidden := [run for run in runs if run]:
        rows, first = counted(sum(map(len, hidden)), "row"), hidden[0].start
        notes.add(
            f"The sheet hides or filters out {rows}, starting with row {first:,}. "
            "Hidden rows are read like the others."
        )


def name_uncalculated(table: Table) -> Table:
    """Using a column that has a marked cell is refused."""
    columns = tuple(map(_refusing, table.columns))
    names = [new.name for old, new in zip(table.columns, columns, strict=True) if new is not old]
    if not names:
        return table
    note = f"The formulas in {listed(names)} were never calculated. {_REMEDY}"
    return replace(table, columns=columns, notes=(*table.notes, note))


def _refusing(column: Column) -> Column:
    if column.levels == (_UNCALCULATED,):  # It is no label, and most likely a number.
        faults = dict.fromkeys(np.flatnonzero(column.values == 0).tolist(), _UNCALCULATED)
        column = Column(column.name, np.full(len(column.values), np.nan), faults=faults)
    if _UNCALCULATED not in (*column.levels, *column.faults.values()):
        return column
    reason = f"“{column.name}” holds formulas that were never calculated. {_REMEDY}"
    return replace(column, ambiguity=reason)
