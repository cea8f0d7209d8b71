"""The graphics items behind curves and points.

pyqtgraph's own measure their bounds, and style every point by itself, whenever they are drawn.
Axes here are fixed and the points of a mark look alike, so that work is spared.
"""

from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols as SHAPES
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QBrush, QPainter, QPen, QPixmap, QTransform

from regression_studio.arrays import Floats

_EDGE = 40
SymbolStyle = tuple[str, float, QPen, QBrush]
"""One of pyqtgraph's symbols, its diameter in pixels, and how it is outlined and filled."""


class _Spanning:
    """Claims the whole area between the axes."""

    _area: QRectF | None = None

    def boundingRect(self: Any) -> QRectF:
        if self._area is None and (box := self.getViewBox()) is not None:
            self._area = box.viewRect()
        return self._area or QRectF()

    def viewRangeChanged(self: Any, *_: Any) -> None:
        self.prepareGeometryChange()
        self._area = None


class Line(_Spanning, pg.PlotCurveItem):
    pass


class Symbols(_Spanning, pg.GraphicsObject):
    def __init__(self) -> None:
        super().__init__()
        self._places: Floats = np.empty((0, 2))
        self._style: SymbolStyle = ("o", 1.0, QPen(), QBrush())
        self._stamp: QPixmap | None = None
        self.sizes: Floats | None = None
        self.opacities: Floats | None = None
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

    def set_places(self, x: Floats, y: Floats) -> None:
        self._places = np.column_stack([x, y])
        self.update()

    def set_emphasis(self, sizes: Floats | None, opacities: Floats | None) -> None:
        """Factors for each point on the style's own. They hold while the count of points does."""
        if any(each is not None for each in (sizes, opacities, self.sizes, self.opacities)):
            self.sizes, self.opacities = sizes, opacities
            self.update()

    def set_style(self, style: SymbolStyle) -> None:
        if style != self._style:
            self._style, self._stamp = style, None
            self.update()

    def getData(self) -> tuple[Floats, Floats]:
        return self._places[:, 0], self._places[:, 1]

    def paint(self, painter: QPainter, _option: Any, widget: Any) -> None:
        to = painter.transform()
        pixels = np.ones((len(self._places), 4))
        with np.errstate(all="ignore"):
            places = pixels[:, :2] = self._places * (to.m11(), to.m22()) + (to.dx(), to.dy())
        for side, factors in enumerate((self.sizes, self.opacities), 2):
            if factors is not None and len(factors) == len(pixels):
                pixels[:, side] = factors
        area = to.mapRect(self.boundingRect()).adjusted(-_EDGE, -_EDGE, _EDGE, _EDGE)
        inside = ((area.left(), area.top()) < places) & (places < (area.right(), area.bottom()))
        pixels = pixels[inside[:, 0] & inside[:, 1]]
        painter.resetTransform()
        if self._exportOpts is not False:
            self._paint_shapes(painter, pixels)
        elif len(pixels):
            self._paint_stamps(painter, pixels, (widget or painter.device()).devicePixelRatioF())

    def _paint_shapes(self, painter: QPainter, pixels: Floats) -> None:
        symbol, size, pen, brush = self._style
        shape = QTransform.fromScale(size, size).map(SHAPES[symbol])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.setBrush(brush)
        for x, y, scale, opacity in pixels.tolist():
            if self.opacities is not None:
                painter.setBrush(_faded(brush, opacity))
                pen = QPen(self._style[2])
                pen.setBrush(_faded(pen.brush(), opacity))
                painter.setPen(pen)
            if symbol == "o":  # far shorter in an SVG than its path
                painter.drawEllipse(QPointF(x, y), scale * size / 2, scale * size / 2)
            else:
                painter.drawPath(QTransform(scale, 0, 0, scale, x, y).map(shape))

    def _paint_stamps(self, painter: QPainter, pixels: Floats, ratio: float) -> None:
        if self.sizes is not None:  # a finer stamp is shrunk, so that large points stay sharp
            ratio *= 2
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        stamp = self._stamp_for(ratio)
        self._fragments.resize(len(pixels))
        fragments, side = self._fragments.ndarray(), stamp.width()
        fragments[:, 2:] = (0, 0, side, side, 1, 1, 0, 1)
        fragments[:, :2], fragments[:, 9] = pixels[:, :2], pixels[:, 3]
        fragments[:, 6:8] = pixels[:, 2:3] / ratio
        painter.drawPixmapFragments(*self._fragments.drawargs(), stamp)  # type: ignore[call-arg]

    def _stamp_for(self, ratio: float) -> QPixmap:
        if self._stamp is None or self._stamp.devicePixelRatio() != ratio:
            self._stamp = QPixmap.fromImage(renderSymbol(*self._style, dpr=ratio))
        return self._stamp


def _faded(brush: QBrush, opacity: float) -> QBrush:
    faded, colour = QBrush(brush), brush.color()
    colour.setAlphaF(colour.alphaF() * opacity)
    faded.setColor(colour)
    return faded
