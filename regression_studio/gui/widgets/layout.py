"""Short ways to arrange widgets."""

from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | None
"""None is a stretch."""
L = TypeVar("L", bound=QBoxLayout)
_TITLE_BAR = 32


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margin)


def _fill(layout: L, parts: tuple[Part, ...], spacing: int, margin: int) -> L:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def boxed(layout: QLayout, role: str = "") -> QFrame:
    """A widget around a layout; the role "card" gives it a background and an edge."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    page = boxed(layout)
    page.setObjectName("page")
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area


def widgets_of(layout: QLayout) -> list[QWidget]:
    """Not by `itemAt`, whose Python wrappers outlive the items when a widget moves."""
    holder = layout.parentWidget()
    children = [each for each in holder.children() if isinstance(each, QWidget)] if holder else []
    return sorted((each for each in children if layout.indexOf(each) >= 0), key=layout.indexOf)


def room_on_screen(window: QWidget) -> QSize:
    """The largest that a window can be under its title bar."""
    return window.screen().availableSize() - QSize(0, _TITLE_BAR)


def clear(layout: QLayout) -> None:
    """Delete the layout's widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
