"""A plot of the cost's contours with paths across them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

from regression_studio.explain.landscape import minimum_label
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.plotting.relief import CaptionedPlot, Contours, equalised
from regression_studio.gui.plotting.trail import Trail
from regression_studio.gui.theme import Theme
from regression_studio.scenes.landscape import Landscape, Route, Valleys

PATH = Look("fit", 2.2)
FAINT_PATH = Look("muted", 1.5, opacity=0.85)
MINIMUM = Look("optimum", 19, symbol="d")
CURRENT = Look("fit", 10)


class LandscapePlot(CaptionedPlot):
    """Its owner calls `arrange` again when `view_box.sigResized` is emitted."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self.grid.hide()
        self.contours = Contours(self)
        self.trail = Trail(self, PATH)
        self.minimum = Points(self, MINIMUM, z=15)
        self.current = Points(self, CURRENT, z=20)

    def arrange(
        self, landscape: Landscape, routes: Sequence[Route], equal: bool, labelled: bool = True
    ) -> None:
        """Set the axes to take in the routes, and draw the contours and the minimum."""
        problem = landscape.terrain.problem
        bounds = landscape.bounds(*routes)
        (left, bottom), (right, top) = (equalised(self, bounds) if equal else bounds).tolist()
        self.set_spans((left, right), (bottom, top))
        if not self.zoom.active:
            self.show_contours(landscape)
        if landscape.has_minimum:
            self.minimum.draw(
                landscape.centre[0], landscape.centre[1], minimum_label(problem) * labelled
            )
        else:
            self.minimum.clear()

    def show_contours(self, landscape: Landscape) -> None:
        loops = landscape.loops if isinstance(landscape, Valleys) else None
        self.contours.draw(landscape.rings, landscape.levels, landscape.centre, loops)
