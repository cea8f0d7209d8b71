"""A pointer that the keyboard moves. It acts as the mouse does, so it can work any plot."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QCoreApplication, QEvent, QLineF, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGraphicsView, QWidget

from regression_studio.gui.theme import Theme

_ARM, _GAP, _STEP = 16, 6, 6
_LEFT, _NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


class Crosshair(QWidget):
    def __init__(
        self, plot: QGraphicsView, theme: Theme, stops: Callable[[], Sequence[QPointF]]
    ) -> None:
        super().__init__(plot)
        self._plot, self._theme, self._stops = plot, theme, stops
        self._stop: int | None = None
        self._dragging = False
        self.place = QPointF()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(2 * _ARM + 1, 2 * _ARM + 1)
        self.hide()

    def nudge(self, right: int, up: int) -> None:
        start = QPointF(self._plot.rect().center()) if self.isHidden() else self.place
        self._go(start + QPointF(right, -up) * _STEP)

    def jump(self, by: int) -> None:
        if stops := self._stops():
            self._stop = (min(by, 0) if self._stop is None else self._stop + by) % len(stops)
            self._go(stops[self._stop])

    def click(self) -> None:
        """This also ends a drag."""
        self.toggle_drag()
        if self._dragging:
            self.toggle_drag()

    def toggle_drag(self) -> None:
        if self.isHidden():
            self.nudge(0, 0)  # nothing is pressed unseen
            return
        self._dragging = not self._dragging
        kinds = QEvent.Type
        self._send(kinds.MouseButtonPress if self._dragging else kinds.MouseButtonRelease, _LEFT)
        self.update()

    def put_away(self) -> None:
        if self.isHidden():
            return
        if self._dragging:
            self.toggle_drag()
        self._stop = None
        self.hide()
        QCoreApplication.sendEvent(self._plot.viewport(), QEvent(QEvent.Type.Leave))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.translate(_ARM, _ARM)
            for colour, width in (("card", 4), ("accent" if self._dragging else "text", 2)):
                painter.setPen(self._theme.pen(colour, width * self._theme.pixel_ratio))
                for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                    painter.drawLine(QLineF(x * _GAP, y * _GAP, x * _ARM, y * _ARM))

    def _go(self, place: QPointF) -> None:
        x, y, plot = round(place.x()), round(place.y()), self._plot
        x, y = min(max(x, 0), plot.width() - 1), min(max(y, 0), plot.height() - 1)
        self.place = QPointF(x, y)
        self.move(x - _ARM, y - _ARM)
        self.show()
        self._send(QEvent.Type.MouseMove, _NONE)

    def _send(self, kind: QEvent.Type, button: Qt.MouseButton) -> None:
        viewport, held = self._plot.viewport(), _LEFT if self._dragging else _NONE
        on_screen, plain = viewport.mapToGlobal(self.place), Qt.KeyboardModifier.NoModifier
        event = QMouseEvent(kind, self.place, on_screen, button, held, plain)
        QCoreApplication.sendEvent(viewport, event)
