"""A plot with fixed ranges that follows the theme."""

from typing import Any, Protocol

import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from regression_studio.gui.plotting.axis import Axis
from regression_studio.gui.plotting.legend import Legend, Look
from regression_studio.gui.theme import Theme
from regression_studio.scenes.geometry import Span


class Mark(Protocol):
    """Something drawn on a plot; `marks` has the usual kinds."""

    look: Look
    label: str
    """Its entry in the legend; empty for none."""

    def restyle(self) -> None: ...


class Plot(pg.PlotWidget):
    def __init__(self, theme: Theme, name: str = "") -> None:
        x_axis, y_axis = Axis("bottom"), Axis("left")
        super().__init__(axisItems={"bottom": x_axis, "left": y_axis}, enableMenu=False)
        self.theme, self.x_axis, self.y_axis = theme, x_axis, y_axis
        self.marks: list[Mark] = []
        self.x_span: Span = (0.0, 1.0)
        self.y_span: Span = (0.0, 1.0)
        self.setObjectName(name)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(120, 80)
        self.view_box = self.plotItem.vb
        self.view_box.disableAutoRange()
        self.view_box.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(2, 0, 10, 2)
        self.key = Legend(theme)
        self.plotItem.layout.removeItem(self.plotItem.titleLabel)
        self.plotItem.layout.addItem(self.key, 0, 0, 1, 2)
        self.plotItem.layout.setRowMaximumHeight(0, 1000)
        self.grid = _Grid(self)
        self.add(self.grid, z=-50)
        self.restyle()
        theme.changed.connect(self.restyle)

    def add(self, item: QGraphicsItem, z: float = 0) -> None:
        item.setZValue(z)
        self.plotItem.addItem(item, ignoreBounds=True)

    def set_titles(self, x: str, y: str) -> None:
        self.x_axis.set_title(x)
        self.y_axis.set_title(y)
        self.setAccessibleName(f"Plot of {y} against {x}")

    def set_spans(self, x: Span, y: Span) -> None:
        """Fix the ranges. Do this before drawing, since curves are clipped to them."""
        if (x, y) != (self.x_span, self.y_span):
            self.x_span, self.y_span = x, y
            self.view_box.setRange(xRange=x, yRange=y, padding=0)
            self.view_box.prepareForPaint()  # left to the next paint, it would cause another

    def paint_now(self) -> None:
        """Put what has been drawn on the screen, without waiting for the event loop."""
        QCoreApplication.sendPostedEvents(self.scene(), QEvent.Type.MetaCall)

    def data_position(self, scene_position: QPointF) -> tuple[float, float] | None:
        """Where a mouse event points, in data units; None if outside the axes."""
        if not self.view_box.sceneBoundingRect().contains(scene_position):
            return None
        point = self.view_box.mapSceneToView(scene_position)
        return point.x(), point.y()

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
        items = [(item, item.cacheMode()) for item in self.scene().items()]
        exporting = [item for item, _ in items if hasattr(item, "setExportMode")]
        screen_ratio = self._restyle_for(1.0)
        self.plotItem.layout.activate()  # a new legend or title may not have its room yet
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
        for _spacing, values in plot.x_axis.tickValues(left, right, box.width()):
            painter.drawLines([QLineF(x, bottom, x, top) for x in values])
        for _spacing, values in plot.y_axis.tickValues(bottom, top, box.height()):
            painter.drawLines([QLineF(left, y, right, y) for y in values])
