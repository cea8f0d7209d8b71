"""Shows or widens the data pane for a step that talks about the table, and puts it back."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt

from regression_studio.study.view_states import PanesState

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow


class TableRoom(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._dock = window, window.data_dock
        self._options = PanesState()
        self._was_hidden = self._raised = False
        self._own_width: int | None = None
        window.projector.changed.connect(self._follow_projector)

    def make_room(self, options: PanesState) -> None:
        self._options, window = options, self._window
        wanted = options.data or options.solver_x or options.wide_table
        if options.wide_table and self._own_width is None:
            self._own_width = self._dock.width()
        if wanted and self._dock.isHidden():
            self._was_hidden = True
            self._dock.show()
        if wanted or self._raised:  # in a narrow window the two panes are tabs
            (self._dock if wanted else window.settings_dock).raise_()
        self._raised = wanted
        if options.wide_table:
            self._resize(window.data_pane.wide_width())
        elif self._own_width is not None and not self._dock.isHidden():
            self._resize(self._own_width)
            if not window.projector.active:
                self._own_width = None
        if self._was_hidden and not wanted:
            self._was_hidden = False
            self._dock.hide()

    def _resize(self, width: int) -> None:
        self._window.resizeDocks([self._dock], [width], Qt.Orientation.Horizontal)

    def _follow_projector(self) -> None:
        """It has just hidden the pane, or brought it back, on its own account."""
        self._was_hidden = False
        self.make_room(self._options)
