"""A curve of one variable, with a point on it, the tangent there and the step that follows."""

from PySide6.QtCore import Qt

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.plotting.relief import Arrow, CaptionedPlot
from regression_studio.gui.theme import Theme

_MIDDLE = Qt.AlignmentFlag.AlignHCenter


class TangentPlot(CaptionedPlot):
    def __init__(self, theme: Theme, name: str, corner: Qt.AlignmentFlag = _MIDDLE) -> None:
        super().__init__(theme, name, Qt.AlignmentFlag.AlignTop | corner)
        self.curve = Curve(self, Look("points", 2.6))
        self.tangent = Curve(self, Look("fit", 2.0), z=11)
        self.arrow = Arrow(self, Look("text", 1.8))
        self.drop = Curve(self, Look("muted", 1.2, dashed=True), z=9)
        self.landing = Points(self, Look("fit", 10, hollow=True), z=19)
        self.current = Points(self, Look("fit", 12), z=20)

    def draw_step(self, x: float, y: float, move: float, y_after: float, label: str) -> None:
        """An arrow across by `move`, and a line from its tip to where that lands on the curve."""
        self.arrow.draw((x, y), (move, 0.0), label)
        self.drop.draw_path([x + move] * 2, [y, y_after])
        self.landing.draw(x + move, y_after)

    def clear_step(self) -> None:
        for mark in (self.arrow, self.drop, self.landing):
            mark.clear()
