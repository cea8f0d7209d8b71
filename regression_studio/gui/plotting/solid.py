"""A surface in three dimensions, painted back to front: OpenGL is not there on every machine."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.relief import (
    PaintedMark,
    depth_colour,
    is_roomy,
    pixel_size,
    polygon,
    to_pixels,
)
from regression_studio.text.phrases import shorten

_HEIGHT = 1.3
_CLEARANCE = 0.15
"""Between the floor and the lowest point, as a share of the surface's height."""
_TILT_FROM_ABOVE = 70.0
NUMBERED_LETTERS = 42
"""How wide a plot must be for numbers on the axes."""
_LIGHT = np.array([-0.45, -0.35, 0.82])
_FLOOR = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)


@dataclass(frozen=True)
class Camera:
    """Angles in degrees. It looks at a stage from -1 to 1 across and up, whose floor is at 0."""

    turn: float = 24.0
    tilt: float = 42.0

    @staticmethod
    def facing(across: float, up: float) -> "Camera":
        """One that has this direction on the floor at the back left, where a bowl shows it."""
        wanted = math.degrees(math.atan2(across, up)) + 55
        return Camera((round((wanted - 25) / 45) * 45 + 25) % 360)

    def moved(self, turn: float, tilt: float) -> "Camera":
        return Camera((self.turn + turn) % 360, min(max(self.tilt + tilt, 5.0), 90.0))

    def view(self, places: ArrayLike) -> Floats:
        """Across the screen, up it, and away from the viewer."""
        turn, tilt = math.radians(self.turn), math.radians(self.tilt)
        across = np.array([math.cos(turn), -math.sin(turn), 0.0])
        inward, upward = np.array([math.sin(turn), math.cos(turn), 0.0]), np.array([0, 0, 1.0])
        up = math.sin(tilt) * inward + math.cos(tilt) * upward
        away = math.cos(tilt) * inward - math.sin(tilt) * upward
        return np.asarray(places) @ np.array([across, up, away]).T

    def extent(self) -> tuple[float, float]:
        """The lowest and highest that the stage comes on the screen, however it is turned."""
        tilt = math.radians(self.tilt)
        reach = math.sqrt(2) * math.sin(tilt)
        return -reach, 0.8 * reach + _HEIGHT * math.cos(tilt)


