"""The box in which a cell is typed. What is in it is entered, or the user hears that it was not."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QStyledItemDelegate, QWidget

from regression_studio.gui.panes.table_model import Index
from regression_studio.gui.session.messages import Messages
from regression_studio.text.phrases import shorten

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class CellTyping(QStyledItemDelegate):
    def __init__(self, table: QAbstractItemView, messages: Messages) -> None:
        super().__init__(table)
        self._table, self._messages, self._entering = table, messages, False
        table.setItemDelegate(self)
        table.model().modelAboutToBeReset.connect(self._report_loss)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        self._entering = True
        super().setModelData(editor, model, index)
        self._entering = False

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Qt would queue Enter, and other work could replace the table first."""
        pressed = event.type() == QEvent.Type.KeyPress
        if isinstance(event, QKeyEvent) and pressed and event.key() in _ENTER:
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, self.EndEditHint.SubmitModelCache)
            return True
        return super().eventFilter(editor, event)

    def _report_loss(self) -> None:
        editor = self._table.indexWidget(self._table.currentIndex())
        if isinstance(editor, QLineEdit) and editor.isModified() and not self._entering:
            text = shorten(editor.text())
            self._messages.show(
                f"“{text}” was not entered, since the table's rows or columns changed first.",
                lasting=True,
            )
