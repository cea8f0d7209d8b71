"""Ctrl+V anywhere: a table on the clipboard opens as a document of its own."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QWidget

from regression_studio.errors import InputError
from regression_studio.gui.editing.cells import CellCommands, has_foreign_rows
from regression_studio.gui.panes.table_view import DataTable
from regression_studio.gui.session.editor import warmed
from regression_studio.gui.session.session import Session
from regression_studio.study.study import Study

_NO_TABLE = "There is no table to paste. Copy two or more columns, with their headings, first."


class Pasting(QObject):
    """Decides whether what is pasted goes into the table's cells, or is a new table."""

    def __init__(self, session: Session, table: DataTable, cells: CellCommands) -> None:
        super().__init__(table)
        self._session, self._table, self._cells = session, table, cells
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._watch)

    def paste(self) -> None:
        table, focus = self._table, self._table.window().focusWidget()
        aimed = table.selectionModel().hasSelection() or not has_foreign_rows()
        on_a_cell = aimed and focus is not None and table.isAncestorOf(focus)
        blank = all(column.is_blank for column in self._session.study.table.columns)
        if not (blank or on_a_cell):
            self.open()
        elif not blank and self._is_sample() and has_foreign_rows():
            offers = [("Open as a new table", self.open), ("Paste over it", self._cells.paste)]
            self._session.messages.show("Pasting here would overwrite the sample.", offers)
        else:
            self._cells.paste()

    def open(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._session.jobs.request((self, "read"), partial(_read, text), self._adopt)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A box of one line has no use for several rows, so the shortcut may have them."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        if event.matches(QKeySequence.StandardKey.Paste) and has_foreign_rows():
            event.ignore()
            return True
        return False

    def _watch(self, _old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QLineEdit | QAbstractSpinBox) and new.window() is self._table.window():
            new.installEventFilter(self)

    def _is_sample(self) -> bool:
        """Data that came from no file, and was neither typed nor pasted."""
        state = self._session.document.state
        began = state.saved.study.table.columns if state.saved else ()
        return state.path is None and not all(column.is_blank for column in began)

    def _adopt(self, study: Study) -> None:
        if self._session.may_discard(partial(self._adopt, study)):
            self._session.document.open(study, edited=True)


def _read(text: str) -> Study:
    from regression_studio.study.pasting import whole_table

    if (table := whole_table(text)) is None:
        raise InputError(_NO_TABLE)
    return warmed(Study(replace(table, name="Pasted table")))
