"""In a narrow window the data and the settings share one side, as tabs, to leave the plots room."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QTabBar, QTabWidget

from regression_studio.gui.widgets.text import describe

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

_ROOM_FOR_BOTH_PANES = 1150
_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


class NarrowWindow(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._place_panes)
        window.setTabPosition(_RIGHT, QTabWidget.TabPosition.North)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._soon.start()  # docks must not be moved while they are being laid out
        return False

    def _place_panes(self) -> None:
        window, data, settings = self._window, self._window.data_dock, self._window.settings_dock
        narrow = window.width() < _ROOM_FOR_BOTH_PANES
        if window.projector.active or narrow == (window.dockWidgetArea(data) == _RIGHT):
            return
        if not narrow:
            window.addDockWidget(_LEFT, data)
            window.reset_pane_widths()
            return
        window.tabifyDockWidget(settings, data)
        settings.raise_()
        for tabs in window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            describe(tabs, "paneTabs", "Settings or data").setDrawBase(False)
