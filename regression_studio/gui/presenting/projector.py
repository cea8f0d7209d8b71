"""Projector mode: full screen, large type and thick lines, and nothing but the main parts."""

from PySide6.QtCore import QByteArray, QMargins, QSize, Qt

from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.presenting.projector_bar import ProjectorBar
from regression_studio.gui.session.session import Session

# A slide is as large on the wall whatever its pixels, so the type grows with the screen.
_SCREEN_AT_USUAL_TYPE = QSize(680, 540)
_LEAST_SCALE = 1.2
_TOP_MARGIN = QMargins(0, 8, 0, 0)


class Projector:
    def __init__(self, session: Session, stage: Stage, docks: Docks, bar: ProjectorBar) -> None:
        self._window, self._stage, self._docks, self._bar = docks.window, stage, docks, bar
        self._theme, self._projecting = session.theme, session.shared.projecting
        self._layout, self._place = QByteArray(), docks.window.geometry()
        self._state = Qt.WindowState.WindowNoState

    @property
    def active(self) -> bool:
        return self._projecting.value

    def set_active(self, active: bool) -> None:
        if active != self.active:
            if active:
                self._enter()
            else:
                self._leave()
            self._projecting.set(active)

    def fit_type_to(self, screen: QSize) -> None:
        usual = _SCREEN_AT_USUAL_TYPE
        room = min(screen.width() / usual.width(), screen.height() / usual.height())
        scale = max(room, _LEAST_SCALE)
        self._theme.set_scale(scale, 1.25 * scale)

    def _enter(self) -> None:
        window = self._window
        self._state, self._layout = window.windowState(), window.saveState()
        self._place = window.geometry()
        for part in (window.menuBar(), self._docks.data, self._docks.settings):
            part.hide()
        self._stage.set_one_row(True)
        window.setContentsMargins(window.contentsMargins() + _TOP_MARGIN)
        self._bar.set_active(True)
        window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
        self.fit_type_to(window.screen().size())

    def _leave(self) -> None:
        window = self._window
        self._bar.set_active(False)
        self._theme.set_scale(1.0, 1.0)
        self._stage.set_one_row(False)
        window.setContentsMargins(window.contentsMargins() - _TOP_MARGIN)
        window.menuBar().show()
        window.setWindowState(self._state)
        if self._state == Qt.WindowState.WindowNoState:
            window.setGeometry(self._place)  # at once, so that the panes are fitted to it
        window.restoreState(self._layout)