class Scaffold(PaintedMark):
    """The floor and the three axes of a box, as the camera sees them."""

    def __init__(self, plot: Plot) -> None:
        self.camera = Camera()
        self.box: Floats = np.array([[0.0] * 3, [1.0] * 3])
        self._titles = "", "", ""
        super().__init__(plot, Look("points"), still=True)

    def set_axes(self, box: Floats, titles: tuple[str, str, str]) -> None:
        """`box` is the low and the high corner. The last axis is upright."""
        self.box, self._titles = box, titles
        self.item.update()
        self._show(self.item, "")

    def project(self, places: Floats) -> Floats:
        """Where places fall on the plot."""
        with np.errstate(all="ignore"):
            return self.camera.view(self._staged(places))[..., :2]

    def paint(self, painter: QPainter) -> None:
        self._paint_floor(painter)
        painter.setFont(self.plot.theme.font(0.9))
        for axis in (0, 1):
            self._paint_floor_axis(painter, axis)
        if self.camera.tilt < _TILT_FROM_ABOVE:
            self._paint_upright_axis(painter)

    def _staged(self, places: Floats) -> Floats:
        low, high = self.box
        shares = (places - low) / np.where(high > low, high - low, 1.0)
        rise = _HEIGHT / (1 + _CLEARANCE)
        return shares * [2, 2, rise] + [-1, -1, _CLEARANCE * rise]

    def _pixels(self, staged: ArrayLike) -> Floats:
        return to_pixels(self.plot, self.camera.view(staged)[..., :2])

    def _paint_floor(self, painter: QPainter) -> None:
        theme = self.plot.theme
        painter.setPen(theme.pen("faint", opacity=0.7))
        painter.setBrush(depth_colour(theme, 0.0))
        painter.drawPolygon(polygon(self._pixels(_FLOOR)))

    def _paint_floor_axis(self, painter: QPainter, axis: int) -> None:
        outward, along = np.eye(3)[1 - axis], np.eye(3)[axis]
        outward *= -1 if self.camera.view(outward)[2] > 0 else 1  # the edge nearer the viewer
        width = self._paint_ticks(painter, axis, outward, along, outward)
        self._write(painter, outward, outward, self.floor_names()[axis], "text", width)

    def floor_names(self) -> list[str]:
        """On a small plot they lose what is in brackets, unless that tells them apart."""
        brief = [shorten(title.partition(" (")[0], 14) for title in self._titles[:2]]
        whole = is_roomy(self.plot, NUMBERED_LETTERS) or brief[0] == brief[1]
        return [shorten(title, 24) for title in self._titles[:2]] if whole else brief

    def _paint_upright_axis(self, painter: QPainter) -> None:
        corner, up = _FLOOR[self.camera.view(_FLOOR)[:, 0].argmin()], np.eye(3)[2]
        painter.setPen(self.plot.theme.pen("faint"))
        painter.drawLine(self._line(corner, corner + _HEIGHT * up))
        self._write(painter, corner + _HEIGHT * up, up, shorten(self._titles[2], 24), "text")
        self._paint_ticks(painter, 2, corner, up, -self.camera.view(np.eye(3))[:, 0])

    def _paint_ticks(
        self, painter: QPainter, axis: int, base: Floats, along: Floats, outward: Floats
    ) -> float:
        """Returns the width of the widest number."""
        low, high = self.box[:, axis].tolist()
        ticks = self.plot.x_axis.ticks(low, high, self.plot.theme.pixels(28))
        if not ticks or not is_roomy(self.plot, NUMBERED_LETTERS):
            return 0.0
        spacing, values = ticks[0]
        texts = self.plot.x_axis.tickStrings(values, 1, spacing)
        for value, text in zip(values, texts, strict=True):
            place = base + along * self._staged(np.full(3, value))
            painter.setPen(self.plot.theme.pen("faint"))
            painter.drawLine(self._line(place, place + 0.025 * outward))
            self._write(painter, place, outward, text, "muted")
        return max(map(painter.fontMetrics().horizontalAdvance, texts), default=0.0)

    def _line(self, start: Floats, end: Floats) -> QLineF:
        return QLineF(*self._pixels([start, end]).ravel())

    def _write(
        self,
        painter: QPainter,
        place: Floats,
        outward: Floats,
        text: str,
        role: str,
        past: float = 0.0,
    ) -> None:
        """Outward from a place, and beyond any numbers there that are `past` pixels wide."""
        anchor, beyond = self._pixels([place, place + outward])
        if self.plot.zoom.active and not self.item.boundingRect().contains(QPointF(*anchor)):
            return  # it would be pulled into view, away from what it names
        way = (beyond - anchor) / (np.hypot(*(beyond - anchor)) or 1.0)
        letter = self.plot.theme.pixels()
        size = np.array([painter.fontMetrics().horizontalAdvance(text), letter]) + 4.0
        between = np.array([past + letter, 3.0 * letter] if past else [0, 0]) + 0.5 * letter
        box = QRectF(0, 0, *size)
        box.moveCenter(QPointF(*(anchor + way * (size / 2 + between))))
        box.moveLeft(max(min(box.left(), self.item.boundingRect().width() - box.width()), 0))
        painter.setPen(self.plot.theme.colour(role))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class Solid(Scaffold):
    """A mesh of rings and spokes, above a floor that carries its contours."""

    mesh: Floats = np.zeros((1, 1, 3))
    is_grid = False

    def draw(
        self, mesh: Floats, box: Floats, titles: tuple[str, str], is_grid: bool = False
    ) -> None:
        """`mesh` has shape (rings, spokes, 3), and every second ring is drawn as a contour.

        A grid has no contours, and its lines do not close.
        """
        self.mesh, self.is_grid = mesh, is_grid
        self.set_axes(box, (*titles, "Cost J"))

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        painter.setPen(self.plot.theme.pen("points", opacity=0.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for ring in () if self.is_grid else self._pixels(self._staged(self.mesh[2::2]) * [1, 1, 0]):
            painter.drawPolygon(polygon(ring))
        self._paint_faces(painter)

    def _paint_faces(self, painter: QPainter) -> None:
        theme, mesh = self.plot.theme, self._staged(self.mesh)
        beside = np.roll(mesh, -1, axis=1)
        if self.is_grid:  # in the order that leaves the faces' upper sides up
            mesh, beside = mesh[:, 1:], mesh[:, :-1]
        faces = np.stack([mesh[:-1], beside[:-1], beside[1:], mesh[1:]], axis=2).reshape(-1, 4, 3)
        rings = np.arange(len(faces)) // mesh.shape[1]
        normals = np.cross(faces[:, 3] - faces[:, 1], faces[:, 2] - faces[:, 0])
        areas = np.linalg.norm(normals, axis=1)
        seen_from_below = self.camera.view(normals)[:, 2] > 0
        lit = self.camera.view(normals) * [1, 1, -1] @ _LIGHT / np.where(areas > 0, areas, 1.0)
        levels = rings // 2 / (len(mesh) // 2)
        if self.is_grid:
            levels = faces[..., 2].mean(axis=1) / _HEIGHT
        depths = 1.0 - 0.8 * levels + 0.5 * (1 - abs(lit)) + 0.45 * seen_from_below
        top, deep = (np.array(depth_colour(theme, depth).getRgbF())[:3] for depth in (0.0, 1.0))
        colours = (top + depths[:, None] * (deep - top)).clip(0, 1).tolist()
        corners, line = self._pixels(faces), theme.pen("points", opacity=0.75)
        order = np.argsort(-self.camera.view(faces * [1, 1, 0.01]).mean(axis=1)[:, 2])
        in_view = (corners.max(axis=1) >= 0) & (corners.min(axis=1) <= pixel_size(self.plot))
        seen = (areas > 1e-12) & in_view.all(axis=1)
        for face in order[seen[order]].tolist():
            colour, shape = QColor.fromRgbF(*colours[face]), polygon(corners[face])
            # A pen of the face's own colour closes the seams that antialiasing leaves.
            painter.setPen(QPen(colour.darker(112) if self.is_grid else colour, 0))
            painter.setBrush(colour)
            painter.drawConvexPolygon(shape)
            if self.is_grid:
                continue
            # Either of the two faces beside a contour may be painted last, so both draw it.
            painter.setPen(line)
            edge = 2 * (int(rings[face]) % 2)
            painter.drawLine(shape.at(edge), shape.at(edge + 1))
