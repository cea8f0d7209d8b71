"""A small button at the right of the rows of a list or table, drawn rather than built."""

from collections.abc import Callable

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from regression_studio.gui.widgets.text import tooltip

_Index = QModelIndex | QPersistentModelIndex
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class RowAction(QStyledItemDelegate):
    """In the first column. `tip_of` a row says what a click does, or is empty for no button."""

    clicked = Signal(int)

    def __init__(self, view: QAbstractItemView, text: str, tip_of: Callable[[int], str]) -> None:
        super().__init__(view)
        self._view, self._text, self._tip_of = view, text, tip_of
        self._pressed: int | None = None
        view.setItemDelegateForColumn(0, self)
        view.viewport().installEventFilter(self)

    @property
    def width(self) -> int:
        return self._view.fontMetrics().horizontalAdvance(self._text) + 10

    def place(self, row: int) -> QRect:
        """In the view's viewport."""
        cell = self._view.visualRect(self._view.model().index(row, 0))
        return cell.adjusted(cell.width() - self.width, 0, 0, 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        rest = QStyleOptionViewItem(option)
        if self._tip_of(index.row()):
            rest.rect = option.rect.adjusted(0, 0, -self.width, 0)
            painter.save()
            painter.setPen(option.palette.link().color())
            painter.drawText(self.place(index.row()), Qt.AlignmentFlag.AlignCenter, self._text)
            painter.restore()
        super().paint(painter, rest, index)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self._row_at(event.pos())) is not None:
            QToolTip.showText(event.globalPos(), tooltip(self._tip_of(row)), self._view)
            return True
        if not isinstance(event, QMouseEvent) or event.button() != Qt.MouseButton.LeftButton:
            return False
        row = self._row_at(event.position().toPoint())
        if event.type() in _PRESSES:
            # The second half of a double click would act on whatever row has moved under it.
            self._pressed = row if event.type() == QEvent.Type.MouseButtonPress else None
        elif row is not None and row == self._pressed:
            self.clicked.emit(row)
        return row is not None

    def _row_at(self, point: QPoint) -> int | None:
        row = self._view.indexAt(point).row()
        return row if row >= 0 and self._tip_of(row) and self.place(row).contains(point) else None
