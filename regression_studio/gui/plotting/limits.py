"""A small form in which the ends of a plot's axes are typed."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QWidget

from regression_studio.data.cells import parse_value
from regression_studio.data.dates import date_text
from regression_studio.errors import InputError
from regression_studio.gui.plotting.axis import Axis
from regression_studio.gui.plotting.zoom import Zoom
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.scenes.geometry import Span
from regression_studio.text.phrases import quoted, shorten


class LimitsForm(QFrame):
    """An end that is left as it was keeps its exact value, and such an axis stays automatic."""

    def __init__(self, plot: QWidget, zoom: Zoom) -> None:
        super().__init__(plot, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setObjectName("limitsForm")
        self._zoom, self._spans = zoom, zoom.spans
        self._texts = [_texts(*each) for each in zip(zoom.axes, self._spans, strict=True)]
        self.boxes: list[list[QLineEdit]] = []
        grid = QGridLayout(self)
        for side, axis in enumerate(zoom.axes):
            name = shorten(axis.title or "xy"[side], 24)
            self.boxes.append([])
            grid.addWidget(label(name), side, 0)
            for end, word in enumerate(("from", "to")):
                box = QLineEdit(self._texts[side][end])
                describe(box, f"{'xy'[side]}{word.capitalize()}Box", f"{name} {word}")
                box.setFixedWidth(box.fontMetrics().horizontalAdvance("0" * (10 + 9 * axis.dates)))
                self.boxes[side].append(box)
                grid.addWidget(label(word, "muted"), side, 1 + 2 * end)
                grid.addWidget(box, side, 2 + 2 * end)
        self.refusal = label(role="small", wrap=True, name="limitsRefusal")
        apply = describe(button("Apply", self._apply, "fix"), "applyLimitsButton", "Apply")
        last = row(self.refusal, apply)
        last.setStretch(0, 1)
        grid.addLayout(last, 2, 0, 1, 5)

    def pop_up(self, over: QWidget, side: int) -> None:
        self.adjustSize()
        box, screen = self.rect(), over.screen().availableGeometry()
        box.moveCenter(over.mapToGlobal(over.rect().center()))
        self.move(max(min(box.left(), screen.right() - box.width()), screen.left()), box.top())
        self.show()
        self.boxes[side][0].setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._apply()
        else:
            super().keyPressEvent(event)
        event.accept()

    def _apply(self) -> None:
        try:
            spans = self._typed(0), self._typed(1)
        except InputError as error:
            self.refusal.setText(str(error))
            self.adjustSize()
            return
        self.close()
        self._zoom.choose(*spans)

    def _typed(self, side: int) -> Span | None:
        axis, texts = self._zoom.axes[side], [box.text() for box in self.boxes[side]]
        if texts == self._texts[side]:
            return None
        low, high = (
            end if text == shown else _place(axis, text)
            for text, shown, end in zip(texts, self._texts[side], self._spans[side], strict=True)
        )
        first, second = map(quoted, texts)
        if low >= high:
            raise InputError(f"An axis runs from low to high, and {first} is not below {second}.")
        if not self._zoom.allows(side, (low, high)):
            raise InputError(f"{first} and {second} are too close or too large to draw.")
        return low, high


def _place(axis: Axis, text: str) -> float:
    value = parse_value(text, "date" if axis.dates else "number")
    if axis.powers_of_ten and value <= 0:
        raise InputError(f"A logarithmic axis has no place for {quoted(text)}. Type more than 0.")
    return math.log10(value) if axis.powers_of_ten else value


def _texts(axis: Axis, span: Span) -> list[str]:
    low, high = (10 ** min(end, 300) if axis.powers_of_ten else end for end in span)
    if axis.dates:
        return [date_text(end)[: 10 if high - low > 0.1 else 19] for end in (low, high)]
    shared = max(abs(low), abs(high)) / (high - low) if high > low else 1.0
    digits = 4 + max(round(math.log10(shared)), 0)
    return [f"{float(f'{end:.{digits}g}'):.15g}" for end in (low, high)]
