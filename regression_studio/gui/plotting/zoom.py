"""Which part of a plot is on show: all that its view asks for, or what the user has zoomed to."""

from collections.abc import Hashable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QObject, QPointF, QSizeF, Qt, Signal

from regression_studio.gui.plotting.axis import Axis
from regression_studio.scenes.geometry import Span, is_drawable

PAN_KEY = Qt.KeyboardModifier.AltModifier
"""With this held, a drag pans even where it would select or move something."""
_PER_NOTCH, _NOTCH = 0.8, 120
_MOST_DECADES = 150
_MOST_MAGNIFIED = 30


class Zoom(QObject):
    """Spans are as they are drawn, so on a log axis they are logarithms. Side 0 is x, and 1 is y.

    A zoom belongs to what its axis stands for, and does not carry over to another quantity.
    """

    changed = Signal()

    def __init__(self, parent: QObject, axes: tuple[Axis, Axis]) -> None:
        super().__init__(parent)
        self.axes = axes
        self.whole: list[Span] = [(0.0, 1.0), (0.0, 1.0)]
        self.confined = False
        """Whether nothing beyond the whole may be shown."""
        self._chosen: dict[Hashable, Span] = {}

    @property
    def spans(self) -> list[Span]:
        return [self.chosen(side) or self.whole[side] for side in (0, 1)]

    @property
    def active(self) -> bool:
        return bool(self.chosen(0) or self.chosen(1))

    def chosen(self, side: int) -> Span | None:
        return self._chosen.get(self.axes[side].meaning)

    def set_whole(self, side: int, span: Span, same_meaning: bool) -> None:
        """A zoom is given up if all that it showed has gone elsewhere."""
        chosen, before, self.whole[side] = self.chosen(side), self.whole[side], span
        if chosen and same_meaning and _overlap(chosen, before) and not _overlap(chosen, span):
            del self._chosen[self.axes[side].meaning]

    def allows(self, side: int, span: Span) -> bool:
        too_far = self.axes[side].powers_of_ten and max(map(abs, span)) > _MOST_DECADES
        low, high = self.whole[side]
        too_close = self.confined and _MOST_MAGNIFIED * (span[1] - span[0]) < high - low
        return is_drawable(span) and not too_far and not too_close

    def choose(self, x: Span | None = None, y: Span | None = None) -> None:
        """None leaves an axis as it is."""
        wanted = {side: span for side, span in enumerate((x, y)) if span}
        if self.confined:
            wanted = {side: _slid_into(self.whole[side], span) for side, span in wanted.items()}
            if [wanted.get(side, span) for side, span in enumerate(self.spans)] == self.whole:
                self.reset()
                return
        if wanted and all(self.allows(side, span) for side, span in wanted.items()):
            self._chosen |= {self.axes[side].meaning: span for side, span in wanted.items()}
            self.changed.emit()

    def scale(self, factor: float, about: QPointF | None = None, only: int | None = None) -> None:
        spans = self.spans
        centres = [sum(span) / 2 for span in spans] if about is None else [about.x(), about.y()]
        self.choose(
            *(
                (at + factor * (low - at), at + factor * (high - at))
                if only in (None, side)
                else None
                for side, ((low, high), at) in enumerate(zip(spans, centres, strict=True))
            )
        )

    def pan(self, right: float, up: float) -> None:
        """By these shares of the width and the height."""
        self.choose(
            *(
                (low + share * (high - low), high + share * (high - low)) if share else None
                for (low, high), share in zip(self.spans, (right, up), strict=True)
            )
        )

    def reset(self) -> None:
        if self._chosen:
            self._chosen = {}
            self.changed.emit()

    def share_x(self, other: "Zoom") -> None:
        """From now on, what is done to either's x axis is done to both."""
        self.changed.connect(lambda: other._match_x(self))
        other.changed.connect(lambda: self._match_x(other))

    def _match_x(self, other: "Zoom") -> None:
        if (span := other.chosen(0)) == self.chosen(0):
            return
        if span:
            self.choose(x=span)
        else:
            del self._chosen[self.axes[0].meaning]
            self.changed.emit()

    def preset(self, side: int, quantity: str, powers_of_ten: bool, span: Span) -> None:
        """A zoom for whenever the axis stands for this, which it may not do yet."""
        if is_drawable(span) and not (powers_of_ten and max(map(abs, span)) > _MOST_DECADES):
            self._chosen[self.axes[side].orientation, quantity, powers_of_ten] = span
            self.changed.emit()

    def take_after(self, other: "Zoom") -> None:
        if other._chosen:
            self._chosen = dict(other._chosen)
            self.changed.emit()


def wheel_factor(turn: int) -> float:
    return float(_PER_NOTCH ** (turn / _NOTCH))


def _slid_into(whole: Span, span: Span) -> Span:
    size = span[1] - span[0]
    low = min(max(span[0], whole[0]), whole[1] - size)
    return (low, low + size) if size < whole[1] - whole[0] - 1e-9 * size else whole


def _overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


class ZoomBox(pg.ViewBox):
    """Gets the wheel and the drags that nothing on the plot takes, and those on an `axis`."""

    zoom: Zoom
    drag_pans = True
    """False on a plot that has another use for a plain drag."""
    is_making_room = False
    """True while it is being resized by its own axes, and not by the plot."""
    _plot_size = QSizeF()

    def resizeEvent(self, event: Any) -> None:
        before, self._plot_size = self._plot_size, self.parentItem().size()
        self.is_making_room = before == self._plot_size
        try:
            super().resizeEvent(event)
        finally:
            self.is_making_room = False

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        if event.orientation() == Qt.Orientation.Vertical and event.delta():
            about = self.mapSceneToView(event.scenePos())
            self.zoom.scale(wheel_factor(event.delta()), about, axis)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        free = self.drag_pans or axis is not None or event.modifiers() & PAN_KEY
        button = event.button()
        if button == Qt.MouseButton.MiddleButton or (button == Qt.MouseButton.LeftButton and free):
            moved = event.scenePos() - event.lastScenePos()
            right, up = -moved.x() / max(self.width(), 1), moved.y() / max(self.height(), 1)
            self.zoom.pan(right * (axis != 1), up * (axis != 0))
