"""Fit by hand: type, paste or slide θ, and watch J and its gradient."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit

from regression_studio.arrays import Floats, rounded
from regression_studio.errors import InputError
from regression_studio.explain.comparing import closeness
from regression_studio.explain.equation import term_text, theta_names
from regression_studio.explain.rounding import shown_cost
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.answer.theta_sliders import ThetaSliders
from regression_studio.gui.views.fitting.fit import FitView
from regression_studio.gui.views.view import View, is_small
from regression_studio.gui.widgets.layout import boxed, column, row, scrolling
from regression_studio.gui.widgets.text import button, describe, label, set_applicable
from regression_studio.scenes.by_hand import has_cost, reaches, read_theta
from regression_studio.study.run import Frame, Run
from regression_studio.text.numbers import exact, number

_MOST_SLIDERS = 12
_ROOMY_HEIGHT = 420
_CONTROL_LETTERS = 12.5
_TEXT_TIP = "Type or paste the whole of θ, such as [1.5, -2], and press Enter."
_DESCEND_TIP = "Start descent from this θ, with your number of iterations."
_LEAVE_TIP = "Go back to the method and the iterations that you had before."


class HandView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._hand = session.hand
        self._names: list[str] = []
        self._reaches: list[float] = []
        self.fit: FitView | None = None
        """A plot to drag on, for when this view has the stage to itself."""
        self._sliders = ThetaSliders(session.messages.report)
        self._sliders.moved.connect(self._move)
        self._sliders.released.connect(session.document.end_merge)
        self._text = describe(QLineEdit(), "thetaEdit", "The whole of θ", _TEXT_TIP)
        self._text.setMaxLength(1_000_000)
        self._text.returnPressed.connect(self._read)
        self._cost = describe(label(role="large"), "handCostLabel", "The cost at this θ")
        self._closeness = describe(label(role="small", wrap=True), "handGapLabel", "How close")
        self._build_controls()
        session.shared.fit_shown.changed.connect(self._arrange)

    def _build_controls(self) -> None:
        descend = button("Descend", self._hand.descend, "fix")
        describe(descend, "descendButton", "Descend from here", _DESCEND_TIP)
        self._leave = describe(
            button("Done", self._hand.leave), "leaveHandButton", "Done", _LEAVE_TIP
        )
        head = row(self._cost, self._closeness, spacing=10)
        head.setStretch(1, 1)
        self._whole = label()
        foot = row(self._whole, self._text, descend, self._leave)
        lines = scrolling(column(self._sliders, None))
        lines.setMinimumHeight(30)
        self._controls = boxed(column(head, lines, foot, spacing=3))
        self.body.addWidget(self._controls)

    def show_run(self, run: Run) -> None:
        design, symbols = run.problem.design, theta_names(run, self.states.letters)
        self._names = [
            f"{symbol}  {term_text(design, term) or 'intercept'}"
            if run.family.has_terms
            else symbol
            for symbol, term in zip(symbols[:_MOST_SLIDERS], design.terms, strict=False)
        ]
        self._sliders.set_headings(
            f"{_MOST_SLIDERS} of {len(symbols):,}" if len(symbols) > _MOST_SLIDERS else "",
            self.lettered("θ" if run.settings.scaling == "none" else "θ (scaled)"),
        )
        self._whole.setText(self.lettered("θ ="))
        set_applicable(self._leave, None if self._hand.active else "Move a θ to start.")
        work = partial(reaches, run, _MOST_SLIDERS)
        self.request(work, self._keep_reaches, key="reaches", inputs=run.problem, now=is_small(run))

    def show_frame(self, frame: Frame) -> None:
        self._cost.setText(f"J = {number(shown_cost(frame), 5)}")
        self._closeness.setText(closeness(frame))
        work, done = partial(_slopes, frame), partial(self._show_numbers, frame)
        self.request(work, done, key="gradient", inputs=frame, now=is_small(frame.run))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._arrange()
        self.session.shared.hand_open.set(True)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.session.shared.hand_open.set(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        if not self.isVisible():
            return
        roomy = self.height() >= _ROOMY_HEIGHT and not self.session.shared.fit_shown.value
        if roomy and self.fit is None:
            self.fit = FitView(self.session)
            self.fit.setProperty("role", "")
            self.fit.enlarge_requested.connect(self.enlarge_requested)
            for child in self.fit.findChildren(QObject):
                child.setObjectName("")  # those names belong to the window's own fit plot
            self.body.insertWidget(0, self.fit, 1)
        if self.fit is not None:
            self.fit.setVisible(roomy)
        height = self.theme.pixels(_CONTROL_LETTERS)
        self._controls.setMinimumHeight(height if roomy else 0)
        self._controls.setMaximumHeight(height if roomy else self.maximumHeight())

    def _keep_reaches(self, found: Floats) -> None:
        self._reaches = found.tolist()

    def _show_numbers(self, frame: Frame, slopes: list[float]) -> None:
        latest = self._hand.theta if self._hand.active else None
        theta = list(map(float, frame.theta if latest is None else latest))
        self._sliders.show_theta(self._names, theta, self._reaches)
        self._sliders.show_slopes(slopes, frame.is_answer)
        if not (self._text.hasFocus() and self._text.isModified()):
            self._text.setText(", ".join(exact(rounded(value, 10)) for value in theta))
            self._text.setCursorPosition(0)

    def _move(self, position: int, value: float, dragging: bool) -> None:
        if (shown := self._hand.theta) is not None and position < len(shown):
            theta = shown.copy()
            theta[position] = value
            if dragging and (run := self.session.run) and not has_cost(run, theta):
                return  # a slider passes over values such as a time constant of 0
            self._hand.place(theta, self if dragging else None)

    def _read(self) -> None:
        if (run := self.session.run) is None:
            return
        try:
            theta = read_theta(self._text.text(), run.problem.design.term_count)
        except InputError as error:
            self.session.messages.report(error)
        else:
            self._text.setModified(False)
            self._hand.place(theta)


def _slopes(frame: Frame) -> list[float]:
    return frame.run.problem.steepest(frame.theta, frame.gradient)[:_MOST_SLIDERS].tolist()
