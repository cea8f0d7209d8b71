"""An axis with a plain-text title and tick labels that people can read."""

import html
import math
import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.date_ticks import date_labels, date_ticks
from regression_studio.gui.theme import Theme
from regression_studio.scenes.geometry import Span, logs_of
from regression_studio.text.phrases import shorten

_FEWEST_TICKS = 2
_TICK, _GAP, _LINE_SHARE = 4, 4, 0.8
_BELOW = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextDontClip
_BESIDE = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
_Ticks = list[tuple[float, list[float]]]
"""At most one pair of a spacing and its values."""


class Axis(pg.AxisItem):
    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=_TICK)
        self.wording: dict[str, str] = {}
        """What to write in place of a title, which still says what the axis stands for."""
        self.title = ""
        self.quantity = ""
        """What it stands for, whatever title an export gives it."""
        self.whole_numbers = False
        self.powers_of_ten = False
        """The values drawn are logarithms, and are labelled with what they stand for."""
        self.takes_logs = False
        """The plot takes those logarithms itself, so marks and spans are given plain values."""
        self.dates = False
        self.names: dict[float, str] = {}
        """If given, the only ticks. They are evenly spaced, and thinned where room is short."""
        self.labels: dict[float, str] = {}
        """The words at each tick."""
        self.enableAutoSIPrefix(False)
        self.setStyle(tickTextOffset=_GAP)
        if orientation == "bottom":
            self.setStyle(hideOverlappingLabels=10)  # the last label may use the plot's margin

    @property
    def meaning(self) -> Hashable:
        return self.orientation, self.quantity, self.powers_of_ten

    def place(self, values: ArrayLike) -> Floats:
        """Where values are drawn."""
        return logs_of(values) if self.takes_logs else np.asarray(values, float)

    def value_at(self, place: float) -> float:
        return float(10 ** min(place, 300) if self.takes_logs else place)

    def place_span(self, span: Span) -> Span:
        low, high = self.place(span).tolist()
        return low, high

    def value_span(self, places: Span) -> Span:
        return self.value_at(places[0]), self.value_at(places[1])

    def set_title(self, title: str) -> None:
        if title != self.title:
            self.title = title
            self.resizeEvent()

    def resizeEvent(self, ev: Any = None) -> None:
        if hasattr(self, "title"):  # pyqtgraph calls this while it is being constructed
            self._fit_title()
            self._fit_labels()
        super().resizeEvent(ev)

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        if hasattr(self, "title"):
            self._fit_labels()

    def _fit_labels(self) -> None:
        """Word the ticks and make room for them. pyqtgraph does so as it paints, which is late."""
        if not self.style["tickFont"]:
            return
        metrics, self.labels = QFontMetricsF(self.style["tickFont"]), {}
        low, high = self.range
        for spacing, values in self.tickValues(low, high, 0):
            self.labels = dict(zip(values, self.tickStrings(values, 1, spacing), strict=True))
        if self.orientation == "bottom":
            self._updateMaxTextSize(_LINE_SHARE * metrics.height())
        else:
            widest = max(map(metrics.horizontalAdvance, self.labels.values()), default=0)
            # Spans can follow the plot's size, so an axis that also gave way might never settle.
            least = self.textWidth if (box := self.linkedView()) and box.is_making_room else 0
            self._updateMaxTextSize(max(math.ceil(widest) + 2, least))

    def paint(self, painter: QPainter, *_: Any) -> None:
        """pyqtgraph's own allows for levels of ticks and much else, and takes twice as long."""
        box, room, (low, high) = self.rect(), self.boundingRect(), self.range
        across, metrics = self.orientation == "bottom", QFontMetricsF(self.style["tickFont"])
        right, bottom, height = box.right(), box.bottom(), _LINE_SHARE * metrics.height()
        lines = [
            QLineF(-1, 1, right + 1, 1) if across else QLineF(right - 1, -1, right - 1, bottom + 1)
        ]
        texts = []
        for value, text in self.labels.items():
            if not 0 <= (share := (value - low) / (high - low)) <= 1:
                continue
            x, y, width = share * right, (1 - share) * bottom, metrics.horizontalAdvance(text)
            if across:
                lines.append(QLineF(x, 0, x, _TICK))
                place = QRectF(x - width / 2, _TICK + _GAP, width, height)
            else:
                lines.append(QLineF(right, y, right - _TICK, y))
                place = QRectF(right - _TICK - _GAP - width, y - height / 2, width, height)
            if room.contains(place):
                texts.append((place, text))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(self.pen())
        painter.drawLines(lines)
        painter.setFont(self.style["tickFont"])
        painter.setPen(self.textPen())
        painter.setClipRect(room.toAlignedRect())
        for place, text in texts:
            painter.drawText(place, _BELOW if across else _BESIDE, text)

    def _fit_title(self) -> None:
        """Shorten a title that would run off the plot. It may overhang the axis a little."""
        metrics, size = QFontMetricsF(self.label.font()), self.size()
        across = self.orientation == "bottom"
        room = (size.width() if across else size.height()) + 8
        words = self.wording.get(self.title, self.title)
        text = metrics.elidedText(shorten(words, 80), Qt.TextElideMode.ElideRight, room)
        if html.escape(text) != self.labelText:
            self.setLabel(html.escape(text))

    def set_scale(
        self,
        *,
        log: bool = False,
        takes_logs: bool = False,
        whole: bool = False,
        dates: bool = False,
        names: dict[float, str] | None = None,
    ) -> None:
        self.takes_logs, scale = takes_logs, (log or takes_logs, whole, dates, names or {})
        if scale != (self.powers_of_ten, self.whole_numbers, self.dates, self.names):
            self.powers_of_ten, self.whole_numbers, self.dates, self.names = scale
            self._fit_labels()
            self.update()

    def restyle(self, theme: Theme) -> None:
        self.setPen(theme.pen("border"))
        self.setTextPen(theme.pen("muted"))
        self.setTickFont(theme.font(0.85))
        self.label.setFont(theme.font(0.95))
        self.label.document().setDocumentMargin(theme.pixels(0.3))
        self._updateLabel()
        self.resizeEvent()

    def tickValues(self, low: float, high: float, _pixels: float) -> _Ticks:
        """For its own length."""
        size = self.size()
        return self.ticks(
            low, high, size.width() if self.orientation == "bottom" else size.height()
        )

    @property
    def _letter(self) -> int:
        return int(self.style["tickFont"].pixelSize()) if self.style["tickFont"] else 12

    def ticks(self, low: float, high: float, pixels: float) -> _Ticks:
        low, high = sorted((low, high))
        if self.names:
            seen = [value for value in self.names if low <= value <= high]
            # A few names are all shown, if cut short. Of many, some are shown in full.
            longest = min(max(map(len, self.names.values())), 12) if len(seen) > 6 else 3
            room = self._letter * (0.65 * longest + 1 if self.orientation == "bottom" else 1.3)
            stride = max(math.ceil(len(seen) * room / max(pixels, 1)), 1)
            gap = seen[1] - seen[0] if len(seen) > 1 else high - low
            return [(stride * gap, seen[::stride])]
        if not 0 < high - low < math.inf:
            return []
        most = max(pixels / (self._letter * (5.0 if self.orientation == "bottom" else 3.0)), 2.5)
        if self.powers_of_ten:
            return [(1.0, _log_ticks(low, high, most))]
        room = max(most * 0.75, 2.5) if self.orientation == "bottom" else most
        if self.dates and (found := date_ticks(low, high, room)):
            return [found]
        return [_even_ticks(low, high, most, whole=self.whole_numbers or self.dates)]

    def tickStrings(self, values: Sequence[float], scale: Any, spacing: float) -> list[str]:
        if self.names and self.orientation == "bottom" and self.style["tickFont"]:
            room = self.size().width() * spacing / (abs(self.range[1] - self.range[0]) or 1) - 4
            elided = QFontMetricsF(self.style["tickFont"]).elidedText
            names = (shorten(self.names[value], 40) for value in values)
            return [elided(name, Qt.TextElideMode.ElideRight, room) for name in names]
        if self.names:
            return [shorten(self.names[value], 12) for value in values]
        if self.dates and spacing < 1:
            return date_labels(list(values), spacing)
        texts = _log_texts(values) if self.powers_of_ten else _even_texts(values, spacing)
        return [re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text).replace("-", "−") for text in texts]


