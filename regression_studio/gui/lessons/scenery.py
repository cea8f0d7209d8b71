"""Reads and sets what a lesson step shows besides its study: the views and their options."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject

from regression_studio.gui.lessons.table_room import TableRoom
from regression_studio.gui.lessons.view_options import read_options, write_options
from regression_studio.gui.views.registry import view_names
from regression_studio.lessons.lesson import Options

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow


class Scene(NamedTuple):
    """Named as the fields of a step."""

    views: tuple[str, ...]
    enlarge: bool
    options: Options


class Scenery(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session, self._stage = window, window.session, window.stage
        self._table = TableRoom(window)
        self._due: Options | None = None
        self._session.outcome_changed.connect(self._set_due_options)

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
        self._table.make_room(scene.options)
        self._due = scene.options
        if scene.enlarge and names:
            self._stage.show_only(names)
        else:
            self._stage.show_views(names)

    def set_options(self, options: Options) -> None:
        write_options(self._window, options)

    def _set_due_options(self) -> None:
        """Lists of columns and the fields of an example exist only once the run is drawn."""
        if self._due and self._session.outcome.study is self._session.study:
            options, self._due = self._due, None
            self.set_options(options)
            self._table.make_room(options)
