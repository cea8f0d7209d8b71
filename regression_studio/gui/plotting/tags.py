"""A few words beside points of a plot."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import PlotMark
from regression_studio.gui.plotting.plot import Plot

Tag = tuple[float, float, str]


class Tags(PlotMark):
    """Each goes where it stays inside the axes and covers no earlier one, or is left out."""

    def __init__(self, plot: Plot, look: Look, gap: float = 8) -> None:
        """`gap` is in pixels, from the point to its words."""
        self.item, self.gap = _Words(self), gap
        self.tags: Sequence[Tag] = ()
        super().__init__(plot, look, 30, self.item)
        plot.view_box.sigRangeChanged.connect(self.item.reshape)

    def draw(self, tags: Sequence[Tag]) -> None:
        self.tags = tags
        self.item.update()
        self._show(self.item, "")

    def restyle(self) -> None:
        self.item.update()


class _Words(pg.GraphicsObject):
    def __init__(self, owner: Tags) -> None:
        super().__init__()
        self._owner = owner

    def reshape(self) -> None:
        self.prepareGeometryChange()

    def boundingRect(self) -> QRectF:
        return self._owner.plot.view_box.viewRect()

    def paint(self, painter: QPainter, *_: Any) -> None:
        plot, gap = self._owner.plot, self._owner.gap
        box, font = plot.view_box, plot.theme.font(0.88)
        painter.setTransform(box.itemTransform(self)[0], combine=True)
        painter.setFont(font)
        painter.setPen(plot.theme.colour(self._owner.look.colour))
        taken: list[QRectF] = []
        for x, y, text in self._owner.tags:
            size = QFontMetricsF(font).size(0, text)
            across = gap, -gap - size.width()
            up = -size.height() / 2, -size.height() - 2, 2
            anchor = box.mapFromView(QPointF(x, y))
            for place in (QRectF(anchor + QPointF(a, u), size) for u in up for a in across):
                if box.rect().contains(place) and not any(map(place.intersects, taken)):
                    painter.fillRect(place, plot.theme.colour("card", 0.7))
                    painter.drawText(place, Qt.TextFlag.TextDontClip, text)
                    taken.append(place)
                    break
