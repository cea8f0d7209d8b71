"""Where the data and the settings stand: one on each side or, in a narrow window, as tabs."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QWidget

from regression_studio.gui.panes.data_pane import DataPane
from regression_studio.gui.panes.settings_pane import SettingsPane
from regression_studio.gui.session.shared import Value
from regression_studio.gui.widgets.text import describe

_ROOM_FOR_BOTH_PANES = 1150
_LEAST_PROJECTED_LINES = 12
_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


class Docks(QObject):
    def __init__(
        self, window: QMainWindow, data: DataPane, settings: SettingsPane, projecting: Value[bool]
    ) -> None:
        super().__init__(window)
        self.window, self.data_pane, self._projecting = window, data, projecting
        self.data = self._dock("Data", data, _LEFT)
        self.settings = self._dock("Settings", settings, _RIGHT)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._place)
        data.widen_button.clicked.connect(self._toggle_wide_table)
        window.setTabPosition(_RIGHT, QTabWidget.TabPosition.North)
        window.installEventFilter(self)
        self.data.toggleViewAction().triggered.connect(self.fit_to_projector)

    def reset_widths(self) -> None:
        self.window.resizeDocks([self.data, self.settings], [232, 252], Qt.Orientation.Horizontal)

    def set_data_width(self, width: int) -> None:
        self.window.resizeDocks([self.data], [width], Qt.Orientation.Horizontal)

    def fit_to_projector(self) -> None:
        """Its large type leaves the usual width room for one column of the table."""
        if self._projecting.value and not self.data.isHidden():
            least = _LEAST_PROJECTED_LINES * self.data_pane.fontMetrics().height()
            self.set_data_width(max(self.data_pane.wide_width(), least))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._soon.start()  # docks must not be moved while they are being laid out
        return False

    def _dock(self, title: str, pane: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, self.window)
        dock.setObjectName(f"{title.lower()}Dock")
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(pane)
        self.window.addDockWidget(area, dock)
        return dock

    def _toggle_wide_table(self) -> None:
        if (before := self.data.width()) < (wide := self.data_pane.wide_width()):
            self.set_data_width(wide)
            if layout := self.window.layout():
                layout.activate()
        if self.data.width() == before:  # it was as wide as it can be
            self.reset_widths()

    def _place(self) -> None:
        window = self.window
        narrow = window.width() < _ROOM_FOR_BOTH_PANES
        if self._projecting.value or narrow == (window.dockWidgetArea(self.data) == _RIGHT):
            return
        if not narrow:
            window.addDockWidget(_LEFT, self.data)
            self.reset_widths()
            return
        window.addDockWidget(_RIGHT, self.data)  # Qt will not take it straight out of other tabs
        window.tabifyDockWidget(self.settings, self.data)
        self.settings.raise_()
        for tabs in window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            describe(tabs, "paneTabs", "Settings or data").setDrawBase(False)
