"""Any plot to a file or the clipboard, by menu, button or right click; the playback as a GIF."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtWidgets import QMenu

from regression_studio.export.animation import animation_steps, write_gif
from regression_studio.gui.exporting.exporter import Exporter, needs_finished_fit, needs_fit
from regression_studio.gui.exporting.relay import Relay
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import VIEWS
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.text import button, describe
from regression_studio.study.run import Run

_FIGURE_TIP = "A figure to hand in, with a title and the equation: PNG, SVG or PDF."
_OF_TEXT = ("equation", "coefficients", "predict", "hand")
_ANIMATION_TIP = "The plots on show, step by step, for slides. Enlarge one to have it alone."


def _needs_steps(run: Run | None) -> str | None:
    stepless = run is not None and run.finished and not run.last_step
    return (
        "This run has no steps. Choose gradient descent." if stepless else needs_finished_fit(run)
    )


class PlotExports(QObject):
    def __init__(self, session: Session, stage: Stage, exporter: Exporter, menu: QMenu) -> None:
        super().__init__(exporter)
        self._session, self._stage, self._exporter = session, stage, exporter
        action = menu.addAction("&Figure…", lambda: self._ask(stage.enlarged or "fit"))
        action.setObjectName("exportFigureAction")
        action.setShortcut("Ctrl+Shift+E")
        exporter.window.addAction(action)  # the menu bar is hidden from a projector
        exporter.offer(action, _FIGURE_TIP, needs_fit)
        for view in stage.findChildren(View):
            self._equip(view)
        stage.view_built.connect(self._equip)

    def add_animation(self, menu: QMenu) -> None:
        action = menu.addAction("Playback as an &animated GIF…", self._ask_animation)
        action.setObjectName("exportAnimationAction")
        self._exporter.offer(action, _ANIMATION_TIP, _needs_steps)

    def _equip(self, view: View) -> None:
        if view.name in _OF_TEXT:
            return
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, act in (("Copy as a picture", self._copy), ("Export a figure…", self._ask)):
            action = QAction(text, view)
            action.triggered.connect(lambda _=False, act=act: act(view.name))
            view.addAction(action)
        if view.name == "fit":
            export = button("Export…", partial(self._ask, view.name))
            view.tools.addWidget(describe(export, "exportFigureButton", "Export", _FIGURE_TIP))
            projecting = self._session.shared.projecting
            projecting.changed.connect(lambda: export.setVisible(not projecting.value))

    def _copy(self, name: str) -> None:
        from regression_studio.gui.exporting.picture import image_of

        def copy(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._session.messages.show("Copied the picture.")

        relay = Relay(self._exporter, image_of(self._stage.view(name)), "Drawing the picture")
        self._exporter.submit("Drawing the picture", lambda: next(iter(relay)), copy, relay)

    def _ask(self, name: str) -> None:
        from regression_studio.gui.exporting.figure_form import FigureForm

        if (run := self._session.run) is None:
            self._session.messages.show("Nothing is fitted, so there is no figure to export.")
            return
        self._session.playback.pause()
        names = [entry.name for entry in VIEWS if entry.name not in _OF_TEXT and entry.applies(run)]
        first = name if name in names else "fit"
        FigureForm(self._exporter, self._session, self._stage.view, names, first).open()

    def _ask_animation(self) -> None:
        self._exporter.ask("animation", ["gif"], self._animate)

    def _animate(self, path: Path) -> None:
        from regression_studio.gui.exporting.recording import record

        if run := self._session.run:
            steps = animation_steps(run.last_step)
            # The last step comes first too: it has every colour that the animation needs.
            drawing = record(self._session, self._stage, [run.last_step, *steps])
            relay = Relay(self._exporter, drawing, "Making the animation", len(steps) + 1)
            self._exporter.write(path, lambda: write_gif(path, iter(relay), len(steps)), relay)
