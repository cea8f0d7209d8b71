"""A map in which each place has the colour of its likeliest class."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import PlotMark
from regression_studio.gui.plotting.plot import Plot
from regression_studio.scenes.geometry import Span


class Regions(PlotMark):
    """The colour fades as the runner-up closes in, so doubt shows and no edge is jagged."""

    def __init__(self, plot: Plot, opacity: float) -> None:
        self.item = pg.ImageItem(axisOrder="row-major")
        self.probabilities: Floats | None = None
        super().__init__(plot, Look("faint", opacity=opacity, symbol="s"), -20, self.item)

    def draw(self, probabilities: Floats, x_span: Span, y_span: Span) -> None:
        """Indexed [class, y, x]. A class's colour is its place in the theme's series."""
        self.probabilities = np.nan_to_num(probabilities)
        self.restyle()
        x, y = self.plot.x_axis.place_span(x_span), self.plot.y_axis.place_span(y_span)
        self.item.setRect(QRectF(x[0], y[0], x[1] - x[0], y[1] - y[0]))
        self._show(self.item, "")

    def restyle(self) -> None:
        shares = self.probabilities
        if shares is None:
            return
        colours = map(self.plot.theme.colour, range(len(shares)))
        palette = np.array([(c.red(), c.green(), c.blue(), 0) for c in colours], np.uint8)
        image = palette[shares.argmax(axis=0)]
        second, first = np.sort(shares, axis=0)[-2:]
        image[..., 3] = 255 * self.look.opacity * (first - second)
        self.item.setImage(image, autoLevels=False, levels=None)
