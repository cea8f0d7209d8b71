"""The 95% confidence and prediction bands around the best fit."""

from functools import partial

from regression_studio.arrays import Floats
from regression_studio.explain.coefficients import interval_name
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Band, MarkPool
from regression_studio.gui.views.fitting.layers.data_points import GROUP_COLOURS
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.gui.widgets.text import tooltip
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
        self.several = MarkPool(
            lambda plot, look, z: Band(plot, look.colour, look.opacity, z), self.plot, -5
        )
        """Where each class or group has a curve, one in each one's colour."""
        self._wanted = view.follow(FitState, self.field)
        self._option = view.add_option(self._wanted, self.option, self.label, self.tip)
        self._limits: _Limits | None = None

    def show_scene(self, scene: FitScene) -> None:
        self._limits = None
        why_not = self._why_not(scene)
        self._option.setEnabled(why_not is None)
        self._option.setToolTip(tooltip(why_not or self.tip))
        if why_not is None and self._wanted.value:
            work = partial(scene.band, self.plot.x_span, self.observations)
            inputs = scene.run, scene.projection, self.plot.x_span
            self.view.request(work, self._keep, key=self.option, inputs=inputs)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        lines = list(zip(*self._limits, strict=True)) if self._limits and frame.is_answer else []
        colours = range(len(lines)) if scene.projection.colour is None else GROUP_COLOURS
        count, opacity = len(lines) * (len(lines) > 1), 0.09 if self.observations else 0.2
        self.several.resize([Look(c, opacity=opacity, symbol="s") for c in colours[:count]])
        if len(lines) != 1:
            self.band.clear()
        label = interval_name(scene.run, self.observations, "band") if lines else ""
        for band, (xs, low, high) in zip(
            self.several if count else [self.band], lines, strict=False
        ):
            band.draw(xs, low, high, label)
            label = ""

    def _keep(self, limits: _Limits | None) -> None:
        self._limits = limits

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
