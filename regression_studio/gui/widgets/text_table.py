"""A small read-only table of results that copies into a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView

from regression_studio.gui.widgets.text import tooltip
from regression_studio.text.numbers import DASH, number
from regression_studio.text.tables import ResultTable

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Cell:
    """A label, a number, or None for a dash; `tip` then gives the reason."""

    value: str | float | None
    tip: str = ""
    digits: int = 5
    written: str = ""
    """How to show the value, where not in the usual way."""

    @property
    def shown(self) -> str:
        if self.value is None:
            return DASH
        if isinstance(self.value, str):
            return self.written or self.value
        return self.written or number(self.value, self.digits)

    @property
    def copied(self) -> str:
        """At full precision; and a label can never be taken for a formula."""
        if not isinstance(self.value, str):
            return "" if self.value is None else repr(float(self.value))
        text = " ".join(self.value.split())
        return f"'{text}" if text.startswith(("=", "+", "-", "@", '"')) else text


def cells_of(table: ResultTable) -> tuple[list[Cell], list[list[Cell]]]:
    """The headings and the lines."""
    lines = [
        [Cell(e.value, e.reason or e.text * (not place), 2, e.text) for place, e in enumerate(row)]
        for row in table.rows
    ]
    return [Cell(heading) for heading in table.headings], lines


class _Model(QAbstractTableModel):
    headings: Sequence[Cell] = ()
    lines: Sequence[Sequence[Cell]] = ()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        return _present(self.lines[index.row()][index.column()], index.column(), role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return _present(self.headings[section], section, role) if across else None


_DISPLAY, _TIP, _ALIGN = map(int, (_Role.DisplayRole, _Role.ToolTipRole, _Role.TextAlignmentRole))


def _present(cell: Cell, column: int, role: int) -> Any:
    if role == _DISPLAY:
        return cell.shown
    if role == _ALIGN:
        side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter
    return tooltip(cell.tip) if role == _TIP else None


class TextTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self._widths: list[int] = []
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a product ends unlike its factor
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(40)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setHighlightSections(False)

    @property
    def lines(self) -> Sequence[Sequence[Cell]]:
        return self._model.lines

    def fill(self, headings: Sequence[Cell], lines: Sequence[Sequence[Cell]]) -> None:
        model = self._model
        if headings == model.headings and len(lines) == len(model.lines):
            model.lines = lines
            self.viewport().update()
        else:
            model.beginResetModel()
            model.headings, model.lines = headings, lines
            model.endResetModel()
        self._size_cells()

    def natural_width(self) -> int:
        return sum(self._widths)

    def fit_into(
        self, room: int, spare: Sequence[Sequence[int]] = (), label_extra: int = 0
    ) -> None:
        """So that no number is cut in two: the first set of `spare` columns that makes room
        enough is hidden, and then the labels are shortened, which their tooltips make good."""
        if not (widths := self._widths):
            return
        label, least = widths[0] + label_extra, 5 * self.fontMetrics().height() + label_extra
        excess = sum(widths) + label_extra - room
        give = max(label - 2 * least, 0)  # a long label gives way before a column does
        hidden: Sequence[int] = ()
        for places in spare if excess > give else ():
            hidden = places
            if sum(widths[place] for place in places) >= excess - give:
                break
        for place in range(len(widths)):
            self.setColumnHidden(place, place in hidden)
        excess -= sum(widths[place] for place in hidden)
        fits = label - excess >= least  # if it must scroll anyway, the labels may as well be read
        self.setColumnWidth(0, min(label, label - excess if fits else 2 * least))

    def as_text(self) -> str:
        """The selected cells, or with at most one selected the whole table, separated by tabs."""
        lines = [self._model.headings, *self.lines]
        if len(chosen := self.selectedIndexes()) > 1:
            rows, columns = sorted({i.row() for i in chosen}), sorted({i.column() for i in chosen})
            lines = [[lines[r][c] for c in columns] for r in (0, *(row + 1 for row in rows))]
        return "".join("\t".join(cell.copied for cell in line) + "\n" for line in lines)

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.as_text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def _size_cells(self) -> None:
        """Columns of numbers have a least width, so that they mostly keep still in playback."""
        self.ensurePolished()
        width_of, line_height = self.fontMetrics().horizontalAdvance, self.fontMetrics().height()
        self.verticalHeader().setDefaultSectionSize(line_height + 5)
        self._widths = []
        for column, heading in enumerate(self._model.headings):
            cells = [line[column] for line in self.lines[:60]]
            texts = [text for cell in cells for text in (cell.shown, "0" * (cell.digits + 2))]
            widest = max(map(width_of, [heading.shown, *texts]))
            self._widths.append(min(widest, 16 * line_height) + 14)
            self.setColumnWidth(column, self._widths[-1])
