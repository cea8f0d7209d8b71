"""One view as a PNG or an SVG. If it is not of the best fit, a line beneath says so."""

import html
import re

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from regression_studio.explain.equation import caveat
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.theme import Theme
from regression_studio.gui.views import rendering
from regression_studio.gui.views.view import View

_SCALE = 2.0
_THICKER = 1.7  # pens keep their width in pixels, however large the picture
_CAPTION_LINES = 2.0
_SVG_SIZE = re.compile(r'<svg [^>]*?viewBox="0 0 (\d+) (\d+)"')
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def view_image(view: View) -> QImage:
    usual = view.theme.line_scale
    _set_line_scale(view, usual * _THICKER)
    try:
        image, warning = rendering.to_image(view, _SCALE), _caveat(view)
    finally:
        _set_line_scale(view, usual)
    return captioned(image, warning, view.theme, _SCALE) if warning else image


def _set_line_scale(view: View, scale: float) -> None:
    """Without the theme's signal, which would restyle the whole window."""
    view.theme.line_scale = scale
    for plot in view.findChildren(Plot):
        plot.restyle()


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def view_svg(view: View, *, with_caveat: bool = True) -> str:
    svg = _NOT_XML.sub("", rendering.to_svg(view))
    # Qt names only the font of this machine; elsewhere the text would fall back to a serif.
    svg = re.sub(r'font-family="([^"]*)"', r'font-family="\1, sans-serif"', svg)
    warning, size = with_caveat and _caveat(view), _SVG_SIZE.search(svg)
    if not warning or not size:
        return svg
    colours, pixels = view.theme.names(), view.theme.pixels()
    width, top, strip = int(size[1]), int(size[2]), round(_CAPTION_LINES * pixels)
    bottom = top + strip
    opening = f'<svg width="{width}" height="{bottom}" viewBox="0 0 {width} {bottom}"'
    caption = (
        f'<rect y="{top}" width="{width}" height="{strip}" fill="{colours["card"]}"/>\n'
        f'<text x="{width / 2}" y="{bottom - 0.7 * pixels}" text-anchor="middle" '
        f'font-family="sans-serif" font-size="{min(pixels, 1.7 * width / len(warning)):.1f}" '
        f'fill="{colours["text"]}">{html.escape(warning)}</text>\n</svg>'
    )
    return svg.replace(size[0], opening, 1).replace("</svg>", caption)


def captioned(image: QImage, text: str, theme: Theme, scale: float = 1.0) -> QImage:
    strip = round(_CAPTION_LINES * theme.pixels(scale))
    result = QImage(image.width(), image.height() + strip, QImage.Format.Format_RGB32)
    result.fill(theme.colour("card"))
    with QPainter(result) as painter:
        painter.drawImage(0, 0, image)
        painter.setPen(theme.colour("text"))
        painter.setFont(theme.font(scale))
        room = 0.96 * image.width() / max(painter.fontMetrics().horizontalAdvance(text), 1)
        painter.setFont(theme.font(scale * min(room, 1.0)))
        area = QRectF(0, image.height(), image.width(), strip)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
    return result


def _caveat(view: View) -> str | None:
    frame = view.session.frame
    return None if frame is None else caveat(frame)
