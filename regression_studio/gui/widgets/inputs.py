"""Drop-down lists, and a slider over powers of ten."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QStandardItemModel
from PySide6.QtWidgets import (
    QComboBox,
    QListView,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

from regression_studio.arrays import rounded
from regression_studio.gui.widgets.text import tooltip

_TICKS_PER_DECADE = 40


class Choice(QComboBox):
    """A drop-down list that stays narrow and quick, however many or long its entries."""

    chosen = Signal(object)
    """The value picked; `offer` and `show_value` do not emit it."""

    def __init__(self, entries: Sequence[tuple[str, Any]] = (), letters: int = 6) -> None:
        super().__init__()
        self._entries: list[tuple[str, Any]] = []
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setStyleSheet("combobox-popup: 0")  # the other kind of popup measures every entry
        view = QListView()
        view.setUniformItemSizes(True)
        self.setView(view)
        self.offer(entries)
        self.currentIndexChanged.connect(self._announce)

    @property
    def value(self) -> Any:
        return self._entries[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def offer(self, entries: Sequence[tuple[str, Any]]) -> None:
        """Set the pairs of label and value, keeping the current value if it is among them."""
        if list(entries) == self._entries:
            return
        kept, had_one = self.value, bool(self._entries)
        with QSignalBlocker(self):
            self.clear()
            self._entries = list(entries)
            self.addItems([text for text, _ in entries])
            self.setCurrentIndex(max(self.position(kept), 0) if had_one else 0)

    def offer_for(self, wanted: Any, entries: Sequence[tuple[str, Any]]) -> Any:
        """Set the entries, and show and return the wanted value, or else the first."""
        self.offer(entries)
        if entries:
            self.show_value(wanted if self.position(wanted) >= 0 else entries[0][1])
        return self.value

    def position(self, value: Any) -> int:
        return next((i for i, entry in enumerate(self._entries) if entry[1] == value), -1)

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self.position(value))

    def set_possible(self, value: Any, why_not: str | None) -> None:
        """Grey one entry and say why, or with None bring it back."""
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        entry = model.item(self.position(value))
        entry.setEnabled(why_not is None)
        entry.setToolTip(tooltip(why_not or ""))

    def minimumSizeHint(self) -> QSize:
        least = super().minimumSizeHint()
        return least.boundedTo(QSize(4 * self.fontMetrics().height() + 8, least.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt paints it, but a long entry ends in an ellipsis and is not cut off."""
        option, painter = QStyleOptionComboBox(), QStylePainter(self)
        self.initStyleOption(option)
        whole, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(whole, option, field, self).width() - 2
        elide = Qt.TextElideMode.ElideRight
        option.currentText = self.fontMetrics().elidedText(option.currentText, elide, room)
        painter.drawComplexControl(whole, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def _announce(self) -> None:
        self.chosen.emit(self.value)


class LogSlider(QSlider):
    """Slides over powers of ten, and can underline the values up to a safe limit."""

    moved = Signal(float)

    def __init__(self, least: float, most: float, *, zero_at_left: bool = False) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._zero_at_left = zero_at_left
        self.safe_limit: float | None = None
        self._safe_colour = QColor()
        self.setPageStep(_TICKS_PER_DECADE // 2)
        self.set_span(least, most)
        self.valueChanged.connect(self._announce)

    def set_span(self, least: float, most: float) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setRange(_tick(least), _tick(most))

    def show_value(self, value: float) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(_tick(value) if value > 0 else self.minimum())

    def mark_safe(self, limit: float | None, colour: QColor) -> None:
        self.safe_limit, self._safe_colour = limit, colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.safe_limit and self.isEnabled():
            share = (_tick(self.safe_limit) - self.minimum()) / (self.maximum() - self.minimum())
            handle = self.font().pixelSize()  # the style makes it as wide as the type is high
            end = handle / 2 + min(max(share, 0), 1) * (self.width() - handle)
            with QPainter(self) as painter:
                painter.fillRect(QRectF(0, self.height() - 3, end, 3), self._safe_colour)
                painter.fillRect(QRectF(end - 1, 1, 2, self.height() - 1), self._safe_colour)
        super().paintEvent(event)

    def _announce(self, tick: int) -> None:
        zero = self._zero_at_left and tick == self.minimum()
        self.moved.emit(0.0 if zero else rounded(10 ** (tick / _TICKS_PER_DECADE), 2))


def _tick(value: float) -> int:
    return round(math.log10(value) * _TICKS_PER_DECADE)
