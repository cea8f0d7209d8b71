"""The document's table: editable, sortable, and with its selection shared with the plots."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QWidget

from regression_studio.arrays import Bools, Ints
from regression_studio.data.edits import sort_order
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.gui.panes.table_grid import TableGrid
from regression_studio.gui.session.editor import is_small_table
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.view import is_small
from regression_studio.gui.widgets.text import describe
from regression_studio.scenes.solver_matrix import SolverMatrix
from regression_studio.study import editing
from regression_studio.study.study import Study
from regression_studio.study.view_states import PanesState

_MOST_MARKED_RUNS = 200
_QUICKLY_COPIED_ROWS = 2_000_000
_Hint = QAbstractItemDelegate.EndEditHint
_Flag = QItemSelectionModel.SelectionFlag


class DataTable(TableGrid):
    ran_off_end = Signal()
    """Tab, or Enter after Tab, was pressed while typing at the end of the last row."""
    rename_requested = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session.theme, editable=True)
        self._session = session
        self._syncing = False
        self._matrix: SolverMatrix | None = None
        self._sorted_by: tuple[str, bool] | None = None
        self._sorted_before: tuple[str, bool] | None = None
        self._tabbed: tuple[QModelIndex, QModelIndex] | None = None
        """The cells where a run of Tabs began and where it has got to."""
        describe(self, "dataTable", "Data", "Double-click a cell to edit it, and the fit follows.")
        self.heading.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.heading.setSortIndicatorShown(False)
        self.heading.sortIndicatorChanged.connect(self._sort_as_indicated)
        self.heading.sectionDoubleClicked.connect(self._rename)
        self.cells.typed.connect(self._type)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        document = session.document
        document.replaced.connect(self._start_afresh)
        document.study_changed.connect(self._show_table)
        document.selection_changed.connect(self._show_selection)
        session.outcome_changed.connect(self._show_outcome)
        session.states.field(PanesState, "solver_x").changed.connect(self._show_outcome)
        session.cell_requested.connect(self.go_to)
        self._show_table()

    @property
    def current_name(self) -> str | None:
        """The name of the table's column that has the cursor."""
        position = self.currentIndex().column()
        return self.cells.names[position] if position >= 0 and not self.cells.matrix else None

    def go_to(self, row: int, column: str) -> None:
        self._session.states.change(PanesState, solver_x=False)
        if column in (names := self.cells.names):
            index = self.cells.index(self.cells.line_of(row), names.index(column))
            self.selectionModel().setCurrentIndex(index, _Flag.ClearAndSelect)
            self.scrollTo(index, self.ScrollHint.PositionAtCenter)
            self.setFocus()

    def selected_blocks(self) -> list[tuple[Ints, range]]:
        """The rows, in the order shown, and the column positions of each selected rectangle."""
        order, blocks = self.cells.order, []
        for block in self.selectionModel().selection().toList():
            lines = np.arange(block.top(), block.bottom() + 1)
            positions = range(block.left(), block.right() + 1)
            blocks.append((lines if order is None else order[lines], positions))
        if not blocks and (selected := self.cells.selected) is not None:
            rows = np.flatnonzero(selected) if order is None else order[selected[order]]
            blocks.append((rows, range(self.cells.columnCount())))
        return blocks

    def sort_by(self, name: str | None, descending: bool = False) -> None:
        """Sort the view, not the data. None brings back the table's own order."""
        self._sorted_by = None if name is None else (name, descending)
        if name is not None:
            self.scrollToTop()
        self._sort()

    def finish_typing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, _Hint.NoHint)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space selects as in a spreadsheet. Qt would type it over the cell, which empties it."""
        index, held = self.currentIndex(), event.modifiers()
        if event.key() != Qt.Key.Key_Space:
            super().keyPressEvent(event)
        elif held == Qt.KeyboardModifier.ControlModifier:
            self.selectionModel().select(index, _Flag.ClearAndSelect | _Flag.Columns)
        elif held == Qt.KeyboardModifier.ShiftModifier:
            self.selectionModel().select(index, _Flag.ClearAndSelect | _Flag.Rows)

    def closeEditor(self, editor: QWidget, hint: _Hint) -> None:
        """As in a spreadsheet, Tab moves on, and Enter goes down from where the Tabs began."""
        index, cells = self.currentIndex(), self.cells
        began = self._tabbed[0] if self._tabbed and self._tabbed[1] == index else index
        self._tabbed = None
        typed = isinstance(editor, QLineEdit) and editor.isModified()
        if began.row() != index.row() and (typed or hint != _Hint.SubmitModelCache):
            began = index  # Tab has wrapped round, and the next row is under way
        at_end = index.row() == cells.rowCount() - 1 and not cells.is_editable(index.column() + 1)
        if hint == _Hint.EditNextItem and at_end:
            super().closeEditor(editor, _Hint.NoHint)
            self.ran_off_end.emit()
            return
        super().closeEditor(editor, hint)
        below = cells.index(began.row() + 1, began.column())
        if hint == _Hint.EditNextItem:
            self._tabbed = began, self.currentIndex()
        elif hint == _Hint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)
        elif hint == _Hint.SubmitModelCache and began != index:
            self.ran_off_end.emit()

    def _rename(self, position: int) -> None:
        if self.cells.matrix is None:
            self.sort_by(*self._sorted_before or (None, False))  # the first click has sorted
            self.rename_requested.emit(self.cells.names[position])

    def _type(self, row: int, name: str, text: str) -> None:
        work = partial(editing.set_cell, name=name, row=row, text=text)
        study = self._session.study
        # Only one column is copied, unless there are labels to sort or columns to compute.
        plain = study.table.column(name).kind != "text" and not study.settings.derived
        quick = plain and study.table.row_count <= _QUICKLY_COPIED_ROWS
        self._session.editor.apply("Edit a cell", work, slow=False if quick else None)

    def _start_afresh(self) -> None:
        self._matrix = self._sorted_by = None
        self.cells.set_table(Table(()))
        self._session.states.change(PanesState, solver_x=False)

    def _show_table(self) -> None:
        cells, table = self.cells, shown_table(self._session.study)
        if self._matrix and self._matrix.run.study.table.row_count != table.row_count:
            self._matrix = None
        names, count, current = cells.names, cells.rowCount(), self.currentIndex()
        line, position = min(current.row(), table.row_count - 1), current.column()
        scrolled = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        categorical, cells.settings = cells.settings.categorical, self._session.study.settings
        before, matrix = cells.table, cells.matrix
        cells.set_table(table, self._matrix)
        if cells.names != names:
            self.size_cells()
        if (cells.names, cells.rowCount()) != (names, count):
            self._put_cursor(line, min(position, cells.columnCount() - 1))
            self.updateGeometries()
            self.horizontalScrollBar().setValue(scrolled[0] if names else 0)
            self.verticalScrollBar().setValue(scrolled[1] if names else 0)
            self._sort()
        elif matrix is cells.matrix is None:
            if table is not before or cells.settings.categorical != categorical:
                self.repaint_changes(before)
            return
        self.repaint_all()

    def _show_outcome(self) -> None:
        session, run = self._session, self._session.outcome.run
        fits = run is not None and len(run.selection.roles) == self.cells.rowCount()
        roles = run.selection.roles if run and fits else None
        before, self.cells.roles = self.cells.roles, roles
        if before is not None and roles is not None:
            self.repaint_lines(lambda rows: before[rows] != roles[rows])
        elif before is not roles:
            self.viewport().update()
        if run is None or not session.states[PanesState].solver_x:
            session.jobs.cancel((self, "matrix"))
            self._show_matrix(None)
        elif is_small(run):
            self._show_matrix(SolverMatrix(run))
        else:
            session.jobs.request((self, "matrix"), partial(SolverMatrix, run), self._show_matrix)

    def _show_matrix(self, matrix: SolverMatrix | None) -> None:
        if matrix is not self._matrix:
            self._matrix = matrix
            self._show_table()
            self.size_cells()

    def _sort_as_indicated(self, position: int, order: Qt.SortOrder) -> None:
        if self._syncing:
            return
        name = self.cells.names[position] if position >= 0 and not self.cells.matrix else None
        self._sorted_before = self._sorted_by
        self.sort_by(name, order == Qt.SortOrder.DescendingOrder)

    def _sort(self) -> None:
        """Editing a cell does not sort again, or its row would jump from under the cursor."""
        table, jobs = self.cells.table, self._session.jobs
        name, descending = self._sorted_by or ("", False)
        column = table.by_name.get(name)
        position = table.names.index(name) if column and not self.cells.matrix else -1
        self._syncing = True
        self.heading.setSortIndicator(position, Qt.SortOrder(descending))
        self._syncing = False
        jobs.cancel((self, "sort"))
        if column is None:
            self._sorted_by = None
            self._show_order(None)
        elif is_small_table(table):
            self._show_order(sort_order(column, descending))
        else:
            jobs.request((self, "sort"), partial(sort_order, column, descending), self._show_order)

    def _show_order(self, order: Ints | None) -> None:
        cells, index = self.cells, self.currentIndex()
        if order is not cells.order:
            self.finish_typing()  # before another row takes its line
            row = cells.row_at(index.row()) if index.isValid() else None
            cells.order = order
            if row is not None:
                self._put_cursor(cells.line_of(row), index.column())
        self._show_selection(scroll=False)
        self.repaint_all()

    def _put_cursor(self, line: int, position: int) -> None:
        """Without selecting or scrolling."""
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(self.cells.index(line, position), _Flag.NoUpdate)
        self.setAutoScroll(True)

    def _share_selection(self) -> None:
        if self._syncing:
            return
        selected = np.zeros(self.cells.rowCount(), bool)
        self.cells.selected = None
        for rows, _ in self.selected_blocks():
            selected[rows] = True
        self.cells.selected = selected
        self._syncing = True
        self._session.document.select(np.flatnonzero(selected))
        self._syncing = False
        self.viewport().update()

    def _show_selection(self, *, scroll: bool = True) -> None:
        cells, rows = self.cells, self._session.document.selection
        if self._syncing:
            return
        selected = np.zeros(cells.rowCount(), bool)
        selected[rows[rows < len(selected)]] = True
        cells.selected = selected if selected.any() else None
        runs = _runs(selected if cells.order is None else selected[cells.order])
        selection, last_column = QItemSelection(), cells.columnCount() - 1
        # Qt is slow with many separate runs, so those are only tinted.
        for first, last in runs.tolist() if len(runs) <= _MOST_MARKED_RUNS else ():
            selection.select(cells.index(first, 0), cells.index(last, last_column))
        self._syncing = True
        self.selectionModel().select(selection, _Flag.ClearAndSelect)
        self._syncing = False
        if scroll and len(runs):
            self._put_cursor(int(runs[0, 0]), max(self.columnAt(0), 0))
            self.scrollTo(self.currentIndex())
        self.viewport().update()


def shown_table(study: Study) -> Table:
    """With its derived columns, unless those are what is at fault."""
    try:
        return study.full_table
    except InputError:
        return study.table


def _runs(marked: Bools) -> Ints:
    """The first and last position of each stretch that is marked, a pair to a line."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False))
    edges[1::2] -= 1
    return edges.reshape(-1, 2)
