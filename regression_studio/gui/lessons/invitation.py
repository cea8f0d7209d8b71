"""One quiet line in the first window, which goes as soon as anything is opened."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from regression_studio.gui.preferences import preferences
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import button, describe, label, tool

_DECLINED = "lessonsDeclined"


class Invitation(QFrame):
    def __init__(
        self, session: Session, start: Callable[[], None], choose: Callable[[], None]
    ) -> None:
        super().__init__()
        self.setObjectName("lessonInvitation")
        self.setProperty("role", "card")
        words = label("New to regression? Learn it here, a few minutes at a time.")
        words.setMinimumWidth(1)
        first = describe(button("Start lesson 1", start, "fix"), "firstLesson", "Start lesson 1")
        rest = describe(button("All lessons…", choose), "allLessons", "Choose a lesson")
        tip = "Hide this line. The lessons stay in the Learn menu."
        close = tool("✕", "declineLessons", "Hide this line", tip, action=self._decline)
        layout = row(words, None, first, rest, close)
        layout.setContentsMargins(10, 4, 6, 4)
        self.setLayout(layout)
        session.document.replaced.connect(self.hide)
        if preferences().value(_DECLINED, False, bool):
            self.hide()

    def _decline(self) -> None:
        preferences().setValue(_DECLINED, True)
        self.hide()
