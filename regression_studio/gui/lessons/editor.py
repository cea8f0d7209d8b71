"""The pane beside the plots in which a teacher words, orders and saves a lesson."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QDockWidget, QLayout, QTabWidget, QToolButton, QWidget

from regression_studio.gui.lessons.author import Author
from regression_studio.gui.lessons.controls_form import ControlsForm
from regression_studio.gui.lessons.fields import Line, Prose, figure_picker
from regression_studio.gui.lessons.goal_form import GoalForm
from regression_studio.gui.lessons.guess_form import GuessForm
from regression_studio.gui.lessons.prose import typeset_ahead
from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import boxed, column, row, scrolling
from regression_studio.gui.widgets.text import add_menu, button, describe, label, tick, tool
from regression_studio.lessons.course import texts_of
from regression_studio.lessons.figures import fill
from regression_studio.lessons.lesson import MAX_RECAP, MAX_TEXT, Lesson, Step
from regression_studio.lessons.names import built_in
from regression_studio.lessons.review import Review, Reviewer
from regression_studio.text.phrases import shorten

_HINT = "Set the window up as the class should see it, then add it as a step."
_TEXT_HINT = "Two or three sentences. \n**bold**  $\\theta_1$  {cost}\n- a list"
_ADD_TIP = "Capture the window as a new step, after this one."
_UPDATE_TIP = "Capture the window in this step. Its words, guess, goal and controls stay."
_SHOW_TIP = "Set the window up as this step. Your own work is back when you close the editor."
_MARKUP_TIP = "Read bold, lists and formulas in the text. A version 1 lesson begins without."
_WIDTH = 22.5
_REVIEW_AFTER_MILLISECONDS = 300
_MOST_WARNINGS = 2


class LessonEditor(QDockWidget):
    closed = Signal()

    def __init__(self, session: Session, docks: Docks, author: Author) -> None:
        super().__init__("Lesson", docks.window)
        self._session, self._docks, self._author = session, docks, author
        self._reviewer = Reviewer()
        self.setObjectName("lessonEditor")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setTitleBarWidget(QWidget())
        self._needing_a_step: list[QWidget] = []
        self._forms = GuessForm(author), GoalForm(author), ControlsForm(author)
        self._warnings = label(role="mistake", wrap=True, name="draftWarnings")
        self._status = label(role="small", wrap=True, name="draftStatus")
        parts = self._steps(), self._pages(), self._warnings, self._status, self._files()
        self._page = boxed(column(*parts, margin=6))
        self.setWidget(self._page)
        self._keep_room()
        session.theme.changed.connect(self._keep_room)
        self._soon = QTimer(self, singleShot=True, interval=_REVIEW_AFTER_MILLISECONDS)
        self._soon.timeout.connect(self._review)
        self._warnings.hide()
        self.hide()
        docks.data.dockLocationChanged.connect(lambda: QTimer.singleShot(0, self, self._follow))
        session.shared.projecting.changed.connect(self._follow_projector)
        author.changed.connect(self._refresh)
        # A step that speaks of the table brings that tab forward.
        author.taking_window.connect(lambda: QTimer.singleShot(0, self, self.raise_))
        self._refresh()

    def begin_writing(self) -> None:
        if self.isHidden():
            self._place()
        self.raise_()
        if self._author.step:
            self._title.setFocus()

    def add_step(self) -> None:
        self._author.add()
        self._tabs.setCurrentIndex(0)
        self.begin_writing()

    def _place(self) -> None:
        """As a tab with the data, which leaves the plots and, if there is room, the settings."""
        window, data = self._docks.window, self._docks.data
        window.setTabPosition(Qt.DockWidgetArea.LeftDockWidgetArea, QTabWidget.TabPosition.North)
        window.addDockWidget(window.dockWidgetArea(data), self)
        window.tabifyDockWidget(data, self)
        self.show()
        self.raise_()
        QTimer.singleShot(0, self, self.raise_)  # the tabs are made by the next layout

    def _follow(self) -> None:
        if not self.isHidden():
            self._place()

    def _keep_room(self) -> None:
        self._page.setMinimumWidth(self._session.theme.pixels(_WIDTH))

    def _follow_projector(self) -> None:
        if self._session.shared.projecting.value:
            self.hide()  # leaving it restores the panes
        elif not self.isHidden():  # one that was opened meanwhile is as wide as large type needs
            QTimer.singleShot(0, self, self._narrow)

    def _narrow(self) -> None:
        width = self._page.minimumWidth()
        self._docks.window.resizeDocks([self], [width], Qt.Orientation.Horizontal)

    def _close(self) -> None:
        self.hide()
        self._docks.reset_widths()
        self.closed.emit()

    def _steps(self) -> QLayout:
        author = self._author
        self._list = describe(Choice(), "draftSteps", "The lesson’s steps")
        self._list.chosen.connect(author.select)
        order = tool("⋯", "draftOrder", "Move or remove the step")
        _offer(order, "Move &earlier", partial(author.move, -1), "draftUp")
        _offer(order, "Move &later", partial(author.move, 1), "draftDown")
        _offer(order, "&Remove", author.remove, "draftRemove")
        close = tool("✕", "draftClose", "Close the editor. The draft is kept.", action=self._close)
        self._needing_a_step += [self._list, order]
        top = row(self._list, order, close, spacing=4)
        top.setStretch(0, 1)
        add = describe(button("Add step", self.add_step, "fix"), "draftAdd", "Add a step", _ADD_TIP)
        update = self._button("Update", author.update, "draftUpdate", _UPDATE_TIP)
        show = self._button("Show", author.show_step, "draftShow", _SHOW_TIP)
        return column(top, row(add, update, show, spacing=4), spacing=4)

    def _pages(self) -> QWidget:
        self._tabs = describe(QTabWidget(documentMode=True), "draftPages", "Parts of the lesson")
        self._tabs.setToolTip("")
        self._tabs.tabBar().setDrawBase(False)
        self._tabs.setStyleSheet("QTabBar::tab { padding: 4px 5px; }")
        pages = self._words(), *self._forms, self._whole()
        for text, page in zip(("Words", "Guess", "Goal", "Controls", "Lesson"), pages, strict=True):
            layout = column(page, None)
            layout.setContentsMargins(0, 6, 2, 0)
            self._tabs.addTab(scrolling(layout), text)
        self._needing_a_step += pages[:-1]
        return self._tabs

    def _words(self) -> QWidget:
        revise = self._author.revise
        self._title = Line("draftStepTitle", "The step’s title", lambda text: revise(title=text))
        self._text = Prose("draftStepText", "Text", lambda t: revise(text=t), _TEXT_HINT, 5)
        hint = "Something to try"
        self._task = Prose("draftStepTask", hint, lambda text: revise(task=text), hint, 2)
        figures = figure_picker("draftFigure", "Quote a figure…", self._quote)
        return boxed(column(self._title, self._text, figures, self._task))

    def _quote(self, figure: str) -> None:
        self._text.edit.insertPlainText(f"{{{figure}}}")
        self._text.edit.setFocus()

    def _whole(self) -> QWidget:
        amend = self._author.amend
        self._lesson_title = Line("draftTitle", "The lesson’s title", lambda t: amend(title=t))
        self._summary = Line("draftSummary", "A sentence about it", lambda t: amend(summary=t))
        self._course = Line("draftCourse", "Its course", lambda text: amend(course=text))
        hint = f"The recap: a point on each line, up to {MAX_RECAP}"
        self._recap = Prose("draftRecap", "Recap", lambda t: amend(recap=_points(t)), hint, 5)
        self._markup = tick("Formatted text", "draftMarkup", _MARKUP_TIP)
        self._markup.clicked.connect(lambda on: amend(plain=not on))
        fields = self._lesson_title, self._summary, self._course, self._recap, self._markup
        return boxed(column(*fields))

    def _files(self) -> QLayout:
        author, files = self._author, tool("File ▾", "draftFiles", "Other lessons, and handouts")
        _offer(files, "&New lesson", author.start_anew, "draftNew")
        _offer(files, "&Edit a file…", author.ask_to_edit, "draftEdit")
        ours = files.menu().addMenu("One of the &app’s lessons")
        for name, path in built_in().items():
            ours.addAction(name.replace("-", " ").capitalize(), partial(author.edit, path))
        _offer(files, "&Handout…", partial(author.ask_to_print, False), "draftHandout")
        _offer(files, "&Teacher’s copy…", partial(author.ask_to_print, True), "draftAnswers")
        preview = self._button("Preview", author.preview, "draftPreview", "Take it from this step.")
        save = self._button("Save…", author.ask_to_save, "draftSave", "Save it as one file.")
        return row(files, None, preview, save, spacing=4)

    def _button(self, text: str, action: Callable[[], None], name: str, tip: str) -> QWidget:
        self._needing_a_step.append(widget := describe(button(text, action), name, text, tip))
        return widget

    def _refresh(self) -> None:
        author, lesson = self._author, self._author.lesson
        step = author.step or Step(data="")
        entries = [
            (f"{place + 1}. {shorten(each.title or each.text or each.data, 40)}", place)
            for place, each in enumerate(lesson.steps)
        ]
        with QSignalBlocker(self._list):
            self._list.offer_for(author.position, entries or [("No steps yet", -1)])
        for field, text in (
            (self._lesson_title, lesson.title),
            (self._summary, lesson.summary),
            (self._course, lesson.course),
            (self._title, step.title),
            (self._text, step.text),
            (self._task, step.task),
        ):
            field.show_text(text)
        if _points(self._recap.text) != lesson.recap:
            self._recap.show_text("\n".join(" ".join(point.split()) for point in lesson.recap))
        self._markup.setChecked(not lesson.plain)
        for form in self._forms:
            form.show_step(step)
        for widget in self._needing_a_step:
            widget.setEnabled(bool(lesson.steps))
        self._status.setText(author.status or ("" if lesson.steps else _HINT))
        self._status.setVisible(bool(self._status.text()))
        self._session.jobs.cancel(self)
        self._soon.start()

    def _review(self) -> None:
        lesson, step = self._author.lesson, self._author.step

        def work() -> Review:
            typeset_ahead([*(texts_of(step) if step else ()), *lesson.recap])
            return self._reviewer.review(lesson, step) if step else Review((), {})

        self._session.jobs.request(self, work, partial(self._show_review, lesson), slow=True)

    def _show_review(self, lesson: Lesson, review: Review) -> None:
        fields, theme = (self._text, self._task, self._forms[0].question), self._session.theme
        for field in fields:
            worded = fill(field.text, review.quoted.get, plain=lesson.plain)
            field.preview(worded, theme, plain=lesson.plain)
        recap = "\n".join(f"- {point}" for point in lesson.recap)
        self._recap.preview(recap, theme, plain=lesson.plain)
        warnings = list(review.warnings)
        if any(len(field.edit.toPlainText()) > MAX_TEXT for field in (*fields, self._recap)):
            warnings.insert(0, f"Only the first {MAX_TEXT:,} characters of a text are kept.")
        if len([line for line in self._recap.text.splitlines() if line.strip()]) > MAX_RECAP:
            warnings.insert(0, f"Only the first {MAX_RECAP} points of the recap are kept.")
        self._warnings.setText("\n".join(shorten(w, 200) for w in warnings[:_MOST_WARNINGS]))
        self._warnings.setVisible(bool(warnings))


def _offer(opener: QToolButton, text: str, action: Callable[[], None], name: str) -> None:
    (opener.menu() or add_menu(opener)).addAction(text, action).setObjectName(name)


def _points(text: str) -> tuple[str, ...]:
    points = (line.strip().removeprefix("- ") for line in text.splitlines())
    return tuple(filter(None, points))[:MAX_RECAP]
