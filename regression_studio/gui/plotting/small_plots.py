"""A grid of small scatter plots that share their y."""

import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.canvas import ZoomCanvas, tiles
from regression_studio.gui.theme import Colour, Theme

_SHAPE = 1.35
_LEAST_WIDTH, _LEAST_HEIGHT = 5.0, 3.4  # in lines of text


@dataclass(frozen=True, eq=False)
class SmallPlot:
    name: str
    x: Floats
    """From 0 to 1, as is `y`."""
    y: Floats
    ends: tuple[str, str]
    """The least and greatest x."""
    remarks: tuple[str, ...]
    """The first that fits is shown."""
    tip: str


class SmallPlots(ZoomCanvas):
    """A part is a plot's name. Those that find no room are left out, from the last."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.plots: dict[str, SmallPlot] = {}
        self.chosen: Collection[str] = ()
        self._y_title = ""
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def draw(self, plots: Sequence[SmallPlot], y_title: str) -> None:
        self.plots, self._y_title = {plot.name: plot for plot in plots}, y_title
        self.setAccessibleName(f"Plots of {y_title} against each column")
        self.refresh()

    def mark(self, chosen: Collection[str]) -> None:
        self.chosen = chosen
        self.refresh()

    def tip(self, part: str) -> str:
        return self.plots[part].tip

    def unzoomed_parts(self) -> dict[Hashable, QRectF]:
        line = self._line
        room = QRectF(line + 2, 0, self.width() - line - 2, self.height())
        boxes = tiles(room, len(self.plots), (_LEAST_WIDTH * line, _LEAST_HEIGHT * line), _SHAPE)
        return {name: b.adjusted(2, 2, -2, -2) for name, b in zip(self.plots, boxes, strict=False)}

    def paint_parts(self, painter: QPainter) -> None:
        self.write_upwards(painter, QRectF(0, 0, self._line, self.height()), self._y_title)
        for plot, box in zip(self.plots.values(), self.parts().values(), strict=False):
            chosen = plot.name in self.chosen
            painter.setPen(self.theme.pen("accent", 1.4) if chosen else self.theme.pen("border"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 5, 5)
            inside = self._paint_words(painter, box.adjusted(5, 1, -5, -1), plot, chosen)
            colour = "points" if chosen else "muted"
            paint_points(painter, self.theme, inside, plot.x, plot.y, colour)

    @property
    def _line(self) -> float:
        return self.theme.pixels(1.25)

    def _paint_words(self, painter: QPainter, box: QRectF, plot: SmallPlot, chosen: bool) -> QRectF:
        """Returns the room that is left for the points."""
        line, left, right = self._line, Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
        name, roomy = "✓ " * chosen + plot.name, box.height() > 6 * line
        top = QRectF(box.left(), box.top(), box.width(), line)
        bottom = top.translated(0, box.height() - line)
        room = box.width() - self.text_width(name[:14]) - 6
        remark = next((each for each in plot.remarks if self.text_width(each) < room), "")
        self.write(painter, top, remark, side=right)
        top.setRight(top.right() - self.text_width(remark) - 4)
        self.write(painter, top, name, "accent" if chosen else "text", side=left)
        if roomy:
            half = box.width() / 2 + 2
            self.write(painter, bottom.adjusted(0, 0, -half, 0), plot.ends[0], size=0.8, side=left)
            self.write(painter, bottom.adjusted(half, 0, 0, 0), plot.ends[1], size=0.8, side=right)
        return box.adjusted(2, line + 3, -2, -4 - line * roomy)


def paint_points(
    painter: QPainter, theme: Theme, box: QRectF, x: Floats, y: Floats, colour: Colour
) -> None:
    """As many as the box has room for, from the first. They lie from 0 to 1."""
    room = max(box.width() * box.height(), 1.0)
    count = min(len(x), int(room / 8) + 50)
    size = np.clip(0.3 * math.sqrt(room / max(count, 1)), 2.0, 7.0)
    points = pg.functions.create_qpolygonf(count)
    pg.functions.ndarray_from_qpolygonf(points)[:] = np.column_stack(
        [
            box.left() + box.width() * x[:count],
            box.bottom() - box.height() * y[:count],
        ]
    )
    pen = theme.pen(colour, size, opacity=0.6)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setCosmetic(False)  # so that an enlarged export keeps its proportions
    pen.setWidthF(size * theme.line_scale)
    painter.setPen(pen)
    painter.drawPoints(points)
