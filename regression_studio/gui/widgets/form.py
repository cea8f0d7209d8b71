"""A small dialog that stays open, saying why, until its answers can be used."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLayout, QWidget

from regression_studio.errors import InputError
from regression_studio.gui.widgets.layout import column, room_on_screen
from regression_studio.gui.widgets.text import label

_Button = QDialogButtonBox.StandardButton


class Form(QDialog):
    """`submit` acts on the answers, or raises an InputError."""

    def __init__(
        self, parent: QWidget, name: str, title: str, verb: str, submit: Callable[[], object]
    ) -> None:
        super().__init__(parent)
        self._submit = submit
        self.setObjectName(name)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(400)
        self.fields = QFormLayout()
        self._problem = label(role="bad", wrap=True, name="problemLabel")
        self._problem.hide()
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        for button in buttons.buttons():
            button.setIcon(QIcon())
        self.ok = buttons.button(_Button.Ok)
        self.ok.setText(verb)
        self.ok.setProperty("role", "fix")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.body = column(self.fields, spacing=8)
        self.setLayout(column(self.body, self._problem, buttons, spacing=10, margin=14))

    def add(self, text: str, field: QWidget | QLayout) -> None:
        self.fields.addRow(label(text), field)

    def complain(self, problem: str) -> None:
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        if self.isVisible():  # a window does not grow for wrapped words, but squeezes its fields
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def showEvent(self, event: QShowEvent) -> None:
        self.resize(self.size().expandedTo(self.minimumSizeHint()).boundedTo(room_on_screen(self)))
        super().showEvent(event)

    def accept(self) -> None:
        try:
            self._submit()
        except InputError as error:
            self.complain(str(error))
        else:
            super().accept()
