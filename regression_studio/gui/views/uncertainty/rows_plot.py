"""A plot of the rows as the fit plot has them, and one with many fits through them."""

from dataclasses import replace

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, MarkPool, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.theme import Theme
from regression_studio.gui.views.fitting.axes import label_axes
from regression_studio.gui.views.fitting.layers.data_points import group_label, group_look
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.refits import Refits


class RowsPlot(Plot):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.points = MarkPool(Points, self, 5)

    def draw_rows(self, scene: FitScene, named: bool, opacity: float = 0.85) -> None:
        """The training rows. Set the spans first."""
        run = scene.run
        clouds = {key: each for key, each in scene.placement.clouds.items() if key[0] == "train"}
        self.points.resize([replace(group_look(run, group), opacity=opacity) for group in clouds])
        for points, (group, cloud) in zip(self.points, clouds.items(), strict=True):
            points.draw_cloud(cloud, group_label(run, group) * (named and len(clouds) > 1))


class RefitsPlot(RowsPlot):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.fits = Curve(self, Look("fit"), z=6)
        self._swatch = Curve(self, Look("fit", 1.4))  # a single faint line would be lost in the key
        self.centre = Curve(self, Look("text", 2.4), z=11)
        self.truth = Curve(self, Look("optimum", 2.6, dashed=True), z=12)

    def draw(self, refits: Refits, name: str, roomy: bool) -> None:
        """`name` is for the fits in the legend."""
        label_axes(self, refits.scene)
        self.set_spans(refits.scene.placement.x_span, refits.y_span)
        self.draw_rows(refits.scene, roomy)
        # Hairlines at any scale: Qt would take a second over so many wide ones.
        scale = self.theme.line_scale
        self.fits.set_look(Look("fit", 1 / scale, opacity=min(0.35 * scale, 0.7)))
        self.fits.draw_path(*refits.fits)
        self._swatch.draw_path([], [], name)
        self.centre.draw_path(*(refits.mean or refits.best), "Mean" if refits.mean else "Best fit")
        if refits.truth:
            self.truth.draw_path(*refits.truth, "Truth")
        else:
            self.truth.clear()
