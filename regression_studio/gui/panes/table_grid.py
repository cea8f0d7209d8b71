"""A grid over a TableModel, quick at any size, whose headers say what each column holds."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.data.table import Table
from regression_studio.gui.panes.table_model import TableModel
from regression_studio.gui.theme import Theme

_MEASURED_COLUMNS = 60
_MEASURED_LINES = 12
_NAME_SIZE, _CAPTION_SIZE = 0.9, 0.77


class Header(QHeaderView):
    """Qt's own header asks about the selection as it paints: 16 s for ten million rows."""

    def __init__(self, orientation: Qt.Orientation, cells: TableModel, theme: Theme) -> None:
        super().__init__(orientation)
        self.cells, self.theme = cells, theme
        self.setSectionsClickable(True)

    def write(self, painter: QPainter, rect: QRect, text: str, *, left: bool = False) -> None:
        inside = rect.adjusted(4, 0, -4, 0)
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inside.width())
        side = Qt.AlignmentFlag.AlignLeft if left else Qt.AlignmentFlag.AlignRight
        painter.drawText(inside, side | Qt.AlignmentFlag.AlignVCenter, text)


class RowHeader(Header):
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        painter.fillRect(rect, self.theme.colour("card"))
        painter.setFont(self.theme.font(_NAME_SIZE))
        painter.setPen(self.theme.colour("faint"))
        self.write(painter, rect, self.cells.headerData(section, self.orientation()))

    def sizeHint(self) -> QSize:
        metrics = QFontMetrics(self.theme.font(_NAME_SIZE))
        return QSize(metrics.horizontalAdvance("0" * len(str(self.count()))) + 12, 1)


class ColumnHeader(Header):
    shows_gaps = False
    """The line for missing cells takes room only in a table that has some."""

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme, cells = self.theme, self.cells
        painter.fillRect(rect, theme.colour("card"))
        painter.setPen(theme.colour("border"))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        left = cells.matrix is None and cells.table.columns[section].kind == "text"
        name = cells.names[section]
        if section == self.sortIndicatorSection():
            falling = self.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            name = f"{'▾' if falling else '▴'} {name}"
        line = QRect(rect.left(), rect.top() + 2, rect.width(), theme.pixels(1.3))
        painter.setFont(theme.font(_NAME_SIZE, bold=True))
        painter.setPen(theme.colour("text"))
        self.write(painter, line, name, left=left)
        painter.setFont(theme.font(_CAPTION_SIZE))
        for caption, colour in zip(cells.captions(section), ("muted", "warning"), strict=True):
            line = QRect(line.left(), line.bottom() + 1, line.width(), theme.pixels(1.0))
            painter.setPen(theme.colour(colour))
            self.write(painter, line, caption, left=left)

    def sizeHint(self) -> QSize:
        captions = 1 + self.shows_gaps
        return QSize(1, self.theme.pixels(1.3) + captions * self.theme.pixels(1.0) + 5)


class TableGrid(QTableView):
    def __init__(self, theme: Theme, *, editable: bool = False) -> None:
        super().__init__()
        self._theme = theme
        self.cells = TableModel(theme, self, editable=editable)
        self.heading = ColumnHeader(Qt.Orientation.Horizontal, self.cells, theme)
        self.setHorizontalHeader(self.heading)
        self.setVerticalHeader(RowHeader(Qt.Orientation.Vertical, self.cells, theme))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.heading.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setModel(self.cells)
        theme.changed.connect(self.size_cells)

    def repaint_lines(self, differs: Callable[[Ints], Bools]) -> None:
        """Those on screen whose rows differ. Painting them all would slow a dragged point."""
        first, last = self.rowAt(0), self.rowAt(self.viewport().height())
        end = last + 1 if last >= 0 else self.cells.rowCount()
        lines, order = np.arange(max(first, 0), end), self.cells.order
        for line in lines[differs(lines if order is None else order[lines])].tolist():
            top, viewport = self.rowViewportPosition(line), self.viewport()
            viewport.update(0, top, viewport.width(), self.rowHeight(line))

    def repaint_changes(self, before: Table) -> None:
        """`before` has the same shape as the table now shown."""
        for old, new in zip(before.columns, self.cells.table.columns, strict=True):
            if (old.kind, old.levels, old.faults) != (new.kind, new.levels, new.faults):
                self.viewport().update()
            elif old is not new:
                self.repaint_lines(partial(_differs, old.values, new.values))
        self._repaint_heading()

    def repaint_all(self) -> None:
        self._repaint_heading()
        for part in (self, self.verticalHeader()):
            part.viewport().update()

    def _repaint_heading(self) -> None:
        measured = self.cells.table.columns[:_MEASURED_COLUMNS]
        blank = len(self.cells.table.blank_rows)
        gaps = not self.cells.matrix and any(c.gap_count > blank or c.ambiguity for c in measured)
        if gaps != self.heading.shows_gaps:
            self.heading.shows_gaps = gaps
            self.updateGeometries()
        self.heading.viewport().update()

    def size_cells(self) -> None:
        theme, cells = self._theme, self.cells
        self.verticalHeader().setDefaultSectionSize(theme.pixels(1.7))
        self.heading.setDefaultSectionSize(theme.pixels(7))
        fonts = theme.font(), theme.font(_NAME_SIZE, bold=True), theme.font(_CAPTION_SIZE)
        cell, name, caption = (QFontMetrics(font).horizontalAdvance for font in fonts)
        lines = range(min(cells.rowCount(), _MEASURED_LINES))
        for position in range(min(cells.columnCount(), _MEASURED_COLUMNS)):
            widths = [cell(cells.index(line, position).data()) + 4 for line in lines]
            widths += [name(cells.names[position]), *map(caption, cells.captions(position))]
            width = min(max(max(widths) + 10, theme.pixels(5)), theme.pixels(10))
            self.setColumnWidth(position, width)
        self.updateGeometries()


def _differs(a: Floats, b: Floats, rows: Ints) -> Bools:
    return a[rows] != b[rows]
