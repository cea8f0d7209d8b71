"""Copying, pasting and clearing the table's cells, and adding rows."""

import csv
import io
import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from regression_studio.arrays import Ints
from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError
from regression_studio.gui.panes.table_view import DataTable, shown_table
from regression_studio.gui.session.row_commands import delete_selected
from regression_studio.gui.session.session import Session
from regression_studio.study import editing
from regression_studio.study.study import Study

MOST_COPIED_CELLS = 1_000_000
_OWN_FORMAT = "application/x-regression-studio-cells"
_UNHEADED = b"cells"
# A copied label such as "+" is marked as text for spreadsheets. Pasted back, it loses the mark.
_TEXT_MARK = re.compile(r"""(?m)((?:^|\t)"?)'(?=[=+\-@])""")


class _Clip(NamedTuple):
    text: str
    headed: bool
    whole: tuple[Column, ...]
    """The columns themselves, if every row was copied."""


def has_foreign_rows() -> bool:
    """Whether the clipboard holds several lines from another program."""
    clipboard = QGuiApplication.clipboard()
    return "\n" in clipboard.text().strip() and not clipboard.mimeData().hasFormat(_OWN_FORMAT)


class CellCommands:
    def __init__(self, session: Session, table: DataTable) -> None:
        self._session, self._table = session, table
        self._whole: dict[bytes, tuple[Column, ...]] = {}
        """The whole columns last copied from this document, by the mark on the clipboard."""
        session.document.replaced.connect(lambda: self._whole.clear())

    def append_row(self) -> None:
        self._insert(self._session.study.table.row_count)

    def insert_row(self) -> None:
        """Above the cursor."""
        line = self._table.currentIndex().row()
        self._insert(self._table.cells.row_at(line) if line >= 0 else 0)

    def copy(self) -> None:
        """With the headings, if whole columns are selected."""
        if read := self._reader():
            work = partial(read, self._table.cells.table)
            self._session.jobs.request((self, "copy"), work, self._put_on_clipboard)

    def cut(self) -> None:
        """One edit, so that Undo and the edits around it find it in its place."""
        read, cleared = self._reader(), self._editable(self._table.selected_blocks())
        if not cleared:
            self.copy()
        elif read:
            clips: list[_Clip] = []

            def work(study: Study) -> Study:
                clips.append(read(shown_table(study)))
                return editing.clear_cells(study, cleared)

            self._session.editor.apply(
                "Cut", work, lambda: self._put_on_clipboard(clips[-1]), slow=True
            )

    def delete(self) -> None:
        """Whole rows are deleted; other cells are emptied."""
        blocks, width = self._table.selected_blocks(), self._table.cells.columnCount()
        if blocks and width > 1 and all(len(positions) == width for _, positions in blocks):
            delete_selected(self._session)
        elif cleared := self._editable(blocks):
            self._session.editor.apply("Clear cells", partial(editing.clear_cells, cells=cleared))

    def paste(self) -> None:
        from regression_studio.study.pasting import pasted, pasted_columns

        clipboard, table = QGuiApplication.clipboard(), self._table
        table.finish_typing()
        text, headed = clipboard.text(), None
        whole: tuple[Column, ...] = ()
        if text and (mark := clipboard.mimeData().data(_OWN_FORMAT).data()):
            text, headed = _TEXT_MARK.sub(r"\1", text), mark != _UNHEADED
            whole = self._whole.get(bytes(mark), ())
        blocks = table.selectionModel().selection().toList()
        corners = [(block.top(), block.left()) for block in blocks]
        cursor = table.currentIndex()
        line, position = min(corners, default=(max(cursor.row(), 0), max(cursor.column(), 0)))
        if not text:
            self._session.messages.show("There is no text to paste. Copy some cells first.")
        elif not table.cells.is_editable(position):
            self._session.messages.show("These cells are computed, so they cannot be pasted over.")
        elif whole and line == 0 and len(whole[0].values) == table.cells.rowCount():
            work = partial(pasted_columns, position=position, columns=whole)
            self._session.editor.apply("Paste", work, table.size_cells)
        elif table.cells.order is not None and "\n" in text.strip():
            self._session.messages.show(
                "Several rows cannot be pasted while the table is sorted.",
                [("Show the original order", self._unsort)],
            )
        else:
            row = table.cells.row_at(line)
            work = partial(pasted, row=row, position=position, text=text, headed=headed)
            self._session.editor.apply("Paste", work, table.size_cells, slow=True)

    def _reader(self) -> Callable[[Table], _Clip] | None:
        """What takes the selected cells from the table, in any thread."""
        cells, blocks = self._table.cells, self._table.selected_blocks()
        if not blocks:
            return None
        rows = _rows_in_order([rows for rows, _ in blocks])
        positions = sorted({position for _, some in blocks for position in some})
        if (count := len(rows) * len(positions)) > MOST_COPIED_CELLS:
            limit = f"{count:,} cells are selected, and at most {MOST_COPIED_CELLS:,} are copied"
            self._session.messages.report(InputError(f"{limit}. Export the table instead."))
            return None
        matrix, headed = cells.matrix, len(rows) == cells.rowCount() > 1
        # Beside their sources, computed columns are not pasted: they follow by themselves.
        typed = list(filter(cells.is_editable, positions)) or positions

        def read(table: Table) -> _Clip:
            columns = table.columns if matrix is None else matrix.columns(rows)
            picked = [columns[position] for position in positions]
            text = _tabbed(picked if matrix else [_part(c, rows) for c in picked], headed)
            whole = tuple(columns[position] for position in typed) if headed and not matrix else ()
            return _Clip(text, headed, whole)

        return read

    def _put_on_clipboard(self, clip: _Clip) -> None:
        data, mark = QMimeData(), secrets.token_bytes() if clip.headed else _UNHEADED
        data.setText(clip.text)
        data.setData(_OWN_FORMAT, mark)
        self._whole = {mark: clip.whole}
        QGuiApplication.clipboard().setMimeData(data)

    def _unsort(self) -> None:
        self._table.sort_by(None)
        self._session.messages.dismiss()

    def _insert(self, at: int) -> None:
        def visit() -> None:
            self._table.go_to(at, self._session.study.table.names[0])

        self._table.sort_by(None)  # sorted, an empty row would always go last
        self._session.editor.apply("Add a row", partial(editing.insert_row, at=at), visit)

    def _editable(self, blocks: Sequence[tuple[Ints, range]]) -> dict[str, Ints]:
        cells = self._table.cells
        parts: dict[str, list[Ints]] = {}
        for rows, positions in blocks:
            for position in filter(cells.is_editable, positions):
                parts.setdefault(cells.names[position], []).append(rows)
        return {name: np.concatenate(rows) for name, rows in parts.items()}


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
