"""Any plot to a file or the clipboard, by menu or right click; the playback as a GIF."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtWidgets import QMenu

from regression_studio.errors import InputError
from regression_studio.export.animation import animation_steps, write_gif
from regression_studio.files import atomic_write
from regression_studio.gui.exporting.exporter import Exporter, needs_finished_fit, needs_fit
from regression_studio.gui.exporting.pictures import view_image, view_svg
from regression_studio.gui.exporting.recording import record
from regression_studio.gui.exporting.relay import Drawing, Relay, views_settled
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.plotting.svg import png_bytes
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import BOTTOM, VIEWS, view_entry
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.menus import Menus
from regression_studio.study.run import Run

T = TypeVar("T")
_ANIMATION_TIP = "The plots on show, step by step, for slides. Enlarge one to have it alone."


def _needs_steps(run: Run | None) -> str | None:
    stepless = run is not None and run.finished and not run.last_step
    return (
        "This run has no steps. Choose gradient descent." if stepless else needs_finished_fit(run)
    )


class PlotExports(QObject):
    def __init__(
        self, menus: Menus, session: Session, stage: Stage, exporter: Exporter, export_menu: QMenu
    ) -> None:
        super().__init__(exporter)
        self._session, self._stage, self._exporter = session, stage, exporter
        save_menu = export_menu.addMenu("&Plot as PNG or SVG")
        copy_menu = menus.add_submenu("File", "export", "Copy a &plot")
        for menu, verb, act in ((save_menu, "save", self._ask), (copy_menu, "copy", self._copy)):
            exporter.offer(menu.menuAction(), "As it looks when it is enlarged.", needs_fit)
            for entry in VIEWS:
                if entry.place != BOTTOM:
                    action = menu.addAction(entry.label, partial(act, entry.name))
                    action.setObjectName(f"{verb}{entry.name.capitalize()}PlotAction")
        animate = export_menu.addAction("Playback as an &animated GIF…", self._ask_animation)
        animate.setObjectName("exportAnimationAction")
        exporter.offer(animate, _ANIMATION_TIP, _needs_steps)
        for view in self._stage.findChildren(View):
            self._add_context_menu(view)
        self._stage.view_built.connect(self._add_context_menu)

    def _add_context_menu(self, view: View) -> None:
        if view_entry(view.name).place == BOTTOM:
            return
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, act in (("Copy the plot", self._copy), ("Save as PNG or SVG…", self._ask)):
            action = QAction(text, view)
            action.triggered.connect(lambda _=False, act=act: act(view.name))
            view.addAction(action)

    def _drawn(self, name: str, draw: Callable[[View], T]) -> Relay[T]:
        """The view is enlarged for a moment, since in its usual place it may be tiny or hidden."""

        def drawing() -> Drawing[T]:
            before = self._stage.enlarged, self._stage.beside
            self._stage.enlarge(name)
            try:
                yield from views_settled(self._session)
                view = self._stage.view(name)
                if view.message:
                    raise InputError(f"There is no plot to export. {view.message}")
                picture = draw(view)
                yield None  # laying the views out again takes as long once more
            finally:
                self._stage.enlarge(*before)
            yield picture

        return Relay(self._exporter, drawing(), "Drawing the plot")

    def _copy(self, name: str) -> None:
        def copy(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._session.messages.show("Copied the plot.")

        relay = self._drawn(name, view_image)
        self._exporter.submit("Drawing the plot", lambda: next(iter(relay)), copy, relay)

    def _ask(self, name: str) -> None:
        self._session.playback.pause()
        self._exporter.ask(f"{name} plot", ["png", "svg"], partial(self._save, name))

    def _save(self, name: str, path: Path) -> None:
        relay = self._drawn(name, view_svg if path.suffix.lower() == ".svg" else view_image)

        def write() -> None:
            if path.suffix.lower() not in (".png", ".svg"):
                raise InputError(f"The name “{path.name}” must end in .png or .svg.")
            picture = next(iter(relay))
            with atomic_write(path) as file:
                file.write(
                    png_bytes(picture) if isinstance(picture, QImage) else str(picture).encode()
                )

        self._exporter.write(path, write, relay)

    def _ask_animation(self) -> None:
        self._exporter.ask("animation", ["gif"], self._animate)

    def _animate(self, path: Path) -> None:
        if run := self._session.run:
            steps = animation_steps(run.last_step)
            # The last step comes first too: it has every colour that the animation needs.
            drawing = record(self._session, self._stage, [run.last_step, *steps])
            relay = Relay(self._exporter, drawing, "Making the animation", len(steps) + 1)
            self._exporter.write(path, lambda: write_gif(path, iter(relay), len(steps)), relay)
