"""The transport's icons, drawn so that they follow the theme and need no font."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

_Outline = list[tuple[int, int]]
_SIZE = 64


def _bar(left: int, width: int = 2) -> _Outline:
    return [(left, 3), (left + width, 3), (left + width, 13), (left, 13)]


def _chevron(tip: int, back: int) -> _Outline:
    return [(back, 3), (tip, 8), (back, 13), (back, 10), ((tip + back) // 2, 8), (back, 6)]


# Outlines on a 16 × 16 grid.
_SHAPES: dict[str, list[_Outline]] = {
    "start": [_bar(3), [(13, 3), (5, 8), (13, 13)]],
    "back": [_chevron(4, 11)],
    "play": [[(4, 2), (14, 8), (4, 14)]],
    "pause": [_bar(4, 3), _bar(9, 3)],
    "forward": [_chevron(12, 5)],
    "end": [[(3, 3), (11, 8), (3, 13)], _bar(11)],
}


def icon(shape: str, colour: QColor) -> QIcon:
    pixmap = QPixmap(_SIZE, _SIZE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_SIZE / 16, _SIZE / 16)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for outline in _SHAPES[shape]:
            painter.drawPolygon([QPointF(*corner) for corner in outline])
    return QIcon(pixmap)
