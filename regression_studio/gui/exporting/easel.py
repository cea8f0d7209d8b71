"""Draws the real views out of sight, so that no pointer or selection gets into an export."""

from collections.abc import Generator
from typing import Any, Self

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QTableView, QWidget

from regression_studio.explain.verdict import verdict
from regression_studio.gui.session.fitter import Attempt
from regression_studio.gui.session.session import Session
from regression_studio.gui.styling import style_sheet
from regression_studio.gui.theme import Theme
from regression_studio.gui.views.registry import view_entry
from regression_studio.gui.views.rendering import drawn_size
from regression_studio.gui.views.view import View
from regression_studio.study.run import Run

_MOST_RESIZINGS = 3


class PrintTheme(Theme):
    pen_scale = 1.0
    """A plot's pens are measured in pixels, so an enlarged picture needs them enlarged too."""

    def pen(self, *colour_and_width: Any, **style: Any) -> QPen:
        pen = super().pen(*colour_and_width, **style)
        pen.setWidthF(pen.widthF() * self.pen_scale)
        return pen


class Easel(Session):
    """A session that shows one given run, on white, in one view at a time."""

    for_export = True
    theme: PrintTheme
    view: View

    def __init__(self, run: Run) -> None:
        super().__init__(run.study)
        self.theme = PrintTheme(self)
        self.theme.set_dark(False)
        ending = verdict(run) if run.finished else None
        self.outcome = Attempt(run.study, run.settings, run=run, verdict=ending)
        self.playback.show(run)
        self._page = QWidget()
        self._page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._page.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._page.show()

    @classmethod
    def copying(cls, session: Session) -> Self:
        """With the window's step, pins and choices of what to draw."""
        assert session.run is not None
        easel = cls(session.run)
        easel.playback.seek(session.playback.step)
        easel.states.set_all(session.states.all)
        easel.shared.ghost.set(session.shared.ghost.value)
        with QSignalBlocker(easel.document):  # the pins are solved already
            easel.document.edit("Pin", pins=session.document.pins)
        easel.pins = session.pins
        return easel

    def refit(self) -> None:
        """The run is given."""

    def put_up(self, name: str) -> View:
        if hasattr(self, "view"):
            self.view.hide()
        self.view = view_entry(name).build(self)
        self.view.setParent(self._page)
        if self.view.findChild(QTableView):
            self._dress()
            self.theme.changed.connect(self._dress)
        return self.view

    def _dress(self) -> None:
        """A plot paints itself from the theme. A table would take the window's palette."""
        text = self.theme.colour("text").name()
        self.view.setStyleSheet(f"QWidget {{ color: {text}; }} {style_sheet(self.theme)}")

    def fit_to(self, size: QSize) -> Generator[None, None, None]:
        """Waits until the view is drawn, with its plots at this size."""
        view = self.view
        if view.isHidden():
            view.resize(size)
            yield None
            view.show()
        for _ in range(_MOST_RESIZINGS):
            yield from self._settled()
            missing = size - drawn_size(view)
            if missing.isNull():
                return
            view.resize((view.size() + missing).expandedTo(size))
        yield from self._settled()

    def _settled(self) -> Generator[None, None, None]:
        yield None
        while self.tasks:
            yield None
        yield None  # what has arrived may change the layout
        if self.messages.faults:
            raise RuntimeError(self.messages.faults[0])

    def close(self) -> None:
        super().close()
        self._page.hide()
        self._page.deleteLater()
        self.deleteLater()
