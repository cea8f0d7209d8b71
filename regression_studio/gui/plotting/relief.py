"""Marks that are painted in pixels: filled contours, captions and arrows."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPolygonF
from PySide6.QtWidgets import QGraphicsItem

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.legend import Look, line_style
from regression_studio.gui.plotting.marks import PlotMark
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.theme import Theme
from regression_studio.text.numbers import number
from regression_studio.text.phrases import shorten

_ROOMY_LETTERS = 20


def polygon(points: Floats) -> QPolygonF:
    shape: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(shape)[:] = points
    return shape


def depth_colour(theme: Theme, depth: float) -> QColor:
    """From nearly the card's colour at depth 0, high up, to a soft blue at 1, the bottom."""
    card, deep = theme.colour("card"), theme.colour("points")
    share = 0.03 + (0.42 if theme.dark else 0.45) * depth**1.5
    parts = (QColor.redF, QColor.greenF, QColor.blueF)
    return QColor.fromRgbF(*(part(card) + share * (part(deep) - part(card)) for part in parts))


def pixel_size(plot: Plot) -> Floats:
    return np.maximum([plot.view_box.width(), plot.view_box.height()], 1.0)


def equalised(plot: Plot, bounds: Floats) -> Floats:
    """A low and a high corner, moved apart until both axes have the same scale."""
    pixels = pixel_size(plot)
    half = ((bounds[1] - bounds[0]) / pixels).max() * pixels / 2
    return bounds.mean(axis=0) + np.array([-half, half])


def is_roomy(plot: Plot, letters_wide: float = 0) -> bool:
    """Whether the plot is large enough for details that would crowd a small one."""
    letter = plot.theme.pixels()
    return bool(plot.height() >= _ROOMY_LETTERS * letter and plot.width() >= letters_wide * letter)


def to_pixels(plot: Plot, points: ArrayLike) -> Floats:
    """From the top left corner of the axes."""
    (left, right), (bottom, top) = plot.drawn_spans
    places = np.asarray(points, float)
    if plot.x_axis.takes_logs or plot.y_axis.takes_logs:
        x, y = np.moveaxis(places, -1, 0)
        places = np.stack([plot.x_axis.place(x), plot.y_axis.place(y)], axis=-1)
    return (places - [left, top]) / [right - left, bottom - top] * pixel_size(plot)


class _Canvas(pg.GraphicsObject):
    def __init__(self, plot: Plot, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._box, self._paint = plot.view_box, paint
        self._box.sigResized.connect(self._reshape)
        self._box.sigRangeChanged.connect(self._reshape)

    def _reshape(self) -> None:
        self.prepareGeometryChange()
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self._box.width(), self._box.height())

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.boundingRect(), Qt.ClipOperation.IntersectClip)
        self._paint(painter)


class PaintedMark(PlotMark):
    """A mark that paints itself, in pixels. A `still` one lies behind the rest and is cached."""

    def __init__(self, plot: Plot, look: Look, *, still: bool) -> None:
        self.item = _Canvas(plot, self.paint)
        super().__init__(plot, look, -1 if still else 1, self.item)
        self.item.setParentItem(plot.view_box)
        if still:
            self.item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def restyle(self) -> None:
        self.item.update()


class Contours(PaintedMark):
    """Nested rings, each filled a little deeper than the one round it."""

    def __init__(self, plot: Plot) -> None:
        self.rings: Floats = np.empty((0, 0, 2))
        self.levels: Floats = np.empty(0)
        self.centre: Floats = np.zeros(2)
        self.loops: list[list[Floats]] | None = None
        super().__init__(plot, Look("points", 1.0, opacity=0.42), still=True)

    def draw(
        self, rings: Floats, levels: Floats, centre: Floats, loops: list[list[Floats]] | None = None
    ) -> None:
        """`rings` has shape (levels, corners, 2), innermost first. Where a level has many `loops`,
        those are drawn, and its ring only places the label."""
        if rings is not self.rings:
            self.rings, self.levels, self.centre, self.loops = rings, levels, centre, loops
            self.item.update()
        self._show(self.item, "")

    def paint(self, painter: QPainter) -> None:
        theme, rings = self.plot.theme, to_pixels(self.plot, self.rings)
        painter.fillRect(self.item.boundingRect(), depth_colour(theme, 0.0))
        painter.setPen(line_style(theme, self.look))
        for position in reversed(range(len(rings))):
            painter.setBrush(depth_colour(theme, 1 - position / len(rings)))
            if self.loops is None:
                painter.drawPolygon(polygon(rings[position]))
                continue
            path = QPainterPath()
            for loop in self.loops[position]:
                path.addPolygon(polygon(to_pixels(self.plot, loop)))
            painter.drawPath(path)
        if is_roomy(self.plot, 22):
            self._write_levels(painter, rings)

    def _write_levels(self, painter: QPainter, rings: Floats) -> None:
        theme, size = self.plot.theme, pixel_size(self.plot)
        painter.setFont(theme.font(0.8))
        texts, letter = _distinct_texts(self.levels), theme.pixels()
        centre = to_pixels(self.plot, self.centre)
        taken = [QRectF(QPointF(*(centre - letter)), QPointF(*(centre + letter)))]
        places = _label_places(rings[1::2], centre, size, 3.5 * letter)  # clear of the captions too
        for position in range(1, len(rings), 2):
            if (place := places[position // 2]) is None:
                continue
            box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(texts[position]) + 6, letter)
            box.moveCenter(QPointF(*place))
            if not any(box.adjusted(-4, -4, 4, 4).intersects(other) for other in taken):
                taken.append(box)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(depth_colour(theme, 1 - (position + 0.5) / len(rings)))
                painter.drawRoundedRect(box, 3, 3)
                painter.setPen(theme.colour("text", 0.75))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, texts[position])


