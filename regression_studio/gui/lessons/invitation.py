"""One quiet line in the first window, which goes as soon as anything is opened."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from regression_studio.gui.preferences import preferences
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import button, describe, label, tool

_DECLINED = "lessonsDeclined"
_LETTERS_FOR_WORDS = 54
_PASTE_TIP = "Open a table that you have copied from a spreadsheet. Ctrl+V does so anywhere."


class Invitation(QFrame):
    type_requested = Signal()
    paste_requested = Signal()

    def __init__(
        self, session: Session, start: Callable[[], None], choose: Callable[[], None]
    ) -> None:
        super().__init__()
        self._theme = session.theme
        self.setObjectName("lessonInvitation")
        self.setProperty("role", "card")
        words = self._words = label("New to regression?")
        words.setMinimumWidth(1)
        typing = button("Type your data", self.type_requested.emit, "fix")
        describe(typing, "typeDataButton", "Type your data", "Start an empty table.")
        paste = button("Paste", self.paste_requested.emit, "fix")
        describe(paste, "pasteDataButton", "Paste your data", _PASTE_TIP)
        first = describe(button("Start lesson 1", start, "fix"), "firstLesson", "Start lesson 1")
        rest = describe(button("All lessons…", choose), "allLessons", "Choose a lesson")
        tip = "Hide this line. Its buttons are in the File, Edit and Learn menus too."
        close = tool("✕", "declineLessons", "Hide this line", tip, action=self._decline)
        layout = row(typing, paste, None, words, first, rest, close)
        layout.setContentsMargins(10, 4, 6, 4)
        self.setLayout(layout)
        session.document.replaced.connect(self.hide)
        if preferences().value(_DECLINED, False, bool):
            self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._words.setVisible(self.width() >= self._theme.pixels(_LETTERS_FOR_WORDS))

    def _decline(self) -> None:
        preferences().setValue(_DECLINED, True)
        self.hide()
