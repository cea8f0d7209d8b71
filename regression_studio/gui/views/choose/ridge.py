"""Training and validation cost against λ or λ₁, and the path that each θ takes."""

import math
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.explain.equation import theta_terms
from regression_studio.explain.fit_quality import SYMBOLS
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.pointer import Pointer
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.views.choose.penalty_kind import kind_box, kind_in_use
from regression_studio.gui.views.choose.sweep_view import SweepView
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.study.run import Run
from regression_studio.study.sweeps import Curves, Sweeper
from regression_studio.study.view_states import RidgeState
from regression_studio.text.numbers import number
from regression_studio.text.phrases import shorten

_NAMED_PATHS, _MOST_PATHS = 8, 40
_PATHS_TIP = "Show how each θ shrinks as λ grows, in place of the costs."


class RidgeView(SweepView):
    title = "Cost by λ"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "ridge", RidgeState)
        self.paths_plot = plot = Plot(session.theme, "ridgePathsPlot")
        self.paths = [Curve(plot, Look(colour, 2.0)) for colour in range(_NAMED_PATHS)]
        self._other_paths = Curve(plot, Look("faint", 1.0), z=5)
        self._in_use = Curve(plot, self.plot.in_use.look, z=2)
        self.across.addWidget(plot, 1)
        plot.zoom.share_x(self.plot.zoom)
        Pointer(plot, self.tip).pressed.connect(self.choose)
        self._switched = self.follow(RidgeState, "paths")
        self._switch = switch(
            self._switched, "ridgePathsToggle", "θ paths", _PATHS_TIP, "Coefficient paths"
        )
        self.tools.insertWidget(0, self._switch)
        self._wanted_kind = self.follow(RidgeState, "varied")
        self._kind = kind_box(
            self, "ridgeKindBox", "The penalty to vary. The other is kept as it is."
        )
        self._kind.chosen.connect(self._wanted_kind.set)

    def show_run(self, run: Run) -> None:
        kind = self._wanted_kind.value or kind_in_use(run.settings) or "ridge"
        self.varied, self.invitation = kind, f"Click a {SYMBOLS[kind]} to use it."
        self._kind.show_value(kind)
        shows_costs, symbol = self.roomy or not self._switched.value, SYMBOLS[kind]
        self.set_title(f"Cost by {symbol}" if shows_costs else f"Paths by {symbol}")
        self._switch.setVisible(not self.roomy)
        self.paths_plot.setVisible(self.roomy or self._switched.value)
        self.plot.setVisible(shows_costs)
        super().show_run(run)

    def plan(self, run: Run, sweeper: Sweeper) -> tuple[Callable[[], Curves], Hashable]:
        return sweeper.lassos if self.varied == "lasso" else sweeper.ridges, self.varied

    def places(self, curves: Curves, values: Sequence[float]) -> Floats:
        """On a log axis, with 0 a little to the left of the least λ tried."""
        least, most = np.log10([curves.values[1], curves.values[-1]])
        zero = least - max(1.0, (most - least) / 8)
        with np.errstate(divide="ignore"):
            return np.maximum(np.log10(values), zero)

    def lay_out(self, curves: Curves, current: float | None) -> Span:
        places = self.places(curves, [*curves.values, current or 0.0])
        powers = range(math.ceil(places[1] - 1e-9), round(places.max()) + 1)
        ticks = {float(k): number(10.0**k) for k in powers[:: -math.ceil(len(powers) / 5)]}
        ticks.pop(float(places[1]), None)  # it would crowd the 0
        name = f"{curves.varied.capitalize()} penalty {SYMBOLS[curves.varied]}"
        for plot in (self.plot, self.paths_plot):
            plot.x_axis.set_title(name)
            plot.x_axis.set_scale(names={float(places[0]): "0", **ticks})
        return span_of(places, pad=0.06)

    def use(self, value: float) -> None:
        kind = self.curves.varied if self.curves else self.varied
        changed = self.session.chosen.replace(**{kind: value})
        if kind != (kind_in_use(changed) or "ridge"):  # or the view would turn to the other
            self._wanted_kind.set(kind)
        self.session.document.change(f"Change the {kind} penalty", **{kind: value})

    def draw(self, run: Run, curves: Curves) -> None:
        super().draw(run, curves)
        design, plot, x = run.problem.design, self.paths_plot, self.places(curves, curves.values)
        absent, names = np.full(run.problem.parameter_count, np.nan), theta_terms(run)
        slopes = np.flatnonzero(np.arange(len(names)) % design.term_count >= design.intercept)
        thetas = np.array([absent if s.theta is None else s.theta for s in curves.scores]).T
        sizes = abs(np.nan_to_num(thetas[slopes]))
        shown = slopes[np.argsort(-sizes[:, 1:].max(axis=1))[:_MOST_PATHS]]
        # With little ridge θ can be huge, which would flatten the paths where λ is worth using.
        reach = 5 * sizes[:, min(curves.best or 0, len(x) // 2) :].max()
        scaled = self.roomy and run.settings.scaling != "none"
        plot.set_titles(
            plot.x_axis.title, self.lettered("θⱼ, on the scaled terms" if scaled else "θⱼ")
        )
        plot.set_spans(self.plot.whole[0], span_of(np.clip(thetas[shown], -reach, reach), [0.0]))
        for path in (*self.paths[len(shown) :], self._other_paths):
            path.clear()
        for path, j in zip(self.paths, np.sort(shown[:_NAMED_PATHS]), strict=False):
            name = shorten(names[j], 28 if self.roomy else 20)
            path.draw(x, thetas[j], name if self.roomy or len(shown) <= 6 else "")
        if len(rest := thetas[shown[_NAMED_PATHS:]]):
            ys = np.pad(rest, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
            name = f"The next {len(rest)} in size" * self.roomy
            self._other_paths.draw_path(np.tile(np.r_[x, np.nan], len(rest)), ys, name)
        self._in_use.draw_upright(
            float(self.places(curves, [getattr(run.settings, curves.varied)])[0])
        )
