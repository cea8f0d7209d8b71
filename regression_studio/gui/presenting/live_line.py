"""The equation and J of the step on show, in one line."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from regression_studio.explain.equation import equation_text
from regression_studio.explain.rounding import shown_cost
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import label
from regression_studio.text.numbers import number

_MOST_TERMS = 5
_MOST_TERMS_WORKED_OUT = 200  # in the time of a frame


class LiveLine(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._equation = label(role="title", name="liveEquation")
        self._cost = label(role="title", name="liveCost")
        # Neither may push the window about as its digits change.
        self._equation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = row(self._equation, self._cost, spacing=16)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        session.states.changed.connect(self._write)
        session.playback.run_changed.connect(self._write)
        session.playback.frame_changed.connect(self._write)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize):
            self._write()
        return super().event(event)

    def _write(self) -> None:
        if not self.isVisible():
            return
        frame, equation, cost = self._session.frame, "", ""
        if frame is not None:
            cost = f"J = {number(shown_cost(frame))}"
            if frame.run.problem.design.term_count <= _MOST_TERMS_WORKED_OUT:
                letters = self._session.states.letters
                text = equation_text(frame, most_terms=_MOST_TERMS, letters=letters)
                equation = " ".join(text.split())
        metrics = self._cost.fontMetrics()
        self._cost.setFixedWidth(metrics.horizontalAdvance("J = 8,888,888,888"))
        self._cost.setText(cost)
        room = self.width() - self._cost.width() - 16
        self._equation.setText(metrics.elidedText(equation, Qt.TextElideMode.ElideRight, room))
