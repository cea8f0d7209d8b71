"""Presents a Table to Qt, a visible cell at a time."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from regression_studio.arrays import Ints
from regression_studio.data.cells import cell_text
from regression_studio.data.table import Column, Table
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.text import tooltip
from regression_studio.study.roles import Role as RowRole

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_NOT_FITTED = {
    RowRole.VALIDATION: ("validation", "This row is held out, for validation."),
    RowRole.TEST: ("validation", "This row is held out, for testing."),
    RowRole.SKIPPED: ("faint", "This row is skipped: it lacks a value that the fit needs."),
    RowRole.EXCLUDED: ("faint", "This row is excluded from the fit."),
}


def shown_text(column: Column, row: int) -> str:
    """A long number is rounded: cutting it short could hide its exponent."""
    text = cell_text(column, row)
    long_number = len(text) > 13 and column.kind == "number" and row not in column.faults
    return f"{column.values[row]:.7g}" if long_number else text


class TableModel(QAbstractTableModel):
    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self._theme = theme
        self.table = Table(())
        self.roles: Ints | None = None
        """Each row's part in the fit."""

    def set_table(self, table: Table) -> None:
        """A table of the same shape keeps the scroll position and the selection."""
        if (table.row_count, table.names) == (self.table.row_count, self.table.names):
            self.table = table
            return
        self.beginResetModel()
        self.table, self.roles = table, None
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.table.row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED:
            return None
        column, row = self.table.columns[index.column()], index.row()
        if role == Role.DisplayRole:
            return shown_text(column, row)
        if role == Role.EditRole:
            return cell_text(column, row)
        if role == Role.TextAlignmentRole:
            return _LEFT if column.kind == "text" else _RIGHT
        if row in column.faults:
            colour, tip = "error", f"“{column.faults[row]}” is not a {column.kind}."
        elif self.roles is not None and self.roles[row] != RowRole.TRAIN:
            colour, tip = _NOT_FITTED[RowRole(self.roles[row])]
        else:
            return tooltip(cell_text(column, row)) if role == Role.ToolTipRole else None
        return self._theme.colour(colour) if role == Role.ForegroundRole else tooltip(tip)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == Role.DisplayRole:
            return self.table.columns[section].name if across else str(section + 1)
        if role == Role.ToolTipRole and across:
            return tooltip(self.table.columns[section].name)
        return None


_ANSWERED = frozenset(
    int(role)
    for role in (
        Role.DisplayRole,
        Role.EditRole,
        Role.TextAlignmentRole,
        Role.ForegroundRole,
        Role.ToolTipRole,
    )
)
