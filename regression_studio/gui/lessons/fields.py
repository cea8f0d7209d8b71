"""The editor's fields. They report the user's edits, and not the values that they are shown."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from regression_studio.gui.lessons.prose import as_html
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import column
from regression_studio.gui.widgets.text import describe, label
from regression_studio.lessons.draft import FIGURE_NAMES
from regression_studio.lessons.lesson import MAX_TEXT

_MOST_LINES = 12


class Line(QLineEdit):
    def __init__(self, name: str, spoken: str, edited: Callable[[str], object], hint: str = ""):
        super().__init__(maxLength=MAX_TEXT, placeholderText=hint or spoken)
        describe(self, name, spoken)
        self.textEdited.connect(edited)

    def show_text(self, text: str) -> None:
        if self.text() != text:
            self.setText(text)
            self.setCursorPosition(0)


class Prose(QWidget):
    """A text and, if the class will see it otherwise than it is typed, a preview under it."""

    def __init__(
        self, name: str, spoken: str, edited: Callable[[str], object], hint: str, lines: int
    ) -> None:
        super().__init__()
        self.edit = describe(QPlainTextEdit(placeholderText=hint), name, spoken, hint)
        self.edit.setTabChangesFocus(True)
        self._least_lines = lines
        self.edit.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self._fit_height()
        self.edit.textChanged.connect(lambda: edited(self.text))
        self._preview = label(role="notice", wrap=True, name=f"{name}Preview")
        self._preview.setMargin(6)
        self.setLayout(column(self.edit, self._preview, spacing=3))
        self._preview.hide()

    def _fit_height(self) -> None:
        lines = min(max(self.edit.document().lineCount(), self._least_lines), _MOST_LINES)
        self.edit.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 16)

    @property
    def text(self) -> str:
        return self.edit.toPlainText()[:MAX_TEXT]

    def show_text(self, text: str) -> None:
        if self.text != text:
            with QSignalBlocker(self.edit):
                self.edit.setPlainText(text)
            self._preview.hide()

    def preview(self, worded: str, theme: Theme, *, plain: bool) -> None:
        marked = not plain and any(map(worded.__contains__, ("*", "$", "- ", "1. ")))
        self._preview.setVisible(marked or worded != self.text)
        self._preview.setTextFormat(Qt.TextFormat.RichText if marked else Qt.TextFormat.PlainText)
        if marked:
            room, ratio = max(self.width() - 16, 200), self.devicePixelRatio()
            ink = theme.colour("text")
            worded = as_html(worded, self.font(), ink, width=room, pixel_ratio=ratio, link=False)
        self._preview.setText(worded)


def figure_picker(name: str, prompt: str, picked: Callable[[str], object]) -> Choice:
    tip = "A number from the run. The manual’s page on the lesson file explains each."
    box = describe(Choice([(prompt, ""), *((n, n) for n in FIGURE_NAMES)]), name, prompt, tip)

    def take() -> None:
        figure = box.value
        box.show_value("")
        if figure:
            picked(figure)

    box.activated.connect(take)
    return box
