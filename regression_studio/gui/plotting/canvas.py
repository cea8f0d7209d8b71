"""A plot without axes, painted in pixels. It is themed and exported like any other."""

import math
from collections.abc import Hashable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QHelpEvent, QMouseEvent, QPainter, QTransform, QWheelEvent
from PySide6.QtWidgets import QToolTip

from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.zoom import PAN_KEY, wheel_factor
from regression_studio.gui.theme import Colour, Theme
from regression_studio.gui.widgets.text import tooltip


def tiles(room: QRectF, count: int, least: tuple[float, float], shape: float) -> list[QRectF]:
    """A grid of as many as fit at the `least` size, and near `shape` times as wide as high."""
    width, height = room.width(), room.height()
    most_across, most_down = max(int(width / least[0]), 1), max(int(height / least[1]), 1)
    if (count := min(count, most_across * most_down)) < 1:
        return []
    across = max(
        range(math.ceil(count / most_down), min(count, most_across) + 1),
        key=lambda k: min(width / k, shape * height / math.ceil(count / k)),
    )
    w, h = width / across, height / math.ceil(count / across)
    return [
        QRectF(room.x() + i % across * w, room.y() + i // across * h, w, h) for i in range(count)
    ]


class Canvas(Plot):
    """A subclass says where its `parts` are, and paints them."""

    clicked = Signal(object, bool)
    """The part, and whether Ctrl or Shift was held."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.centralWidget.hide()
        self.controls.zoomable = False
        self._sheet = _Sheet(self)
        self.scene().addItem(self._sheet)

    def parts(self) -> dict[Hashable, QRectF]:
        raise NotImplementedError

    def paint_parts(self, painter: QPainter) -> None:
        raise NotImplementedError

    def tip(self, part: Any) -> str:
        return ""

    def stops(self) -> list[QPointF]:
        return [box.center() for box in self.parts().values()]

    def refresh(self) -> None:
        self._sheet.update()

    def text_width(self, text: str, size: float = 0.88) -> float:
        return QFontMetricsF(self.theme.font(size)).horizontalAdvance(text)

    def write(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        colour: Colour = "muted",
        size: float = 0.88,
        *,
        bold: bool = False,
        side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
    ) -> None:
        """One line, shortened to fit the box."""
        font = self.theme.font(size, bold=bold)
        line = " ".join(text.split())
        shown = QFontMetricsF(font).elidedText(line, Qt.TextElideMode.ElideRight, box.width() + 1)
        painter.setFont(font)
        painter.setPen(self.theme.colour(colour))
        flags = side.value | Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextDontClip.value
        painter.drawText(box, flags, shown)

    def write_upwards(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        size: float = 0.95,
        side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
    ) -> None:
        painter.save()
        painter.translate(box.bottomLeft())
        painter.rotate(-90)
        self.write(painter, QRectF(0, 0, box.height(), box.width()), text, size=size, side=side)
        painter.restore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        part = self._part_at(event.position())
        if part is not None and event.button() == Qt.MouseButton.LeftButton:
            adding = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
            self.clicked.emit(part, bool(event.modifiers() & adding))
        super().mousePressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        part = self._part_at(QPointF(event.pos()))
        QToolTip.showText(event.globalPos(), tooltip("" if part is None else self.tip(part)), self)
        return True

    def _part_at(self, position: QPointF) -> Hashable | None:
        return next((part for part, box in self.parts().items() if box.contains(position)), None)


class ZoomCanvas(Canvas):
    """Its parts grow with the wheel, while their text keeps its size."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.controls.zoomable = self.zoom.confined = True
        self.moved.connect(self.refresh)
        self._grabbed: QPointF | None = None

    def unzoomed_parts(self) -> dict[Hashable, QRectF]:
        raise NotImplementedError

    def parts(self) -> dict[Hashable, QRectF]:
        (left, right), (bottom, top) = self.zoom.spans
        lens = QTransform.fromScale(1 / (right - left), 1 / (top - bottom))
        lens.translate(-left * self.width(), (top - 1) * self.height())
        return {part: lens.mapRect(box) for part, box in self.unzoomed_parts().items()}

    def stops(self) -> list[QPointF]:
        return [place for place in super().stops() if self.rect().contains(place.toPoint())]

    def wheelEvent(self, event: QWheelEvent) -> None:
        (left, right), (bottom, top) = self.zoom.spans
        across, down = event.position().x() / self.width(), event.position().y() / self.height()
        about = QPointF(left + across * (right - left), top - down * (top - bottom))
        self.zoom.scale(wheel_factor(event.angleDelta().y()), about)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pans = event.button() == Qt.MouseButton.MiddleButton or event.modifiers() & PAN_KEY
        self._grabbed = event.position() if pans else None
        if not pans:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is None or not event.buttons():
            super().mouseMoveEvent(event)
            return
        moved, self._grabbed = event.position() - self._grabbed, event.position()
        self.zoom.pan(-moved.x() / self.width(), moved.y() / self.height())


class _Sheet(pg.GraphicsObject):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 20_000, 20_000)  # any size that the canvas may take

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._canvas.paint_parts(painter)
