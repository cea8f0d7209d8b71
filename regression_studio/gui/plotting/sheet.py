"""A fitted surface in three dimensions. It is see-through, so its faces need no order."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from regression_studio.arrays import Bools, Floats
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.relief import PaintedMark, polygon, to_pixels
from regression_studio.gui.plotting.solid import Scaffold

_OVERSHOOT = 0.1
"""How far it may leave the box, as a share of the box's height."""
_GRID_LINES = 10


class Sheet(PaintedMark):
    def __init__(self, scaffold: Scaffold) -> None:
        self._scaffold = scaffold
        self.mesh: Floats = np.zeros((2, 2, 3))
        super().__init__(scaffold.plot, Look("fit", opacity=0.25, symbol="s"), still=False)
        self.item.setZValue(-0.5)  # over the floor and under the points

    def draw(self, mesh: Floats, label: str) -> None:
        """`mesh` has shape (lines, lines, 3), over an even grid that fills the floor."""
        self.mesh = mesh
        self.item.update()
        self._show(self.item, label)

    def hides(self, places: Floats, feet: Floats) -> Bools:
        """Whether each place is on the far side of the surface at its foot."""
        scaffold, last = self._scaffold, len(self.mesh) - 1
        low, high = scaffold.box[:, :2]
        i, j = ((places[:, :2] - low) / (high - low) * last).astype(int).clip(0, last - 1).T
        with np.errstate(all="ignore"):
            corner, a, b = (
                scaffold.project(self.mesh[at]) for at in ((i, j), (i + 1, j), (i, j + 1))
            )
            a, b = a - corner, b - corner
            from_above = a[:, 0] * b[:, 1] > a[:, 1] * b[:, 0]
            return np.where(from_above, places[:, 2] < feet[:, 2], places[:, 2] > feet[:, 2])

    def within_reach(self, places: Floats) -> Floats:
        """With heights that would leave the picture held at its top or bottom."""
        low, high = self._scaffold.box[:, 2]
        reach, held = _OVERSHOOT * (high - low), places.copy()
        held[..., 2] = places[..., 2].clip(low - reach, high + reach)
        return held

    def paint(self, painter: QPainter) -> None:
        theme, held = self.plot.theme, self.within_reach(self.mesh)
        pixels = to_pixels(self.plot, self._scaffold.project(held))
        # A face that is wholly out of reach would look like a plateau.
        shown = _corners(held[..., 2] == self.mesh[..., 2]).any(axis=1)
        faces = _corners(pixels)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(self.look.colour, self.look.opacity))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it would leave seams
        shape = polygon(faces[0])
        corners = pg.functions.ndarray_from_qpolygonf(shape)
        for corners[:] in faces[shown & np.isfinite(faces).all(axis=(1, 2))]:
            painter.drawConvexPolygon(shape)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.pen(self.look.colour, opacity=0.7))
        pixels[held[..., 2] != self.mesh[..., 2]] = np.nan
        step = max((len(pixels) - 1) // _GRID_LINES, 1)
        for line in (*pixels[::step], *pixels.swapaxes(0, 1)[::step]):
            for piece in np.ma.clump_unmasked(np.ma.masked_invalid(line[:, 0])):
                painter.drawPolyline(polygon(line[piece]))


def _corners(grid: np.ndarray) -> np.ndarray:
    """What stands at the four corners of each face, in order round it."""
    corners = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2)
    return corners.reshape(-1, *corners.shape[2:])
