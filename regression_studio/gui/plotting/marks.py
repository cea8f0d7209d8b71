"""Curves, points, bands and images that follow the theme and enter themselves in the legend."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPolygonItem

from regression_studio.arrays import Floats, Ints
from regression_studio.gui.plotting.items import Line, Symbols
from regression_studio.gui.plotting.legend import Look, line_style, symbol_style
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.theme import Colour
from regression_studio.scenes.geometry import Cloud, Span, clip, thin

_MOST_JOINED_TURNS = 60


class PlotMark:
    """Made once, then drawn and cleared as often as needed. A higher `z` is in front."""

    def __init__(self, plot: Plot, look: Look, z: float, *items: QGraphicsItem) -> None:
        self.plot, self.look, self.label = plot, look, ""
        self._items = items
        for item in items:
            item.hide()
            plot.add(item, z)
        plot.marks.append(self)
        self.restyle()

    @property
    def shown(self) -> bool:
        return any(item.isVisible() for item in self._items)

    def set_look(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.restyle()
            self.plot.update_legend()

    def clear(self) -> None:
        self._show(None, "")

    def remove(self) -> None:
        """Take it off the plot for good."""
        self.clear()
        self.plot.marks.remove(self)
        for item in self._items:
            self.plot.plotItem.removeItem(item)

    def restyle(self) -> None:
        raise NotImplementedError

    def _show(self, shown: QGraphicsItem | None, label: str) -> None:
        for item in self._items:
            item.setVisible(item is shown)
        if label != self.label:
            self.label = label
            self.plot.update_legend()


class Curve(PlotMark):
    """A line. NaN makes a gap."""

    def __init__(self, plot: Plot, look: Look, z: float = 10) -> None:
        self.item = Line(antialias=True, connect="finite")
        super().__init__(plot, look, z, self.item)

    def draw(self, x: ArrayLike, y: ArrayLike, label: str = "") -> None:
        """Draw y as a function of x, thinned to about a thousand points with its peaks kept."""
        xs, ys = thin(np.asarray(x, float), np.asarray(y, float))
        # Qt strokes a wide, jagged line ten times faster as separate segments.
        turns = np.count_nonzero(np.diff(ys[1:] > ys[:-1]))
        self.item.setSegmentedLineMode("on" if turns > _MOST_JOINED_TURNS else "auto")
        self.draw_path(xs, ys, label)

    def draw_path(self, x: ArrayLike, y: ArrayLike, label: str = "") -> None:
        """Draw through every point."""
        spans = self.plot.x_span, self.plot.y_span
        xs, ys = clip(np.asarray(x, float), np.asarray(y, float), *spans)
        if not (np.isfinite(xs) & np.isfinite(ys)).any():
            xs = ys = np.empty(0)
        self.item.setData(xs, ys, connect="finite", antialias=True)
        self._show(self.item, label)

    def draw_segments(
        self, x0: Floats, y0: Floats, x1: Floats, y1: Floats, label: str = ""
    ) -> None:
        gap = np.full(len(x0), np.nan)
        self.draw_path(np.c_[x0, x1, gap].ravel(), np.c_[y0, y1, gap].ravel(), label)

    def restyle(self) -> None:
        self.item.setPen(line_style(self.plot.theme, self.look))


class Points(PlotMark):
    """Symbols, or a density image where there are too many to tell apart."""

    def __init__(self, plot: Plot, look: Look, z: float = 5) -> None:
        self.item = Symbols()
        self.image = pg.ImageItem(axisOrder="row-major")
        self.cloud: Cloud | None = None
        super().__init__(plot, replace(look, symbol=look.symbol or "o"), z, self.item, self.image)

    def draw(self, x: ArrayLike, y: ArrayLike, label: str = "", rows: Ints | None = None) -> None:
        """A few points. Those off the plot are left out."""
        xs, ys = np.atleast_1d(np.asarray(x, float)), np.atleast_1d(np.asarray(y, float))
        (left, right), (bottom, top) = self.plot.x_span, self.plot.y_span
        seen = (left <= xs) & (xs <= right) & (bottom <= ys) & (ys <= top)
        self.draw_cloud(Cloud(xs[seen], ys[seen], None if rows is None else rows[seen]), label)

    def draw_cloud(self, cloud: Cloud, label: str = "") -> None:
        """Any number of points, as prepared by `geometry.cloud`."""
        if cloud is not self.cloud:
            self.cloud = cloud
            self.restyle()
        self._show(self.item if cloud.density is None else self.image, label)

    def restyle(self) -> None:
        cloud, theme, look = self.cloud, self.plot.theme, self.look
        if cloud is None:
            return
        if cloud.density is not None:
            colour = theme.colour(look.colour).getRgb()[:3]  # type: ignore[index]
            shades = np.column_stack([np.tile(colour, (256, 1)), np.arange(256)])
            _show_image(self.image, cloud.density, shades, *cloud.spans)
            return
        crowded = len(cloud.x) > 500
        pen, brush = symbol_style(theme, replace(look, opacity=0.5) if crowded else look)
        size = look.size * theme.line_scale**0.6 * (0.6 if crowded else 1.0)
        self.item.set_style((look.symbol or "o", size, pen, brush))
        self.item.set_places(cloud.x, cloud.y)
        modes = QGraphicsItem.CacheMode
        self.item.setCacheMode(modes.DeviceCoordinateCache if crowded else modes.NoCache)


class Band(PlotMark):
    """The area between two curves."""

    def __init__(self, plot: Plot, colour: Colour, opacity: float, z: float = -5) -> None:
        self.item = QGraphicsPolygonItem()
        self.item.setPen(QPen(Qt.PenStyle.NoPen))
        super().__init__(plot, Look(colour, opacity=opacity, symbol="s"), z, self.item)

    def draw(self, x: Floats, low: Floats, high: Floats, label: str = "") -> None:
        bottom, top = self.plot.y_span
        outline = np.clip(np.r_[low, high[::-1]], 2 * bottom - top, 2 * top - bottom)
        known = np.isfinite(outline)
        if not known.any():
            self.clear()
            return
        polygon: QPolygonF = pg.functions.create_qpolygonf(int(known.sum()))
        corners = pg.functions.ndarray_from_qpolygonf(polygon)
        corners[:] = np.c_[np.r_[x, x[::-1]], outline][known]
        self.item.setPolygon(polygon)
        self._show(self.item, label)

    def restyle(self) -> None:
        self.item.setBrush(self.plot.theme.colour(self.look.colour, self.look.opacity))


class Shading(PlotMark):
    """A grid of values from 0 to 1, shaded from one colour through clear to another."""

    def __init__(self, plot: Plot, low: Colour, high: Colour, opacity: float = 0.3) -> None:
        self.item = pg.ImageItem(axisOrder="row-major")
        self._ends = low, high
        super().__init__(plot, Look(high, opacity=opacity, symbol="s"), -20, self.item)

    def draw(self, values: Floats, x_span: Span, y_span: Span, label: str = "") -> None:
        """`values` is indexed [y, x]."""
        _show_image(self.item, np.nan_to_num(values, nan=0.5), self._shades, x_span, y_span)
        self._show(self.item, label)

    def restyle(self) -> None:
        ends = [self.plot.theme.colour(end) for end in self._ends]
        colours = np.repeat([(end.red(), end.green(), end.blue()) for end in ends], 128, axis=0)
        opacity = np.abs(np.linspace(-255, 255, 256)) * self.look.opacity
        self._shades = np.column_stack([colours, opacity]).astype(np.uint8)
        self.item.setLookupTable(self._shades)


def _show_image(item: pg.ImageItem, values: Floats, shades: ArrayLike, x: Span, y: Span) -> None:
    table = np.asarray(shades, np.uint8)
    item.setImage((values * 255).astype(np.uint8), autoLevels=False, levels=None, lut=table)
    item.setRect(QRectF(x[0], y[0], x[1] - x[0], y[1] - y[0]))


M = TypeVar("M", bound=PlotMark)


class MarkPool(Generic[M]):
    def __init__(self, kind: Callable[[Plot, Look, float], M], plot: Plot, z: float) -> None:
        self._kind, self._plot, self._z = kind, plot, z
        self._marks: list[M] = []

    def __iter__(self) -> Iterator[M]:
        return iter(self._marks)

    def resize(self, looks: Sequence[Look]) -> None:
        """Keep one mark for each look."""
        while len(self._marks) > len(looks):
            self._marks.pop().remove()
        for mark, look in zip(self._marks, looks, strict=False):
            mark.set_look(look)
        self._marks += [self._kind(self._plot, look, self._z) for look in looks[len(self._marks) :]]
