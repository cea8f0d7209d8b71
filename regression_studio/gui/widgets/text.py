"""Labels, buttons and tooltips in which a user's text stays text."""

import html
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QMenu, QPushButton, QToolButton, QWidget

W = TypeVar("W", bound=QWidget)


def label(text: str = "", role: str = "", *, wrap: bool = False, name: str = "") -> QLabel:
    """`role` names a look in `styling`. A wrapped label can be selected and copied."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(name)
    widget.setText(text)
    widget.setProperty("role", role)
    if wrap:
        widget.setWordWrap(True)
        widget.setMinimumWidth(1)  # one long word must not widen the window
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


class ElidedLabel(QLabel):
    """One line of plain text, which ends in an ellipsis where it is short of room."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        hint = self.sizeHint()
        return hint.boundedTo(QSize(4 * hint.height(), hint.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        words = self.text()
        if self.width() < self.sizeHint().width():
            words = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), words)


def tick(text: str, name: str, tip: str, spoken: str = "") -> QCheckBox:
    """Whatever is either on or off is a tick box, so that a button is always an action."""
    return describe(QCheckBox(text), name, spoken or text, tip)


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(no_mnemonic(text))
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: action())
    return widget


def tool(
    text: str, name: str, spoken: str, tip: str = "", *, action: Callable[[], object] | None = None
) -> QToolButton:
    """A small described button."""
    widget = describe(QToolButton(), name, spoken, tip)
    widget.setText(text)
    if action:
        widget.clicked.connect(lambda: action())
    return widget


def add_menu(opener: QToolButton) -> QMenu:
    """An empty menu that the button drops down."""
    menu = QMenu(opener)
    menu.setToolTipsVisible(True)
    opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    opener.setMenu(menu)
    return menu


def no_mnemonic(text: str) -> str:
    """For buttons and menus, where Qt takes & to mark a shortcut."""
    return text.replace("&", "&&")


@lru_cache(maxsize=256)  # the controls are given theirs again at every change
def tooltip(text: str) -> str:
    """Escaped, and marked as rich text so that Qt wraps it."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def describe(widget: W, name: str, accessible_name: str, tip: str = "") -> W:
    """Give a control its object name, its spoken name and a tooltip that teaches."""
    widget.setObjectName(name)
    widget.setAccessibleName(accessible_name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip or accessible_name))
    return widget


def set_applicable(widget: QWidget, why_not: str | None) -> None:
    """Grey a described control and say why in its tooltip, or with None bring it back."""
    widget.setEnabled(why_not is None)
    if (tip := tooltip(why_not or widget.accessibleDescription())) != widget.toolTip():
        widget.setToolTip(tip)