def _label_places(
    rings: Floats, centre: Floats, size: Floats, margin: float
) -> list[Floats | None]:
    """On each ring, towards the upper right, since paths mostly come from the lower left."""
    step = (np.roll(rings, 1, axis=1) - rings) / 3
    points = np.concatenate([rings, rings + step, rings + 2 * step], axis=1)
    x, y = points[..., 0], points[..., 1]
    seen = (margin < x) & (x < size[0] - margin) & (margin < y) & (y < size[1] - margin)
    across, down = (x - centre[0]) / size[0], (y - centre[1]) / size[1]
    merit = np.where(seen, (0.6 * across - 0.8 * down) / (np.hypot(across, down) + 1e-9), -np.inf)
    return [
        ring[merits.argmax()] if shown.any() else None
        for ring, merits, shown in zip(points, merit, seen, strict=True)
    ]


def _distinct_texts(levels: Floats) -> list[str]:
    for digits in range(3, 13):
        texts = [number(level, digits) for level in levels]
        if len(set(texts[1::2])) == len(texts[1::2]):
            break
    return texts


class Caption(PaintedMark):
    """Words in a corner of the plot, where they take no room and go along with an export."""

    def __init__(self, plot: Plot, corner: Qt.AlignmentFlag) -> None:
        self.text, self._corner = "", corner
        super().__init__(plot, Look("muted", 0.9), still=False)

    def draw(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.item.update()
        self._show(self.item if text else None, "")

    def paint(self, painter: QPainter) -> None:
        theme, room = self.plot.theme, self.item.boundingRect().adjusted(6, 3, -6, -3)
        flags = self._corner | Qt.TextFlag.TextWordWrap
        painter.setFont(theme.font(self.look.size if is_roomy(self.plot, 22) else 0.8))
        box = QFontMetricsF(painter.font()).boundingRect(room, flags, self.text)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("card", 0.8))
        painter.drawRoundedRect(box.adjusted(-3, -1, 3, 1), 3, 3)
        painter.setPen(theme.colour(self.look.colour))
        painter.drawText(room, flags, self.text)


class CaptionedPlot(Plot):
    """A plot with a `note` in one corner. Where it is low, the title of x moves inside too."""

    def __init__(self, theme: Theme, name: str, corner: Qt.AlignmentFlag) -> None:
        super().__init__(theme, name)
        self.note = Caption(self, corner)
        self._x_title = Caption(self, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight)
        self.view_box.sigResized.connect(self._place_x_title)

    def set_titles(self, x: str, y: str) -> None:
        super().set_titles(x, y)
        self._place_x_title()

    def wipe(self, note: str = "") -> None:
        """Clear every mark, and say why."""
        for mark in self.marks:
            if isinstance(mark, PlotMark) and mark is not self._x_title:
                mark.clear()
        self.note.draw(note)

    def _place_x_title(self) -> None:
        axis, inside = self.x_axis, not is_roomy(self)
        if axis.isVisible() and axis.label.isVisible() == inside:
            axis.showLabel(not inside)
        self._x_title.draw(shorten(axis.title, 48) if inside and axis.isVisible() else "")


class Arrow(PaintedMark):
    def __init__(self, plot: Plot, look: Look) -> None:
        self.tail: Floats = np.zeros(2)
        self.direction: Floats = np.zeros(2)
        self.length: float | None = None
        super().__init__(plot, look, still=False)

    def draw(
        self, tail: ArrayLike, direction: ArrayLike, label: str = "", length: float | None = None
    ) -> None:
        """With a `length` in pixels it only points the way; else it reaches tail + direction."""
        self.tail, self.direction = np.asarray(tail, float), np.asarray(direction, float)
        self.length = length
        self.item.update()
        self._show(self.item, label)

    def paint(self, painter: QPainter) -> None:
        plot, scale = self.plot, self.plot.theme.line_scale
        with np.errstate(all="ignore"):
            tail = to_pixels(plot, self.tail)
            way = self.direction / np.diff([plot.x_span, plot.y_span]).ravel() * [1, -1]
            way *= pixel_size(plot)
            full = float(np.hypot(*way))
        if not (0 < full < np.inf and (abs(tail) < 1e4).all()):
            return
        length, unit = self.length or min(full, 1e4), way / full
        head = min(9 * scale**0.6, length)
        tip, side = tail + length * unit, 0.45 * head * unit[::-1] * [1, -1]
        neck = tip - head * unit
        painter.setPen(line_style(plot.theme, self.look))
        painter.drawLine(QPointF(*tail), QPointF(*neck))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(plot.theme.colour(self.look.colour, self.look.opacity))
        painter.drawPolygon(polygon(np.array([tip, neck + side, neck - side])))
