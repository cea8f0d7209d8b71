"""The question that is asked before work would be lost."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from regression_studio.gui.preferences import APP_NAME

Button = QMessageBox.StandardButton


def ask(
    parent: QWidget,
    question: str,
    buttons: Mapping[Button, str],
    answered: Callable[[Button], object],
    default: Button,
) -> QMessageBox:
    """It does not block. `buttons` gives each one's label."""
    box = QMessageBox(QMessageBox.Icon.Question, APP_NAME, question, parent=parent)
    box.setObjectName("savePrompt")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for button, label in buttons.items():
        box.addButton(button).setText(label)
    box.setDefaultButton(default)
    box.finished.connect(lambda _: answered(box.standardButton(box.clickedButton())))
    box.open()
    return box
