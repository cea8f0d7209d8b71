"""The fit that the θ under the pointer would give."""

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame
from regression_studio.study.view_states import ClassesState

_ENOUGH_POINTS = 150
_LABEL = "θ under the pointer"


class PreviewedFit(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.curve = Curve(self.plot, Look("validation", 2.2, dashed=True), z=12)
        self.points = Points(self.plot, Look("validation", 7, hollow=True), z=12)
        self.session.shared.preview_theta.changed.connect(view.redraw_frame)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        shared, run = self.session.shared, scene.run
        theta = shared.preview_theta.value
        if theta is None or run is not frame.run:
            self.curve.clear()
            self.points.clear()
            return
        # Not `run.frame_at`, whose cost would take a pass over the rows at every move.
        previewed = Frame(run, -1, float("nan"), theta)
        if scene.projection.kind == "actual":
            training = run.selection.training
            data = training.subset(training.rows.evenly(_ENOUGH_POINTS))
            self.points.draw(*scene.projection.place(previewed, data), _LABEL)
            self.curve.clear()
        else:
            spans = self.plot.x_span, self.plot.y_span
            self.curve.draw_path(
                *scene.trace(previewed, *spans, self.session.states[ClassesState].threshold), _LABEL
            )
            self.points.clear()
