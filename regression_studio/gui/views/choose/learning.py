"""Training and validation cost against the number of training rows."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.choose.sweep_view import SweepView
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.study.run import Run
from regression_studio.study.sweeps import MOST_SAMPLED_EVENLY, Curves, Sweeper
from regression_studio.study.view_states import LearningState


class LearningView(SweepView):
    title = "Learning curve"
    varied = "rows"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "learning", LearningState)
        self.plot.viewport().unsetCursor()

    def plan(self, run: Run, sweeper: Sweeper) -> tuple[Callable[[], Curves], Hashable]:
        return sweeper.rows, None

    def lay_out(self, curves: Curves, current: float | None) -> Span:
        log = _is_long(curves)
        self.plot.x_axis.set_title("Training rows" + " (log scale)" * log)
        self.plot.x_axis.set_scale(log=log, whole=not log)
        return span_of(self.places(curves, curves.values), pad=0.03)

    def places(self, curves: Curves, values: Sequence[float]) -> Floats:
        return np.log10(values) if _is_long(curves) else np.array(values, float)


def _is_long(curves: Curves) -> bool:
    return len(curves.splits.data) > MOST_SAMPLED_EVENLY
