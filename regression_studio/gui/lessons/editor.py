"""The small window in which a teacher words, orders and saves a lesson."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from regression_studio.gui.lessons.author import Author
from regression_studio.gui.lessons.guess_form import GuessForm
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.lessons.draft import GOALS
from regression_studio.lessons.lesson import MAX_TEXT
from regression_studio.text.phrases import shorten

_HINT = "Set the main window up as the class should see it, then add it as a step."
_TEXT_TIP = "Two or three sentences. {cost}, {steps}, {alpha} or {theta1} quotes the step's run."
_GOAL_TIP = "What there is to try is ticked once the learner’s run does this."
_GUESS_TIP = "Ask a question before the step’s text and its run are shown."


class LessonEditor(QDialog):
    def __init__(self, parent: QWidget, author: Author) -> None:
        super().__init__(parent)
        self._author = author
        self.setObjectName("lessonEditor")
        self.setWindowTitle("My lesson")
        self._needing_a_step: list[QWidget] = []
        self._list = describe(QListWidget(), "draftSteps", "The lesson’s steps")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.currentRowChanged.connect(author.select)
        self._lesson_title = _line("draftTitle", "The lesson’s title", author.retitle)
        self._status = label(role="muted", wrap=True, name="draftStatus")
        middle = row(self._steps(), self._wording(), spacing=12)
        middle.setStretch(1, 1)
        top = row(label("Lesson title"), self._lesson_title)
        self.setLayout(column(top, middle, self._status, self._files(), spacing=8, margin=12))
        self.resize(QSize(46, 29) * parent.fontMetrics().height())
        author.changed.connect(self._refresh)
        self._refresh()

    def begin_writing(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self._title.setFocus()

    def _steps(self) -> QLayout:
        author = self._author
        tip = "Capture the data, settings, pinned runs, views and paused frame."
        add = describe(button("Add this as a step", author.add, "fix"), "draftAdd", "Add", tip)
        add.setAutoDefault(False)
        order = row(
            self._button("Up", partial(author.move, -1), "draftUp", "Move the step earlier."),
            self._button("Down", partial(author.move, 1), "draftDown", "Move the step later."),
            self._button("Remove", author.remove, "draftRemove", "Remove the step."),
        )
        return column(self._list, order, add)

    def _wording(self) -> QWidget:
        revise = self._author.revise
        self._title = _line("draftStepTitle", "The step’s title", lambda text: revise(title=text))
        self._task = _line("draftStepTask", "Something to try", lambda text: revise(task=text))
        self._text = describe(QPlainTextEdit(), "draftStepText", "The step’s text", _TEXT_TIP)
        self._text.setPlaceholderText(_TEXT_TIP)
        self._text.setTabChangesFocus(True)
        self._text.textChanged.connect(self._take_text)
        self._goal = describe(Choice(), "draftGoal", "The step’s goal", _GOAL_TIP)
        self._goal.chosen.connect(lambda goal: revise(goal=goal, solution=None))
        self._asks = describe(QCheckBox("Ask for a guess first"), "draftAsks", "Guess", _GUESS_TIP)
        self._asks.clicked.connect(self._author.ask_first)
        self._guess = GuessForm(self._author)
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Step title", self._title)
        form.addRow("Text", self._text)
        form.addRow("To try", self._task)
        form.addRow("Goal", self._goal)
        form.addRow("", self._asks)
        form.addRow("", self._guess)
        self._needing_a_step.append(box := boxed(form))
        return box

    def _take_text(self) -> None:
        self._author.revise(text=self._text.toPlainText()[:MAX_TEXT])
        if self._author.step and len(self._author.step.text) == MAX_TEXT:
            self._status.setText(f"A step’s text can have up to {MAX_TEXT:,} characters.")

    def _files(self) -> QLayout:
        author = self._author
        new = self._button("New", author.start_anew, "draftNew", "Start an empty lesson.")
        edit = self._button("Edit a file…", author.ask_to_edit, "draftEdit", "Edit a lesson file.")
        self._needing_a_step.remove(edit)
        preview = self._button("Preview", author.preview, "draftPreview", "Take it from this step.")
        save = self._button("Save…", author.ask_to_save, "draftSave", "Save it as one file.")
        save.setProperty("role", "fix")
        return row(new, edit, None, preview, save)

    def _button(self, text: str, action: Callable[[], None], name: str, tip: str) -> QPushButton:
        widget = describe(button(text, action), name, text, tip)
        widget.setAutoDefault(False)
        self._needing_a_step.append(widget)
        return widget

    def _refresh(self) -> None:
        author, step = self._author, self._author.step
        with QSignalBlocker(self._list):
            self._list.clear()
            for place, each in enumerate(author.lesson.steps, 1):
                self._list.addItem(f"{place}. {shorten(each.title or each.text or each.data, 30)}")
            self._list.setCurrentRow(author.position)
        for field, text in (
            (self._lesson_title, author.lesson.title),
            (self._title, step.title if step else ""),
            (self._task, step.task if step else ""),
        ):
            if field.text() != text:
                field.setText(text)
        if self._text.toPlainText() != (text := step.text if step else ""):
            with QSignalBlocker(self._text):
                self._text.setPlainText(text)
        self._show_goal(step.goal if step else ())
        self._asks.setChecked(bool(step and step.guess))
        self._guess.show_guess(step.guess if step else None)
        for widget in self._needing_a_step:
            widget.setEnabled(step is not None)
        self._status.setText(author.status or _HINT)

    def _show_goal(self, goal: tuple[str, ...]) -> None:
        """One that was written into the file is kept among the usual ones."""
        own = [] if goal in GOALS.values() else [(", ".join(goal), goal)]
        self._goal.offer([*GOALS.items(), *own])
        self._goal.show_value(goal)


def _line(name: str, spoken: str, edited: Callable[[str], None]) -> QLineEdit:
    field = describe(QLineEdit(maxLength=MAX_TEXT), name, spoken)
    field.textEdited.connect(edited)
    return field
