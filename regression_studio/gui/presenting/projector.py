"""Projector mode: full screen, large type and thick lines, and nothing but the main parts."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMargins, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QWidget

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

# A slide is as large on the wall whatever its pixels, so the type grows with the screen.
_SCREEN_AT_USUAL_TYPE = QSize(1000, 560)
_LEAST_SCALE = 1.1
_TOP_MARGIN = QMargins(0, 8, 0, 0)


class Projector(QObject):
    changed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.active = False
        self._window = window
        self._docks, self._place = QByteArray(), window.geometry()
        self._state = Qt.WindowState.WindowNoState

    def set_active(self, active: bool) -> None:
        if active != self.active:
            self.active = active
            if active:
                self._enter()
            else:
                self._leave()
            self.changed.emit()

    def fit_type_to(self, screen: QSize) -> None:
        usual = _SCREEN_AT_USUAL_TYPE
        room = min(screen.width() / usual.width(), screen.height() / usual.height())
        scale = max(room, _LEAST_SCALE)
        self._window.session.theme.set_scale(scale, 1.25 * scale)

    def _enter(self) -> None:
        window = self._window
        self._state, self._docks = window.windowState(), window.saveState()
        self._place = window.geometry()
        for part in (window.menuBar(), *window.findChildren(QDockWidget)):
            part.hide()
        for invitation in window.findChildren(QWidget, "lessonInvitation"):
            invitation.hide()  # for good: it is meant for a newcomer, not a lecturer
        window.stage.set_one_row(True)
        window.setContentsMargins(window.contentsMargins() + _TOP_MARGIN)
        window.projector_bar.set_active(True)
        window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
        self.fit_type_to(window.screen().size())

    def _leave(self) -> None:
        window = self._window
        window.projector_bar.set_active(False)
        window.session.theme.set_scale(1.0, 1.0)
        window.stage.set_one_row(False)
        window.setContentsMargins(window.contentsMargins() - _TOP_MARGIN)
        window.menuBar().show()
        window.setWindowState(self._state)
        if self._state == Qt.WindowState.WindowNoState:
            window.setGeometry(self._place)  # at once, so that the panes are fitted to it
        window.restoreState(self._docks)
