"""Labels, buttons and tooltips in which a user's text stays text."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QToolButton, QWidget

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


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(no_mnemonic(text))
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: action())
    return widget


def tool(
    text: str, name: str, spoken: str, tip: str = "", *, action: Callable[[], object] | None = None
) -> QToolButton:
    """A described button with no frame."""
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
    widget.setToolTip(tooltip(why_not or widget.accessibleDescription()))
