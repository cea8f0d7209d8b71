"""The top of a file as it is written, in which the table and its headings can be pointed at."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QTableView

from regression_studio.data.options import Area, column_letters
from regression_studio.data.reading.rows import Row
from regression_studio.gui.theme import Theme
from regression_studio.text.phrases import shorten

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class _Lines(QAbstractTableModel):
    def __init__(self, theme: Theme, parent: QTableView) -> None:
        super().__init__(parent)
        self._theme = theme
        self.rows: list[Row] = []
        self.width = 0
        self.area: Area | None = None
        self.header: list[int] = []
        """The lines that are marked as headings."""

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return self.width

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != _Role.DisplayRole:
            return None
        across = orientation == Qt.Orientation.Horizontal
        return column_letters(section) if across else str(self.rows[section].line)

    def data(self, index: _Index, role: int = 0) -> Any:
        row, position, area = self.rows[index.row()], index.column(), self.area
        if role == _Role.DisplayRole:
            return shorten("".join(row.cells[position : position + 1]), 80)
        if area is None:
            return None
        inside = area.first_line <= row.line <= (area.last_line or row.line)
        if not inside or (area.columns and position not in area.columns):
            return self._theme.colour("faint") if role == _Role.ForegroundRole else None
        if role == _Role.BackgroundRole:
            return self._theme.colour("notice" if row.line in self.header else "tint")
        is_bold = role == _Role.FontRole and row.line in self.header
        return self._theme.font(bold=True) if is_bold else None


class SourceGrid(QTableView):
    area_chosen = Signal(Area)
    header_chosen = Signal(Area, int)
    """The table's area, and how many rows at its top are headings."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._lines = _Lines(theme, self)
        self.setModel(self._lines)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setDefaultSectionSize(theme.pixels(6))
        numbers = self.verticalHeader()
        numbers.setMinimumSectionSize(1)
        numbers.setMinimumWidth(theme.pixels(2.5))
        numbers.setDefaultSectionSize(theme.pixels(1.7))
        numbers.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        numbers.setSectionResizeMode(numbers.ResizeMode.Fixed)
        numbers.setCursor(Qt.CursorShape.PointingHandCursor)
        numbers.sectionClicked.connect(self._toggle_header)

    def show_lines(self, rows: list[Row], area: Area | None, header_rows: int) -> None:
        lines = self._lines
        if rows != lines.rows:
            lines.beginResetModel()
            lines.rows, lines.width = rows, max((row.extent for row in rows), default=0)
            lines.endResetModel()
        lines.area = area
        filled = self._filled_lines(area) if area else []
        lines.header = [line for line in filled if area and line >= area.first_line][:header_rows]
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._choose_selection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._choose_selection()
        else:
            super().keyPressEvent(event)

    def _choose_selection(self) -> None:
        """One cell stands for everything from there on."""
        selection, lines = self.selectionModel().selection(), self._lines
        if selection.isEmpty():
            return
        box = selection.first()
        is_cell = box.width() == box.height() == 1
        columns = range(box.left(), lines.width if is_cell else box.right() + 1)
        last = None if box.height() == 1 else lines.rows[box.bottom()].line
        if last and box.bottom() == len(lines.rows) - 1:
            last = None  # The file may go on below what is shown.
        area = Area(
            lines.rows[box.top()].line, last, columns if len(columns) < lines.width else None
        )
        self.clearSelection()
        self.area_chosen.emit(area)

    def _toggle_header(self, section: int) -> None:
        """Headings are neighbours, and the table starts with the first of them."""
        self.clearSelection()
        area, marked = self._lines.area or Area(), self._lines.header
        line, filled = self._lines.rows[section].line, self._filled_lines(area)
        if line not in filled:
            return
        if line in marked:
            marked = marked[1:] if line == marked[0] else marked[: marked.index(line)]
        elif any(abs(filled.index(line) - filled.index(other)) == 1 for other in marked):
            marked = sorted([*marked, line])
        else:
            marked = [line]
        top = marked[0] if marked else line
        last = area.last_line if area.last_line and area.last_line > line else None
        self.header_chosen.emit(replace(area, first_line=top, last_line=last), len(marked))

    def _filled_lines(self, area: Area) -> list[int]:
        rows = (row.within(area.columns) if area.columns else row for row in self._lines.rows)
        return [row.line for row in rows if any(map(str.strip, row.cells))]
