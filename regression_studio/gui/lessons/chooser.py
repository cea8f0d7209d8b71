"""The list of lessons."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from regression_studio.gui.widgets.file_dialogs import ask_to_open, ask_to_save
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.lessons.names import SUFFIX, built_in
from regression_studio.lessons.storage import read_lesson

_HINT = "Each takes about five minutes. Your own work comes back when you leave."
_FRAME = QSize(20, 40)


class LessonChooser(QDialog):
    def __init__(
        self, parent: QWidget, start: Callable[[Path], None], ask_for_file: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self.setObjectName("lessonChooser")
        self.setWindowTitle("Lessons")
        self._start, self._paths = start, list(built_in().values())
        self._list = describe(QListWidget(), "lessonList", "Lessons")
        self._list.setToolTip("")
        self._list.setProperty("role", "list")
        self._list.setWordWrap(True)
        self._list.setStyleSheet("::item { padding: 5px 4px; }")
        self._summaries = []
        for place, lesson in enumerate(map(read_lesson, self._paths), 1):
            self._list.addItem(QListWidgetItem(f"{place}.  {lesson.title}"))
            self._summaries.append(f"{lesson.summary} {len(lesson.steps)} steps.")
        self._summary = label(wrap=True)
        self._summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._summary.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self._list.currentRowChanged.connect(self._describe)
        self._list.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(lambda: self._start(self._paths[self._list.currentRow()]))

        begin = describe(button("Start", self.accept, "fix"), "startLesson", "Start the lesson")
        other = button("Open a lesson file…", ask_for_file)
        other.clicked.connect(self.reject)
        buttons = row(other, None, button("Close", self.reject), begin)
        card = boxed(column(self._list, margin=6), "card")
        hint = label(_HINT, "muted", wrap=True)
        self.setLayout(column(hint, card, self._summary, buttons, spacing=8, margin=14))
        begin.setDefault(True)
        self.select(0)

    def select(self, position: int) -> None:
        self._list.setCurrentRow(min(position, len(self._paths) - 1))
        self._list.setFocus()

    def show_fitted(self) -> None:
        """Sized for today's type, which projector mode enlarges."""
        self.ensurePolished()
        line = self.fontMetrics().lineSpacing()
        self.resize(36 * line, self._list.count() * (line + 12) + 12 * line)
        self.resize(self.size().boundedTo(self.screen().availableSize() - _FRAME))
        self.show()
        self.raise_()

    def _describe(self, position: int) -> None:
        self._summary.setText(self._summaries[position])


def ask_for_lesson_file(
    parent: QWidget, chosen: Callable[[Path], None], *, save_as: str | None = None
) -> None:
    if save_as is None:
        ask_to_open(parent, "Open a lesson", [f"Lessons (*{SUFFIX})"], chosen)
    else:
        stem = re.sub(r"\W+", "-", save_as).strip("-")[:60] or "lesson"
        ask_to_save(parent, "Save the lesson", {SUFFIX: "Lessons"}, chosen, stem=stem)
