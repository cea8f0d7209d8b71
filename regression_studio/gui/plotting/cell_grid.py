"""A square table of shaded cells: a confusion matrix, or correlations."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from regression_studio.gui.plotting.canvas import Canvas
from regression_studio.gui.theme import Colour, Theme

_SMALLEST_TEXT = 0.55
_LARGEST_CELL = 11.0  # in lines of text


@dataclass(frozen=True)
class Cell:
    text: str
    colour: Colour
    strength: float
    """From 0 to 1."""
    caption: str = ""
    tip: str = ""


class CellGrid(Canvas):
    """The same `names` label the lines and the columns. A part is (line, column)."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.names: Sequence[str] = ()
        self.cells: dict[tuple[int, int], Cell] = {}
        self._titles = "", ""

    def draw(
        self, names: Sequence[str], cells: dict[tuple[int, int], Cell], top: str, left: str = ""
    ) -> None:
        self.names, self.cells, self._titles = names, cells, (top, left)
        self.setAccessibleName(top)
        self.setAccessibleDescription(" ".join(cell.tip for cell in [*cells.values()][:9]))
        self.refresh()

    def tip(self, part: tuple[int, int]) -> str:
        return self.cells[part].tip

    def parts(self) -> dict[Hashable, QRectF]:
        area = self._area()
        return {place: self._box(area, *place) for place in self.cells}

    def paint_parts(self, painter: QPainter) -> None:
        if not self.names:
            return
        area = self._area()
        self._paint_names(painter, area)
        size = self._text_size(self._box(area, 0, 0))
        for place, cell in self.cells.items():
            box = self._box(area, *place).adjusted(0.7, 0.7, -0.7, -0.7)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.theme.colour(cell.colour, 0.06 + 0.54 * cell.strength))
            painter.drawRoundedRect(box, 3, 3)
            if size > _SMALLEST_TEXT:
                self._paint_text(painter, box, cell, size)

    @property
    def _line(self) -> float:
        return self.theme.pixels(1.3)

    @property
    def _name_room(self) -> float:
        return min(max(map(self.text_width, self.names), default=0), 0.24 * self.width())

    @property
    def _upright(self) -> bool:
        """Whether the names along the top stand on end, as they must when they are many."""
        crowded = self._name_room * (len(self.names) + 1.2) > self.width()
        return crowded and len(self.names) > 2 and self.height() > self.width()

    def _area(self) -> QRectF:
        count, line, (top, left) = max(len(self.names), 1), self._line, self._titles
        x = self._name_room + 6 + line * bool(left)
        y = (self._name_room + 6 if self._upright else line) + line * bool(top)
        width = min(self.width() - x - 2, count * line * _LARGEST_CELL)
        height = min(self.height() - y - 2, width)
        width = min(width, 2.5 * height)
        spare_x, spare_y = self.width() - x - width, self.height() - y - height
        return QRectF(x + spare_x / 2, y + spare_y / 2, width, height)

    def _box(self, area: QRectF, line: int, column: int) -> QRectF:
        width, height = area.width() / len(self.names), area.height() / len(self.names)
        return QRectF(area.left() + column * width, area.top() + line * height, width, height)

    def _paint_names(self, painter: QPainter, area: QRectF) -> None:
        line, room, upright, (top, left) = self._line, self._name_room, self._upright, self._titles
        size = min(0.88, area.height() / len(self.names) / self.theme.pixels())
        above = room + 6 if upright else line
        for position, name in enumerate(self.names if size > _SMALLEST_TEXT else ()):
            box = self._box(area, position, position)
            beside = QRectF(area.left() - room - 5, box.top(), room, box.height())
            self.write(painter, beside, name, size=size, side=Qt.AlignmentFlag.AlignRight)
            over = QRectF(box.left() + 1, area.top() - above, box.width() - 2, above - 3 * upright)
            if upright:
                self.write_upwards(painter, over, name, size, Qt.AlignmentFlag.AlignLeft)
            else:
                self.write(painter, over, name, size=size)
        heading = QRectF(0, area.top() - above - line, self.width(), line)
        heading.setLeft(max(0, 2 * area.center().x() - self.width()))
        self.write(painter, heading, top, size=0.95)
        side = QRectF(area.left() - room - 6 - line, area.top(), line, area.height())
        self.write_upwards(painter, side, left)

    def _text_size(self, box: QRectF) -> float:
        """One size for all the cells. Counts with captions are set large."""
        longest = max((cell.text for cell in self.cells.values()), key=len)
        large = any(cell.caption for cell in self.cells.values())
        across = (0.72 if large else 0.88) * box.width() / max(self.text_width(longest, 1.0), 1)
        return min(1.0 + large, across, box.height() / self._line / (1 + large))

    def _paint_text(self, painter: QPainter, box: QRectF, cell: Cell, size: float) -> None:
        line = self._line
        if cell.caption and box.height() > 2.6 * line and box.width() > 5.2 * line:
            below = QRectF(box.left(), box.center().y() + 0.3 * size * line, box.width(), line)
            self.write(painter, below, cell.caption, "text")
            box = box.translated(0, -0.45 * line)
        self.write(painter, box, cell.text, "text", size, bold=bool(cell.caption))
