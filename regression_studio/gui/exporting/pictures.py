"""One view as a PNG or an SVG. If it is not of the best fit, a line beneath says so."""

from PySide6.QtGui import QImage

from regression_studio.explain.equation import caveat
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.views import rendering
from regression_studio.gui.views.view import View

_SCALE = 2.0
_THICKER = 1.7  # pens keep their width in pixels, however large the picture


def view_image(view: View) -> QImage:
    usual = view.theme.line_scale
    _set_line_scale(view, usual * _THICKER)
    try:
        image, warning = rendering.to_image(view, _SCALE), _caveat(view)
    finally:
        _set_line_scale(view, usual)
    return rendering.captioned(image, warning, view.theme, _SCALE) if warning else image


def _set_line_scale(view: View, scale: float) -> None:
    """Without the theme's signal, which would restyle the whole window."""
    view.theme.line_scale = scale
    for plot in view.findChildren(Plot):
        plot.restyle()


def view_svg(view: View) -> str:
    return rendering.to_svg(view, _caveat(view))


def _caveat(view: View) -> str | None:
    frame = view.session.frame
    return None if frame is None else caveat(frame)
