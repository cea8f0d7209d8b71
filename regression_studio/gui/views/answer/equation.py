"""The equation in the columns' own units, and θ with the stored scaling."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from regression_studio.explain.equation import caveat, equation_text
from regression_studio.explain.working import stored_scaling
from regression_studio.export.equations import as_text
from regression_studio.gui.session.session import Session
from regression_studio.gui.styling import set_role
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.layout import column, row, scrolling
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.gui.widgets.text_table import Cell, TextTable
from regression_studio.study.run import Frame

_MOST_TERMS_SHOWN = 40
_LONG_EQUATION = 90
_COPY_TIP = "Copy the equation with every digit of its coefficients."
_HEADINGS = (
    Cell("Term"),
    Cell("θ", "The parameters that the solver works with, in scaled units."),
    Cell("Mean μ", "Subtracted from the term when it is scaled. A new example needs the same."),
    Cell("Spread σ", "What the term is divided by when it is scaled."),
)


class EquationView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._equation, self._caveat = label(role="large", wrap=True), label("", "muted", wrap=True)
        self._equation.setObjectName("equationLabel")
        self._caveat.setObjectName("caveatLabel")
        copy = describe(button("Copy", self._copy), "copyEquationButton", "Copy", _COPY_TIP)
        self.table = describe(TextTable(), "thetaTable", "θ and the stored scaling")
        foot = row(self._caveat, copy)
        foot.setStretch(0, 1)
        self._written = scrolling(column(self._equation))
        self._both = column(self._written, self.table)
        self.body.addLayout(self._both, 1)
        self.body.addLayout(foot)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The table stands beside the equation in a long, low view, and else under it."""
        beside, ways = self.width() > 3.2 * self.height(), QBoxLayout.Direction
        self._both.setDirection(ways.LeftToRight if beside else ways.TopToBottom)
        needed = self._equation.heightForWidth(self.width() - 24)
        height = max(min(needed, self.height() // 2), self.theme.pixels(1.7))
        self._written.setMinimumHeight(self.theme.pixels(1.7))
        self._written.setMaximumHeight(self.height() if beside else height)
        self._both.setStretch(0, 1 if beside else 100)
        self._both.setStretch(1, 1)

    def show_frame(self, frame: Frame) -> None:
        few = frame.run.problem.design.term_count <= _MOST_TERMS_SHOWN
        self.request(partial(_write, frame), partial(self._show, frame), inputs=frame, now=few)

    def _show(self, frame: Frame, written: tuple[str, list[list[Cell]]]) -> None:
        text, lines = written
        set_role(self._equation, "large" if len(text) < _LONG_EQUATION else "")
        self._equation.setText(text)
        self._arrange()
        self._caveat.setText(caveat(frame) or "The best fit, in the columns’ own units.")
        self.table.fill(_HEADINGS[: 2 if frame.run.settings.scaling == "none" else 4], lines)

    def _copy(self) -> None:
        if frame := self.session.frame:
            QGuiApplication.clipboard().setText(as_text(frame))


def _write(frame: Frame) -> tuple[str, list[list[Cell]]]:
    lines = []
    for entry, theta in zip(stored_scaling(frame.run), frame.theta.tolist(), strict=True):
        name = Cell(f"{entry.theta}  {entry.term}", f"{entry.symbol} = ({entry.of} − μ) / σ")
        lines.append([name, Cell(theta), Cell(entry.mean), Cell(entry.spread)])
    return equation_text(frame, most_terms=_MOST_TERMS_SHOWN), lines
