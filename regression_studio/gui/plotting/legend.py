"""A key above the plot, where it can cover no data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from regression_studio.gui.theme import Colour, Theme
from regression_studio.text.phrases import shorten

_MOST_LINES = 4
_GAP = 4.6


@dataclass(frozen=True)
class Look:
    """How an item is drawn. `size` is a line's width or a symbol's diameter."""

    colour: Colour
    size: float = 2.0
    opacity: float = 1.0
    dashed: bool = False
    symbol: str | None = None
    """One of pyqtgraph's symbols: "o", "s", "t1", "d", "x", "+", "star"…"""
    hollow: bool = False


class Legend(pg.GraphicsWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.entries: list[tuple[str, Look]] = []

    def set_entries(self, entries: list[tuple[str, Look]]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.rearrange()

    def rearrange(self) -> None:
        height = max((box.bottom() for box, _, _ in self._places()), default=0) + _GAP
        if height != self.maximumHeight():
            self.setFixedHeight(height)
        self.update()

    def resizeEvent(self, event: Any) -> None:
        self.rearrange()

    def boundingRect(self) -> QRectF:
        """Without the gap beneath, or it would be painted again with every frame of the plot."""
        return self.rect().adjusted(0, 0, 0, -_GAP)

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme = self._theme
        # An SVG keeps the last clip until another is set, which would hide the legend.
        painter.setClipRect(self.rect().adjusted(-2, 0, 10, 0))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(0.88))
        for box, text, look in self._places():
            sample = box.height()
            middle = QPointF(box.left() + sample / 2, box.center().y())
            if look.symbol:
                painter.save()
                painter.translate(middle)
                pen, brush = symbol_style(theme, look)
                drawSymbol(painter, look.symbol, sample * 0.55, pen, brush)
                painter.restore()
            else:
                painter.setPen(line_style(theme, look))
                painter.drawLine(middle - QPointF(sample / 2, 0), middle + QPointF(sample / 2, 0))
            painter.setPen(theme.colour("muted"))
            painter.drawText(box.adjusted(sample + 5, 0, 9, 0), Qt.AlignmentFlag.AlignVCenter, text)

    def _places(self) -> Iterator[tuple[QRectF, str, Look]]:
        metrics = QFontMetricsF(self._theme.font(0.88))
        height, ends = metrics.height() + 2, [0.0]
        for full_text, look in self.entries:
            text = shorten(full_text, 48)
            width = height + 5 + metrics.horizontalAdvance(text)
            fitting = [
                j for j, end in enumerate(ends) if not end or end + width <= self.size().width()
            ]
            if len(ends) - 1 not in fitting and len(ends) < _MOST_LINES:
                fitting.append(len(ends))
                ends.append(0.0)
            if fitting:  # once the lines are used up, an entry takes what room is left on any
                line = fitting[-1]
                yield QRectF(ends[line], line * height, width, height), text, look
                ends[line] += width + 12


def line_style(theme: Theme, look: Look) -> Any:
    hairline = round(look.size * theme.line_scale, 2) <= 1  # which Qt draws far faster
    width = look.size if hairline else look.size * theme.pixel_ratio
    return theme.pen(look.colour, width, dashed=look.dashed, opacity=look.opacity)


def symbol_style(theme: Theme, look: Look) -> tuple[Any, Any]:
    """A pen and a brush."""
    if look.hollow:
        return line_style(theme, Look(look.colour, 1.5, look.opacity)), pg.mkBrush(None)
    edge = theme.pen("card", 0.7, opacity=look.opacity)
    return edge, pg.mkBrush(theme.colour(look.colour, look.opacity))
