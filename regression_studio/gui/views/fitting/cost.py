"""The cost against the iteration."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolButton

from regression_studio.gui.session.session import Session
from regression_studio.gui.views.fitting.layers.cost_curve import CostCurve, LeastCost
from regression_studio.gui.views.fitting.layers.ghost import GhostCost
from regression_studio.gui.views.fitting.layers.pinned_runs import PinnedCosts
from regression_studio.gui.views.fitting.layers.validation_cost import ValidationCost
from regression_studio.gui.views.plot_view import LayeredView
from regression_studio.gui.widgets.text import button, describe
from regression_studio.scenes.cost_scene import CostScene
from regression_studio.scenes.geometry import span_of
from regression_studio.study.run import Frame, Run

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
        self._likelihood = self._switch("ℓ", "likelihoodToggle", "Log likelihood", _LIKELIHOOD_TIP)
        self._likelihood.toggled.connect(session.shared.likelihood.set)
        self._log = self._switch("Log axis", "logCostToggle", "Logarithmic axis", _LOG_TIP)
        self._watch = button(_WATCH, partial(session.watch_method, "gd"), "fix")
        self.tools.insertWidget(0, describe(self._watch, "watchDescentButton", _WATCH, _WATCH_TIP))
        self._watch.setMinimumWidth(self.theme.pixels(5))
        self._watch.hide()
        self.redraw_on(self._log.toggled)
        self.redraw_on(session.shared.likelihood.changed)
        self.add_layers(LAYERS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._watch.setText(_WATCH if self.width() >= self.theme.pixels(26) else "Watch")

    def show_run(self, run: Run) -> None:
        logistic = run.problem.logistic
        with QSignalBlocker(self._likelihood):
            self._likelihood.setChecked(logistic and self.session.shared.likelihood.value)
        self._likelihood.setVisible(logistic)
        self._log.setEnabled(not self._likelihood.isChecked())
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

    def _draw(self, run: Run, stepped: Run) -> None:
        likelihood = self._likelihood.isChecked()
        log = self._log.isChecked() and not likelihood
        scene = CostScene(run, stepped, stepped.costs, log, likelihood)
        least = [] if run.optimal_cost is None else [run.optimal_cost]
        floor = [] if log or likelihood else [0.0]
        self.plot.x_axis.set_scale(whole=True)
        self.plot.y_axis.set_scale(log=log)
        self.plot.set_titles("Iteration", "Log likelihood ℓ" if likelihood else "Cost J")
        steps = np.array([0, max(len(scene.costs) - 1, 1)], float)
        heights = span_of(scene.heights(scene.costs), scene.heights(least), floor)
        self.set_scene(scene, span_of(steps, pad=0.025), heights)

    def _switch(self, text: str, name: str, spoken: str, tip: str) -> QToolButton:
        switch = describe(QToolButton(), name, spoken, tip)
        switch.setText(text)
        switch.setCheckable(True)
        self.tools.addWidget(switch)
        return switch
