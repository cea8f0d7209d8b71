"""The table of data, quick at any size, with its selection shared with the plots."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from regression_studio.arrays import Ints
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.gui.panes.table_model import TableModel, shown_text
from regression_studio.gui.session import Session
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.text import describe

_MEASURED_COLUMNS = 60
_MOST_MARKED_RUNS = 500


class Header(QHeaderView):
    """Qt's own header asks about the selection as it paints: 16 s for ten million rows."""

    def __init__(self, orientation: Qt.Orientation, theme: Theme) -> None:
        super().__init__(orientation)
        self._theme = theme
        self._across = orientation == Qt.Orientation.Horizontal
        self.setSectionsClickable(True)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme, inside = self._theme, rect.adjusted(4, 0, -4, 0)
        text = self.model().headerData(section, self.orientation())
        painter.fillRect(rect, theme.colour("card"))
        if self._across:
            painter.setPen(theme.colour("border"))
            painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.setFont(theme.font(0.9, bold=self._across))
        painter.setPen(theme.colour("muted" if self._across else "faint"))
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inside.width())
        painter.drawText(inside, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)

    def sizeHint(self) -> QSize:
        digits = QFontMetrics(self._theme.font(0.9)).horizontalAdvance("0" * len(str(self.count())))
        return QSize(digits + 12, self._theme.pixels(1.9))


class DataTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._syncing = False
        self.cells = TableModel(session.theme, self)
        describe(self, "dataTable", "Data").setToolTip("")
        self.setHorizontalHeader(Header(Qt.Orientation.Horizontal, session.theme))
        self.setVerticalHeader(Header(Qt.Orientation.Vertical, session.theme))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setModel(self.cells)
        self.cells.modelReset.connect(self._size_cells)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        session.document.study_changed.connect(self._show_table)
        session.document.selection_changed.connect(self._show_selection)
        session.outcome_changed.connect(self._grey_rows)
        session.cell_requested.connect(self.go_to)
        session.theme.changed.connect(self._size_cells)
        self._show_table()

    def go_to(self, row: int, column: str) -> None:
        if column in (names := self.cells.table.names):
            index = self.cells.index(row, names.index(column))
            self.setCurrentIndex(index)
            self.scrollTo(index, self.ScrollHint.PositionAtCenter)
            self.setFocus()

    def _show_table(self) -> None:
        table = shown_table(self._session)
        if table is not self.cells.table:
            self.cells.set_table(table)
            self.viewport().update()

    def _grey_rows(self) -> None:
        run = self._session.outcome.run
        roles = run.selection.roles if run else None
        if roles is not None and len(roles) != self.cells.table.row_count:
            roles = None
        if roles is not self.cells.roles:
            self.cells.roles = roles
            self.viewport().update()

    def _size_cells(self) -> None:
        theme, table = self._session.theme, self.cells.table
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(theme.pixels(1.7))
        self.horizontalHeader().setDefaultSectionSize(theme.pixels(7))
        metrics = QFontMetrics(theme.font())
        for position, column in enumerate(table.columns[:_MEASURED_COLUMNS]):
            texts = [shown_text(column, row) for row in range(min(table.row_count, 12))]
            widest = max(map(metrics.horizontalAdvance, [f"{column.name} ", *texts])) + 14
            self.setColumnWidth(position, min(max(widest, theme.pixels(5)), theme.pixels(10)))

    def _share_selection(self) -> None:
        if self._syncing:
            return
        selected = np.zeros(self.cells.table.row_count, bool)
        for block in self.selectionModel().selection().toList():
            selected[block.top() : block.bottom() + 1] = True
        self._syncing = True
        self._session.document.select(np.flatnonzero(selected))
        self._syncing = False

    def _show_selection(self) -> None:
        if self._syncing:
            return
        rows, index = self._session.document.selection, self.cells.index
        selection, last_column = QItemSelection(), self.cells.columnCount() - 1
        for first, last in _runs(rows):
            selection.select(index(first, 0), index(last, last_column))
        self._syncing = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._syncing = False
        if len(rows):
            self.scrollTo(index(int(rows[0]), max(self.columnAt(0), 0)))


def shown_table(session: Session) -> Table:
    """With its derived columns, unless those are what is at fault."""
    try:
        return session.study.full_table
    except InputError:
        return session.study.table


def _runs(rows: Ints) -> list[tuple[int, int]]:
    """The first and last of each stretch of consecutive rows."""
    if not len(rows):
        return []
    breaks = np.flatnonzero(np.diff(rows) > 1)[:_MOST_MARKED_RUNS]
    firsts, lasts = rows[np.r_[0, breaks + 1]].tolist(), rows[np.r_[breaks, -1]].tolist()
    return list(zip(firsts, lasts, strict=True))[:_MOST_MARKED_RUNS]
