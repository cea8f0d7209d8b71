"""Thumbnails that are drawn from a line of text, and so follow the theme and cost no fit.

A sketch is strokes separated by semicolons, on a grid 16 wide and 10 high with y upwards.
A stroke is a colour of the theme, a shape and points: `fit line 1,2 15,9`. The shapes are `line`,
`curve`, `dots`, `bars` (their tops), `rings` (a centre, then pairs of radii) and `words` (a centre,
then the text).
"""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from regression_studio.gui.theme import Theme

_WIDTH, _HEIGHT = 16, 10


def draw_sketch(painter: QPainter, box: QRectF, sketch: str, theme: Theme) -> None:
    unit = min(box.width() / _WIDTH, box.height() / _HEIGHT)

    def place(pair: str) -> QPointF:
        x, y = map(float, pair.split(","))
        return box.center() + QPointF(x - _WIDTH / 2, _HEIGHT / 2 - y) * unit

    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for stroke in sketch.split(";"):
        colour, shape, *pairs = stroke.split()
        width = {"dots": 1.3, "bars": 1.0, "rings": 0.3}.get(shape, 0.42) * unit
        painter.setPen(QPen(theme.colour(colour), width, c=Qt.PenCapStyle.RoundCap))
        match shape:
            case "line":
                painter.drawPolyline([*map(place, pairs)])
            case "curve":
                painter.drawPath(_smooth([*map(place, pairs)]))
            case "dots":
                painter.drawPoints([*map(place, pairs)])
            case "bars":
                for top in map(place, pairs):
                    painter.drawLine(top, QPointF(top.x(), place("0,1").y()))
            case "rings":
                for radii in (place(pair) - place("0,0") for pair in pairs[1:]):
                    painter.drawEllipse(place(pairs[0]), radii.x(), -radii.y())
            case "words":
                painter.setFont(theme.font(4 * unit / theme.pixels()))
                around = box.translated(place(pairs[0]) - box.center())
                painter.drawText(around, Qt.AlignmentFlag.AlignCenter, " ".join(pairs[1:]))
            case _:
                raise ValueError(f"A sketch has no shape called {shape}.")
    painter.restore()


def _smooth(points: list[QPointF]) -> QPainterPath:
    """A Catmull-Rom spline."""
    path, padded = QPainterPath(points[0]), [points[0], *points, points[-1]]
    for before, start, end, after in zip(*(padded[i:] for i in range(4)), strict=False):
        path.cubicTo(start + (end - before) / 6, end - (after - start) / 6, end)
    return path
