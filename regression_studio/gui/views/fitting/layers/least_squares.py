"""Beside a robust fit, the least-squares fit to the same rows."""

import math
from dataclasses import replace

from regression_studio.families.linear import LINEAR
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.gui.views.view import is_small
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame, Run


class LeastSquaresFit(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.curve = Curve(self.plot, Look("muted", 1.8, dashed=True), z=8)

    def show_scene(self, scene: FitScene) -> None:
        run = scene.run

        def draw(frame: Frame | None) -> None:
            if frame is None or self.view.scene is not scene:
                self.curve.clear()
            else:
                self.curve.draw_path(*self.trace(scene, replace(frame, run=run)), "Least squares")

        if not run.family.takes_delta or scene.projection.kind != "curve":
            draw(None)
        elif is_small(run):
            draw(_least_squares(run))
        else:
            inputs = run.problem.scaling, run.problem.penalty
            self.view.request(lambda: _least_squares(run), draw, key="squares", inputs=inputs)


def _least_squares(run: Run) -> Frame | None:
    estimate = replace(run.problem, family=LINEAR, shared=None).minimum_near(None)
    return Frame(run, -1, math.nan, None, estimate) if estimate else None
