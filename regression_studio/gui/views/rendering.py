"""A view as a picture, at its present size and without its controls."""

from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.views.view import View


def to_image(view: View, scale: float = 2.0) -> QImage:
    _, area = _parts(view)
    image = QImage(area.size() * scale, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        _paint(view, painter)
    return image


def to_svg(view: View) -> str:
    _, area = _parts(view)
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(area.size())
    generator.setViewBox(QRect(QPoint(), area.size()))
    generator.setTitle(view.title)
    with QPainter(generator) as painter:
        _paint(view, painter)
    return bytes(buffer.data().data()).decode()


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
