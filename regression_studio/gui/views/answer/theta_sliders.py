"""A box and a slider for each θ, with the slope of J beside it."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from regression_studio.arrays import rounded
from regression_studio.gui.widgets.inputs import Slider
from regression_studio.gui.widgets.number_boxes import NumberBox, Refuse
from regression_studio.gui.widgets.text import describe, label, tooltip
from regression_studio.scenes.by_hand import round_up
from regression_studio.text.numbers import number
from regression_studio.text.phrases import shorten

_TICKS = 1000
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SLOPE_TIP = "The gradient: how fast J rises with this θ. The arrow points downhill."


class _ThetaBox(NumberBox):
    def __init__(self, refuse: Refuse) -> None:
        super().__init__(refuse)
        self.setButtonSymbols(self.ButtonSymbols.NoButtons)

    def sizeHint(self) -> QSize:
        return super().sizeHint() - QSize(16, 2)


class _Line:
    def __init__(self, position: int, refuse: Refuse) -> None:
        self.name = label()
        self.box = describe(_ThetaBox(refuse), f"thetaBox{position}", "θ")
        self.slider = describe(Slider(), f"thetaSlider{position}", "θ")
        self.slider.setRange(-_TICKS, _TICKS)
        self.slider.setSingleStep(5)
        self.slider.setPageStep(_TICKS // 10)
        self.slope = describe(label(), f"slopeLabel{position}", "Gradient", _SLOPE_TIP)
        self.slope.setAlignment(_RIGHT)
        self.slope.setMinimumWidth(self.slope.fontMetrics().horizontalAdvance("−0,000,000 →"))
        self.slider.setMinimumWidth(50)
        self.widgets = self.name, self.box, self.slider, self.slope
        self.reach = 1.0

    def show_value(self, value: float, reach: float) -> None:
        self.box.show_value(value)
        if not self.slider.isSliderDown():
            self.reach = reach if abs(value) <= reach else round_up(abs(value))
            self.box.step = self.reach / 100
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(_TICKS * max(-1, min(value / self.reach, 1))))


class ThetaSliders(QWidget):
    moved = Signal(int, float, bool)
    """A position in θ, its new value, and whether a drag is still going on."""
    released = Signal()

    def __init__(self, refuse: Refuse) -> None:
        super().__init__()
        self._refuse = refuse
        self._lines: list[_Line] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(1)
        self._grid.setColumnStretch(2, 1)
        self._headings = label(role="small"), label(role="small")
        slope = describe(label("Gradient of J", "small"), "slopeHeading", "Gradient", _SLOPE_TIP)
        slope.setAlignment(_RIGHT)
        self._grid.addWidget(self._headings[0], 0, 0)
        self._grid.addWidget(self._headings[1], 0, 1)
        self._grid.addWidget(slope, 0, 2, 1, 2)

    def set_headings(self, names: str, values: str) -> None:
        self._headings[0].setText(names)
        self._headings[1].setText(values)

    def show_theta(
        self, names: Sequence[str], values: Sequence[float], reaches: Sequence[float]
    ) -> None:
        while len(self._lines) < len(names):
            self._add_line()
        for position, line in enumerate(self._lines):
            for widget in line.widgets:
                widget.setVisible(position < len(names))
        for line, name, value, reach in zip(self._lines, names, values, reaches, strict=False):
            line.name.setText(shorten(name, 14))
            line.name.setToolTip(tooltip(name))
            line.box.setAccessibleName(name)
            line.slider.setAccessibleName(name)
            line.show_value(value, reach)

    def show_slopes(self, slopes: Sequence[float], flat: bool) -> None:
        for line, slope in zip(self._lines, slopes, strict=False):
            arrow = " ←" if slope > 0 else " →" if slope else ""
            line.slope.setText("≈ 0" if flat else number(slope) + arrow)

    def _add_line(self) -> None:
        position = len(self._lines)
        line = _Line(position, self._refuse)
        self._lines.append(line)
        for place, widget in enumerate(line.widgets):
            self._grid.addWidget(widget, position + 1, place)

        def slide(tick: int) -> None:
            value = rounded(line.reach * tick / _TICKS, 6)
            self.moved.emit(position, value, line.slider.isSliderDown())

        line.box.valueChanged.connect(lambda value: self.moved.emit(position, value, False))
        line.slider.valueChanged.connect(slide)
        line.slider.sliderReleased.connect(self.released)
