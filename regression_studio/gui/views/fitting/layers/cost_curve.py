"""The run's costs, and the least that is possible."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.cost_scene import CostScene
from regression_studio.study.run import Frame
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
        if len(self._heights) <= _MOST_DOTTED_STEPS:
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
        text = (
            f"Greatest ℓ = {number(height)}" if scene.likelihood else f"Least J = {number(least)}"
        )
        self.line.draw(self.plot.x_span, [height, height], text)
        if not scene.run.method.iterative:
            self.solved.draw(0, height, f"{scene.run.method.label}: no iterations")
