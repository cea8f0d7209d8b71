"""Wires the session, the panes and the menus together."""

from os import PathLike
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QToolBar, QWidget

from regression_studio.data.samples.tables import load_sample
from regression_studio.gui.editing.menu import Editing
from regression_studio.gui.exporting.apply_fit import ApplyFit
from regression_studio.gui.exporting.menu import ExportMenu
from regression_studio.gui.files.opening import Opening
from regression_studio.gui.files.recovering import Recovering
from regression_studio.gui.files.saving import Saving
from regression_studio.gui.focus import FocusWatcher, move_focus
from regression_studio.gui.help.menu import HelpMenu
from regression_studio.gui.homework.menu import add_homework
from regression_studio.gui.lessons.menu import Lessons
from regression_studio.gui.panes.data_pane import DataPane
from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.layout_memory import LayoutMemory
from regression_studio.gui.panes.message_bar import MessageBar
from regression_studio.gui.panes.settings_pane import SettingsPane
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.panes.transport import Transport
from regression_studio.gui.panes.verdict_line import VerdictLine
from regression_studio.gui.panes.view_menu import add_view_menu
from regression_studio.gui.presenting.menu import add_presenting
from regression_studio.gui.presenting.projector import Projector
from regression_studio.gui.presenting.projector_bar import ProjectorBar
from regression_studio.gui.samples.menu import SamplesMenu
from regression_studio.gui.session.guess import Guess
from regression_studio.gui.session.opener import Opener
from regression_studio.gui.session.session import Session
from regression_studio.gui.styling import apply_theme
from regression_studio.gui.widgets.layout import boxed, column
from regression_studio.gui.widgets.menus import Menus
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

_LAYOUT_DEPTH = 6  # each layout that changes asks for a pass of the one around it


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        # House prices, by descent at an α slow enough to watch.
        welcome = Study(load_sample("houses"), Settings(method="gd", alpha=0.1))
        session = self.session = Session(welcome, self)
        session.playback.cue()
        session.theme.set_pixel_ratio(self.devicePixelRatio())
        self._restyle()
        session.theme.changed.connect(self._restyle)
        self.opener, self.menus = Opener(session), Menus(self)
        FocusWatcher(self, session.theme)

        self.stage, lesson_slot = Stage(session), column()
        middle = column(MessageBar(session.messages), lesson_slot, self.stage)
        middle.setStretch(2, 1)
        self.setCentralWidget(boxed(middle))
        self.data_pane, self.settings_pane = DataPane(session), SettingsPane(session)
        self.docks = Docks(self, self.data_pane, self.settings_pane, session.shared.projecting)
        guess = Guess(session)
        transport = Transport(session, guess)
        bar = ProjectorBar(self.settings_pane, self.stage, self.docks.data.toggleViewAction())
        self.projector = Projector(session, self.stage, self.docks, bar)
        self._add_bottom_bar(bar, transport, guess)
        self.setContentsMargins(8, 0, 8, 4)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setMinimumSize(860, 430)  # the panes rearrange themselves only once it has shrunk
        self.resize(1366, 740)
        self.reset_layout()
        LayoutMemory(self, session, self.stage)

        # These are imported at every start, so they import anything heavy only when it is used.
        menus, opener, stage, docks = self.menus, self.opener, self.stage, self.docks
        opening = Opening(menus, session, opener, docks)
        SamplesMenu(menus, session, docks)
        add_homework(menus, session, opener, stage, docks)
        self.lessons = Lessons(menus, session, opener, stage, docks, lesson_slot)
        editing = Editing(menus, session, self.data_pane)
        self.lessons.invitation.type_requested.connect(opening.new)
        self.lessons.invitation.paste_requested.connect(editing.pasting.open)
        Saving(menus, session, self.data_pane.table)
        self.recovering = Recovering(menus, session)
        add_view_menu(menus, session, stage, docks, self.reset_layout)
        add_presenting(menus, session, stage, transport, guess, self.projector)
        self.lessons.term_wanted.connect(HelpMenu(menus, session).show_term)
        ExportMenu(menus, session, stage)
        ApplyFit(menus, session)

    def open_path(self, path: str | PathLike[str]) -> None:
        """Start opening a table or a saved study. Bad input ends in the message bar."""
        self.opener.open(Path(path))

    def is_settled(self) -> bool:
        """Nothing is loading, solving or playing, and the views show the result."""
        return self.session.is_settled() and self.stage.is_complete()

    def reset_layout(self) -> None:
        self.projector.set_active(False)
        self.docks.data.show()
        self.docks.settings.show()
        self.docks.reset_widths()
        self.stage.enlarge(None)
        self.stage.forget_choices()
        self.stage.set_shares({})

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.UpdateRequest:
            # A plot asks to be painted ahead of the layouts, after which text is painted again.
            for _ in range(_LAYOUT_DEPTH):
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        elif kind == QEvent.Type.DevicePixelRatioChange:
            self.session.theme.set_pixel_ratio(self.devicePixelRatio())
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        move_focus(self, forward)
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session.may_discard(self.close):
            self.projector.set_active(False)
            self.session.closing.emit()
            self.session.close()
        else:
            event.ignore()

    def _restyle(self) -> None:
        apply_theme(self, self.session.theme)

    def _add_bottom_bar(self, above: QWidget, transport: Transport, guess: Guess) -> None:
        bar = QToolBar("Playback", self)
        bar.setObjectName("playbackBar")
        bar.setMovable(False)
        stage, verdict = self.stage, VerdictLine(self.session, guess)
        # Under the playground alone, the fit's verdict would seem to be about the playground.
        stage.enlarged_changed.connect(
            lambda: verdict.setVisible(stage.visible_names() != ["functions"])
        )
        layout = column(above, transport, verdict, spacing=2)
        layout.setContentsMargins(0, 4, 0, 0)
        bar.addWidget(boxed(layout))
        self.addToolBar(Qt.ToolBarArea.BottomToolBarArea, bar)
