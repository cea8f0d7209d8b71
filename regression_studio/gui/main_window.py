"""Wires the session, the panes and the features together."""

from os import PathLike
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QToolBar, QWidget

from regression_studio.gui.all_menus import install_features
from regression_studio.gui.focus import FocusWatcher, move_focus
from regression_studio.gui.menus import Menus
from regression_studio.gui.panes.data_pane import DataPane
from regression_studio.gui.panes.message_bar import MessageBar
from regression_studio.gui.panes.settings_pane import SettingsPane
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.panes.transport import Transport
from regression_studio.gui.panes.verdict_line import VerdictLine
from regression_studio.gui.presenting.projector import Projector
from regression_studio.gui.presenting.projector_bar import ProjectorBar
from regression_studio.gui.session.guess import Guess
from regression_studio.gui.session.opener import Opener
from regression_studio.gui.session.session import Session
from regression_studio.gui.styling import apply_theme
from regression_studio.gui.welcome import welcome_study
from regression_studio.gui.widgets.layout import boxed, column


class MainWindow(QMainWindow):
    closing = Signal()
    """The window is about to close, and no guard has objected."""

    def __init__(self) -> None:
        super().__init__()
        session = self.session = Session(welcome_study(), self)
        session.playback.cue()
        session.theme.set_pixel_ratio(self.devicePixelRatio())
        self._restyle()
        session.theme.changed.connect(self._restyle)
        self.opener = Opener(session)
        self.menus = Menus(self)
        self.guess, self.projector = Guess(session), Projector(self)
        FocusWatcher(self, session.theme)

        self.stage = Stage(session)
        self.lesson_slot = column()
        """Above the plots, for a lesson's panel. It takes no room while empty or hidden."""
        middle = column(MessageBar(session.messages), self.lesson_slot, self.stage)
        middle.setStretch(2, 1)
        self.setCentralWidget(boxed(middle))

        self.data_pane, self.settings_pane = DataPane(session), SettingsPane(session)
        self.data_dock = self._dock("Data", self.data_pane, Qt.DockWidgetArea.LeftDockWidgetArea)
        self.settings_dock = self._dock(
            "Settings", self.settings_pane, Qt.DockWidgetArea.RightDockWidgetArea
        )
        self.transport = Transport(session, self.guess)
        self.projector_bar = ProjectorBar(self.settings_pane, self.data_dock.toggleViewAction())
        self._add_bottom_bar()
        self.setContentsMargins(8, 0, 8, 4)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.resize(1366, 740)
        self.reset_layout()
        self.features = install_features(self)

    def open_path(self, path: str | PathLike[str]) -> None:
        """Start opening a table or a saved study. Bad input ends in the message bar."""
        self.opener.open(Path(path))

    def is_settled(self) -> bool:
        """Nothing is loading, solving or playing, and the views show the result."""
        return self.session.is_settled()

    def reset_layout(self) -> None:
        self.projector.set_active(False)
        self.data_dock.show()
        self.settings_dock.show()
        self.reset_pane_widths()
        self.stage.enlarge(None)
        self.stage.set_shares({})

    def reset_pane_widths(self) -> None:
        docks = [self.data_dock, self.settings_dock]
        self.resizeDocks(docks, [232, 252], Qt.Orientation.Horizontal)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.session.theme.set_pixel_ratio(self.devicePixelRatio())
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        move_focus(self, forward)
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session.may_discard(self.close):
            self.closing.emit()
            self.session.close()
        else:
            event.ignore()

    def _restyle(self) -> None:
        apply_theme(self, self.session.theme)

    def _dock(self, title: str, pane: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(f"{title.lower()}Dock")
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(pane)
        self.addDockWidget(area, dock)
        return dock

    def _add_bottom_bar(self) -> None:
        bar = QToolBar("Playback", self)
        bar.setObjectName("playbackBar")
        bar.setMovable(False)
        verdict = VerdictLine(self.session, self.guess)
        layout = column(self.projector_bar, self.transport, verdict, spacing=2)
        layout.setContentsMargins(0, 4, 0, 0)
        bar.addWidget(boxed(layout))
        self.addToolBar(Qt.ToolBarArea.BottomToolBarArea, bar)
