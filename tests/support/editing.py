"""Reading the data table and working its menus and dialogs, as a user would."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QMenu, QMessageBox

Button = QMessageBox.StandardButton


def shown(view, role=Qt.ItemDataRole.DisplayRole):
    """A table view's cells, a list for each line."""
    model = view.model()
    columns = range(model.columnCount())
    return [[model.index(i, j).data(role) for j in columns] for i in range(model.rowCount())]


def type_into(studio, line, position, text):
    model = studio["dataTable"].model()
    assert model.setData(model.index(line, position), text)
    studio.settle()


def values(studio, name):
    return studio.session.study.full_table.column(name).values.tolist()


def dialog(studio, kind=QDialog):
    """The one that is open, or None."""
    return next((each for each in studio.window.findChildren(kind) if each.isVisible()), None)


def answer(studio, button):
    dialog(studio, QMessageBox).button(button).click()
    studio.settle()


def name_file(studio, path):
    box = dialog(studio, QFileDialog)
    box.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    box.accept()
    studio.settle()


def pick(studio, menu, *texts):
    """Follow the entries that start with these texts, and trigger the last."""
    for text in texts:
        action = next(each for each in menu.actions() if each.text().startswith(text))
        menu = next((m for m in menu.findChildren(QMenu) if m.menuAction() is action), None)
    action.trigger()
    studio.settle()


def pick_in_header(studio, position, *texts):
    heading = studio["dataTable"].horizontalHeader()
    heading.customContextMenuRequested.emit(
        QPoint(heading.sectionViewportPosition(position) + 5, 5)
    )
    studio["headerMenu"].hide()
    pick(studio, studio["headerMenu"], *texts)
