"""Each of some columns against each other, with their names down the diagonal."""

from collections.abc import Hashable, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from regression_studio.gui.plotting.canvas import ZoomCanvas
from regression_studio.gui.plotting.small_plots import SmallPlot, paint_points
from regression_studio.gui.theme import Theme

_MOST_POINTS = 17_000
_WIDEST = 1.6  # a cell's width, over its height


class ScatterMatrix(ZoomCanvas):
    """A part is (line, column). Each column's `x` has the same rows, with NaN for a gap."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.columns: Sequence[SmallPlot] = ()
        self._tips: dict[tuple[int, int], str] = {}
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def draw(self, columns: Sequence[SmallPlot], tips: dict[tuple[int, int], str]) -> None:
        self.columns, self._tips = columns, tips
        names = ", ".join(column.name for column in columns)
        self.setAccessibleName(f"Scatter plots of each pair of {names}")
        self.refresh()

    @property
    def most_rows(self) -> int:
        return _MOST_POINTS // max(len(self._tips) - len(self.columns), 1)

    def tip(self, part: tuple[int, int]) -> str:
        return self._tips[part]

    def unzoomed_parts(self) -> dict[Hashable, QRectF]:
        count = max(len(self.columns), 1)
        height = (self.height() - 2) / count
        width = min((self.width() - 2) / count, _WIDEST * height)
        left = (self.width() - count * width) / 2
        return {
            (i, j): QRectF(left + j * width + 1.5, i * height + 2.5, width - 3, height - 3)
            for i, j in self._tips
        }

    def paint_parts(self, painter: QPainter) -> None:
        for (i, j), box in zip(self._tips, self.parts().values(), strict=True):
            across, up = self.columns[j], self.columns[i]
            painter.setPen(self.theme.pen("border"))
            painter.setBrush(self.theme.colour("grid") if i == j else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 3, 3)
            if i == j:
                self._paint_name(painter, box.adjusted(2, 0, -2, 0), across)
            else:
                known = np.flatnonzero(np.isfinite(across.x + up.x))[: self.most_rows]
                inside = box.adjusted(4, 4, -4, -4)
                paint_points(painter, self.theme, inside, across.x[known], up.x[known], "points")

    def _paint_name(self, painter: QPainter, box: QRectF, column: SmallPlot) -> None:
        line, ends = self.theme.pixels(0.6), " to ".join(column.ends)
        if box.height() > 5 * line and self.text_width(ends, 0.8) <= box.width():
            self.write(painter, box.translated(0, line), ends, size=0.8)
            box = box.translated(0, -line)
        self.write(painter, box, column.name, "text")
