"""The result and its equation in the columns' own units and, under descent, the scaled θ."""

from functools import partial
from itertools import cycle
from typing import NamedTuple

from PySide6.QtGui import QFontMetrics, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from regression_studio.explain.answer import Answer, answer
from regression_studio.explain.equation import equation_text, theta_names, theta_terms
from regression_studio.explain.rounding import shown_theta
from regression_studio.explain.working import stored_scaling
from regression_studio.export.equations import as_text
from regression_studio.gui.session.session import Session
from regression_studio.gui.styling import set_role
from regression_studio.gui.views.view import View, is_small
from regression_studio.gui.widgets.layout import column, row, scrolling
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.gui.widgets.text_table import Cell, TextTable
from regression_studio.study.run import Frame
from regression_studio.text.letters import Letters

_MOST_TERMS_SHOWN = 40
_MOST_IN_LARGE_TYPE = 4
_LARGE = 1.35
_COPY_TIP = "Copy the equation with every digit of its coefficients."
_SCALED = (
    ("Term", ""),
    ("Scaled θ", "What the solver works with. These are not in the columns’ own units."),
    ("Mean μ", "Subtracted from the term when it is scaled. A new example needs the same."),
    ("Spread σ", "What the term is divided by when it is scaled. It is not an uncertainty."),
)
_UNSCALED = (("Term", ""), ("θ", "What the solver works with."))


class _Written(NamedTuple):
    answer: Answer
    equation: str
    thetas: list[list[Cell]]


class EquationView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._answer = label(role="large", wrap=True, name="answerLabel")
        self._equation = label(wrap=True, name="equationLabel")
        self._note = label(role="muted", wrap=True, name="caveatLabel")
        copy = describe(button("Copy", self._copy), "copyEquationButton", "Copy", _COPY_TIP)
        self.table = describe(TextTable(), "thetaTable", "θ and the stored scaling")
        foot = row(self._note, copy)
        foot.setStretch(0, 1)
        self._written = scrolling(column(self._answer, self._equation, None, spacing=8))
        self._both = column(self._written, self.table)
        self.body.addLayout(self._both, 1)
        self.body.addLayout(foot)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The table stands beside the words in a long, low view, and else under them."""
        beside, ways = self.width() > 2.4 * self.height(), QBoxLayout.Direction
        self._both.setDirection(ways.LeftToRight if beside else ways.TopToBottom)
        self._written.setMinimumHeight(self.theme.pixels(1.7))
        shared = beside and not self.table.isHidden()
        table = min(self.table.horizontalHeader().length() + 16, 3 * self.width() // 5)
        room = self.width() - table * shared - self.theme.pixels(2.5)
        self._both.setStretchFactor(self._written, max(room, 1) if shared else 1)
        self._both.setStretchFactor(self.table, table if shared else 1)
        lines, large = self._answer.text().splitlines(), QFontMetrics(self.theme.font(_LARGE))
        few = len(lines) <= _MOST_IN_LARGE_TYPE
        fits = few and all(large.horizontalAdvance(line) < room for line in lines)
        set_role(self._answer, "large" if fits else "")

    def show_frame(self, frame: Frame) -> None:
        run = frame.run
        few = run.problem.parameter_count <= _MOST_TERMS_SHOWN
        quick = few and (run.family.quadratic or is_small(run) or not frame.is_answer)
        letters = self.states.letters
        inputs = frame, frame.is_answer, letters
        self.request(
            partial(_write, frame, letters), partial(self._show, frame), inputs=inputs, now=quick
        )

    def _show(self, frame: Frame, written: _Written) -> None:
        self._answer.setText("\n".join(written.answer.lines(_MOST_TERMS_SHOWN)))
        self._answer.setVisible(bool(written.answer.quantities))
        self._equation.setText(written.equation)
        self._note.setText(written.answer.note)
        self.table.setVisible(bool(written.thetas))
        headings = _UNSCALED if frame.run.settings.scaling == "none" else _SCALED
        self.table.fill([Cell(self.lettered(text), tip) for text, tip in headings], written.thetas)
        self._arrange()

    def _copy(self) -> None:
        if frame := self.session.frame:
            QGuiApplication.clipboard().setText(as_text(frame))


def _write(frame: Frame, letters: Letters) -> _Written:
    run, lines = frame.run, []
    if run.family.has_terms and (run.method.uses_alpha or frame.step < 0):
        named = zip(theta_names(run, letters), theta_terms(run), shown_theta(frame), strict=True)
        for entry, (symbol, term, theta) in zip(cycle(stored_scaling(run)), named):
            name = Cell(f"{symbol}  {term}", f"{entry.symbol} = ({entry.of} − μ) / σ")
            lines.append([name, Cell(float(theta)), Cell(entry.mean), Cell(entry.spread)])
    return _Written(
        answer(frame), equation_text(frame, most_terms=_MOST_TERMS_SHOWN, letters=letters), lines
    )
