"""The Learn menu, and the invitation in the first window. The rest is loaded on first use."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QBoxLayout

from regression_studio.errors import InputError
from regression_studio.gui.files.opening import remember_file
from regression_studio.gui.lessons.invitation import Invitation
from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.session.opener import Opener
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import Menus
from regression_studio.lazy import lazy
from regression_studio.lessons.names import built_in

if TYPE_CHECKING:
    from regression_studio.gui.lessons.author import Author
    from regression_studio.gui.lessons.chooser import LessonChooser
    from regression_studio.gui.lessons.editor import LessonEditor
    from regression_studio.gui.lessons.player import Player
    from regression_studio.gui.lessons.scenery import Scenery
    from regression_studio.lessons.course import Course

_CAPTURE_TIP = "Capture the data, settings, pinned runs, views and paused frame in your lesson."


class Lessons(QObject):
    term_wanted = Signal(str)
    """A heading of the glossary, or nothing for its top."""

    def __init__(
        self,
        menus: Menus,
        session: Session,
        opener: Opener,
        stage: Stage,
        docks: Docks,
        slot: QBoxLayout,
    ) -> None:
        """The invitation and, at times, a lesson's panel go in `slot`."""
        super().__init__(menus.window)
        self._window, self._session, self._opener = menus.window, session, opener
        self._stage, self._docks, self._slot = stage, docks, slot
        self._path: Path | None = None
        self.keeps_progress, self._previewing = True, False
        add = partial(menus.add, "Learn")
        add("lessons", "&Lessons…", self.choose, name="lessonsAction", shortcut="Ctrl+L")
        add("lessons", "&Glossary", lambda: self.term_wanted.emit(""), name="glossaryAction")
        step = partial(add, "steps")
        self._during_a_lesson = [
            step("&Next step", self._forward, name="nextStep", shortcut="PgDown"),
            step("&Previous step", self._back, name="backStep", shortcut="PgUp"),
            step("Lea&ve the lesson", lambda: self.player.leave(), name="leaveLesson"),
        ]
        for action in self._during_a_lesson:
            action.setEnabled(False)
            action.setAutoRepeat(False)
        capture = "&Add this as a lesson step"
        step(capture, self._capture, name="addStep", shortcut="Ctrl+Shift+L", tip=_CAPTURE_TIP)
        step("&My lesson…", lambda: self.editor.begin_writing(), name="myLessonAction")
        invitation = self.invitation = Invitation(session, self._start_first, self.choose)
        slot.addWidget(invitation)
        session.shared.projecting.changed.connect(invitation.hide)
        opener.lesson_wanted.connect(self.open)

    @lazy
    def scenery(self) -> "Scenery":
        from regression_studio.gui.lessons.scenery import Scenery

        return Scenery(self._session, self._stage, self._docks)

    @lazy
    def player(self) -> "Player":
        from regression_studio.gui.lessons.panel import LessonPanel
        from regression_studio.gui.lessons.panel_place import PanelPlace
        from regression_studio.gui.lessons.player import Player

        session = self._session
        player = Player(session, self.scenery)
        panel = LessonPanel(player, session.theme, self._finish)
        panel.term_wanted.connect(self.term_wanted)
        PanelPlace(panel, player, self._window, self._slot, session.shared.projecting)
        player.changed.connect(self._enable_steps)
        player.changed.connect(self._end_preview)
        return player

    @lazy
    def chooser(self) -> "LessonChooser":
        from regression_studio.gui.lessons.chooser import LessonChooser

        return LessonChooser(self._window, self.open, self._ask_for_file)

    @lazy
    def author(self) -> "Author":
        from regression_studio.gui.lessons.author import Author

        author = Author(self._window, self._session, self.scenery, self._preview)
        author.taking_window.connect(self.player.leave)
        return author

    @lazy
    def editor(self) -> "LessonEditor":
        from regression_studio.gui.lessons.editor import LessonEditor

        editor = LessonEditor(self._session, self._docks, self.author)
        editor.closed.connect(lambda: self.player.course or self.scenery.give_back())
        return editor

    def open(self, path: Path, position: int | None = None, view: str | None = None) -> None:
        """Read the lesson in the background and begin it. Bad input ends in the message bar.

        A position of -1 is its last step, and None is where the learner left off.
        """
        done = partial(self._start, path, position=position, view=view)
        self._session.jobs.request("open lesson", partial(_read, path), done)

    def choose(self) -> None:
        self.chooser.show_fitted()

    def _start(
        self, path: Path | None, course: "Course", position: int | None, view: str | None = None
    ) -> None:
        count = len(course.lesson.steps)
        if position is not None and position >= count:
            refusal = f"There is no step {position + 1}: the last step of this lesson is {count}."
            self._session.messages.report(InputError(refusal))
            return
        self._path, self._previewing = path, path is None
        if path and path not in built_in().values():
            remember_file(path)
        remember = self.keeps_progress and path is not None
        self.player.start(course, position and position % count, remember=remember)
        if view:
            self._stage.show_only([view])

    def _start_first(self) -> None:
        self.open(next(iter(built_in().values())))

    def _preview(self, course: "Course", position: int) -> None:
        self.editor.hide()  # the window is as the class will see it
        self._start(None, course, position)

    def _end_preview(self) -> None:
        if self._previewing and self.player.course is None:
            self._previewing = False
            self.editor.begin_writing()

    def _neighbour(self, by: int) -> Path | None:
        """The lesson before or after this one, if it is one of the app's own."""
        from regression_studio.lessons.catalogue import catalogue

        paths = [entry.path for entry in catalogue()]
        place = paths.index(self._path) + by if self._path in paths else -1
        return paths[place] if 0 <= place < len(paths) else None

    def _forward(self) -> None:
        """A clicker carries on into the next lesson, so that a lecture never needs the mouse."""
        if self.player.at_end and (path := self._neighbour(1)):
            self.open(path, 0)
        else:
            self.player.forward()

    def _back(self) -> None:
        if (
            self.player.position == 0
            and not self.player.recapping
            and (path := self._neighbour(-1))
        ):
            self.open(path, -1)
        else:
            self.player.back()

    def _finish(self) -> None:
        """After one of our lessons, offer the next."""
        self.player.leave()
        if path := self._neighbour(1):
            self.chooser.select(path)
            self.choose()

    def _ask_for_file(self) -> None:
        from regression_studio.gui.lessons.chooser import ask_for_lesson_file

        ask_for_lesson_file(self._window, self._opener.open)

    def _capture(self) -> None:
        self.editor.add_step()

    def _enable_steps(self) -> None:
        for action in self._during_a_lesson:
            action.setEnabled(self.player.course is not None)


def _read(path: Path) -> "Course":
    from regression_studio.gui.lessons.prose import typeset_ahead
    from regression_studio.lessons.course import texts_of
    from regression_studio.lessons.storage import open_course

    course = open_course(path)
    if not (lesson := course.lesson).plain:
        typeset_ahead([*(text for step in lesson.steps for text in texts_of(step)), *lesson.recap])
    return course
