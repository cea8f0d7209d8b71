"""The fit at the step shown: a curve, or a map of probability with its decision boundary."""

from regression_studio.costs.logistic import sigmoid
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Shading
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.curves import boundary
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame
from regression_studio.study.view_states import ClassesState


class FittedCurve(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.curve = Curve(self.plot, Look("fit", 2.6))
        self.shading = Shading(self.plot, "negative", "positive", 0.22)
        self.cut = Curve(self.plot, Look("muted", 1.2, dashed=True), z=2)
        self.session.states.field(ClassesState, "threshold").changed.connect(view.redraw_frame)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        spans, kind = (self.plot.x_span, self.plot.y_span), scene.projection.kind
        threshold = self.session.states[ClassesState].threshold
        if kind == "map":
            xs, ys, scores = scene.score_grid(frame, *spans)
            self.shading.draw(sigmoid(scores), *spans)
            label = f"Boundary, p = {threshold:.2g}"
            label += ", others at their means" * scene.projection.holds_others(scene.run)
            self.curve.draw_path(*boundary(xs, ys, scores, threshold), label)
        else:
            self.shading.clear()
            xs, ys = scene.trace(frame, *spans)
            unseen = (ys < spans[1][0]).all() or (ys > spans[1][1]).all()
            self.curve.draw_path(xs, ys, _label(scene, frame) + " (off the plot)" * bool(unseen))
        if kind == "curve" and scene.run.problem.logistic:
            self.cut.draw(spans[0], [threshold] * 2, f"Threshold {threshold:.2g}")
        else:
            self.cut.clear()


def _label(scene: FitScene, frame: Frame) -> str:
    if scene.projection.kind == "actual":
        return "Predicted = actual"
    return "Best fit" if frame.is_answer else "Fit at this step"
