"""The cost on the validation rows, step by step."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.cost_scene import CostScene
from regression_studio.scenes.validation_history import validation_costs
from regression_studio.study.run import Frame, Run


class ValidationCost(Layer[CostScene]):
    def __init__(self, view: LayeredView[CostScene]) -> None:
        super().__init__(view)
        self.curve = Curve(self.plot, Look("validation", 2.0, dashed=True), z=12)
        self.marker = Points(self.plot, Look("validation", 9, symbol="s"), z=19)
        self._run: Run | None = None
        self._steps: Ints = np.empty(0, int)
        self._costs: Floats = np.empty(0)

    def extent(self, scene: CostScene) -> tuple[Sequence[float], Sequence[float]]:
        if not self._applies(scene) or self._run is not scene.run:
            return (), ()
        heights = scene.heights(self._costs)
        heights = heights[np.isfinite(heights)]
        return (), (heights.min(), heights.max()) if len(heights) else ()

    def show_scene(self, scene: CostScene) -> None:
        run = scene.run
        if self._applies(scene) and self._run is not run:
            work, done = partial(validation_costs, run), partial(self._keep, run)
            self.view.request(work, done, key="validation", inputs=run)

    def show_frame(self, scene: CostScene, frame: Frame) -> None:
        if not self._applies(scene) or self._run is not scene.run:
            self.curve.clear()
            self.marker.clear()
            return
        reached = self._steps <= frame.step
        steps, heights = self._steps[reached], scene.heights(self._costs[reached])
        self.curve.draw(steps, heights)
        self.marker.draw(steps[-1], heights[-1], "Validation")

    def _applies(self, scene: CostScene) -> bool:
        held_out = "validation" in scene.run.selection.held_out
        return held_out and scene.run.finished and not scene.likelihood

    def _keep(self, run: Run, found: tuple[Ints, Floats]) -> None:
        self._run, (self._steps, self._costs) = run, found
        self.view.reset_scene()
