"""Training and validation cost against the degree."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QSignalBlocker

from regression_studio.gui.session.session import Session
from regression_studio.gui.views.choose.sweep_view import SweepView
from regression_studio.gui.views.registry import has_powers
from regression_studio.gui.widgets.number_boxes import WholeBox
from regression_studio.gui.widgets.text import describe
from regression_studio.limits import MAX_DEGREE
from regression_studio.scenes.geometry import Span
from regression_studio.study.run import Run
from regression_studio.study.sweeps import Curves, Sweeper
from regression_studio.study.view_states import DegreesState


class DegreesView(SweepView):
    title = "Cost by degree"
    varied = "degree"
    invitation = "Click a degree to use it."

    def __init__(self, session: Session) -> None:
        super().__init__(session, "degrees", DegreesState)
        self._asked_for = self.follow(DegreesState, "highest")
        box = WholeBox(session.messages.report, 2, MAX_DEGREE)
        self._highest = describe(box, "highestDegreeBox", "The highest degree")
        self._highest.setPrefix("to ")
        self._highest.valueChanged.connect(self._asked_for.set)
        self.tools.insertWidget(0, self._highest)

    def needs(self, run: Run) -> str | None:
        powerless = None if has_powers(run) else "Powers need a feature with more than two values."
        return super().needs(run) or powerless

    def plan(self, run: Run, sweeper: Sweeper) -> tuple[Callable[[], Curves], Hashable]:
        highest = max(self._asked_for.value or sweeper.affordable_degree(), run.settings.degree, 2)
        with QSignalBlocker(self._highest):
            self._highest.setMinimum(max(run.settings.degree, 2))
            self._highest.setValue(highest)
        return partial(sweeper.degrees, highest), highest

    def lay_out(self, curves: Curves, current: float | None) -> Span:
        each = {float(degree): str(degree) for degree in curves.values}
        self.plot.x_axis.set_title("Degree")
        self.plot.x_axis.set_scale(whole=True, names=each if self.roomy or len(each) < 13 else None)
        return 0.6, len(curves.values) + 0.4

    def use(self, value: float) -> None:
        self.session.document.change("Change the degree", degree=int(value))
