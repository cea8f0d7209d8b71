"""Spin boxes that read a number as the table's cells do, whatever the locale.

Qt's own drop each key that does not fit, which turns 1e4 into 14. These take every key, and give
what they cannot use to `refuse`, keeping the value that they had.
"""

import math
import sys
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QSizePolicy, QSpinBox

from regression_studio.data.cells import parse_value
from regression_studio.data.numbers import number_form
from regression_studio.errors import InputError
from regression_studio.text.phrases import quoted

Refuse = Callable[[InputError], object]
_LARGEST = sys.float_info.max


class _Typed:
    """What the two boxes share."""

    refuse: Refuse
    read: Callable[[str], float]
    value: Any
    minimum: Any
    specialValueText: Callable[[], str]
    textFromValue: Callable[..., str]
    prefix: Callable[[], str]
    suffix: Callable[[], str]

    def valueFromText(self, text: str) -> Any:
        try:
            return self._value_of(text)
        except InputError:
            return self.value()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        try:
            self._value_of(text)
        except InputError:
            return QValidator.State.Intermediate, text, position
        return QValidator.State.Acceptable, text, position

    def fixup(self, text: str) -> str:
        """Qt calls this when typing ends on something that is not acceptable."""
        try:
            self._value_of(text)
        except InputError as error:
            self.refuse(error)
            return self.prefix() + self.textFromValue(self.value()) + self.suffix()
        return text

    def _value_of(self, text: str) -> float:
        text = text.removeprefix(self.prefix()).rstrip(self.suffix()).strip()
        if text and text == self.specialValueText():
            return self.minimum()
        # Leaving the box untouched must not round its value.
        return self.value() if text == self.textFromValue(self.value()) else self.read(text)


class WholeBox(_Typed, QSpinBox):
    def __init__(self, refuse: Refuse, least: int, most: int) -> None:
        super().__init__()
        self.refuse = refuse
        self.setRange(least, most)
        self.setKeyboardTracking(False)

    def show_value(self, value: int) -> None:
        if value != self.value():  # setting it would wipe out what is being typed
            with QSignalBlocker(self):
                self.setValue(min(value, self.maximum()))

    def textFromValue(self, value: int) -> str:
        return str(value)

    def read(self, text: str) -> int:
        form = number_form(text)
        mark = form.mark if form else ""
        # In a count, 1,000 can only be a thousand; 1.000 is that in some countries and 1 in others.
        value = parse_value(text.replace(",", "") if mark == "," else text)
        if mark == "." or not value.is_integer():
            raise InputError(f"Type a whole number without a point, not {quoted(text)}.")
        _check_range(text, value, self.minimum(), self.maximum())
        return int(value)


class NumberBox(_Typed, QDoubleSpinBox):
    """Takes 0.003, 0,003 or 3e-3. Without a `step`, the arrows go through 1, 3, 10, 30…"""

    def __init__(
        self, refuse: Refuse, least: float = -_LARGEST, most: float = _LARGEST, step: float = 0.0
    ) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.refuse, self.step, self._limits = refuse, step, (least, most)
        self.setDecimals(323)
        self.setRange(-_LARGEST, _LARGEST)  # so that it can show whatever a file has set
        self.setKeyboardTracking(False)

    def show_value(self, value: float) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return f"{value:.6g}"

    def read(self, text: str) -> float:
        value = parse_value(text)
        _check_range(text, value, *self._limits)
        return value

    def stepBy(self, steps: int) -> None:
        self.interpretText()
        value, (least, most) = self.value(), self._limits
        if self.step:
            value = round(value + steps * self.step, 12 - math.floor(math.log10(self.step)))
        elif value > 0:
            half_decades = min(round(2 * math.log10(value)) + steps, 600)
            value = float(f"{3 if half_decades % 2 else 1}e{half_decades // 2}")
        elif steps > 0:
            value = 0.001
        self.setValue(min(max(value, least), most))

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0.00000000") + 24
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() - QSize(self.fontMetrics().horizontalAdvance("000"), 0)


def _check_range(text: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"Type a number from {least:,} to {most:,}, not {quoted(text)}.")
