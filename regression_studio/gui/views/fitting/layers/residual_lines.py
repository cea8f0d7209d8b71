"""A line from each point to the fit."""

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame
from regression_studio.study.view_states import FitState

_ENOUGH_LINES = 250
_TIP = "Join each point to the fit. A linear model's cost is half the mean of their squares."


class ResidualLines(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.lines = Curve(self.plot, Look("muted", 1.0, opacity=0.7), z=3)
        self._wanted = view.follow(FitState, "residuals")
        self._option = view.add_option(self._wanted, "residualsOption", "Residuals", _TIP)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        projection, training = scene.projection, scene.run.selection.training
        self._option.setEnabled(projection.kind != "map")
        if not scene.shows_residuals_of(frame) or not self._wanted.value:
            self.lines.clear()
            return
        data = training.subset(training.rows.evenly(_ENOUGH_LINES))
        x, y, fitted = projection.residual_ends(frame, data)
        label = "Residuals" if len(data) == len(training) else f"Residuals of {len(data)} rows"
        self.lines.draw_segments(x, y, x, fitted, label)
