"""Steps the window through its run, and pictures the plots on show at each step."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter

from regression_studio.errors import InputError
from regression_studio.explain.equation import caveat
from regression_studio.explain.rounding import shown_cost
from regression_studio.export.animation import Picture
from regression_studio.gui.exporting.relay import Drawing, views_settled
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import BOTTOM, view_entry
from regression_studio.gui.views.rendering import captioned, to_image
from regression_studio.gui.views.view import View
from regression_studio.study.run import Frame
from regression_studio.text.numbers import number

_WIDTH = 1280  # a slide's
_MARGIN = 20


def record(session: Session, stage: Stage, steps: Sequence[int]) -> Drawing[Picture]:
    """Afterwards the window shows the step that it showed before."""
    run, playback, before = session.run, session.playback, session.playback.step
    if stage.enlarged and view_entry(stage.enlarged).place == BOTTOM:
        stage.enlarge(None)
    names = [name for name in stage.visible_names() if view_entry(name).place != BOTTOM]
    size: QSize | None = None
    try:
        for step in steps:
            if session.run is run:  # a newer run must be left at its own step
                playback.seek(step)
            yield from views_settled(session)
            if session.run is not run or playback.step != step or session.frame is None:
                raise InputError("The fit or its step was changed, so the animation was not made.")
            image = _side_by_side([stage.view(name) for name in names])
            image = captioned(image, _caption(session.frame), session.theme, 1.4)
            size = size or image.size()
            image = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            image = image.convertToFormat(QImage.Format.Format_RGBX8888)
            yield Picture((size.width(), size.height()), bytes(image.constBits()))
    finally:
        if session.run is run:
            playback.seek(before)


def _side_by_side(views: Sequence[View]) -> QImage:
    """The first on the left, and the others one above another on the right."""
    first, *others = [view for view in views if not view.message] or views
    columns = [[first], others] if others else [[first]]
    across = sum(max(view.content.width() for view in column) for column in columns)
    scale = min((_WIDTH - _MARGIN * (len(columns) + 1)) / across, 2.0)
    stacks = [[_picture(view, scale) for view in column] for column in columns]
    widths = [max(part.width() for part in stack) + _MARGIN for stack in stacks]
    heights = [sum(part.height() + _MARGIN for part in stack) for stack in stacks]
    image = QImage(sum(widths) + _MARGIN, max(heights), QImage.Format.Format_RGB32)
    image.fill(first.theme.colour("card"))
    with QPainter(image) as painter:
        for place, stack in enumerate(stacks):
            top = _MARGIN + (max(heights) - heights[place]) // 2
            for part in stack:
                painter.drawImage(_MARGIN + sum(widths[:place]), top, part)
                top += part.height() + _MARGIN
    return image


def _picture(view: View, scale: float) -> QImage:
    image = to_image(view, scale)
    # At a fractional scale the last row and column of pixels are only partly painted.
    return image.copy(image.rect().adjusted(0, 0, -1, -1))


def _caption(frame: Frame) -> str:
    run = frame.run
    cost = number(shown_cost(frame))
    text = f"{run.method.label}, step {frame.step:,} of {run.last_step:,}: J = {cost}"
    warning = caveat(frame) if frame.step == run.last_step else None
    return f"{text}. {warning}" if warning else text
