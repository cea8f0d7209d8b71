"""The list of lessons."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from regression_studio.gui.lessons.progress import load_progress
from regression_studio.gui.widgets.file_dialogs import ask_to_open, ask_to_save
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.lessons.catalogue import Entry, catalogue
from regression_studio.lessons.names import SUFFIX

_HINT = "Each takes about five minutes. Your own work comes back when you leave."
_FRAME = QSize(20, 40)


class LessonChooser(QDialog):
    def __init__(
        self,
        parent: QWidget,
        start: Callable[[Path, int | None], None],
        ask_for_file: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self.setObjectName("lessonChooser")
        self.setWindowTitle("Lessons")
        self._start = start
        self._list = describe(QListWidget(), "lessonList", "Lessons")
        self._list.setToolTip("")
        self._list.setProperty("role", "list")
        self._list.setWordWrap(True)
        self._list.setStyleSheet(
            "::item { padding: 3px 4px; } ::item:disabled { color: palette(highlight); }"
        )
        self._entries: dict[int, Entry] = {}
        """By their line in the list."""
        for course, entries in groupby(catalogue(), lambda entry: entry.lesson.course):
            self._add_heading(course or "More")
            for entry in entries:
                self._entries[self._list.count()] = entry
                self._list.addItem("")
        self._summary = label(wrap=True)
        self._summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._summary.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self._list.currentRowChanged.connect(self._describe)
        self._list.itemDoubleClicked.connect(lambda: self._begin(None))

        self._go = button("Start", partial(self._begin, None), "fix")
        describe(self._go, "startLesson", "Start the lesson, or go on with it")
        self._again = button("Start again", partial(self._begin, 0))
        describe(self._again, "restartLesson", "Start again from the first step")
        other = button("Open a lesson file…", ask_for_file)
        other.clicked.connect(self.reject)
        buttons = row(other, None, button("Close", self.reject), self._again, self._go)
        card = boxed(column(self._list, margin=6), "card")
        hint = label(_HINT, "muted", wrap=True)
        self.setLayout(column(hint, card, self._summary, buttons, spacing=8, margin=14))
        self._go.setDefault(True)
        unfinished = (e for e in catalogue() if not load_progress(e.lesson).finished)
        self.select(next(unfinished, catalogue()[0]).path)

    def select(self, path: Path) -> None:
        self._list.setCurrentRow(next(n for n, e in self._entries.items() if e.path == path))
        self._list.setFocus()

    def show_fitted(self) -> None:
        """With the learner's ticks, and sized for today's type, which projector mode enlarges."""
        for place, (number, _, lesson) in self._entries.items():
            progress = load_progress(lesson)
            mark = "✓" if progress.finished else "◐" if progress.under_way else "○"
            self._list.item(place).setText(f"  {mark}  {number}.  {lesson.title}")
        self._describe()
        self.ensurePolished()
        line = self.fontMetrics().lineSpacing()
        self.resize(40 * line, self._list.count() * (line + 8) + 12 * line)
        self.resize(self.size().boundedTo(self.screen().availableSize() - _FRAME))
        self.show()
        self.raise_()

    def _add_heading(self, course: str) -> None:
        heading, bold = QListWidgetItem(course, self._list), self._list.font()
        bold.setBold(True)
        heading.setFont(bold)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)

    def _begin(self, position: int | None) -> None:
        self.accept()
        self._start(self._entries[self._list.currentRow()].path, position)

    def _describe(self) -> None:
        lesson = self._entries[self._list.currentRow()].lesson
        progress = load_progress(lesson)
        self._summary.setText(f"{lesson.summary} {len(lesson.steps)} steps.")
        self._go.setText(
            f"Resume at step {progress.position + 1}" if progress.under_way else "Start"
        )
        self._again.setVisible(progress.under_way)


def ask_for_lesson_file(
    parent: QWidget, chosen: Callable[[Path], None], *, save_as: str | None = None
) -> None:
    if save_as is None:
        ask_to_open(parent, "Open a lesson", [f"Lessons (*{SUFFIX})"], chosen)
    else:
        stem = re.sub(r"\W+", "-", save_as).strip("-")[:60] or "lesson"
        ask_to_save(parent, "Save the lesson", {SUFFIX: "Lessons"}, chosen, stem=stem)
