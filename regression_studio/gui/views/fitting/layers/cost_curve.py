"""The run's costs, on the training and the validation rows, and the least that is possible."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.explain.rounding import shown_cost
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.cost_scene import CostScene
from regression_studio.scenes.validation_history import validation_costs
from regression_studio.study.run import Frame, Run
from regression_studio.text.numbers import number

_MOST_DOTTED_STEPS = 30


class CostCurve(Layer[CostScene]):
    """The whole curve is faint, and is inked in up to the step shown."""

    def __init__(self, view: LayeredView[CostScene]) -> None:
        super().__init__(view)
        self.whole = Curve(self.plot, Look("faint", 1.5), z=8)
        self.so_far = Curve(self.plot, Look("fit", 2.4))
        self.steps = Points(self.plot, Look("fit", 6), z=11)
        self.marker = Points(self.plot, Look("fit", 12), z=20)
        self._heights: Floats = np.empty(0)

    def show_scene(self, scene: CostScene) -> None:
        self._heights = scene.heights(scene.costs)
        label = "" if scene.stepped is scene.run else "Gradient descent, for comparison"
        self.whole.draw(np.arange(len(self._heights)), self._heights, label)

    def show_frame(self, scene: CostScene, frame: Frame) -> None:
        if not scene.run.method.iterative:
            for mark in (self.so_far, self.steps, self.marker):
                mark.clear()
            return
        heights = self._heights[: frame.step + 1]
        steps = np.arange(len(heights))
        name = scene.run.method.label
        self.so_far.draw(
            steps, heights, f"{name} (training)" if scene.run.selection.held_out else name
        )
        self.marker.draw(steps[-1], heights[-1])
        left, right = self.plot.x_span
        if min(len(self._heights), right - left) <= _MOST_DOTTED_STEPS:
            self.steps.draw(steps, heights)
        else:
            self.steps.clear()


class LeastCost(Layer[CostScene]):
    def __init__(self, view: LayeredView[CostScene]) -> None:
        super().__init__(view)
        self.line = Curve(self.plot, Look("optimum", 1.5, dashed=True), z=9)
        self.solved = Points(self.plot, Look("optimum", 13, symbol="d"), z=20)

    def show_scene(self, scene: CostScene) -> None:
        least = scene.run.optimal_cost
        self.solved.clear()
        if least is None:
            self.line.clear()
            return
        height = float(scene.heights(least))
        cost = number(shown_cost(scene.run.best or scene.run.final))
        text = f"Greatest ℓ = {number(height)}" if scene.likelihood else f"Least J = {cost}"
        self.line.draw_level(
            height, text if scene.run.family.has_terms else f"Lowest found: J = {cost}"
        )
        if not scene.run.method.iterative:
            self.solved.draw(0, height, f"{scene.run.method.label}: no iterations")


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
