"""The run that was held for a guess, drawn faintly under the answer."""

from collections.abc import Sequence

import numpy as np

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve
from regression_studio.gui.views.plot_view import Layer, LayeredView, Scene
from regression_studio.scenes.comparison import PlotName, why_not_on
from regression_studio.scenes.cost_scene import CostScene
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame, Run

_LABEL = "Before"
# A long run before would otherwise squash a short answer against the axis.
_MOST_WIDENING = 4


class _Ghost(Layer[Scene]):
    def __init__(self, view: LayeredView[Scene]) -> None:
        super().__init__(view)
        self.curve = Curve(self.plot, Look("muted", 4.5, opacity=0.35), z=7)
        self.session.shared.ghost.changed.connect(view.reset_scene)

    def before(self, plot: PlotName, run: Run) -> Frame | None:
        frame = self.session.shared.ghost.value
        if frame is None or frame.run is run or why_not_on(plot, frame.run, run):
            return None
        return frame


class GhostFit(_Ghost[FitScene]):
    def show_scene(self, scene: FitScene) -> None:
        frame = self.before("fit", scene.run)
        if frame is None or scene.projection.kind == "actual":
            self.curve.clear()
        else:
            self.curve.draw_path(*self.trace(scene, frame), _LABEL)


class GhostCost(_Ghost[CostScene]):
    def extent(self, scene: CostScene) -> tuple[Sequence[float], Sequence[float]]:
        frame = self.before("cost", scene.run)
        if frame is None:
            return (), ()
        return [min(frame.run.last_step, _MOST_WIDENING * len(scene.costs))], ()

    def show_scene(self, scene: CostScene) -> None:
        frame = self.before("cost", scene.run)
        if frame is None or not frame.run.method.iterative:
            self.curve.clear()
        else:
            heights = scene.heights(frame.run.costs[: max(int(self.plot.x_span[1]), 0) + 2])
            self.curve.draw(np.arange(len(heights)), heights, _LABEL)
