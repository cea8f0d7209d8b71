"""Presses, drags and tooltips on a plot, in the data's units."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from regression_studio.gui.plotting.picking import nearest_point
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.zoom import PAN_KEY
from regression_studio.gui.widgets.text import tooltip
from regression_studio.scenes.geometry import Cloud

_REACH_PIXELS = 12


class Pointer(QObject):
    pressed = Signal(float, float)
    dragged = Signal(float, float)
    """At the press, and then with every move until the release, even outside the axes."""

    def __init__(self, plot: Plot, tip: Callable[[float, float], str] | None = None) -> None:
        super().__init__(plot)
        self._plot, self._tip, self._held = plot, tip, False
        plot.view_box.drag_pans = False
        plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        plot.viewport().installEventFilter(self)

    def nearest(self, cloud: Cloud, x: float, y: float) -> int | None:
        """The position of the point under the pointer, if there is one."""
        width, height = self._plot.view_box.viewPixelSize()
        found = nearest_point(cloud, (x, y), (_REACH_PIXELS * width, _REACH_PIXELS * height))
        return found[1] if found else None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._tip:
            place = self._plot.data_position(self._plot.mapToScene(event.pos()))
            text = self._tip(*place) if place else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self._plot)
            return True
        if isinstance(event, QMouseEvent):
            self._follow(event, self._plot.mapToScene(event.position().toPoint()))
        return False

    def _follow(self, event: QMouseEvent, position: QPointF) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton or event.modifiers() & PAN_KEY:
            self._held = False
        elif event.type() != QEvent.Type.MouseMove:
            place = self._plot.data_position(position)
            self._held = place is not None
            if place:
                self.pressed.emit(*place)
        if self._held:
            self.dragged.emit(*self._plot.values_at(position))
