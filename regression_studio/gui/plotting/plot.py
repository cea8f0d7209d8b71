"""A plot that follows the theme, and can be zoomed by mouse and by keyboard."""

from itertools import count
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.axis import Axis
from regression_studio.gui.plotting.controls import Controls
from regression_studio.gui.plotting.legend import Legend, Look
from regression_studio.gui.plotting.zoom import Zoom, ZoomBox
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.inputs import Slider
from regression_studio.scenes.geometry import Span


class Mark(Protocol):
    """Something drawn on a plot; `marks` has the usual kinds."""

    look: Look
    label: str
    """Its entry in the legend; empty for none."""

    def restyle(self) -> None: ...

    def draw_again(self) -> None:
        """For other spans."""

    def finish(self) -> None:
        """Complete what is being worked out between frames."""

    def stops(self) -> tuple[float, Floats]:
        """How far in front it is, and the points that the keyboard can go to: (count, 2)."""


class Plot(pg.GraphicsView):
    """`x_span` and `y_span` are what is on show, and `whole` what would be without a zoom.

    Marks follow a zoom by themselves. What is sampled over the spans is drawn again on `moved`.
    """

    moved = Signal()
    """The spans have changed, other than by `set_spans`."""

    def __init__(self, theme: Theme, name: str = "") -> None:
        super().__init__()
        x_axis, y_axis, box = Axis("bottom"), Axis("left"), ZoomBox(enableMenu=False)
        self.theme, self.x_axis, self.y_axis, self.view_box = theme, x_axis, y_axis, box
        self.marks: list[Mark] = []
        self._stacked = count()
        self.x_span: Span = (0.0, 1.0)
        self.y_span: Span = (0.0, 1.0)
        self.zoom = box.zoom = Zoom(self, (x_axis, y_axis))
        self.zoom.changed.connect(self._follow_zoom)
        self.drawn_spans = self.zoom.spans
        self._meanings: list[object] = [None, None]
        self._waiting: tuple[Span, Span] | None = None
        self.controls = Controls(self, self.zoom, theme, self.stops)
        self.setObjectName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(120, 80)
        self.view_box.disableAutoRange()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.key = Legend(theme)
        self._lay_out()
        self.grid = _Grid(self)
        self.add(self.grid, z=-50)
        self.restyle()
        theme.changed.connect(self.restyle)

    def _lay_out(self) -> None:
        """Not in pyqtgraph's PlotItem, whose unseen menus and axes take as long as all the rest."""
        grid = self.centralLayout
        grid.setContentsMargins(2, 0, 10, 2)
        grid.setSpacing(0)
        grid.addItem(self.key, 0, 0, 1, 2)
        grid.addItem(self.view_box, 1, 1)
        for axis, place in ((self.x_axis, (2, 1)), (self.y_axis, (1, 0))):
            axis.linkToView(self.view_box)
            axis.setZValue(0.5)
            grid.addItem(axis, *place)
        grid.setRowStretchFactor(1, 100)
        grid.setColumnStretchFactor(1, 100)

    def add(self, item: QGraphicsItem, z: float = 0) -> None:
        self.stack(item, z)
        self.view_box.addItem(item, ignoreBounds=True)

    def stack(self, item: QGraphicsItem, z: float) -> None:
        """Of items with equal `z` the later one is in front, whichever is added first."""
        item.setZValue(z + 1e-10 * next(self._stacked))

    def set_titles(self, x: str, y: str) -> None:
        self.x_axis.quantity, self.y_axis.quantity = x, y
        self.x_axis.set_title(x)
        self.y_axis.set_title(y)
        self.setAccessibleName(f"Plot of {y} against {x}")
        self._show_spans()

    @property
    def whole(self) -> tuple[Span, Span]:
        x, y = self.zoom.whole
        return self.x_axis.value_span(x), self.y_axis.value_span(y)

    def set_spans(self, x: Span, y: Span) -> None:
        """Give the ranges that show everything. Do this before drawing, and after naming the axes.

        While a slider is held the axes keep still, so that what moves is seen to move.
        """
        wanted = [self.x_axis.place_span(x), self.y_axis.place_span(y)]
        meanings: list[object] = [self.x_axis.meaning, self.y_axis.meaning]
        if wanted != self.zoom.whole and meanings == self._meanings and self._wait_for_slider():
            self._waiting = x, y
            return
        for side, span in enumerate(wanted):
            self.zoom.set_whole(side, span, meanings[side] == self._meanings[side])
        self._meanings, self._waiting = meanings, None
        self._show_spans()

    def _wait_for_slider(self) -> bool:
        held = Slider.held_in(self.window())
        if held and self._waiting is None:
            held.sliderReleased.connect(self._catch_up, Qt.ConnectionType.SingleShotConnection)
        return bool(held)

    def _catch_up(self) -> None:
        if self._waiting:
            self.set_spans(*self._waiting)
            self._follow_zoom()

    def _show_spans(self) -> None:
        x, y = spans = self.zoom.spans
        self.x_span, self.y_span = self.x_axis.value_span(x), self.y_axis.value_span(y)
        if spans != self.drawn_spans:
            self.drawn_spans = spans
            self.view_box.setRange(xRange=x, yRange=y, padding=0)
            self.view_box.prepareForPaint()  # left to the next paint, it would cause another
        self.controls.show_buttons()

    def _follow_zoom(self) -> None:
        self._show_spans()
        for mark in self.marks:
            mark.draw_again()
        self.moved.emit()

    def stops(self) -> list[QPointF]:
        """Where the keyboard can go, in pixels: the marks in front first, each from the left."""
        found: dict[tuple[int, int], None] = {}
        for _, points in sorted((mark.stops() for mark in self.marks), key=lambda each: -each[0]):
            for x, y in points[np.argsort(points[:, 0])].tolist():
                pixel = self.mapFromScene(self.view_box.mapViewToScene(QPointF(x, y)))
                found[pixel.x(), pixel.y()] = None
        return [QPointF(*pixel) for pixel in found]

    def paint_now(self) -> None:
        """Put what has been drawn on the screen, without waiting for the event loop."""
        QCoreApplication.sendPostedEvents(self.scene(), QEvent.Type.MetaCall)

    def data_position(self, scene_position: QPointF) -> tuple[float, float] | None:
        """Where a mouse event points, in data units; None if outside the axes."""
        if not self.view_box.sceneBoundingRect().contains(scene_position):
            return None
        return self.values_at(scene_position)

    def values_at(self, scene_position: QPointF) -> tuple[float, float]:
        point = self.view_box.mapSceneToView(scene_position)
        return self.x_axis.value_at(point.x()), self.y_axis.value_at(point.y())

    def scene_position(self, x: float, y: float) -> QPointF:
        place = QPointF(float(self.x_axis.place(x)), float(self.y_axis.place(y)))
        position: QPointF = self.view_box.mapViewToScene(place)
        return position

    def update_legend(self) -> None:
        entries = {mark.label: mark.look for mark in self.marks if mark.label}
        self.key.set_entries(list(entries.items()))

    def restyle(self) -> None:
        self.setBackground(self.theme.colour("card"))
        self.x_axis.restyle(self.theme)
        self.y_axis.restyle(self.theme)
        self.key.rearrange()
        for mark in self.marks:
            mark.restyle()

    def paint_for_export(self, painter: QPainter, target: QRectF) -> None:
        """Draw with caches off, so that a vector format gets shapes and not pixels."""
        for mark in self.marks:
            mark.finish()
        items = [(item, item.cacheMode()) for item in self.scene().items()]
        exporting = [item for item, _ in items if hasattr(item, "setExportMode")]
        screen_ratio = self._restyle_for(1.0)
        self.centralLayout.activate()  # a new legend or title may not have its room yet
        for item, _ in items:
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        for item in exporting:
            item.setExportMode(True, {"antialias": True, "painter": painter})
        try:
            self.scene().prepareForPaint()
            self.scene().render(painter, target, self.mapToScene(self.rect()).boundingRect())
        finally:
            for item in exporting:
                item.setExportMode(False)
            for item, mode in items:
                item.setCacheMode(mode)
            self._restyle_for(screen_ratio)

    def _restyle_for(self, pixel_ratio: float) -> float:
        """So that an export is the same from any screen. Returns the ratio before."""
        before, self.theme.pixel_ratio = self.theme.pixel_ratio, pixel_ratio
        if before != pixel_ratio:
            self.restyle()
        return before


class _Grid(pg.GraphicsObject):
    """Lines at the ticks, behind the data. pyqtgraph's own repaint both axes with every frame."""

    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        plot.view_box.sigRangeChanged.connect(self._reshape)

    def _reshape(self) -> None:
        self.prepareGeometryChange()

    def boundingRect(self) -> QRectF:
        return self._plot.view_box.viewRect()

    def paint(self, painter: QPainter, *_: Any) -> None:
        plot, box = self._plot, self._plot.view_box
        (left, right), (bottom, top) = box.viewRange()
        painter.setPen(plot.theme.pen("grid"))
        painter.drawLines([QLineF(x, bottom, x, top) for x in plot.x_axis.labels])
        painter.drawLines([QLineF(left, y, right, y) for y in plot.y_axis.labels])
