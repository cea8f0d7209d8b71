"""The settings dock, with the notes on the fit beneath it."""

from PySide6.QtWidgets import QWidget

from regression_studio.gui.panes.method_section import MethodSection
from regression_studio.gui.panes.model_section import ModelSection
from regression_studio.gui.panes.more_section import MoreSection
from regression_studio.gui.panes.notes_pane import NotesPane
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.layout import boxed, column, scrolling
from regression_studio.gui.widgets.text import label


class SettingsPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.more = MoreSection(session)
        sections = column(
            *(label("Model", "title"), ModelSection(session)),
            *(label("Solver", "title"), MethodSection(session)),
            *(self.more.button, self.more, None),
            spacing=7,
        )
        sections.setContentsMargins(10, 6, 10, 6)
        layout = column(boxed(column(scrolling(sections)), "card"), NotesPane(session), spacing=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._theme = session.theme
        self._theme.changed.connect(self._keep_room)
        self._keep_room()

    def _keep_room(self) -> None:
        self.setMinimumWidth(self._theme.pixels(19.4))  # or it would scroll sideways
