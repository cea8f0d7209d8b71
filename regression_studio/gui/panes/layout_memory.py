"""Remembers the window's size, panes and theme from one start to the next."""

from typing import Annotated

import msgspec
from PySide6.QtCore import QByteArray, QEvent, QObject
from PySide6.QtWidgets import QMainWindow

from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.preferences import preferences
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.layout import room_on_screen

_KEY = "layout"


class _Layout(msgspec.Struct):
    geometry: bytes
    docks: bytes
    shares: dict[str, Annotated[int, msgspec.Meta(ge=0, le=100)]]
    dark: bool | None


class LayoutMemory(QObject):
    def __init__(self, window: QMainWindow, session: Session, stage: Stage) -> None:
        super().__init__(window)
        self._window, self._session, self._stage = window, session, stage
        self._usual_size = window.size()
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            watched.removeEventFilter(self)
            # Playback is off only for a screenshot, which must look the same for everybody.
            if self._session.playback.autoplay:
                self._restore()
                self._session.closing.connect(self._save)
        return False

    def _restore(self) -> None:
        window = self._window
        try:
            layout = msgspec.json.decode(str(preferences().value(_KEY, "")), type=_Layout)
        except msgspec.DecodeError:
            return  # the first start, or a damaged file: the usual layout serves
        size_given = window.size() != self._usual_size.boundedTo(room_on_screen(window))
        if not size_given:
            window.restoreGeometry(QByteArray(layout.geometry))
        window.restoreState(QByteArray(layout.docks))
        self._stage.set_shares(layout.shares)
        if layout.dark is not None:
            self._session.theme.set_dark(layout.dark)

    def _save(self) -> None:
        window = self._window
        layout = _Layout(
            bytes(window.saveGeometry().data()),
            bytes(window.saveState().data()),
            self._stage.shares,
            self._session.theme.forced_dark,
        )
        preferences().setValue(_KEY, msgspec.json.encode(layout).decode())
