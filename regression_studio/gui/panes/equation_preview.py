"""Under the formula box: an equation typeset as it is typed, and the usual shapes for one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QMenu, QWidget

from regression_studio.equations.equation import is_equation
from regression_studio.equations.shapes import SHAPES, Shape
from regression_studio.explain.typed_equation import typeset_pieces
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.worker import Task, Worker
from regression_studio.gui.widgets.layout import column, row
from regression_studio.gui.widgets.menus import add_entry
from regression_studio.gui.widgets.text import add_menu, describe, tool
from regression_studio.gui.widgets.typesetting import INK, SIZE, typeset
from regression_studio.study.model_text import shape_text

_SHAPES_TIP = "Write one of the usual curves in the box, to fit as it is or to edit."
_MOST_LETTERS_HIGH = 9
_SHRINKING = 1.0, 0.85, 0.7


def add_equation_shapes(menu: QMenu, choose: Callable[[Shape], object]) -> None:
    for shape in SHAPES:
        add_entry(menu, shape.label, partial(choose, shape), f"y = {shape.right_side}")


class EquationPreview(QWidget):
    def __init__(self, session: Session, type_in: Callable[[str], object]) -> None:
        super().__init__()
        self._text = ""
        self.picture = describe(_Picture(session), "equationPreview", "The equation, typeset")
        shapes = tool("Shapes ▾", "shapesButton", "The usual shapes", _SHAPES_TIP)
        add_equation_shapes(add_menu(shapes), lambda s: type_in(shape_text(session.study, s)))
        self.setLayout(column(self.picture, row(shapes, None), spacing=2))
        self._worker = Worker(self)
        session.enlist(self._worker)
        self.hide()

    def show_text(self, text: str) -> None:
        """While it cannot be read, the last picture stays, faded."""
        if text == self._text:
            return
        self._text = text
        self.setVisible(is_equation(text))
        if not is_equation(text):
            self._worker.cancel("preview")
            self.picture.show_pieces([])
            return

        def work() -> list[bytes]:
            return list(map(typeset, typeset_pieces(text)))

        done, failed = self.picture.show_pieces, lambda _: self.picture.fade()
        self._worker.submit(Task("preview", work, done, failed))


class _Picture(QWidget):
    """Its pieces wrap to the width, and shrink if they are too wide or too many."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._theme = session.theme
        self.pieces: list[bytes] = []
        self.is_stale = False
        self._placed: list[tuple[QSvgRenderer, QRectF]] = []
        self._theme.changed.connect(self._arrange)

    def show_pieces(self, pieces: list[bytes]) -> None:
        self.pieces, self.is_stale = pieces, False
        self._arrange()
        # Left alone, the new height climbs one layout a turn, and is drawn cut off meanwhile.
        holder = self.parentWidget()
        while holder is not None:
            QCoreApplication.sendPostedEvents(holder, QEvent.Type.LayoutRequest)
            holder = holder.parentWidget()

    def fade(self) -> None:
        self.is_stale = True
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(0.3 if self.is_stale else 1.0)
            for picture, box in self._placed:
                picture.render(painter, box)

    def _arrange(self) -> None:
        ink, width = self._theme.names()["text"].encode(), max(self.width(), 1)
        pictures = [QSvgRenderer(piece.replace(INK, ink)) for piece in self.pieces]
        widest = max((picture.viewBoxF().width() for picture in pictures), default=1.0)
        scale = min(self._theme.pixels(1.15) / SIZE, width / widest)
        for share in _SHRINKING:
            if (height := self._place(pictures, width, share * scale)) <= self._theme.pixels(
                _MOST_LETTERS_HIGH
            ):
                break
        else:  # the box above has it whole, and half an equation would mislead
            self._placed, height = [], 0
        self.setFixedHeight(height)
        self.update()

    def _place(self, pictures: list[QSvgRenderer], width: int, scale: float) -> int:
        """Returns the height that they take."""
        lines: list[list[tuple[QSvgRenderer, QRectF]]] = []
        x = float(width)
        for picture in pictures:
            own = picture.viewBoxF()
            if x + own.width() * scale > width:
                lines.append([])
                x = 0.0
            lines[-1].append(
                (picture, QRectF(x, own.top() * scale, *(own.size() * scale).toTuple()))
            )
            x += (own.width() + SIZE / 5) * scale
        self._placed, bottom = [], 0.0
        for line in lines:
            baseline = bottom + 2 - min(box.top() for _, box in line)
            self._placed += [(picture, box.translated(0, baseline)) for picture, box in line]
            bottom = baseline + max(box.bottom() for _, box in line)
        return round(bottom) + 2
