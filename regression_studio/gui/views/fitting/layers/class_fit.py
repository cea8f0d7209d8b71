"""The fit of a model that scores each class: their regions, or a curve of probability for each."""

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, MarkPool
from regression_studio.gui.plotting.regions import Regions
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.class_regions import borders
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame
from regression_studio.text.phrases import shorten


class ClassFit(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.regions = Regions(self.plot, 0.26)
        self.borders = Curve(self.plot, Look("fit", 2.2))
        self.curves = MarkPool(Curve, self.plot, z=10)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        family, projection = scene.run.family, scene.projection
        spans = self.plot.x_span, self.plot.y_span
        if family.scores_each_class and projection.kind == "map":
            xs, ys, scores = scene.score_grid(frame, *spans)
            self.regions.draw(family.mean(scores), *spans)
            label = "Boundaries" + ", others at their means" * projection.holds_others(scene.run)
            self.borders.draw_path(*borders(xs, ys, scores), label)
        else:
            self.regions.clear()
            self.borders.clear()
        names = family.score_names if projection.kind == "curve" else ()
        self.curves.resize([Look(k, 2.6) for k in range(len(names))])
        if names:
            shares = scene.lines(frame, *spans)
            for name, line, xs, ys in zip(names, self.curves, *shares, strict=True):
                line.draw_path(xs, ys, f"P({shorten(name, 20)})")
