"""A student's θ over our fit, and their costs over ours."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.session.shared import Value
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.homework.check import Homework
from regression_studio.scenes.cost_scene import CostScene
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.geometry import span_of

Scene = TypeVar("Scene", bound=FitScene | CostScene)
_MOST_MARKED = 40
_TALLEST = 1000  # times our own costs; a diverging history must not flatten them


class _HomeworkLayer(Layer[Scene]):
    def __init__(self, homework: Value[Homework | None], view: LayeredView[Scene]) -> None:
        super().__init__(view)
        self._homework = homework
        self.curve = Curve(self.plot, Look("text", 1.8, dashed=True), z=25)
        self.points = Points(self.plot, Look("text", 9, symbol="d", hollow=True), z=26)
        view.redraw_on(homework.changed)

    def homework_for(self, scene: Scene) -> Homework | None:
        homework = self._homework.value
        return homework if homework and homework.run is scene.run else None

    def show_scene(self, scene: Scene) -> None:
        self.curve.clear()
        self.points.clear()
        if homework := self.homework_for(scene):
            self.lay_over(scene, homework)

    def lay_over(self, scene: Scene, homework: Homework) -> None:
        raise NotImplementedError


class TheirFit(_HomeworkLayer[FitScene]):
    def lay_over(self, scene: FitScene, homework: Homework) -> None:
        frame = homework.frame
        if frame is None:
            return
        if scene.projection.kind == "actual":
            data = scene.run.selection.training
            some = data.subset(data.rows.evenly(250))
            self.points.draw(*scene.projection.place(frame, some), "Your θ")
            return
        (bottom, top), (xs, ys) = self.plot.y_span, self.trace(scene, frame)
        seen = ((bottom <= ys) & (ys <= top)).any()
        self.curve.draw_path(xs, ys, "Your θ" if seen else "Your θ (off the plot)")


class TheirCosts(_HomeworkLayer[CostScene]):
    def extent(self, scene: CostScene) -> tuple[Sequence[float], Sequence[float]]:
        homework = self.homework_for(scene)
        if homework is None or homework.history is None:
            return (), ()
        steps, costs = homework.history
        heights = scene.heights(costs if scene.log else costs[costs < _TALLEST * scene.costs.max()])
        heights = heights[np.isfinite(heights)]
        across = span_of([0.0, float(steps.max())], pad=0.025) if steps.max() > 0 else ()
        return across, span_of(heights) if len(heights) > 1 else heights.tolist()

    def lay_over(self, scene: CostScene, homework: Homework) -> None:
        if homework.history is None:
            return
        steps, heights = homework.history[0], scene.heights(homework.history[1])
        if len(steps) > _MOST_MARKED:
            self.curve.draw(steps, heights, "Your costs")
        else:
            self.points.draw(steps, heights, "Your costs" if len(steps) > 1 else "Your cost")
