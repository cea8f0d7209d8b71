"""A view as a picture, at its present size and without its controls."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.svg import SvgPicture
from regression_studio.gui.theme import Theme
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.formula_sheet import FormulaSheet

_CAPTION_LINES = 2.0


def to_image(view: View, scale: float = 2.0) -> QImage:
    image = QImage(drawn_size(view) * scale, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paint_view(view, painter)
    return image


def to_svg(view: View) -> str:
    picture = SvgPicture(drawn_size(view), view.title)
    with QPainter(picture) as painter:
        paint_view(view, painter)
    return picture.markup()


def drawn_size(view: View) -> QSize:
    return _parts(view)[1].size()


def captioned(image: QImage, text: str, theme: Theme, scale: float) -> QImage:
    strip = QRect(0, image.height(), image.width(), round(_CAPTION_LINES * theme.pixels(scale)))
    result = QImage(image.width(), image.height() + strip.height(), QImage.Format.Format_RGB32)
    result.fill(theme.colour("card"))
    with QPainter(result) as painter:
        painter.drawImage(0, 0, image)
        painter.setPen(theme.colour("text"))
        painter.setFont(theme.font(scale))
        room = 0.96 * strip.width() / max(painter.fontMetrics().horizontalAdvance(text), 1)
        painter.setFont(theme.font(scale * min(room, 1.0)))
        painter.drawText(strip, Qt.AlignmentFlag.AlignCenter, text)
    return result


def plots_of(view: View) -> list[Plot]:
    return [plot for plot in view.findChildren(Plot) if plot.isVisibleTo(view)]


def _parts(view: View) -> tuple[list[tuple[QWidget, QRect]], QRect]:
    """The view's plots or formulas, or else its whole body; and the area that they cover."""
    view.draw_if_stale()
    if not view.message and (sheet := view.findChild(FormulaSheet)):
        whole = QRect(QPoint(), sheet.page_size)
        return [(sheet, whole)], whole
    widgets: list[QWidget] = [*plots_of(view)] or [view if view.message else view.content]
    parts = [(widget, QRect(widget.mapTo(view, QPoint()), widget.size())) for widget in widgets]
    area = QRect()
    for _, place in parts:
        area |= place
    return parts, area


def paint_view(view: View, painter: QPainter) -> None:
    parts, area = _parts(view)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(QRect(QPoint(), area.size()), view.theme.colour("card"))
    for widget, place in parts:
        target = place.translated(-area.topLeft())
        if isinstance(widget, Plot):
            widget.paint_for_export(painter, QRectF(target))
        elif isinstance(widget, FormulaSheet):
            widget.paint_page(painter, QRectF(target))
        else:
            widget.render(painter, target.topLeft(), QRegion(), QWidget.RenderFlag.DrawChildren)
