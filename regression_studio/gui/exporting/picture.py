"""A view as a figure to hand in: a title, the equation, the plots and any caveat."""

from collections.abc import Generator
from functools import partial

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPageSize, QPainter, QPdfWriter

from regression_studio.errors import InputError
from regression_studio.explain.answer import answer
from regression_studio.explain.equation import caveat, equation_text
from regression_studio.gui.exporting.easel import Easel
from regression_studio.gui.exporting.relay import Drawing
from regression_studio.gui.plotting.axis import Axis
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.svg import SvgPicture, png_bytes
from regression_studio.gui.views.registry import view_entry
from regression_studio.gui.views.rendering import drawn_size, paint_view, plots_of
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.formula_sheet import FormulaSheet
from regression_studio.study.run import Frame
from regression_studio.study.view_states import FigureState

FORMATS = ("png", "svg", "pdf")
_DPI, _PRINT_DPI = 96, 300
_USUAL_POINTS = 9.75  # the window's type
_MARGIN = 10
_LEAST_PLOT = QSize(120, 90)
_MOST_TERMS = 8
_CENTRED = Qt.AlignmentFlag.AlignHCenter.value | Qt.TextFlag.TextWordWrap.value


class Picture:
    """Call `arrange` and wait for it; then take the picture in any form."""

    def __init__(self, easel: Easel, shown: View) -> None:
        self._easel, self._theme = easel, easel.theme
        self._view = easel.put_up(shown.name)
        self._view.take_after(shown)
        for plot in self._view.findChildren(Plot):
            if original := shown.findChild(Plot, plot.objectName()):
                plot.zoom.take_after(original.zoom)
        self.size = QSize()
        self.usual: list[str] = []
        """The app's own title and, for a plot with axes, its names across and up."""
        self._answer = ""
        self._title = ""
        self._texts: list[tuple[str, QFont, QRectF]] = []
        self._plots = QRectF()
        if self.has_equation and easel.frame:
            easel.jobs.request(self, partial(_answer, easel.frame), self._keep_answer)

    def arrange(self, state: FigureState) -> Generator[None, None, None]:
        view, theme, frame = self._view, self._theme, self._easel.frame
        assert frame is not None
        scale = state.text_size / _USUAL_POINTS
        if (state.dark, scale) != (theme.dark, theme.font_scale):
            theme.forced_dark = state.dark
            theme.set_scale(scale, scale**0.5)
        self.size = (QSizeF(state.width, state.height) * _DPI / 2.54).toSize()
        if not self.usual:
            yield from self._easel.fit_to(self.size)
            if view.message:
                raise InputError(f"There is nothing to export. {view.message}")
            names = [axis.title for axis in self._axes()]
            title = view.title or view_entry(view.name).label
            if names and self.has_equation:
                title = f"{names[1]} against {names[0]}"
            self.usual = [title, *names]
        wording = dict(state.wording)
        self._title = wording.get(self.usual[0], self.usual[0])

        self._texts = []
        top = self._write(self._title, theme.font(1.2, bold=True), _MARGIN)
        if state.equation and self.has_equation and frame.run.status != "diverged":
            equation = equation_text(frame, most_terms=_MOST_TERMS, letters=view.states.letters)
            top = self._write(equation, theme.font(), top)
            top = self._write(self._answer, theme.font(0.88), top)
        stands_still = type(view).show_frame is View.show_frame  # so it is of the last step
        warning, small = caveat(frame.run.final if stands_still else frame) or "", theme.font(0.88)
        below = self._room_for(warning, small) + _MARGIN
        room = QSize(self.size.width() - 2 * _MARGIN, int(self.size.height() - top - below))
        if room.boundedTo(_LEAST_PLOT * scale) != _LEAST_PLOT * scale:
            raise InputError("The text leaves no room. Choose a larger size or smaller text.")
        yield from self._easel.fit_to(room)
        for axis in self._axes():
            axis.wording = wording
            axis.resizeEvent()
        yield None
        drawn = QSizeF(drawn_size(view))
        if view.findChild(FormulaSheet):  # formulas take the height that they need
            self.size.setHeight(round(top + drawn.height() + below))
        else:
            drawn.scale(QSizeF(room), Qt.AspectRatioMode.KeepAspectRatio)
        self._plots = QRectF(_MARGIN, round(top), drawn.width(), drawn.height())
        self._write(warning, small, self._plots.bottom())

    @property
    def has_equation(self) -> bool:
        return self._view.name in ("fit", "plane")

    def image(self, scale: float = _PRINT_DPI / _DPI) -> QImage:
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        self._scale_pens(scale)
        image.setDevicePixelRatio(scale)  # points and labels would ignore a scaled painter
        with QPainter(image) as painter:
            self._paint(painter)
        image.setDevicePixelRatio(1)
        self._scale_pens(1.0)
        image.setDotsPerMeterX(dots := round(scale * _DPI / 0.0254))
        image.setDotsPerMeterY(dots)
        return image

    def in_format(self, suffix: str) -> bytes | QImage:
        """An image is left for `encoded`, which is slow and can run in a worker."""
        if suffix == "png":
            return self.image()
        if suffix == "svg":
            drawing = SvgPicture(self.size, self._title)
            with QPainter(drawing) as painter:
                self._paint(painter)
            return drawing.markup().encode()
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        page, points = QPdfWriter(buffer), QSizeF(self.size) * 72 / _DPI
        page.setTitle(self._title)
        page.setResolution(_DPI)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        page.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
        page.setPageMargins(QMarginsF())
        with QPainter(page) as painter:
            self._paint(painter)
        return bytes(buffer.data().data())

    def _keep_answer(self, text: str) -> None:
        self._answer = text

    def _axes(self) -> list[Axis]:
        """Those of the first plot, if it has any."""
        plots = plots_of(self._view)
        axes = [plots[0].x_axis, plots[0].y_axis] if plots else []
        return axes if all(axis.isVisible() and axis.title for axis in axes) else []

    def _scale_pens(self, scale: float) -> None:
        self._theme.pen_scale = scale
        for plot in plots_of(self._view):
            plot.restyle()

    def _room_for(self, text: str, font: QFont) -> float:
        room = QRectF(0, 0, self.size.width() - 2 * _MARGIN, 1e4)
        return QFontMetricsF(font).boundingRect(room, _CENTRED, text).height() + 4 if text else 0

    def _write(self, text: str, font: QFont, top: float) -> float:
        box = QRectF(_MARGIN, top, self.size.width() - 2 * _MARGIN, self._room_for(text, font))
        self._texts.append((text, font, box))
        return box.bottom()

    def _paint(self, painter: QPainter) -> None:
        painter.fillRect(
            QRectF(0, 0, self.size.width() + 1, self.size.height() + 1), self._theme.colour("card")
        )
        painter.setPen(self._theme.colour("text"))
        for text, font, box in self._texts:
            painter.setFont(font)
            painter.drawText(box, _CENTRED | Qt.TextFlag.TextDontClip.value, text)
        painter.translate(self._plots.topLeft())
        shrunk = self._plots.width() / drawn_size(self._view).width()
        painter.scale(shrunk, shrunk)
        paint_view(self._view, painter)


def _answer(frame: Frame) -> str:
    """Nothing unless it is the best fit, since only that has errors to give."""
    if not frame.is_answer:
        return ""
    found = answer(frame)
    return ",  ".join(found.lines(_MOST_TERMS)) + "\n" + found.note


def encoded(picture: bytes | QImage) -> bytes:
    return png_bytes(picture) if isinstance(picture, QImage) else picture


def image_of(shown: View) -> Drawing[QImage]:
    """The figure as it was last set up, without asking."""
    if shown.message:
        raise InputError(f"There is nothing to export. {shown.message}")
    easel = Easel.copying(shown.session)
    try:
        picture = Picture(easel, shown)
        yield from picture.arrange(shown.states[FigureState])
        image = picture.image()
    finally:
        easel.close()
    yield image
