"""Knobs on a plot that can be dragged up and down, or sideways."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.plotting.plot import Plot

_REACH_PIXELS = 13


class Handles(QObject):
    """A press on a knob goes no further, so nothing under it is picked up as well."""

    def __init__(
        self,
        plot: Plot,
        grabbed: Callable[[], None],
        moved: Callable[[int, float], None],
        released: Callable[[], None],
        sideways: bool = False,
    ) -> None:
        super().__init__(plot)
        self._plot, self._grabbed, self._moved, self._released = plot, grabbed, moved, released
        self._sideways = sideways
        self.knobs = Points(plot, Look("fit", 18), z=40)
        self._centres = Points(plot, Look("card", 8), z=41)
        self.xs: Floats = np.empty(0)
        self.ys: Floats = np.empty(0)
        self._held: int | None = None
        self._hovering = False
        plot.viewport().installEventFilter(self)

    def draw(self, xs: Floats, ys: Floats, label: str = "") -> None:
        """A knob that is off the plot waits at its edge."""
        bottom, top = self._plot.drawn_spans[1]
        margin = 0.025 * (top - bottom)
        edges = self._plot.y_axis.value_span((bottom + margin, top - margin))
        self.xs, self.ys = xs, np.clip(ys, *edges)
        self.knobs.draw(xs, self.ys, label)
        self._centres.draw(xs, self.ys)

    def clear(self) -> None:
        self.xs = self.ys = np.empty(0)
        self.knobs.clear()
        self._centres.clear()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or not (len(self.xs) or self._held is not None):
            return False
        position = self._plot.mapToScene(event.position().toPoint())
        left_down = bool(event.buttons() & Qt.MouseButton.LeftButton)
        if self._held is not None:
            self._follow(self._held, position, left_down)
            return True
        under = self._under(position)
        self._show_cursor(under is not None)
        if under is None or not left_down or event.type() == QEvent.Type.MouseMove:
            return False
        self._held = under
        self._grabbed()
        return True

    def _follow(self, knob: int, position: QPointF, left_down: bool) -> None:
        if left_down:
            self._moved(knob, self._plot.values_at(position)[not self._sideways])
        else:
            self._held = None
            self._released()

    def _under(self, position: QPointF) -> int | None:
        for knob, (x, y) in enumerate(zip(self.xs, self.ys, strict=True)):
            away = self._plot.scene_position(x, y) - position
            if np.hypot(away.x(), away.y()) <= _REACH_PIXELS * self._plot.theme.line_scale**0.6:
                return knob
        return None

    def _show_cursor(self, hovering: bool) -> None:
        if hovering:
            shapes = Qt.CursorShape
            shape = shapes.SizeHorCursor if self._sideways else shapes.SizeVerCursor
            self._plot.viewport().setCursor(shape)
        elif self._hovering:
            self._plot.viewport().unsetCursor()
        self._hovering = hovering
