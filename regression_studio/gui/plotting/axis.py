"""An axis with a plain-text title and tick labels that people can read."""

import html
import math
import re
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.text import shorten

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Axis(pg.AxisItem):
    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=4)
        self.title = ""
        self.whole_numbers = False
        self.powers_of_ten = False
        """The values drawn are logarithms, and are labelled with what they stand for."""
        self.names: dict[float, str] = {}
        """If given, the only ticks."""
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickTextOffset=4)

    def set_title(self, title: str) -> None:
        if title != self.title:
            self.title = title
            self.resizeEvent()

    def resizeEvent(self, ev: Any = None) -> None:
        if hasattr(self, "title"):  # pyqtgraph calls this while it is being constructed
            self._fit_title()
        super().resizeEvent(ev)

    def _fit_title(self) -> None:
        """Shorten a title that would run off the plot. It may overhang the axis a little."""
        metrics, size = QFontMetricsF(self.label.font()), self.size()
        across = self.orientation == "bottom"
        room = (size.width() if across else size.height()) + 12
        text = metrics.elidedText(shorten(self.title, 80), Qt.TextElideMode.ElideRight, room)
        if html.escape(text) != self.labelText:
            self.setLabel(html.escape(text))

    def set_scale(
        self, *, log: bool = False, whole: bool = False, names: dict[float, str] | None = None
    ) -> None:
        if (log, whole, names or {}) != (self.powers_of_ten, self.whole_numbers, self.names):
            self.powers_of_ten, self.whole_numbers, self.names = log, whole, names or {}
            self.picture = None
            self.update()

    def restyle(self, theme: Theme) -> None:
        self.setPen(theme.pen("border"))
        self.setTextPen(theme.pen("muted"))
        self.setTickFont(theme.font(0.85))
        self.label.setFont(theme.font(0.95))
        self.label.document().setDocumentMargin(theme.pixels(0.3))
        self._updateLabel()
        self.resizeEvent()

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        if self.names:
            return [(1.0, [value for value in self.names if low <= value <= high])]
        if not 0 < high - low < math.inf:
            return []
        letter = self.style["tickFont"].pixelSize() if self.style["tickFont"] else 12
        room = letter * (5.0 if self.orientation == "bottom" else 3.0)
        rough = (high - low) / max(pixels / room, 2.5)
        decade = 10.0 ** math.floor(math.log10(rough))
        spacing = next(decade * k for k in (1, 2, 5, 10, 20) if decade * k >= rough)
        if self.whole_numbers or (self.powers_of_ten and high - low > 2):
            spacing = max(spacing, 1.0)
        ticks = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
        return [(spacing, [tick * spacing for tick in ticks])]

    def tickStrings(self, values: Sequence[float], scale: Any, spacing: float) -> list[str]:
        if self.names:
            return [shorten(self.names[value], 12) for value in values]
        if self.powers_of_ten:
            return [_power_of_ten(value, spacing) for value in values]
        largest = max(map(abs, values), default=0.0) or spacing
        last_place = math.floor(math.log10(spacing) + 1e-9)
        if 1e-4 <= largest < 1e7:
            style = f"{',' if largest >= 1e4 else ''}.{max(-last_place, 0)}f"
        else:
            style = f".{max(math.floor(math.log10(largest)) - last_place, 0) + 1}g"
        texts = (re.sub(r"e\+?(-?)0*", r"e\1", format(value, style)) for value in values)
        return [text.replace("-", "−") for text in texts]


def _power_of_ten(exponent: float, spacing: float) -> str:
    if spacing >= 1 and abs(exponent) > 3:
        return "10" + str(round(exponent)).translate(_SUPERSCRIPTS)
    digits = max(2 - math.floor(math.log10(spacing)), 4 if 0 <= exponent < 4 else 2)
    return f"{10 ** min(exponent, 308):.{digits}g}"
