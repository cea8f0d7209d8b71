"""Lines of typeset mathematics, which wrap to the width and grow to fill the room."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QScrollArea, QWidget

from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.typesetting import INK, SIZE
from regression_studio.text.worked import Line

_ZOOMS = (2.3, 2.1, 1.9, 1.75, 1.6, 1.5, 1.4, 1.3, 1.2)
_WIDE_LETTERS = 40
_STALE_OPACITY = 0.18
_WRAPPED = int(Qt.TextFlag.TextWordWrap)


@dataclass(frozen=True, eq=False)
class _Piece:
    picture: QSvgRenderer
    is_number: bool


@dataclass
class _Page:
    """Where everything stands, for one width and type size."""

    height: float = 0.0
    pieces: list[tuple[_Piece, QRectF]] = field(default_factory=list)
    texts: list[tuple[str, QFont, QRectF]] = field(default_factory=list)
    rules: list[float] = field(default_factory=list)


class FormulaSheet(QScrollArea):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.lines: Sequence[Line] = ()
        self.stale = False
        """The numbers are those of another step, and are faded out."""
        self._pictures: Mapping[str, bytes] = {}
        self._pieces: list[list[_Piece]] = []
        self.page = _Page()
        self._paper = _Paper(self)
        self.setWidget(self._paper)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme.changed.connect(self._ink)

    @property
    def page_size(self) -> QSize:
        return self._paper.size()

    def show_lines(self, lines: Sequence[Line], pictures: Mapping[str, bytes]) -> None:
        """`pictures` has the SVG of every piece of every line."""
        self.lines, self._pictures, self.stale = lines, pictures, False
        self._ink()

    def fade_numbers(self) -> None:
        if not self.stale:
            self.stale = True
            self._paper.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def paint_page(self, painter: QPainter, area: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for y in self.page.rules:
            painter.fillRect(
                QRectF(0, round(y), self._paper.width(), 1), self._theme.colour("grid")
            )
        painter.setPen(self._theme.colour("muted"))
        for text, font, box in self.page.texts:
            painter.setOpacity(_STALE_OPACITY if self.stale and not font.bold() else 1.0)
            painter.setFont(font)
            painter.drawText(box, _WRAPPED, text)
        for piece, box in self.page.pieces:
            if box.intersects(area):
                painter.setOpacity(_STALE_OPACITY if self.stale and piece.is_number else 1.0)
                piece.picture.render(painter, box)

    def _ink(self) -> None:
        self._pieces = [
            [self._piece(latex, False) for latex in line.symbols]
            + [self._piece(latex, True) for latex in line.numbers]
            for line in self.lines
        ]
        self._arrange()

    def _piece(self, latex: str, is_number: bool) -> _Piece:
        colour = self._theme.names()["accent" if is_number else "text"].encode()
        return _Piece(QSvgRenderer(self._pictures[latex].replace(INK, colour)), is_number)

    def _arrange(self) -> None:
        """The largest type at which all fits; or else the smallest, to be scrolled."""
        # Room is always left for the scroll bar, or its coming and going would change the layout.
        width = self.width() - self.verticalScrollBar().sizeHint().width() - 2
        for zoom in _ZOOMS:
            self.page = self._lay_out(width, zoom)
            if self.page.height <= self.height() - 2:
                break
        self._paper.resize(QSize(width, int(self.page.height) + 1))
        self._paper.update()

    def _lay_out(self, width: float, zoom: float) -> _Page:
        page, size = _Page(), self._theme.pixels(zoom)
        bold = self._theme.font(0.5 + 0.35 * zoom, bold=True)
        plain, metrics = self._theme.font(0.55 + 0.28 * zoom), QFontMetricsF(bold)
        beside = width >= self._theme.pixels(_WIDE_LETTERS)
        widths = [metrics.horizontalAdvance(line.heading) + size for line in self.lines]
        left = max(widths, default=0.0) if beside else 0.0
        for line, pieces, heading_width in zip(self.lines, self._pieces, widths, strict=True):
            if page.height:
                page.rules.append(page.height + 0.3 * size)
                page.height += 0.6 * size
            top = page.height
            page.height += 0 if beside else metrics.height()
            baseline = _flow(page, pieces, left, width, size)
            top = max(baseline - metrics.ascent(), 0) if beside else top
            page.texts.append((line.heading, bold, QRectF(0, top, heading_width, metrics.height())))
            if line.remark:
                _write(page, line.remark, plain, left, width)
        return page


def _write(page: _Page, text: str, font: QFont, left: float, right: float) -> None:
    room = QRectF(left, page.height + 2, max(right - left, 1), 1e4)
    room.setHeight(QFontMetricsF(font).boundingRect(room, _WRAPPED, text).height())
    page.texts.append((text, font, room))
    page.height = room.bottom()


def _flow(page: _Page, pieces: Sequence[_Piece], left: float, right: float, size: float) -> float:
    """Set the pieces below what is on the page, wrapping them. Returns their first baseline."""
    rows: list[list[tuple[_Piece, QRectF]]] = [[]]
    x = left
    for piece in pieces:
        box = piece.picture.viewBoxF()
        scale = min(size / SIZE, max(right - left - size, size) / box.width())
        if rows[-1]:
            x += 0.15 * size
            if x + scale * box.width() > right:
                rows.append([])
                x = left + size
        rows[-1].append(
            (piece, QRectF(x, scale * box.top(), scale * box.width(), scale * box.height()))
        )
        x += scale * box.width()
    baselines = []
    for placed in rows:
        baselines.append(page.height - min(box.top() for _, box in placed))
        page.pieces += [(piece, box.translated(0, baselines[-1])) for piece, box in placed]
        page.height = baselines[-1] + max(box.bottom() for _, box in placed) + 0.1 * size
    return baselines[0]


class _Paper(QWidget):
    def __init__(self, sheet: FormulaSheet) -> None:
        super().__init__()
        self._sheet = sheet
        self.setObjectName("page")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._sheet.paint_page(painter, QRectF(event.rect()))
