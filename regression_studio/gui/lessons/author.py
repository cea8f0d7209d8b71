"""The lesson being made. It is kept in the app's folder, so quitting never loses it.

Each window locks a draft of its own, as it does a recovery copy.
"""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from regression_studio.errors import InputError
from regression_studio.gui.exporting.exporter import Exporter
from regression_studio.gui.files.prompt import Button, ask
from regression_studio.gui.files.recovery import Copy
from regression_studio.gui.files.writer import Writer
from regression_studio.gui.lessons.chooser import ask_for_lesson_file
from regression_studio.gui.lessons.handout import export_handout
from regression_studio.gui.lessons.scenery import Scene, Scenery
from regression_studio.gui.preferences import app_folder, preferences
from regression_studio.gui.session.session import Session
from regression_studio.lessons import draft
from regression_studio.lessons.course import Course
from regression_studio.lessons.lesson import Lesson, Solution, Step
from regression_studio.lessons.names import SUFFIX
from regression_studio.lessons.storage import open_course, read_lesson, write_lesson
from regression_studio.study.saved import SavedDocument

T = TypeVar("T")
_KEEP_AFTER_MILLISECONDS = 1500


class Author(QObject):
    changed = Signal()
    taking_window = Signal()
    """A step is about to be shown, so any lesson being taken must end."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        scenery: Scenery,
        teach: Callable[[Course, int], None],
    ) -> None:
        super().__init__(window)
        self._window, self._scenery, self._teach = window, scenery, teach
        self._session, self._writer = session, Writer(window, session)
        self._exporter = Exporter(window, session)
        self.lesson, self.position, self.status = draft.EMPTY, -1, ""
        self._kept, self._unsaved = _new_draft(), False
        self._timer = QTimer(self, singleShot=True, interval=_KEEP_AFTER_MILLISECONDS)
        self._timer.timeout.connect(self._keep_in_background)
        self._touched, self._keeping = False, Lock()
        session.closing.connect(self._keep_on_closing)
        self._resume(_free_drafts())

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.position] if self.lesson.steps else None

    def select(self, position: int) -> None:
        if position >= 0:
            self.position = position
            self.status = ""
            self.changed.emit()
            self.show_step()

    def show_step(self) -> None:
        if step := self.step:
            work = partial(Course, draft.alone(self.lesson, step))
            self._request("show", work, partial(self._put_on, step))

    def _put_on(self, step: Step, course: Course) -> None:
        self.taking_window.emit()
        scene = Scene(step.views, step.enlarge, step.options, step.zoom)
        self._scenery.put_on(course.study(step), course.pinned(step), scene, step.frame)

    def add(self) -> None:
        """The new step follows the selected one."""
        self._capture(self.position + 1, play=self._session.playback.playing)

    def update(self) -> None:
        before, position = self.lesson, self.position
        if self.step and self._capture(position, update=True, play=self.step.play):
            self._offer_undo(
                f"Step {position + 1} now shows the window as it is.", before, position
            )

    def _capture(self, position: int, **fields: Any) -> bool:
        session, scenery = self._session, self._scenery
        document = SavedDocument(session.study, session.document.pins)
        fields |= scenery.capture()._asdict()
        fields["frame"] = None if session.playback.playing else scenery.paused_frame()
        try:
            self._change(draft.with_capture(self.lesson, position, document, **fields), position)
        except InputError as error:
            self._report(error)
            return False
        return True

    def capture_guess(self) -> None:
        if self._has_steps_data() and self.step and (guess := self.step.guess):
            scene, frame = self._scenery.capture(), self._scenery.paused_frame()
            shown = {"frame": frame, "views": scene.views, "options": scene.options}
            self.revise(guess=replace(guess, before=self._session.study.settings, **shown))
            self._tell("The class will see this while it thinks.")

    def capture_solution(self) -> None:
        if self._has_steps_data() and (step := self.step):
            options, frame = self._session.states.all, self._scenery.paused_frame()
            settings = self._session.study.settings
            changed = None if options == step.options else options
            self.revise(solution=Solution(settings=settings, frame=frame, options=changed))

    def _has_steps_data(self) -> bool:
        with suppress(InputError):  # a table too large to be any step's
            if self.step and draft.shows(self.lesson, self.step, self._session.study.table):
                return True
        self._tell("The window has other data than this step. Press Show, and begin from there.")
        return False

    def _offer_undo(self, text: str, lesson: Lesson, position: int) -> None:
        """Only until the next change, which going back would lose."""
        after, messages = self.lesson, self._session.messages

        def undo() -> None:
            messages.dismiss()
            if self.lesson is after:
                self._change(lesson, position)
                self.show_step()
            else:
                self._tell("That cannot be undone, since the lesson has been changed again.")

        messages.show(text, [("Undo", undo)])

    def _tell(self, status: str) -> None:
        self.status = status
        self.changed.emit()

    def amend(self, **fields: Any) -> None:
        self._change(replace(self.lesson, **fields), self.position)

    def revise(self, **fields: Any) -> None:
        steps = list(self.lesson.steps)
        steps[self.position] = replace(steps[self.position], **fields)
        self._reorder(steps, self.position)

    def ask_first(self, on: bool) -> None:
        self.revise(guess=draft.blank_guess(self.lesson, self.position) if on else None)

    def move(self, by: int) -> None:
        steps, to = list(self.lesson.steps), self.position + by
        if 0 <= to < len(steps):
            steps.insert(to, steps.pop(self.position))
            self._reorder(steps, to)

    def remove(self) -> None:
        before, position, steps = self.lesson, self.position, list(self.lesson.steps)
        del steps[position]
        self._reorder(steps, min(position, len(steps) - 1))
        self._offer_undo(f"Step {position + 1} was removed.", before, position)

    def preview(self) -> None:
        if self._is_complete():
            work, position = partial(Course, self.lesson), self.position
            self._request("preview", work, lambda course: self._teach(course, position))

    def start_anew(self) -> None:
        self._replace(draft.EMPTY)

    def ask_to_edit(self) -> None:
        ask_for_lesson_file(self._window, self.edit)

    def edit(self, path: Path) -> None:
        self._request("edit", lambda: open_course(path).lesson, self._replace)

    def ask_to_save(self) -> None:
        if self._is_complete():
            ask_for_lesson_file(self._window, self.save, save_as=self.lesson.title)

    def ask_to_print(self, answers: bool) -> None:
        if self._is_complete():
            what, then = "teacher’s copy" if answers else "handout", self.export_handout
            self._exporter.ask(what, ["html"], partial(then, answers=answers), self.lesson.title)

    def export_handout(self, path: Path, *, answers: bool) -> None:
        export_handout(self._exporter, self._session, self.lesson, path, answers=answers)

    def save(self, path: Path) -> None:
        lesson = self.lesson

        def saved(_: None) -> None:
            self._change(self.lesson, self.position, unsaved=self.lesson is not lesson)
            self._tell(f"Saved as “{path.name}”. Students open it like any other file.")

        work = self._writer.sparing_sources(path, partial(write_lesson, path, lesson))
        self._writer.submit(f"Saving {path.name}", work, saved, self._report)

    def _is_complete(self) -> bool:
        self._tell(draft.unfinished(self.lesson))
        return not self.status

    def _replace(self, lesson: Lesson) -> None:
        def adopt() -> None:
            self._change(lesson, 0 if lesson.steps else -1, unsaved=False)
            self.show_step()

        if not (self._unsaved and self.lesson.steps):
            adopt()
            return
        question = "The lesson you are making has not been saved. Discard it?"
        buttons = {Button.Discard: "&Discard", Button.Cancel: "Cancel"}
        ask(
            self._window,
            question,
            buttons,
            lambda b: adopt() if b == Button.Discard else None,
            Button.Cancel,
        )

    def _reorder(self, steps: Sequence[Step], position: int) -> None:
        self._change(draft.with_steps(self.lesson, steps), position)

    def _change(self, lesson: Lesson, position: int, *, unsaved: bool = True) -> None:
        self.lesson, self.position, self.status = lesson, position, ""
        self._unsaved, self._touched = unsaved, True
        self._timer.start()
        self.changed.emit()

    def _request(self, key: str, work: Callable[[], T], done: Callable[[T], None]) -> None:
        self._session.jobs.request((self, key), work, done, self._report, slow=True)

    def _report(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._tell(str(error))
        self._session.messages.report(error)

    def _keep_in_background(self) -> None:
        preferences().setValue(_unsaved_key(self._kept.path), self._unsaved)
        self._request("keep", self._keep, lambda _: None)

    def _keep_on_closing(self) -> None:
        self._timer.stop()
        if self._touched:
            preferences().setValue(_unsaved_key(self._kept.path), self._unsaved)
            self._keep()
        self._kept.lock.unlock()

    def _resume(self, drafts: Sequence[Path]) -> None:
        """Take up the first of these drafts, and offer the next if that is unsaved."""
        if not drafts or not (copy := Copy.claim(drafts[0])):
            return
        try:
            lesson = read_lesson(copy.path)
        except InputError as error:  # it stays as it is, and new work goes to another file
            self.status = str(error)
            copy.lock.unlock()
            return
        self._keep_on_closing()
        with self._keeping:
            self._kept, self.lesson, self._touched = copy, lesson, False
        self.position, self._unsaved = len(lesson.steps) - 1, _is_unsaved(copy.path)
        self.changed.emit()
        if any(map(_is_unsaved, drafts[1:])):
            text = "Another window left a second lesson draft, which has not been saved either."
            offer = "Switch to it", partial(self._switch, drafts[1:])
            self._session.messages.show(text, [offer], lasting=True)

    def _switch(self, drafts: Sequence[Path]) -> None:
        self._session.messages.dismiss()
        self._resume(drafts)

    def _keep(self) -> None:
        """From either thread. Whichever comes last writes the latest lesson."""
        with self._keeping:
            if self.lesson.steps:
                write_lesson(self._kept.path, self.lesson)
            else:
                self._kept.path.unlink(missing_ok=True)


def _free_drafts() -> list[Path]:
    """Those that no window has: the unsaved ones first, and of those the newest."""
    found = []
    for copy in filter(None, map(Copy.claim, app_folder().glob(f"draft*{SUFFIX}"))):
        with suppress(OSError):
            found.append((_is_unsaved(copy.path), copy.path.stat().st_mtime_ns, copy.path))
        copy.lock.unlock()
    return [path for *_, path in sorted(found, reverse=True)]


def _new_draft() -> Copy:
    with suppress(OSError):  # keeping the draft then fails, and says so
        app_folder().mkdir(parents=True, exist_ok=True)
    path = app_folder() / f"draft-{secrets.token_hex(4)}{SUFFIX}"
    return Copy.claim(path) or Copy(path, QLockFile(""))


def _unsaved_key(path: Path) -> str:
    return f"lessonDraftUnsaved{path.stem.removeprefix('draft')}"


def _is_unsaved(path: Path) -> bool:
    return bool(preferences().value(_unsaved_key(path), False, bool))
