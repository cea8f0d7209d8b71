"""The "Check my homework" dialog. It checks again whenever the text or the fit changes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFont, QHideEvent, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit

from regression_studio.errors import InputError
from regression_studio.explain.verdict import Level, Verdict
from regression_studio.gui.homework.class_page import ClassPage
from regression_studio.gui.homework.layers import TheirCosts, TheirFit
from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.side_dialog import SideDialog
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.session.opener import Opener
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.shared import Value
from regression_studio.gui.styling import set_role
from regression_studio.gui.theme import FIXED_FONT
from regression_studio.gui.views.plot_view import LayeredView
from regression_studio.gui.widgets.file_dialogs import ask_for_folder
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import boxed, column, row, scrolling
from regression_studio.gui.widgets.offers import OfferButtons
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.homework.check import Homework, check_homework
from regression_studio.homework.exercises import EXERCISES, set_up
from regression_studio.homework.finding import homework_verdict
from regression_studio.homework.marking import Mark
from regression_studio.study.run import Run
from regression_studio.study.study import STUDY_SUFFIX

_EXERCISE_TIP = "Sets up an exercise of the Stanford machine-learning course on the open file."
_THETA_TIP = "Paste θ, or w and b, as numpy, Octave, MATLAB or R printed it."
_COSTS_TIP = "Paste all of your cost history, a part of it, or one cost."
_CLASS_TIP = "Mark a folder of text files or notebooks against this fit. Or drop them here."
_OWN_SETTINGS = "Open your data, then set the method, α and iterations that you used."
_INVITATION = "Paste your θ, your costs, or both. They are laid over ours on the plots."
_HEADINGS = {"good": "✓ They agree", "warning": "≈ Here is why", "bad": "✗ They differ"}
_LEVELS: dict[str, Level] = {"agrees": "good", "slip": "warning", "differs": "bad"}


class HomeworkDialog(SideDialog):
    def __init__(self, session: Session, opener: Opener, stage: Stage, docks: Docks) -> None:
        super().__init__(session, docks, "homeworkDialog", "Check my homework", tall=True)
        self.homework: Value[Homework | None] = Value(self, None)
        entries = [("None: use my settings", None), *((e.title, e) for e in EXERCISES.values())]
        self._exercise = describe(Choice(entries), "exerciseBox", "Exercise", _EXERCISE_TIP)
        self._exercise_note = describe(label(wrap=True), "exerciseLabel", "")
        self._theta = self._paste_box("thetaText", "Your θ", _THETA_TIP, "[-1.2345, 0.6789]")
        self._costs = self._paste_box("costsText", "Your costs", _COSTS_TIP, "12.345\n9.876\n…")
        self._heading, self._finding = label(), label(wrap=True)
        self._heading.setObjectName("findingHeading")
        self._finding.setObjectName("findingLabel")
        self._offers = OfferButtons(stacked=True)
        self._class = ClassPage(session, docks.window, partial(self.mark, ()))
        self._class.chosen.connect(self._show_mark)
        self._arrange()
        self.setAcceptDrops(True)
        for name, layer in (("fit", TheirFit), ("cost", TheirCosts)):
            view = stage.view(name)
            assert isinstance(view, LayeredView)
            view.add_layers([partial(layer, self.homework)])
        self._exercise.chosen.connect(self._set_up)
        self._exercise.activated.connect(self._set_up)  # the same entry, chosen again
        opener.opened.connect(self._set_up_again)
        self.session.document.study_changed.connect(self._note_departure)
        self.session.playback.run_changed.connect(self._check)
        self._set_up()
        self._theta.setFocus()

    def mark(self, paths: Sequence[Path]) -> None:
        """Show the marks of these files and folders; or with none, the boxes for one answer."""
        self._class.paths = paths
        self._one.setVisible(not paths)
        self._class.setVisible(bool(paths))
        self._check()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.mark(_dropped(event))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self._check()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.session.jobs.cancel(self)
            self._class.clear()
            self.homework.set(None)

    def _paste_box(self, name: str, spoken: str, tip: str, example: str) -> QPlainTextEdit:
        box = describe(QPlainTextEdit(), name, spoken, tip)
        box.setPlaceholderText(example)
        box.setFont(QFont(FIXED_FONT))
        box.setTabChangesFocus(True)
        box.setAcceptDrops(False)  # a dropped file is for marking
        box.setMinimumHeight(self.session.theme.pixels(2.7))
        box.setMaximumHeight(self.session.theme.pixels(6))
        box.textChanged.connect(self._check)
        return box

    def _arrange(self) -> None:
        words = scrolling(column(self._finding, None))
        words.setMinimumHeight(self.session.theme.pixels(5.5))
        result = boxed(column(self._heading, words, self._offers, spacing=4, margin=10), "card")
        opener = button("Open…", self._docks.data_pane.open_requested.emit)
        describe(opener, "openHomeworkButton", "Open your file", "Open the exercise's data.")
        heading = row(label("Stanford exercise", "heading"), None, opener)
        folder = button("Mark a class…", lambda: ask_for_folder(self, "Answers", self._mark_folder))
        describe(folder, "markClassButton", "Mark a class", _CLASS_TIP)
        self._one = boxed(
            column(
                column(heading, self._exercise, spacing=4),
                self._exercise_note,
                column(row(label("Your θ", "heading"), None, folder), self._theta, spacing=4),
                column(label("Your cost history", "heading"), self._costs, spacing=4),
                spacing=8,
            )
        )
        self._class.hide()
        layout = column(self._one, self._class, result, spacing=8, margin=12)
        layout.setStretchFactor(self._class, 3)
        layout.setStretchFactor(result, 1)
        self.setLayout(layout)

    def _mark_folder(self, folder: Path) -> None:
        self.mark([folder])

    def _set_up(self) -> None:
        exercise = self._exercise.value
        if exercise is None:
            self._note(_OWN_SETTINGS)
            return
        try:
            study = set_up(exercise, self.session.study)
        except InputError as error:
            self._note(str(error), "warning")
        else:
            if study != self.session.study:
                self.session.document.edit("Set up the exercise", study)
            self._note(f"For {exercise.file}. {exercise.summary}")

    def _set_up_again(self) -> None:
        """A student may choose the exercise first and open its file after."""
        path = self.session.document.path
        if self.isVisible() and path is not None and path.suffix.lower() != STUDY_SUFFIX:
            self._set_up()

    def _note_departure(self) -> None:
        """The exercise's description no longer holds once a setting has changed."""
        if self._exercise.value is not None and self._exercise_note.property("role") == "small":
            self._note("The settings have changed. Choose the exercise again to restore them.")

    def _note(self, text: str, role: str = "small") -> None:
        self._exercise_note.setText(text)
        set_role(self._exercise_note, role)

    def _check(self) -> None:
        self.session.jobs.cancel(self)
        if not self.isVisible():
            return
        self.homework.set(None)
        run, texts = self.session.run, (self._theta.toPlainText(), self._costs.toPlainText())
        self._class.clear()
        if not (self._class.paths or "".join(texts).strip()):
            self._say(_INVITATION)
        elif run is None:
            self._say("Nothing is fitted, so there is nothing to compare with.")
        elif not run.finished:
            self._say("Waiting for our own run to finish.")
        elif self._class.paths:
            self._say("Click a row to see that student's answer on the plots.")
            self._class.mark(run)
        else:
            self._say("Checking…")
            work, stopped = partial(_checked, run, *texts), partial(self._say, "Cancelled.")
            self.session.jobs.request(
                self, work, self._show, self._refuse, slow=True, cancelled=stopped
            )

    def _show(self, checked: tuple[Homework, Verdict]) -> None:
        homework, verdict = checked
        self._say(verdict.text, _HEADINGS[verdict.level], verdict.level)
        self._offers.offer(self.session.offers(verdict.fixes))
        self.homework.set(homework)

    def _show_mark(self, mark: Mark) -> None:
        level = _LEVELS.get(mark.verdict, "heading")
        self._say(mark.explanation, _HEADINGS.get(level, "Not marked"), level)
        self.homework.set(mark.homework)

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._say(str(error), "Not compared yet", "heading")
        else:
            self._say("The check could not be made.")
            self.session.messages.report(error)

    def _say(self, text: str, heading: str = "", level: str = "") -> None:
        self._heading.setText(heading)
        self._heading.setVisible(bool(heading))
        set_role(self._heading, level)
        self._finding.setText(text)
        set_role(self._finding, "" if heading else "muted")
        self._offers.offer([])


def _dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def _checked(run: Run, theta_text: str, cost_text: str) -> tuple[Homework, Verdict]:
    homework = check_homework(run, theta_text, cost_text)
    return homework, homework_verdict(homework)