def _even_ticks(low: float, high: float, most: float, *, whole: bool) -> tuple[float, list[float]]:
    rough = (high - low) / most
    decade = 10.0 ** math.floor(math.log10(rough))
    widest = next(k for k in (1, 2, 5, 10, 20) if decade * k >= rough)
    for k in (k for k in (20, 10, 5, 2, 1) if k <= widest):
        spacing = max(decade * k, 1.0) if whole else decade * k
        ticks = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
        if len(ticks) >= _FEWEST_TICKS:  # one alone gives no scale
            break
    return spacing, [tick * spacing for tick in ticks]


def _log_ticks(low: float, high: float, most: float) -> list[float]:
    """The logarithms of round numbers: powers of ten, with steps between where there is room."""
    if high - low < 0.8:
        decade = math.floor(low)  # taken out, so that nothing overflows
        ends = 10 ** (low - decade), 10 ** (high - decade)
        values = _even_ticks(*ends, most, whole=False)[1] if ends[0] < ends[1] else []
        return [decade + math.log10(value) for value in values]
    if high - low < 4:
        decades = range(math.floor(low), math.ceil(high))
        choices = []
        for steps in ((1, 2, 5), (1, 3), (1,)):
            ticks = (decade + math.log10(step) for decade in decades for step in steps)
            choices.append([tick for tick in ticks if low <= tick <= high])
        enough = [ticks for ticks in choices if len(ticks) >= _FEWEST_TICKS]
        return next((ticks for ticks in enough if len(ticks) <= most + 1), enough[-1])
    return _even_ticks(low, high, most, whole=True)[1]


def _even_texts(values: Sequence[float], spacing: float) -> list[str]:
    largest = max(map(abs, values), default=0.0) or spacing
    last_place = math.floor(math.log10(spacing) + 1e-9)
    if 1e-4 <= largest < 1e7:
        style = f"{',' if largest >= 1e4 else ''}.{max(-last_place, 0)}f"
    else:
        style = f".{max(math.floor(math.log10(largest)) - last_place, 0) + 1}g"
    return [format(value, style) for value in values]


def _log_texts(exponents: Sequence[float]) -> list[str]:
    """All written out, or else all with an exponent."""
    if all(-4 <= exponent < 7 for exponent in exponents):
        style = ",.12g" if max(exponents, default=0) >= 4 else ".12g"
        return [format(10**exponent, style) for exponent in exponents]
    texts = (f"{10 ** (exponent % 1):.12g}e{math.floor(exponent)}" for exponent in exponents)
    return [text.removesuffix("e0") for text in texts]
