"""Reads and sets what a lesson step shows besides its study: the views and their options."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QSplitter, QWidget

from regression_studio.gui.teaching.table_room import TableRoom
from regression_studio.gui.teaching.view_options import read_options, write_options
from regression_studio.gui.views.registry import view_names
from regression_studio.lessons.lesson import Options

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

# The percentage of the height that the upper views take.
_BESIDE_THE_COST, _BESIDE_THE_TABS = 56, 62


class Scene(NamedTuple):
    """Named as the fields of a step."""

    views: tuple[str, ...]
    enlarge: bool
    options: Options


class Scenery(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session, self._stage = window, window.session, window.stage
        self.table = TableRoom(window)
        self._due: Options | None = None
        self._sharing: list[QWidget] = []
        self._session.outcome_changed.connect(self._set_due_options)
        self._stage.enlarged_changed.connect(self._sharing.clear)
        self._stage.bottom_tabs.view_changed.connect(self._share_the_stage)
        window.projector.changed.connect(self._share_the_stage)

    def capture(self) -> Scene:
        stage = self._stage
        return Scene(tuple(stage.visible_names()), stage.enlarged is not None, self.options())

    def options(self) -> Options:
        return read_options(self._window)

    def paused_frame(self) -> int | None:
        playback = self._session.playback
        return None if playback.run is None or playback.at_end else playback.step

    def arrange(self, scene: Scene) -> None:
        """For the study that has just been opened."""
        names = [name for name in scene.views if name in view_names()]
        for name in names:
            self._stage.view(name)
        self.set_options(scene.options)
        self._due = scene.options
        if scene.enlarge and names:
            self.show_only(names)
        else:
            self._stage.show_views(names)

    def set_options(self, options: Options) -> None:
        write_options(self._window, options)

    def show_only(self, names: Sequence[str]) -> None:
        """As enlarging does for one view, so that Esc brings the others back."""
        stage = self._stage
        stage.show_views(names)
        stage.enlarge(names[0])
        for name in names if len(names) > 1 else ():
            part: QWidget = stage.view(name)
            while part is not stage and (holder := part.parentWidget()):
                if isinstance(holder, QSplitter):
                    self._sharing.append(part)
                part = holder
        self._share_the_stage()

    def _share_the_stage(self) -> None:
        for part in self._sharing:
            part.show()
        if self._sharing and self._window.projector.active:
            for splitter in (self._stage, *self._stage.findChildren(QSplitter)):
                parts = map(splitter.widget, range(splitter.count()))
                splitter.setSizes([5000 * self._sharing.count(part) for part in parts if part])
        elif self._sharing:
            first = _BESIDE_THE_COST if self._stage.bottom_tabs.isHidden() else _BESIDE_THE_TABS
            self._stage.setSizes([100 * first, 100 * (100 - first)])

    def _set_due_options(self) -> None:
        """Lists of columns and the fields of an example exist only once the run is drawn."""
        if self._due and self._session.outcome.study is self._session.study:
            options, self._due = self._due, None
            self.set_options(options)
