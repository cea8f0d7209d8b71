"""A locally weighted model: the curve that it traces, and the bell of weights with its handles."""

import math
from functools import partial

import numpy as np

from regression_studio.arrays import Floats, rounded
from regression_studio.gui.plotting.handles import Handles
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Band, Curve, Points
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.local_scene import bell, curve_work, distances, height_at, traced
from regression_studio.study.query import moved_query
from regression_studio.study.run import Frame

_BELL_HEIGHT = 0.24
_QUICK_WORK = 1200  # a whole curve then fits into a frame
_PLACES = 1000


class TracedCurve(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.curve = Curve(self.plot, Look("optimum", 2.8), z=9.5)
        self._drawn: object = None

    def show_scene(self, scene: FitScene) -> None:
        run, projection, problem = scene.run, scene.projection, scene.run.problem
        if problem.smoother is None or projection.kind != "curve":
            self._drawn = None
            self.curve.clear()
            return
        # It does not depend on where along it the query is.
        name, span = projection.shown(run)[0].column, self.plot.x_span
        others = tuple(pair for pair in run.settings.query if pair[0] != name)
        subject = run.study.table.name, run.selection.target.name, projection
        inputs = subject, problem.smoother, run.family, problem.penalty, others, span
        if inputs == self._drawn:
            return
        work = partial(traced, scene, run.final, span)
        if curve_work(run) <= _QUICK_WORK:
            self._draw(inputs, work())
            return
        if not (isinstance(self._drawn, tuple) and self._drawn[0] == subject):
            self.curve.clear()
        self.view.request(work, partial(self._draw, inputs), key="traced", inputs=inputs, slow=True)

    def _draw(self, inputs: object, line: tuple[Floats, Floats]) -> None:
        self._drawn = inputs
        self.curve.draw_path(*line, "Curve of all the local fits")


class KernelBell(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.bell = Band(self.plot, "fit", 0.2)
        self.upright = Curve(self.plot, Look("fit", 1.2, 0.6, dashed=True), z=2)
        self.point = Points(self.plot, Look("fit", 13, symbol="d"), z=28)
        self.handles = Handles(self.plot, self._grab, self._move, self._release, sideways=True)
        self._scene: FitScene | None = None
        self._query = 0.0

    def show_scene(self, scene: FitScene) -> None:
        found = bell(scene, self.plot.x_span)
        self._scene = scene if found else None
        if found is None:
            for mark in (self.bell, self.upright, self.point, self.handles):
                mark.clear()
            return
        self._query = found.query
        heights = self._heights(found.weights)
        self.bell.draw(found.xs, self._heights(0 * found.weights), heights, "Weights")
        self.upright.draw_upright(found.query)
        left, right = self.plot.drawn_spans[0]
        margin = 0.02 * (right - left)
        edges = self.plot.x_axis.value_span((left + margin, right - margin))
        xs = np.clip([found.query, found.shoulder], *edges)
        if self.session.for_export:
            return
        self.handles.draw(xs, self._heights(np.array([1, math.exp(-0.5)])), "Drag the query or τ")

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        if self._scene is scene:
            self.point.draw(self._query, height_at(scene, frame, self._query))

    def _heights(self, weights: Floats) -> Floats:
        """The bell stands on the bottom edge, and has no scale but its own."""
        bottom, top = self.plot.drawn_spans[1]
        places = bottom + _BELL_HEIGHT * (top - bottom) * weights
        return 10**places if self.plot.y_axis.takes_logs else places

    def _grab(self) -> None:
        self.session.playback.pause()
        self.view.axes_held = True
        self.session.shared.dragged_view.set(self.view)

    def _move(self, handle: int, x: float) -> None:
        if (scene := self._scene) is None:
            return
        run, (left, right) = scene.run, self.plot.x_span
        across, change = scene.projection.variables[0], self.session.document.change
        x = min(max(x, left), right)
        if handle == 0:
            digits = -math.floor(math.log10((right - left) / _PLACES))
            x = rounded(x, 4) if self.plot.x_axis.takes_logs else round(x, digits)
        distance = float(distances(run, across, np.array([x]))[0])
        if handle == 0 and math.isfinite(distance):
            encoder, query = run.selection.encoder, self.session.study.settings.query
            query = moved_query(encoder, query, encoder.inputs[across].column, x)
            change("Move the query", merge=self, query=query)
        elif 0 < distance < math.inf:
            change("Change τ", merge=self, bandwidth=rounded(distance, 3))

    def _release(self) -> None:
        self.view.axes_held = False
        self.session.document.end_merge()
        self.session.shared.dragged_view.set(None)
        self.view.reset_scene()
