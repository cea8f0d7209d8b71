"""Curves, points, bands and images that follow the theme and enter themselves in the legend."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPolygonItem

from regression_studio.arrays import Floats, Ints
from regression_studio.gui.plotting.items import Line, Symbols
from regression_studio.gui.plotting.legend import Look, line_style, symbol_style
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.theme import Colour
from regression_studio.scenes.geometry import Cloud, Span, clip, close_up, thin, within

_MOST_JOINED_TURNS = 60
_MOST_UNCUT = 1000


class PlotMark:
    """Made once, then drawn and cleared as often as needed. A higher `z` is in front."""

    def __init__(self, plot: Plot, look: Look, z: float, *items: QGraphicsItem) -> None:
        self.plot, self.look, self.label = plot, look, ""
        self._items = items
        self._visible: QGraphicsItem | None = None
        self._again: Callable[[], None] | None = None
        for item in items:
            item.hide()
            plot.stack(item, z)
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
        self._again = None
        self._show(None, "")

    def draw_again(self) -> None:
        if self._again:
            self._again()

    def finish(self) -> None:
        pass

    def stops(self) -> tuple[float, Floats]:
        return 0.0, np.empty((0, 2))

    def remove(self) -> None:
        """Take it off the plot for good."""
        self.clear()
        self.plot.marks.remove(self)
        for item in self._items:
            if item.scene() is not None:
                self.plot.view_box.removeItem(item)

    def restyle(self) -> None:
        raise NotImplementedError

    def _show(self, shown: QGraphicsItem | None, label: str) -> None:
        # Most marks are never shown, and each item on a plot hears of every change of its axes.
        if shown is not None and shown.scene() is None:
            self.plot.view_box.addItem(shown, ignoreBounds=True)
        if shown is not self._visible:
            for item in self._items:
                item.setVisible(item is shown)
            self._visible = shown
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
        xs, ys = np.asarray(x, float), np.asarray(y, float)
        seen = within(xs, self.plot.x_span) if len(xs) > _MOST_UNCUT else slice(None)
        xs, ys = thin(xs[seen], ys[seen])
        # Qt strokes a wide, jagged line ten times faster as separate segments.
        turns = np.count_nonzero(np.diff(ys[1:] > ys[:-1]))
        self.item.setSegmentedLineMode("on" if turns > _MOST_JOINED_TURNS else "auto")
        self.draw_path(xs, ys, label)
        self._again = partial(self.draw, x, y, label)

    def draw_level(self, y: float, label: str = "") -> None:
        """From edge to edge, as is `draw_upright`."""
        self.draw(self.plot.x_span, [y, y], label)
        self._again = partial(self.draw_level, y, label)

    def draw_upright(self, x: float, label: str = "") -> None:
        self.draw([x, x], self.plot.y_span, label)
        self._again = partial(self.draw_upright, x, label)

    def draw_path(self, x: ArrayLike, y: ArrayLike, label: str = "") -> None:
        """Draw through every point."""
        plot, self._again = self.plot, partial(self.draw_path, x, y, label)
        xs, ys = clip(plot.x_axis.place(x), plot.y_axis.place(y), *plot.drawn_spans)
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
        self.crowd = 0
        """How many points are drawn with these, if all of them are to be one size."""
        self._seen: Cloud | None = None
        """The cloud, or a close-up of it."""
        self._seen_for: object = None
        self._styled_for: tuple[bool, bool] | None = None
        self._steps: Iterator[Cloud | None] | None = None
        super().__init__(plot, replace(look, symbol=look.symbol or "o"), z, self.item, self.image)

    def set_look(self, look: Look) -> None:
        super().set_look(replace(look, symbol=look.symbol or "o"))

    def draw(self, x: ArrayLike, y: ArrayLike, label: str = "", rows: Ints | None = None) -> None:
        """A few points. Those off the plot are left out."""
        xs, ys = np.atleast_1d(np.asarray(x, float)), np.atleast_1d(np.asarray(y, float))
        (left, right), (bottom, top) = self.plot.x_span, self.plot.y_span
        seen = (left <= xs) & (xs <= right) & (bottom <= ys) & (ys <= top)
        self.draw_cloud(Cloud(xs[seen], ys[seen], None if rows is None else rows[seen]), label)
        self._again = partial(self.draw, x, y, label, rows)

    def draw_cloud(self, cloud: Cloud, label: str = "") -> None:
        """Any number of points, as prepared by `geometry.cloud`."""
        plot, self._again = self.plot, partial(self.draw_cloud, cloud, label)
        logs, (x, y) = (plot.x_axis.takes_logs, plot.y_axis.takes_logs), plot.drawn_spans
        wanted = (x, y, logs) if any(logs) or plot.zoom.active else None
        if cloud is not self.cloud or wanted != self._seen_for:
            self.cloud, self._seen_for, self._steps = cloud, wanted, None
            if wanted is None:
                self._see(cloud)
            elif cloud.density is None:
                self._see(Cloud(plot.x_axis.place(cloud.x), plot.y_axis.place(cloud.y)))
            else:  # the last picture stands in until this one is ready
                self._steps = close_up(cloud, (x, y), logs)
                QTimer.singleShot(0, plot, partial(self._work_on, self._steps))
        dense = self._seen is not None and self._seen.density is not None
        self._show(self.image if dense else self.item, label)

    def finish(self) -> None:
        if self._steps and (found := next(filter(None, self._steps))):
            self._arrive(found)

    def stops(self) -> tuple[float, Floats]:
        (left, right), (bottom, top) = self.plot.drawn_spans
        x, y = self.item.getData()
        seen = (left <= x) & (x <= right) & (bottom <= y) & (y <= top) & self.item.isVisible()
        return round(self.item.zValue()), np.c_[x[seen], y[seen]]

    def _work_on(self, steps: Iterator[Cloud | None]) -> None:
        if steps is not self._steps:
            return
        if found := next(steps):
            self._arrive(found)
        else:
            QTimer.singleShot(0, self.plot, partial(self._work_on, steps))

    def _arrive(self, found: Cloud) -> None:
        self._steps = None
        self._see(found)
        self.draw_again()

    def _see(self, seen: Cloud) -> None:
        self._seen = seen
        if seen.density is None:
            self.item.set_places(seen.x, seen.y)
        if seen.density is not None or self._crowding(seen) != self._styled_for:
            self.restyle()

    def _crowding(self, cloud: Cloud) -> tuple[bool, bool]:
        return max(len(cloud.x), self.crowd) > 500, self.crowd > 2000

    def restyle(self) -> None:
        cloud, theme, look = self._seen, self.plot.theme, self.look
        self._styled_for = None
        if cloud is None:
            return
        if cloud.density is not None:
            colour = theme.colour(look.colour).getRgb()[:3]  # type: ignore[index]
            opacity = np.arange(256) * (0.45 if self.crowd else 1)  # others must show through
            shades = np.column_stack([np.tile(colour, (256, 1)), opacity])
            _show_image(self.image, cloud.density, shades, *cloud.spans)
            return
        crowded, packed = self._styled_for = self._crowding(cloud)
        faded = replace(look, opacity=0.3 if packed else 0.5)
        pen, brush = symbol_style(theme, faded if crowded else look)
        size = look.size * theme.line_scale**0.6 * (0.6 if crowded else 1.0)
        self.item.set_style((look.symbol or "o", size, pen, brush))
        modes = QGraphicsItem.CacheMode
        self.item.setCacheMode(modes.DeviceCoordinateCache if crowded else modes.NoCache)


class Band(PlotMark):
    """The area between two curves. NaN makes a gap."""

    def __init__(self, plot: Plot, colour: Colour, opacity: float, z: float = -5) -> None:
        self.item = QGraphicsPolygonItem()
        self.item.setPen(QPen(Qt.PenStyle.NoPen))
        super().__init__(plot, Look(colour, opacity=opacity, symbol="s"), z, self.item)

    def draw(self, x: Floats, low: Floats, high: Floats, label: str = "") -> None:
        plot, (bottom, top) = self.plot, self.plot.drawn_spans[1]
        floor, ceiling = plot.y_axis.value_span((2 * bottom - top, 2 * top - bottom))
        outline = plot.y_axis.place(np.clip(np.r_[low, high[::-1]], floor, ceiling))
        across = plot.x_axis.place(np.r_[x, x[::-1]])
        known = np.isfinite(outline) & np.isfinite(across)
        known = (known & known[::-1])[: len(x)]
        if not known.any():
            self.clear()
            return
        places = np.flatnonzero(known)
        pieces = np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)
        order = np.r_[places, -1 - places[::-1]]
        if len(pieces) > 1:  # each is a closed loop, reached from the first by a line of no width
            loops = (np.r_[each, -1 - each[::-1], each[0], places[0]] for each in pieces)
            order = np.concatenate(list(loops))
        polygon: QPolygonF = pg.functions.create_qpolygonf(len(order))
        corners = pg.functions.ndarray_from_qpolygonf(polygon)
        corners[:] = np.c_[across, outline][order]
        self._again = partial(self.draw, x, low, high, label)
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
        x, y = self.plot.x_axis.place_span(x_span), self.plot.y_axis.place_span(y_span)
        _show_image(self.item, np.nan_to_num(values, nan=0.5), self._shades, x, y)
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
