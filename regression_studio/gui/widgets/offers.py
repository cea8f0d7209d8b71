"""A line of one-click fixes."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QStylePainter,
    QWidget,
)

from regression_studio.gui.widgets.layout import clear, column, row
from regression_studio.gui.widgets.text import no_mnemonic, tooltip
from regression_studio.text.phrases import shorten

Offer = tuple[str, Callable[[], object]]
"""A button's label, and what pressing it does."""


class ElidedButton(QPushButton):
    """Short of room, its words end in an ellipsis."""

    def minimumSizeHint(self) -> QSize:
        hint = self.sizeHint()
        return hint.boundedTo(QSize(4 * hint.height(), hint.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        option, painter = QStyleOptionButton(), QStylePainter(self)
        self.initStyleOption(option)
        if self.width() < self.sizeHint().width():
            elide = Qt.TextElideMode.ElideRight
            option.text = self.fontMetrics().elidedText(self.text(), elide, self.width() - 26)
        painter.drawControl(QStyle.ControlElement.CE_PushButton, option)
        painter.end()


def _offer_button(text: str, action: Callable[[], object]) -> QPushButton:
    widget = ElidedButton(no_mnemonic(shorten(text)))
    widget.setProperty("role", "fix")
    widget.setAccessibleName(text)
    widget.setToolTip(tooltip(text))
    widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    widget.clicked.connect(lambda: action())
    return widget


class OfferButtons(QWidget):
    def __init__(self, *, stacked: bool = False) -> None:
        super().__init__()
        self._offers: Sequence[Offer] = ()
        self._layout = column(spacing=4) if stacked else row()
        self.setLayout(self._layout)

    def offer(self, offers: Sequence[Offer]) -> None:
        same_buttons = [text for text, _ in offers] == [text for text, _ in self._offers]
        self._offers = offers
        if same_buttons:
            return
        clear(self._layout)
        for position, (text, _) in enumerate(offers):
            widget = _offer_button(text, partial(self._accept, position))
            self._layout.addWidget(widget)
            widget.show()

    def _accept(self, position: int) -> None:
        self._offers[position][1]()
