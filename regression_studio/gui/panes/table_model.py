"""Presents a Table to Qt, a visible cell at a time."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)

from regression_studio.arrays import Bools, Ints
from regression_studio.data.cells import cell_text
from regression_studio.data.table import Column, Table
from regression_studio.explain import column_summary
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.text import tooltip
from regression_studio.scenes.solver_matrix import SolverMatrix
from regression_studio.study.roles import Role as RowRole
from regression_studio.study.settings import Settings
from regression_studio.text.numbers import number, subscript, superscript

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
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
    value = column.values[row]
    return f"{value:.7g}" if long_number and value not in column.spellings else text


class TableModel(QAbstractTableModel):
    """Qt counts lines from the top of the view. A row keeps its number however they are sorted."""

    typed = Signal(int, str, str)
    """A row, a column's name, and the new text of that cell."""

    def __init__(self, theme: Theme, parent: QObject, *, editable: bool = False) -> None:
        super().__init__(parent)
        self._theme, self._editable = theme, editable
        self.table = Table(())
        self.settings = Settings()
        self.matrix: SolverMatrix | None = None
        """Shown in place of the table's columns."""
        self.names: tuple[str, ...] = ()
        self.order: Ints | None = None
        """The row on each line, if they are sorted."""
        self.roles: Ints | None = None
        """Each row's part in the fit."""
        self.selected: Bools | None = None

    def set_table(self, table: Table, matrix: SolverMatrix | None = None) -> None:
        """A table of the same shape keeps the scroll position and the selection."""
        names = table.names if matrix is None else _term_symbols(matrix)
        if (table.row_count, names) == (self.table.row_count, self.names):
            self.table, self.matrix = table, matrix
            return
        self.beginResetModel()
        if table.row_count != self.table.row_count:
            self.order = self.roles = self.selected = None
        self.table, self.matrix, self.names = table, matrix, names
        self.endResetModel()

    def row_at(self, line: int) -> int:
        """A line past the end, such as the first of an empty table, is the row to be added."""
        return line if self.order is None or line >= len(self.order) else int(self.order[line])

    def line_of(self, row: int) -> int:
        return row if self.order is None else int(np.argmax(self.order == row))

    def is_editable(self, position: int) -> bool:
        stored = len(self.table.columns) - len(self._recipes())
        return self._editable and self.matrix is None and position < stored

    def captions(self, position: int) -> tuple[str, str]:
        """The lines under a column's name: what it holds, and what it lacks."""
        if self.matrix is not None:
            return _term_caption(self.matrix, position), ""
        column = self.table.columns[position]
        categorical = column.name in self.settings.categorical
        gaps = column_summary.gaps(column, len(self.table.blank_rows))
        return column_summary.brief(column, categorical), "ambiguous" if column.ambiguity else gaps

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.table.row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.is_editable(index.column()) else _FIXED

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.EditRole or not index.isValid() or not self.is_editable(index.column()):
            return False
        column, row = self.table.columns[index.column()], self.row_at(index.row())
        if str(value).strip() != cell_text(column, row):
            self.typed.emit(row, column.name, str(value))
        return True

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED or not index.isValid():
            return None
        row = self.row_at(index.row())
        if role == Role.BackgroundRole:
            selected = self.selected is not None and self.selected[row]
            return self._theme.colour("tint", 0.55) if selected else None
        column = self.table.columns[index.column()] if self.matrix is None else None
        if role == Role.TextAlignmentRole:
            return _LEFT if column and column.kind == "text" else _RIGHT
        if role in (Role.DisplayRole, Role.EditRole):
            return self._text(row, index.column(), exact=role == Role.EditRole)
        if column and row in column.faults:
            colour, tip = "error", f"“{column.faults[row]}” is not a {column.kind}."
        elif role == Role.ToolTipRole and row in self.table.blank_rows:
            return None
        elif self.roles is not None and self.roles[row] != RowRole.TRAIN:
            colour, tip = _NOT_FITTED[RowRole(self.roles[row])]
        elif role == Role.ToolTipRole:
            return tooltip(self._text(row, index.column(), exact=True))
        else:
            return None
        return self._theme.colour(colour) if role == Role.ForegroundRole else tooltip(tip)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == Role.DisplayRole:
            return self.names[section] if across else str(self.row_at(section) + 1)
        if role == Role.ToolTipRole and across:
            return tooltip("\n".join(self._description(section)))
        return None

    def _text(self, row: int, position: int, *, exact: bool) -> str:
        if self.matrix is None:
            return (cell_text if exact else shown_text)(self.table.columns[position], row)
        value = float(self.matrix.row(row)[position])
        if not np.isfinite(value):
            return ""
        return repr(value) if exact else number(value, grouped=False)

    def _recipes(self) -> dict[str, str]:
        derived = self.settings.derived
        return {r.name: r.expression for r in derived if r.name in self.table.by_name}

    def _description(self, position: int) -> list[str]:
        if self.matrix is not None:
            return [f"{self.names[position]} is {_term_caption(self.matrix, position)}."]
        column = self.table.columns[position]
        categorical = column.name in self.settings.categorical
        lines = [
            column.name,
            column_summary.in_full(column, len(self.table.blank_rows), categorical),
        ]
        if column.ambiguity:
            lines.append(column.ambiguity)
        if formula := self._recipes().get(column.name):
            lines.append(f"Computed as {formula}.")
        hint = "Click to sort, double-click to rename, and right-click for more."
        return [*lines, hint] if self._editable else lines


def _term_symbols(matrix: SolverMatrix) -> tuple[str, ...]:
    first = 0 if matrix.run.settings.intercept else 1
    return tuple(f"x{subscript(j + first)}" for j in range(len(matrix.term_names)))


def _term_caption(matrix: SolverMatrix, position: int) -> str:
    settings = matrix.run.settings
    if position == 0 and settings.intercept:
        return "always 1"
    name, problem = matrix.term_names[position], matrix.run.problem
    term = problem.design.terms[position]
    if problem.scaling.scales_columns_first and sum(power for _, power in term) > 1:
        factors = [f"(scaled {variable.name})" for variable in problem.design.variables]
        name = " × ".join(factors[j] + (superscript(p) if p > 1 else "") for j, p in term)
    return name + ("" if settings.scaling == "none" else ", scaled")


_ANSWERED = frozenset(
    int(role)
    for role in (
        Role.DisplayRole,
        Role.EditRole,
        Role.TextAlignmentRole,
        Role.ForegroundRole,
        Role.BackgroundRole,
        Role.ToolTipRole,
    )
)
