"""Copying, pasting and clearing the table's cells, and adding rows."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from regression_studio.arrays import Ints
from regression_studio.data.table import Column
from regression_studio.errors import InputError
from regression_studio.gui.editing.rows import delete_selected
from regression_studio.gui.panes.table_view import DataTable
from regression_studio.gui.session.session import Session
from regression_studio.study import editing

MOST_COPIED_CELLS = 1_000_000
_OWN_FORMAT = "application/x-regression-studio-cells"
# A copied label such as "+" is marked as text for spreadsheets. Pasted back, it loses the mark.
_TEXT_MARK = re.compile(r"""(?m)((?:^|\t)"?)'(?=[=+\-@])""")


class CellCommands:
    def __init__(self, session: Session, table: DataTable) -> None:
        self._session, self._table = session, table

    def append_row(self) -> None:
        self._insert(self._session.study.table.row_count)

    def insert_row(self) -> None:
        """Above the cursor."""
        line = self._table.currentIndex().row()
        self._insert(self._table.cells.row_at(line) if line >= 0 else 0)

    def copy(self, then: Callable[[], None] | None = None) -> None:
        """With the headings, if whole columns are selected."""
        cells, blocks = self._table.cells, self._table.selected_blocks()
        if not blocks:
            return
        rows = _rows_in_order([rows for rows, _ in blocks])
        positions = sorted({position for _, some in blocks for position in some})
        if (count := len(rows) * len(positions)) > MOST_COPIED_CELLS:
            limit = f"{count:,} cells are selected, and at most {MOST_COPIED_CELLS:,} are copied"
            self._session.messages.report(InputError(f"{limit}. Export the table instead."))
            return
        table, matrix, headed = cells.table, cells.matrix, len(rows) == cells.rowCount() > 1

        def work() -> str:
            columns = table.columns if matrix is None else matrix.columns(rows)
            picked = [columns[position] for position in positions]
            return _tabbed(picked if matrix else [_part(c, rows) for c in picked], headed)

        def done(text: str) -> None:
            data = QMimeData()
            data.setText(text)
            data.setData(_OWN_FORMAT, b"1")
            QGuiApplication.clipboard().setMimeData(data)
            if then and table is cells.table:
                then()

        self._session.jobs.request((self, "copy"), work, done)

    def cut(self) -> None:
        self.copy(partial(self._clear, self._table.selected_blocks()))

    def delete(self) -> None:
        """Whole rows are deleted; other cells are emptied."""
        blocks, width = self._table.selected_blocks(), self._table.cells.columnCount()
        if blocks and width > 1 and all(len(positions) == width for _, positions in blocks):
            delete_selected(self._session)
        else:
            self._clear(blocks)

    def paste(self) -> None:
        from regression_studio.study.pasting import pasted

        clipboard, table = QGuiApplication.clipboard(), self._table
        text = clipboard.text()
        if text and clipboard.mimeData().hasFormat(_OWN_FORMAT):
            text = _TEXT_MARK.sub(r"\1", text)
        blocks = table.selectionModel().selection().toList()
        corners = [(block.top(), block.left()) for block in blocks]
        cursor = table.currentIndex()
        line, position = min(corners, default=(max(cursor.row(), 0), max(cursor.column(), 0)))
        if not text:
            self._session.messages.show("There is no text to paste. Copy some cells first.")
        elif not table.cells.is_editable(position):
            self._session.messages.show("These cells are computed, so they cannot be pasted over.")
        elif table.cells.order is not None and "\n" in text.strip():
            self._session.messages.show(
                "Several rows cannot be pasted while the table is sorted.",
                [("Show the original order", self._unsort)],
            )
        else:
            work = partial(pasted, row=table.cells.row_at(line), position=position, text=text)
            self._session.editor.apply("Paste", work, table.size_cells, slow=True)

    def _unsort(self) -> None:
        self._table.sort_by(None)
        self._session.messages.dismiss()

    def _insert(self, at: int) -> None:
        def visit() -> None:
            self._table.go_to(at, self._session.study.table.names[0])

        self._table.sort_by(None)  # sorted, an empty row would always go last
        self._session.editor.apply("Add a row", partial(editing.insert_row, at=at), visit)

    def _clear(self, blocks: Sequence[tuple[Ints, range]]) -> None:
        cells = self._table.cells
        parts: dict[str, list[Ints]] = {}
        for rows, positions in blocks:
            for position in filter(cells.is_editable, positions):
                parts.setdefault(cells.names[position], []).append(rows)
        if parts:
            cleared = {name: np.concatenate(rows) for name, rows in parts.items()}
            self._session.editor.apply("Clear cells", partial(editing.clear_cells, cells=cleared))


def _rows_in_order(parts: list[Ints]) -> Ints:
    """Each row once, where it first comes."""
    if len(parts) == 1:
        return parts[0]
    rows = np.concatenate(parts)
    return rows[np.sort(np.unique(rows, return_index=True)[1])]


def _part(column: Column, rows: Ints) -> Column:
    lines = np.flatnonzero(np.isin(rows, list(column.faults))).tolist()
    faults = {line: column.faults[int(rows[line])] for line in lines}
    return replace(column, values=column.values[rows], faults=faults)


def _tabbed(columns: Sequence[Column], headed: bool) -> str:
    from regression_studio.export.csv_text import csv_blocks

    text, blocks = io.StringIO(), csv_blocks(columns)
    if not headed:
        next(blocks)
    for block in blocks:
        lines = csv.reader(io.StringIO(block.decode()))
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines)
    return text.getvalue()
