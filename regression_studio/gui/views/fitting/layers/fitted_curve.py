"""The fit at the step shown: a curve, or a map of probability with its decision boundary.

Also its residuals, and the fit that the θ under the pointer would give.
"""

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, MarkPool, Points, Shading
from regression_studio.gui.views.fitting.layers.data_points import GROUP_COLOURS
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.curves import boundary
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame
from regression_studio.study.view_states import ClassesState, FitState

_ENOUGH_LINES = 250
_TIP = "Join each point to the fit. A linear model's cost is half the mean of their squares."
_ENOUGH_POINTS = 150
_PREVIEW = "θ under the pointer"


class FittedCurve(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.curve = Curve(self.plot, Look("fit", 2.6))
        self.group_curves = MarkPool(Curve, self.plot, z=10)
        self.shading = Shading(self.plot, "negative", "positive", 0.22)
        self.cut = Curve(self.plot, Look("muted", 1.2, dashed=True), z=2)
        self.session.states.field(ClassesState, "threshold").changed.connect(view.redraw_frame)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        spans, kind = (self.plot.x_span, self.plot.y_span), scene.projection.kind
        threshold, count = self.threshold, len(scene.projection.colours(scene.run))
        self.group_curves.resize([Look(colour, 2.6) for colour in GROUP_COLOURS[:count]])
        self.curve.set_look(Look("muted" if count else "fit", 2.6))
        if scene.run.family.scores_each_class:  # `ClassFit` draws those
            for mark in (self.curve, self.shading, self.cut):
                mark.clear()
            return
        if kind == "map":
            xs, ys, scores = scene.score_grid(frame, *spans)
            self.shading.draw(scene.run.family.mean(scores), *spans)
            label = f"Boundary, p = {threshold:.2g}"
            label += ", others at their means" * scene.projection.holds_others(scene.run)
            self.curve.draw_path(*boundary(xs, ys, scores, threshold), label)
        else:
            self.shading.clear()
            xs, ys = (scene.lines if count else scene.trace)(frame, *spans)
            unseen = (ys < spans[1][0]).all() or (ys > spans[1][1]).all()
            label = _label(scene, frame) + " (off the plot)" * bool(unseen)
            for curve, *line in zip(self.group_curves, xs, ys, strict=False):
                curve.draw_path(line[0], line[1])
            # With a curve for each group, this one only stands for them in the legend.
            self.curve.draw_path([] if count else xs, [] if count else ys, label)
        if kind == "curve" and scene.run.family.predicts_class:
            self.cut.draw_level(threshold, f"Threshold {threshold:.2g}")
        else:
            self.cut.clear()


def _label(scene: FitScene, frame: Frame) -> str:
    if scene.projection.kind == "actual":
        return "Predicted = actual"
    label, run = "Best fit" if frame.is_answer else "Fit at this step", scene.run
    if run.family.is_local and frame.is_answer:
        label = "Local fit at the query"
    if run.family.has_link and scene.projection.holds_others(run):
        return f"{label}, others at their means"
    return f"{label} (median)" if scene.projection.own_scale else label


class ResidualLines(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.lines = Curve(self.plot, Look("muted", 1.0, opacity=0.7), z=3)
        self._wanted = view.follow(FitState, "residuals")
        self._option = view.add_option(self._wanted, "residualsOption", "Residuals", _TIP)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        projection, training = scene.projection, scene.run.selection.training
        self._option.setEnabled(scene.has_residuals)
        if not scene.shows_residuals_of(frame) or not self._wanted.value:
            self.lines.clear()
            return
        data = training.subset(training.rows.evenly(_ENOUGH_LINES))
        x, y, fitted = projection.residual_ends(frame, data)
        label = "Residuals" if len(data) == len(training) else f"Residuals of {len(data)} rows"
        self.lines.draw_segments(x, y, x, fitted, label)


class PreviewedFit(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.curve = Curve(self.plot, Look("validation", 2.2, dashed=True), z=12)
        self.points = Points(self.plot, Look("validation", 7, hollow=True), z=12)
        self.session.shared.preview_theta.changed.connect(view.redraw_frame)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        theta, run = self.session.shared.preview_theta.value, scene.run
        if theta is None or run is not frame.run:
            self.curve.clear()
            self.points.clear()
            return
        # Not `run.frame_at`, whose cost would take a pass over the rows at every move.
        previewed = Frame(run, -1, float("nan"), theta)
        if scene.projection.kind == "actual":
            training = run.selection.training
            data = training.subset(training.rows.evenly(_ENOUGH_POINTS))
            self.points.draw(*scene.projection.place(previewed, data), _PREVIEW)
            self.curve.clear()
        else:
            self.curve.draw_path(*self.trace(scene, previewed), _PREVIEW)
            self.points.clear()
