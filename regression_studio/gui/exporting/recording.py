"""Steps the window through its run, and pictures the plots on show at each step."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from regression_studio.errors import InputError
from regression_studio.explain.equation import caveat
from regression_studio.explain.numbers import number
from regression_studio.export.animation import Picture
from regression_studio.gui.exporting.pictures import captioned
from regression_studio.gui.exporting.relay import Drawing, views_settled
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.session import Session
from regression_studio.gui.views.registry import BOTTOM, view_entry
from regression_studio.gui.views.rendering import to_image
from regression_studio.gui.views.view import View
from regression_studio.study.run import Frame

_WIDTH = 1280  # a slide's
_MARGIN = 12


def record(session: Session, stage: Stage, steps: Sequence[int]) -> Drawing[Picture]:
    """Afterwards the window shows the step that it showed before."""
    run, playback, before = session.run, session.playback, session.playback.step
    if stage.enlarged and view_entry(stage.enlarged).place == BOTTOM:
        stage.enlarge(None)
    names = [name for name in stage.visible_names() if view_entry(name).place != BOTTOM]
    size: QSize | None = None
    needs_room = stage.enlarged is None and stage.bottom_tabs.isVisibleTo(stage)
    if needs_room:
        stage.set_bottom_visible(False)
    try:
        for step in steps:
            playback.seek(step)
            yield from views_settled(session)
            if session.run is not run or playback.step != step or session.frame is None:
                raise InputError("The fit or its step was changed, so the animation was not made.")
            image = _as_laid_out(stage, [stage.view(name) for name in names])
            image = captioned(image, _caption(session.frame), session.theme, 1.4)
            size = size or image.size()
            image = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            image = image.convertToFormat(QImage.Format.Format_RGBX8888)
            yield Picture((size.width(), size.height()), bytes(image.constBits()))
    finally:
        if needs_room:
            stage.set_bottom_visible(True)
        if session.run is run:
            playback.seek(before)


def _as_laid_out(stage: Stage, views: Sequence[View]) -> QImage:
    shown = [view for view in views if not view.message] or views
    places = [QRect(v.content.mapTo(stage, QPoint()), v.content.size()) for v in shown]
    area = QRect()
    for place in places:
        area |= place
    area.adjust(-_MARGIN, -_MARGIN, _MARGIN, 0)
    scale = min(_WIDTH / area.width(), 2.0)
    image = QImage(area.size() * scale, QImage.Format.Format_RGB32)
    image.fill(shown[0].theme.colour("card"))
    with QPainter(image) as painter:
        for view, place in zip(shown, places, strict=True):
            painter.drawImage((place.topLeft() - area.topLeft()) * scale, to_image(view, scale))
    return image


def _caption(frame: Frame) -> str:
    run = frame.run
    text = f"{run.method.label}, step {frame.step:,} of {run.last_step:,}: J = {number(frame.cost)}"
    warning = caveat(frame) if frame.step == run.last_step else None
    return f"{text}. {warning}" if warning else text
