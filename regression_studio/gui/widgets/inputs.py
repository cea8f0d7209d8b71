"""Drop-down lists and sliders."""

import math
import weakref
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QStandardItemModel
from PySide6.QtWidgets import (
    QComboBox,
    QListView,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStyleOptionViewItem,
    QStylePainter,
    QWidget,
)
from shiboken6 import isValid

from regression_studio.arrays import rounded
from regression_studio.gui.widgets.text import tooltip

_TICKS_PER_DECADE = 40
_NOTE = Qt.ItemDataRole.AccessibleDescriptionRole
_MOST_NOTED = 20


class _Notes(QStyledItemDelegate):
    indent = 0

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        palette, lit = option.palette, option.state & QStyle.StateFlag.State_Selected
        colour = (palette.highlightedText() if lit else palette.text()).color()
        colour.setAlpha(190 if option.state & QStyle.StateFlag.State_Enabled else 255)
        painter.save()
        painter.setPen(colour)
        room = option.rect.adjusted(self.indent, 0, 0, 0)
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, index.data(_NOTE) or "")
        painter.restore()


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
        self._notes = _Notes(self)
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
        if (position := self.position(value)) != self.currentIndex():
            with QSignalBlocker(self):
                self.setCurrentIndex(position)

    def set_possible(self, value: Any, why_not: str | None) -> None:
        """Grey one entry and say why, or with None bring it back."""
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        entry = model.item(self.position(value))
        entry.setEnabled(why_not is None)
        entry.setToolTip(tooltip(why_not or ""))

    def set_note(self, value: Any, note: str) -> None:
        """A few words beside an entry, while the list is open."""
        self.setItemData(self.position(value), note, _NOTE)

    def showPopup(self) -> None:
        notes = [self.itemData(i, _NOTE) or "" for i in range(min(self.count(), _MOST_NOTED))]
        if any(notes):
            width_of = self.fontMetrics().horizontalAdvance
            indent = max(width_of(f"{text}MM") for text, _ in self._entries)
            self.view().setItemDelegate(self._notes)
            self._notes.indent = indent
            self.view().setMinimumWidth(indent + max(map(width_of, notes)) + 12)
        else:
            self.view().setMinimumWidth(0)
        super().showPopup()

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


class Slider(QSlider):
    """A horizontal slider that can be found while it is held."""

    _last_pressed: ClassVar[Callable[[], "Slider | None"]] = staticmethod(lambda: None)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.sliderPressed.connect(self._note_press)

    @staticmethod
    def held_in(window: QWidget) -> "Slider | None":
        slider = Slider._last_pressed()
        if slider is None or not isValid(slider):
            return None
        return slider if slider.isSliderDown() and window.isAncestorOf(slider) else None

    def _note_press(self) -> None:
        Slider._last_pressed = weakref.ref(self)


class LogSlider(Slider):
    """Slides over powers of ten, and can underline the values up to a safe limit."""

    moved = Signal(float)

    def __init__(self, least: float, most: float, *, zero_at_left: bool = False) -> None:
        super().__init__()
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
        if (limit, colour) != (self.safe_limit, self._safe_colour):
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
