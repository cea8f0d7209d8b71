"""Training and validation cost against a locally weighted model's τ."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.choose.sweep_view import SweepView
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.study.run import Run
from regression_studio.study.sweeps import NOT_LOCAL, Curves, Sweeper
from regression_studio.study.view_states import BandwidthState
from regression_studio.text.numbers import number


class BandwidthView(SweepView):
    title = "Cost by τ"
    varied = "bandwidth"
    invitation = "Click a τ to use it."

    def __init__(self, session: Session) -> None:
        super().__init__(session, "bandwidth", BandwidthState)

    def needs(self, run: Run) -> str | None:
        return None if run.family.is_local else NOT_LOCAL

    def plan(self, run: Run, sweeper: Sweeper) -> tuple[Callable[[], Curves], Hashable]:
        return sweeper.bandwidths, None

    def in_use(self, run: Run) -> float | None:
        return run.family.bandwidth

    def places(self, curves: Curves, values: Sequence[float]) -> Floats:
        return np.log10(values)

    def lay_out(self, curves: Curves, current: float | None) -> Span:
        ticks = {float(np.log10(value)): number(value) for value in curves.values[::3]}
        self.plot.x_axis.set_title("Bandwidth τ")
        self.plot.x_axis.set_scale(names=ticks)
        return span_of(np.log10([*curves.values, current or curves.values[0]]), pad=0.06)

    def use(self, value: float) -> None:
        self.session.document.change("Change τ", bandwidth=value)
