"""A few words beside points of a plot."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.relief import PaintedMark, to_pixels

Tag = tuple[float, float, str]


class Tags(PaintedMark):
    """Each goes where it stays inside the axes and covers no earlier one, or is left out."""

    def __init__(self, plot: Plot, look: Look, gap: float = 8) -> None:
        """`gap` is in pixels, from the point to its words."""
        self.gap = gap
        self.tags: Sequence[Tag] = ()
        super().__init__(plot, look, still=False)

    def draw(self, tags: Sequence[Tag]) -> None:
        self.tags = tags
        self.item.update()
        self._show(self.item, "")

    def paint(self, painter: QPainter) -> None:
        theme, axes = self.plot.theme, self.item.boundingRect()
        font = theme.font(0.88)
        painter.setFont(font)
        painter.setPen(theme.colour(self.look.colour))
        taken: list[QRectF] = []
        for x, y, text in self.tags:
            size = QFontMetricsF(font).size(0, text)
            across = self.gap, -self.gap - size.width()
            up = -size.height() / 2, -size.height() - 2, 2
            anchor = QPointF(*to_pixels(self.plot, (x, y)))
            for place in (QRectF(anchor + QPointF(a, u), size) for u in up for a in across):
                if axes.contains(place) and not any(map(place.intersects, taken)):
                    painter.fillRect(place, theme.colour("card", 0.7))
                    painter.drawText(place, Qt.TextFlag.TextDontClip, text)
                    taken.append(place)
                    break
