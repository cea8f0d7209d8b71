"""Each θ against the iteration."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.explain.equation import theta_names, theta_terms
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, MarkPool, Points
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.plot_view import PlotView
from regression_studio.gui.views.view import is_small
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.text import describe
from regression_studio.scenes.geometry import span_of
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import ParametersState
from regression_studio.text.letters import Letters
from regression_studio.text.phrases import shorten

_AT_ONCE = 8
_SYMBOLS = ("o", "s", "t1", "d", "t", "star", "p", "h")
_GROUP_TIP = f"Which parameters are drawn, {_AT_ONCE} at a time."


@dataclass(frozen=True, eq=False)
class Traces:
    run: Run
    steps: Ints
    thetas: Floats
    """Shape (parameters drawn, steps)."""
    best: Floats
    """Empty if there is no minimum."""
    names: list[str]


class ParametersView(PlotView):
    title = "Parameters"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "parametersPlot")
        self._group = describe(Choice(letters=9), "parameterGroupBox", "Parameters", _GROUP_TIP)
        self.tools.addWidget(self._group)
        self._group.chosen.connect(self.follow(ParametersState, "first").set)
        self._first = 0
        self.whole = MarkPool(Curve, self.plot, z=8)
        self.so_far = MarkPool(Curve, self.plot, z=10)
        self.markers = MarkPool(Points, self.plot, z=20)
        self.levels = Curve(self.plot, Look("muted", 1.0, dashed=True), z=5)
        self._traces: Traces | None = None
        self.plot.moved.connect(self._draw_levels)

    def show_run(self, run: Run) -> None:
        names = theta_names(run, self.states.letters)
        firsts = range(0, len(names), _AT_ONCE)
        groups = [(f"{names[j]} to {names[j : j + _AT_ONCE][-1]}", j) for j in firsts]
        self._first = self._group.offer_for(self.states[ParametersState].first, groups)
        self._group.setVisible(len(firsts) > 1)
        self._traces = None
        self.with_descent(run, self._trace)

    def show_frame(self, frame: Frame) -> None:
        traces = self._traces
        if traces is None:
            return
        own = traces.run is frame.run
        if own and traces.steps[-1] < frame.step:
            self._trace(frame.run)  # a slow run has grown
            traces = self._traces or traces
        count = np.searchsorted(traces.steps, frame.step, "right") if own else len(traces.steps)
        steps = traces.steps[:count]
        for line, name, curve, marker in zip(
            traces.thetas, traces.names, self.so_far, self.markers, strict=True
        ):
            curve.draw(steps, line[:count])
            marker.draw(steps[-1], line[count - 1], name)

    def _trace(self, run: Run) -> None:
        first, letters = self._first, self.states.letters
        # A growing run is asked for again only when it has grown by a good part.
        inputs = run, first, letters, run.finished or int(8 * np.log1p(run.last_step))
        work = partial(_traces, run, slice(first, first + _AT_ONCE), letters)
        now = is_small(run) and run.last_step < 2000
        self.request(work, self._draw, key="traces", inputs=inputs, now=now)

    def _draw(self, traces: Traces) -> None:
        self._traces, plot = traces, self.plot
        own = traces.run is self.session.run
        plot.x_axis.set_scale(whole=True)
        across = "Iteration" if own else "Iteration of gradient descent, for comparison"
        plot.set_titles(
            across, self.lettered("θ" if traces.run.settings.scaling == "none" else "θ (scaled)")
        )
        steps = [0.0, max(traces.steps[-1], 1)]
        plot.set_spans(span_of(steps, pad=0.03), span_of(traces.thetas, traces.best, pad=0.07))
        colours = range(len(traces.names))
        self.whole.resize([Look(j, 1.2, 0.3) for j in colours])
        self.so_far.resize([Look(j, 2.2, 1.0 if own else 0.55) for j in colours])
        self.markers.resize([Look(j, 10, symbol=_SYMBOLS[j]) for j in colours])
        for line, curve in zip(traces.thetas, self.whole, strict=True):
            curve.draw(traces.steps, line)
        self._draw_levels()

    def _draw_levels(self) -> None:
        if self._traces is not None:
            best = self._traces.best
            left, right = (np.full(len(best), end) for end in self.plot.x_span)
            self.levels.draw_segments(left, best, right, best, "At the minimum" * bool(len(best)))


def _traces(run: Run, shown: slice, letters: Letters) -> Traces:
    (steps, thetas), best = run.path(), run.best
    names = [
        f"{theta} {shorten(term, 20)}" if run.family.has_terms else shorten(theta, 20)
        for theta, term in zip(
            theta_names(run, letters)[shown], theta_terms(run)[shown], strict=True
        )
    ]
    levels = np.empty(0) if best is None else best.theta[shown]
    return Traces(run, steps, thetas[:, shown].T.copy(), levels, names)
