"""A line of one-click fixes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from regression_studio.gui.messages import Offer
from regression_studio.gui.widgets.layout import clear, column, row
from regression_studio.gui.widgets.text import button, shorten, tooltip


class OfferButtons(QWidget):
    def __init__(self, *, stacked: bool = False) -> None:
        super().__init__()
        self._offers: Sequence[Offer] = ()
        self._stacked = stacked
        self._layout = column(spacing=4) if stacked else row()
        self.setLayout(self._layout)

    def offer(self, offers: Sequence[Offer]) -> None:
        same_buttons = [text for text, _ in offers] == [text for text, _ in self._offers]
        self._offers = offers
        if same_buttons:
            return
        clear(self._layout)
        for position, (text, _) in enumerate(offers):
            widget = button(shorten(text), partial(self._accept, position), "fix")
            widget.setToolTip(tooltip(text))
            if self._stacked:
                widget.setMinimumWidth(1)
            self._layout.addWidget(widget)

    def _accept(self, position: int) -> None:
        self._offers[position][1]()
