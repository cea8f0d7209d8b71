"""The cost against the iteration."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent

from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.views.fitting.layers.cost_curve import (
    CostCurve,
    LeastCost,
    ValidationCost,
)
from regression_studio.gui.views.fitting.layers.ghost import GhostCost
from regression_studio.gui.views.fitting.layers.pinned_runs import PinnedCosts
from regression_studio.gui.views.plot_view import LayeredView
from regression_studio.gui.widgets.text import button, describe
from regression_studio.scenes.cost_scene import CostScene, watchable_alpha
from regression_studio.scenes.geometry import span_of, within
from regression_studio.study.pins import LADDER_STEPS
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import CostState

LAYERS = (
    LeastCost,
    CostCurve,
    ValidationCost,
    GhostCost,
    PinnedCosts,
)

_WATCH = "Watch gradient descent"
_WATCH_TIP = "The normal equation has no iterations. See descent reach the same minimum in steps."
_LOG_TIP = "On a log axis equal ratios look equal, so late progress and divergence both show."
_LIKELIHOOD_TIP = "Show the log likelihood ℓ = −mJ rising, in place of the cost J falling."


class CostView(LayeredView[CostScene]):
    title = "Cost"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "costPlot")
        likelihood, log = (self.follow(CostState, name) for name in ("likelihood", "log_axis"))
        self._likelihood = switch(
            likelihood, "likelihoodToggle", "ℓ", _LIKELIHOOD_TIP, "Log likelihood"
        )
        self._log = switch(log, "logCostToggle", "Log axis", _LOG_TIP, "Logarithmic axis")
        self.tools.addWidget(self._likelihood)
        self.tools.addWidget(self._log)
        self._watch = button(_WATCH, self._watch_descent, "fix")
        self.tools.insertWidget(0, describe(self._watch, "watchDescentButton", _WATCH, _WATCH_TIP))
        self._watch.setMinimumWidth(self.theme.pixels(5))
        self._watch.hide()
        self.add_layers(LAYERS)
        session.pins.ladder_pinned.connect(self._show_ladder)

    def reset_scene(self) -> None:
        if self.scene is not None:
            self._draw(self.scene.run, self.scene.stepped)
            self.redraw_frame()

    def _show_ladder(self) -> None:
        """Beside a long run, the rungs would be squashed against the axis."""
        if self.scene and len(self.scene.costs) > 3 * LADDER_STEPS:
            self.plot.zoom.choose(x=span_of([0.0, LADDER_STEPS], pad=0.025))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._watch.setText(_WATCH if self.width() >= self.theme.pixels(26) else "Watch")

    def show_run(self, run: Run) -> None:
        has_likelihood = bool(run.family.notation.log_likelihood)
        self._likelihood.setVisible(has_likelihood)
        self._log.setEnabled(not (has_likelihood and self.states[CostState].likelihood))
        self._watch.setVisible(not run.method.iterative)
        previous, self.scene = self.scene, None
        self.with_descent(run, partial(self._draw, run))
        if self.scene is None and (
            previous is None or previous.run.study.table is not run.study.table
        ):
            self._draw(run, run)  # the minimum alone, until the descent arrives

    def show_frame(self, frame: Frame) -> None:
        scene = self.scene
        if scene and scene.stepped is frame.run and len(scene.costs) <= frame.run.last_step:
            self._draw(frame.run, frame.run)  # a slow run has grown
        super().show_frame(frame)

    def _watch_descent(self) -> None:
        if run := self.session.run:
            self.session.watch_method("gd", alpha=watchable_alpha(run))

    def _draw(self, run: Run, stepped: Run) -> None:
        state = self.states[CostState]
        likelihood = state.likelihood and bool(run.family.notation.log_likelihood)
        log = state.log_axis and not likelihood
        scene = CostScene(run, stepped, stepped.costs, log, likelihood)
        least = [] if run.optimal_cost is None else [run.optimal_cost]
        floor = [] if log or likelihood else [0.0]
        self.plot.x_axis.set_scale(whole=True)
        self.plot.y_axis.set_scale(log=log)
        self.plot.set_titles("Iteration", "Log likelihood ℓ" if likelihood else "Cost J")
        steps = np.array([0, max(len(scene.costs) - 1, 1)], float)
        costs, zoom = scene.costs, self.plot.zoom
        if (chosen := zoom.chosen(0)) and not zoom.chosen(1):  # the height suits the steps on show
            costs = costs[within(np.arange(len(costs), dtype=float), chosen)]
        heights = span_of(scene.heights(costs), scene.heights(least), floor)
        self.set_scene(scene, span_of(steps, pad=0.025), heights)
        if chosen and not zoom.chosen(0):  # it was given up, since this run has no steps there
            self._draw(run, stepped)
