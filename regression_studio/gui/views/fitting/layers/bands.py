"""The 95% confidence and prediction bands around the best fit."""

from functools import partial

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.explain.coefficients import interval_name
from regression_studio.gui.plotting.marks import Band
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.gui.widgets.text import tooltip
from regression_studio.scenes import curves
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame
from regression_studio.study.view_states import FitState

_Limits = tuple[Floats, Floats, Floats]


class _BandLayer(Layer[FitScene]):
    field = option = label = tip = ""
    observations = False

    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        colour = "faint" if self.observations else "fit"
        self.band = Band(self.plot, colour, 0.22, z=-5 - self.observations)
        self.class_bands: list[Band] = []
        """Where each class has a curve, one in each one's colour."""
        self._wanted = view.follow(FitState, self.field)
        self._option = view.add_option(self._wanted, self.option, self.label, self.tip)
        self._limits: _Limits | None = None

    def show_scene(self, scene: FitScene) -> None:
        self._limits = None
        why_not = self._why_not(scene)
        self._option.setEnabled(why_not is None)
        self._option.setToolTip(tooltip(why_not or self.tip))
        if why_not is None and self._wanted.value:
            run, variable, span = scene.run, scene.projection.variables[0], self.plot.x_span
            xs = scene.grid(span)
            work = partial(curves.band, run, variable, xs, self.observations)
            inputs = run, variable, span
            self.view.request(work, partial(self._keep, xs), key=self.option, inputs=inputs)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        bands: list[Band] = []
        if self._limits is not None and frame.is_answer:
            xs, *limits = self._limits
            lows, highs = np.atleast_2d(*limits)
            label = interval_name(scene.run, self.observations, "band")
            several = len(lows) > 1
            self.class_bands += [
                Band(self.plot, k, 0.16) for k in range(len(self.class_bands), len(lows) * several)
            ]
            bands = self.class_bands[: len(lows)] if several else [self.band]
            for k, band in enumerate(bands):
                band.draw(xs, lows[k], highs[k], label * (not k))
        for band in (self.band, *self.class_bands):
            if band not in bands:
                band.clear()

    def _keep(self, xs: Floats, limits: tuple[Floats, Floats] | None) -> None:
        self._limits = None if limits is None else (xs, *limits)

    def _why_not(self, scene: FitScene) -> str | None:
        if scene.projection.kind != "curve":
            return "A band needs a curve along one feature."
        if self.observations and not scene.run.family.predicts_observations:
            return "Only least squares, with its noise estimated, has a band for new observations."
        if not scene.run.at_optimum:
            return "A band belongs to the best fit, which this run has not reached."
        return scene.run.inference.no_errors


class ConfidenceBand(_BandLayer):
    field, option, label = "confidence_band", "confidenceOption", "95% confidence band"
    tip = "Where the true curve is likely to lie."


class PredictionBand(_BandLayer):
    field, option, label = "prediction_band", "predictionOption", "95% prediction band"
    tip = "Where a new observation is likely to fall."
    observations = True
