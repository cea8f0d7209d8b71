"""The example typed under Predict, marked with its interval."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regression_studio.design.rows import Observations
from regression_studio.explain.coefficients import interval_name
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame


class TypedExample(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.marker = Points(self.plot, Look("text", 17, symbol="star"), z=30)
        self.interval = Curve(self.plot, Look("text", 1.4), z=29)
        self.session.shared.prediction.changed.connect(self._follow)
        self._reach: tuple[list[float], list[float]] = [], []
        self._reach_axes: object = None

    def extent(self, scene: FitScene) -> tuple[Sequence[float], Sequence[float]]:
        return self._reach if self._reach_axes == _axes_of(scene) else ((), ())

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        found = self._find(scene)
        if found is None:
            self.marker.clear()
            self.interval.clear()
            return
        x, y, limits = found
        adjusted = scene.projection.kind == "curve" and scene.projection.depends_on_fit(scene.run)
        self.marker.draw(x, y, "Your example, adjusted" if adjusted else "Your example")
        self.interval.draw([x] * len(limits), limits, interval_name(scene.run) if limits else "")

    def _find(self, scene: FitScene) -> tuple[float, float, list[float]] | None:
        typed, shown = self.session.shared.prediction.value, self.session.frame
        if (
            typed is None
            or shown is None
            or typed[0].run is not scene.run
            or typed[0].step != shown.step
        ):
            return None
        frame, prediction = typed
        data = Observations(prediction.rows, np.array([prediction.value]))
        projection, example = scene.projection, prediction.example
        x, y = (float(place[0]) for place in projection.place(frame, data, example))
        ends = prediction.interval if projection.kind != "map" else None
        fitted = float(replace(projection, own_scale=False).place(frame, data, example)[1][0])
        limits = projection.heights(scene.run, np.array(ends or ()) + fitted - prediction.value)
        if ends and projection.shows_rates(scene.run):
            limits = np.array(ends) * y / prediction.value
        return x, y, limits.tolist() if np.isfinite(limits).all() else []

    def _follow(self) -> None:
        """The axes take in the example, but keep still while a run plays."""
        scene, typed = self.view.scene, self.session.shared.prediction.value
        found = self._find(scene) if scene else None
        reach = self._reach
        if typed is None:
            reach = [], []
        elif found and typed[0].is_answer:
            reach = [found[0]], [found[1], *found[2]]
        axes = _axes_of(scene) if scene and found else self._reach_axes
        if (reach, axes) != (self._reach, self._reach_axes):
            self._reach, self._reach_axes = reach, axes
            self.view.reset_scene()
        self.view.redraw_frame()


def _axes_of(scene: FitScene) -> object:
    return scene.run.settings.target, scene.run.selection.variables, scene.projection
