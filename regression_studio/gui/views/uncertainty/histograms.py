"""A grid of histograms, one for each coefficient, each above its textbook interval."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from regression_studio.gui.plotting.canvas import Canvas, tiles
from regression_studio.gui.theme import Theme
from regression_studio.scenes.bootstrap import Spread
from regression_studio.text.numbers import number

_LEAST_WIDTH, _LEAST_HEIGHT, _SHAPE = 9.0, 4.2, 2.2  # the first two in lines of text
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


class Histograms(Canvas):
    """A part is a coefficient's position. Those that find no room are left out, from the last."""

    def __init__(self, theme: Theme, name: str) -> None:
        self.names: Sequence[str] = ()
        self.spreads: Sequence[Spread | None] = ()
        self.first = 0
        super().__init__(theme, name)
        self.setAccessibleName("Histograms of the coefficients")

    def draw(self, names: Sequence[str], spreads: Sequence[Spread | None], first: int) -> None:
        self.names, self.spreads, self.first = names, spreads, first
        self.refresh()

    def tip(self, part: int) -> str:
        name, spread = self.names[part], self.spreads[part]
        if spread is None:
            return f"{name}: the data do not determine it, or it is too large or small to draw."
        lines = [f"{name} = {number(spread.estimate)}"]
        lines.append(_interval("Middle 95% of the resamples", spread.middle, spread.sd))
        if spread.textbook:
            lines.append(_interval("Textbook 95% interval", spread.textbook, spread.textbook_error))
        return "\n".join(lines)

    def parts(self) -> dict[Hashable, QRectF]:
        line, shown = self._line, range(self.first, len(self.spreads))
        room = QRectF(0, line, self.width(), self.height() - line)
        boxes = tiles(room, len(shown), (_LEAST_WIDTH * line, _LEAST_HEIGHT * line), _SHAPE)
        return {j: box.adjusted(8, 4, -8, 0) for j, box in zip(shown, boxes, strict=False)}

    def paint_parts(self, painter: QPainter) -> None:
        boxes = self.parts()
        self._paint_key(painter, len(boxes))
        for j, box in zip(range(self.first, len(self.spreads)), boxes.values(), strict=False):
            spread, top = self.spreads[j], QRectF(box.left(), box.top(), box.width(), self._line)
            if spread is None:
                self.write(painter, box, "Not determined")
            else:
                self._paint_histogram(painter, box.adjusted(0, self._line + 2, 0, 0), spread)
                remark = self._remark(spread, box.width() - self.text_width(self.names[j][:16]))
                self.write(painter, top, remark, side=_RIGHT)
                top.setRight(top.right() - self.text_width(remark))
            self.write(painter, top, self.names[j], "text", side=_LEFT)

    @property
    def _line(self) -> float:
        return self.theme.pixels(1.25)

    def _remark(self, spread: Spread, room: float) -> str:
        remarks = [f"  SD {number(spread.sd, 2)}"]
        if spread.textbook:
            remarks.insert(0, f"{remarks[0]}, textbook {number(spread.textbook_error, 2)}")
        return next((each for each in remarks if self.text_width(each) < room), "")

    def _paint_key(self, painter: QPainter, shown: int) -> None:
        line, left = self._line, 8.0
        entries = [("fit", "Middle 95%", 0.5)]
        if any(each and each.textbook for each in self.spreads):
            entries.append(("optimum", "Textbook 95%", 0.2))
        for colour, text, height in entries:
            swatch = QRectF(left, line * (1 - height) / 2, 0.7 * line, line * height)
            painter.fillRect(swatch, self.theme.colour(colour))
            width = self.text_width(text)
            self.write(painter, QRectF(left + line, 0, width, line), text, side=_LEFT)
            left += width + 1.6 * line
        if shown < len(self.spreads):
            rest = QRectF(left, 0, self.width() - left - 8, line)
            self.write(painter, rest, f"{shown} of {len(self.spreads):,}", side=_RIGHT)

    def _paint_histogram(self, painter: QPainter, box: QRectF, spread: Spread) -> None:
        theme, line, (low, high) = self.theme, self._line, spread.span
        floor = box.bottom() - 1.6 * line

        def across(value: float) -> float:
            return box.left() + box.width() * (value - low) / (high - low)

        edges = np.linspace(low, high, len(spread.counts) + 1).tolist()
        heights = spread.counts / max(spread.counts.max(), 1) * (floor - box.top())
        middle = QRectF(0, box.top(), 0, floor - box.top())
        middle.setLeft(across(spread.middle[0]))
        middle.setRight(across(spread.middle[1]))
        for start, end, height in zip(edges, edges[1:], heights.tolist(), strict=False):
            bar = QRectF(across(start), floor - height, across(end) - across(start) - 1, height)
            painter.fillRect(bar, theme.colour("fit", 0.3))
            if (inside := bar & middle).isValid():
                painter.fillRect(inside, theme.colour("fit", 0.75))
        painter.setPen(theme.pen("border"))
        painter.drawLine(QLineF(box.left(), floor, box.right(), floor))
        ends, level = spread.textbook or spread.middle, floor + 0.35 * line
        left, right = map(across, ends)
        if spread.textbook:
            thickness = 3 * theme.line_scale
            interval = QRectF(left, level - thickness / 2, right - left, thickness)
            painter.fillRect(interval, theme.colour("optimum"))
        painter.setPen(theme.pen("text", 1.6))
        painter.drawLine(QLineF(across(spread.estimate), box.top(), across(spread.estimate), level))
        self._paint_numbers(
            painter, box, [(across(v), v) for v in (*ends, spread.estimate)], spread
        )

    def _paint_numbers(
        self, painter: QPainter, box: QRectF, numbers: list[tuple[float, float]], spread: Spread
    ) -> None:
        """Each under its place, unless it would touch an earlier one."""
        low, high = spread.span
        digits = 3 + max(int(math.log10(max(abs(low), abs(high)) / (high - low))), 0)
        taken: list[QRectF] = []
        for x, value in numbers:
            text = number(value, digits)
            width = self.text_width(text, 0.8) + 6
            left = max(min(x - width / 2, box.right() + 6 - width), box.left() - 6)
            place = QRectF(left, box.bottom() - self._line, width, self._line)
            if not any(map(place.intersects, taken)):
                self.write(painter, place, text, size=0.8)
                taken.append(place)


def _interval(name: str, ends: tuple[float, float], error: float | None) -> str:
    low, high = map(number, ends)
    return f"{name}: {low} to {high}; standard error {number(error, 3)}"
