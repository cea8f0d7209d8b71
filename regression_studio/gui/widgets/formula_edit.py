"""One line of typing that wraps and grows, completes names, and can underline a part."""

from collections.abc import Callable

from PySide6.QtCore import (
    QEvent,
    QMimeData,
    QModelIndex,
    QSignalBlocker,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit, QSizePolicy, QTextEdit

Span = tuple[int, int]
_MOST_LINES = 4
_MOST_COMPLETIONS = 50
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_POPUP_KEYS = (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape)


class FormulaEdit(QPlainTextEdit):
    """It has no history of its own: Undo and Redo are the window's."""

    finished = Signal()
    """Enter was pressed, or the focus has gone."""
    abandoned = Signal()
    """Esc or Undo was pressed while `is_draft`."""

    def __init__(
        self,
        complete: Callable[[str, int], tuple[Span, list[str]]],
        takes_new_names: Callable[[str], bool],
    ) -> None:
        super().__init__()
        self._takes_new_names = takes_new_names
        self.is_draft = False
        self._complete = complete
        self._names = QStringListModel(self)
        self._completer = QCompleter(self._names, self)
        self._popup = QListView()
        self._completer.setPopup(self._popup)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._insert)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self.verticalScrollBar().rangeChanged.connect(self.updateGeometry)

    @property
    def is_suggesting(self) -> bool:
        return self._popup.isVisible()

    def show_text(self, text: str) -> None:
        """Without `textChanged`."""
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def underline(self, span: Span | None, colour: QColor) -> None:
        marks = []
        if span is not None:
            # What is missing at the end has no place, so the last character stands for it.
            start = min(span[0], max(len(self.toPlainText().rstrip()) - 1, 0))
            look, wash = QTextCharFormat(), QColor(colour)
            wash.setAlpha(40)
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(colour)
            look.setBackground(wash)
            mark = QTextEdit.ExtraSelection()
            mark.cursor, mark.format = self._selecting((start, max(span[1], start + 1))), look
            marks.append(mark)
        self.setExtraSelections(marks)

    def sizeHint(self) -> QSize:
        lines = min(max(self.document().lineCount(), 1), _MOST_LINES)
        edge = round(self.document().documentMargin()) + self.frameWidth()
        line = self.fontMetrics().height()
        return QSize(6 * line, lines * (line + 1) + 2 * edge + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if any(map(event.matches, (keys.Undo, keys.Redo, keys.Cancel))):
                event.setAccepted(self.is_draft or self.is_suggesting)
                return True
        if isinstance(event, QKeyEvent) and event.key() in _POPUP_KEYS and self.is_suggesting:
            if not self._popup.currentIndex().isValid():
                if event.key() in _ENTER:
                    self._popup.hide()
                    return super().event(event)
                self._choose_first()
            event.ignore()  # the completer takes them
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup, key = self._popup, event.key()
        if key in _ENTER:
            self.finished.emit()
        elif key == Qt.Key.Key_Escape or event.matches(QKeySequence.StandardKey.Undo):
            self.abandoned.emit()
        else:
            before = self.toPlainText()
            super().keyPressEvent(event)
            if event.text().isprintable() and self.toPlainText() != before:
                self._suggest()
            elif key != Qt.Key.Key_Shift:
                popup.hide()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finished.emit()

    def _completions(self) -> tuple[Span, list[str]]:
        text = self.toPlainText()
        before = text.encode("utf-16-le")[: 2 * self.textCursor().position()]
        return self._complete(text, len(before.decode("utf-16-le", "ignore")))

    def _suggest(self) -> None:
        (span, names), popup = self._completions(), self._popup
        # After a whole name, Enter must not swap it for a longer one.
        if not names or self.toPlainText()[slice(*span)] in names:
            popup.hide()
            return
        self._names.setStringList(names[:_MOST_COMPLETIONS])
        popup.setFont(self.font())
        self._completer.complete()
        # Where any name will do, Enter must not turn the parameter c into cos(.
        if self._takes_new_names(self.toPlainText()):
            popup.setCurrentIndex(QModelIndex())
        else:
            self._choose_first()

    def _choose_first(self) -> None:
        self._popup.setCurrentIndex(self._completer.completionModel().index(0, 0))

    def _insert(self, name: str) -> None:
        cursor = self._selecting(self._completions()[0])
        cursor.insertText(name)
        self.setTextCursor(cursor)

    def _selecting(self, span: Span) -> QTextCursor:
        """Qt counts in UTF-16, where Python counts characters."""
        text, cursor = self.toPlainText(), self.textCursor()
        start, end = (len(text[:place].encode("utf-16-le")) // 2 for place in span)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor
