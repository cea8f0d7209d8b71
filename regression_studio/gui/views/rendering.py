"""A view as a picture, at its present size and without its controls."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.svg import SvgPicture
from regression_studio.gui.theme import Theme
from regression_studio.gui.views.view import View

_CAPTION_LINES = 2.0


def to_image(view: View, scale: float = 2.0) -> QImage:
    _, area = _parts(view)
    image = QImage(area.size() * scale, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        _paint(view, painter)
    return image


def to_svg(view: View, caption: str | None = None) -> str:
    size = _parts(view)[1].size()
    strip = _strip_below(size, view.theme, 1.0)
    picture = SvgPicture(size + QSize(0, strip.height() if caption else 0), view.title)
    with QPainter(picture) as painter:
        _paint(view, painter)
        if caption:
            _write_caption(painter, strip, caption, view.theme, 1.0)
    return picture.markup()


def captioned(image: QImage, text: str, theme: Theme, scale: float = 1.0) -> QImage:
    strip = _strip_below(image.size(), theme, scale)
    result = QImage(image.width(), image.height() + strip.height(), QImage.Format.Format_RGB32)
    with QPainter(result) as painter:
        painter.drawImage(0, 0, image)
        _write_caption(painter, strip, text, theme, scale)
    return result


def _strip_below(size: QSize, theme: Theme, scale: float) -> QRect:
    return QRect(0, size.height(), size.width(), round(_CAPTION_LINES * theme.pixels(scale)))


def _write_caption(painter: QPainter, strip: QRect, text: str, theme: Theme, scale: float) -> None:
    painter.fillRect(strip, theme.colour("card"))
    painter.setPen(theme.colour("text"))
    painter.setFont(theme.font(scale))
    room = 0.96 * strip.width() / max(painter.fontMetrics().horizontalAdvance(text), 1)
    painter.setFont(theme.font(scale * min(room, 1.0)))
    painter.drawText(strip, Qt.AlignmentFlag.AlignCenter, text)


def _parts(view: View) -> tuple[list[tuple[QWidget, QRect]], QRect]:
    """The view's plots, or if it has none its whole body; and the area that they cover."""
    view.draw_if_stale()
    plots: list[QWidget] = [plot for plot in view.findChildren(Plot) if plot.isVisibleTo(view)]
    widgets = plots or [view if view.message else view.content]
    parts = [(widget, QRect(widget.mapTo(view, QPoint()), widget.size())) for widget in widgets]
    area = QRect()
    for _, place in parts:
        area |= place
    return parts, area


def _paint(view: View, painter: QPainter) -> None:
    parts, area = _parts(view)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(QRect(QPoint(), area.size()), view.theme.colour("card"))
    for widget, place in parts:
        target = place.translated(-area.topLeft())
        if isinstance(widget, Plot):
            widget.paint_for_export(painter, QRectF(target))
        else:
            widget.render(painter, target.topLeft(), QRegion(), QWidget.RenderFlag.DrawChildren)
