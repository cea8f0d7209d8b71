"""A small picture of each sample with its best fit."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from regression_studio.arrays import Floats
from regression_studio.gui.theme import Colour, Theme
from regression_studio.gui.views.fitting.layers.data_points import group_look
from regression_studio.progress import checkpoint
from regression_studio.scenes.fit_scene import FitScene, Projection, place_rows
from regression_studio.scenes.geometry import clip
from regression_studio.scenes.local_scene import traced
from regression_studio.study.run import solve
from regression_studio.study.samples import SAMPLES, sample_study

_MOST_POINTS = 250


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """Arrays of shape (count, 2), from 0 to 1 across and down."""

    points: list[tuple[Colour, Floats]]
    """Each group of rows, with its colour."""
    fit: Floats


def make_thumbnails() -> dict[str, Thumbnail]:
    """For a worker: it reads and fits every sample."""
    thumbnails = {}
    for position, name in enumerate(SAMPLES):
        checkpoint("Drawing the samples", position / len(SAMPLES))
        thumbnails[name] = _thumbnail(name)
    return thumbnails


def _thumbnail(name: str) -> Thumbnail:
    run = solve(sample_study(name).with_settings(method=None))
    placement = place_rows(run, Projection.overview(run))
    spans = (left, right), (bottom, top) = placement.x_span, placement.y_span

    def unit(x: Floats, y: Floats) -> Floats:
        return np.column_stack([(x - left) / (right - left), (top - y) / (top - bottom)])

    points = []
    for (part, label), cloud in placement.clouds.items():
        colour = group_look(run, (part, label)).colour
        some = unit(cloud.x, cloud.y)[:: 1 + len(cloud.x) // _MOST_POINTS]
        points.append((colour, some))
    trace = FitScene(run, placement).trace(run.final, *spans)
    if run.family.is_local:
        trace = traced(FitScene(run, placement), run.final, spans[0])
    return Thumbnail(points, unit(*clip(*trace, *spans)))


def paint_thumbnail(painter: QPainter, box: QRectF, thumbnail: Thumbnail, theme: Theme) -> None:
    def placed(points: Floats) -> list[QPointF]:
        pixels = points * (box.width(), box.height()) + (box.left(), box.top())
        return [QPointF(x, y) for x, y in pixels.tolist()]

    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    count = sum(len(points) for _, points in thumbnail.points)
    radius = box.height() / (24 if count < 12 else 38 if count < 110 else 56)
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, points in thumbnail.points:
        painter.setBrush(theme.colour(colour, 0.85))
        for centre in placed(points):
            if colour in ("positive", 1):  # a class must not rest on colour alone
                painter.drawRect(
                    QRectF(centre.x() - radius, centre.y() - radius, *[2 * radius] * 2)
                )
            else:
                painter.drawEllipse(centre, radius, radius)
    painter.setPen(theme.pen("fit", 1.6))
    for piece in np.split(thumbnail.fit, np.flatnonzero(np.isnan(thumbnail.fit[:, 0]))):
        painter.drawPolyline(placed(piece[np.isfinite(piece).all(axis=1)]))
    painter.restore()
