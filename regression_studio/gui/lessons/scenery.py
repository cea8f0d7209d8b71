"""Reads and sets what a lesson step shows besides its study: the views and their options."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject

from regression_studio.gui.lessons.table_room import TableRoom
from regression_studio.gui.views.registry import view_names
from regression_studio.study.view_states import PanesState, ViewStates

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow


class Scene(NamedTuple):
    """Named as the fields of a step."""

    views: tuple[str, ...]
    enlarge: bool
    options: ViewStates


class Scenery(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session, self._stage = window, window.session, window.stage
        self._table = TableRoom(window)
        self._room_due = False
        self._session.outcome_changed.connect(self._make_room_again)

    def capture(self) -> Scene:
        stage = self._stage
        return Scene(
            tuple(stage.visible_names()), stage.enlarged is not None, self._session.states.all
        )

    def paused_frame(self) -> int | None:
        playback = self._session.playback
        return None if playback.run is None or playback.at_end else playback.step

    def arrange(self, scene: Scene) -> None:
        """For the study that has just been opened."""
        names = [name for name in scene.views if name in view_names()]
        self._session.states.set_all(scene.options)
        self._table.make_room(scene.options[PanesState])
        self._room_due = True
        if scene.enlarge and names:
            self._stage.show_only(names)
        else:
            self._stage.show_views(names)

    def _make_room_again(self) -> None:
        """The solver's matrix has its width only once the run has come."""
        if self._room_due and self._session.outcome.study is self._session.study:
            self._room_due = False
            self._table.make_room(self._session.states[PanesState])
