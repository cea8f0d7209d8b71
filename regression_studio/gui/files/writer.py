"""Writes files in the background. Closing the window waits for them, unless the user says not."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from regression_studio.files import check_destination
from regression_studio.gui.files.prompt import Button, ask
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.worker import Task, Worker

T = TypeVar("T")


class Writer(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._document = window, session.document
        self._worker = Worker(self)  # its own, since it waits for pictures that need the others
        self._question: QMessageBox | None = None
        self._worker.activity_changed.connect(self._close_if_done)
        session.enlist(self._worker)
        window.installEventFilter(self)

    def sparing_sources(self, path: Path, work: Callable[[], T]) -> Callable[[], T]:
        """`work`, refused if `path` is a file that the user's work came from or is saved in."""
        sources = self._document.files

        def checked() -> T:
            check_destination(path, *sources)
            return work()

        return checked

    def submit(
        self,
        doing: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None],
        cancelled: Callable[[], None] | None = None,
    ) -> None:
        def fail(error: Exception) -> None:
            if self._question:  # the window stays, to say what went wrong
                self._question.reject()
            failed(error)

        self._worker.submit(Task(object(), work, done, fail, cancelled, doing=doing))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Close or not self._worker.tasks:
            return False
        event.ignore()
        if self._question is None:
            text = "A file is still being written. The window will close as soon as it is complete."
            buttons = {Button.Discard: "&Quit without it", Button.Cancel: "&Stay"}
            self._question = ask(self._window, text, buttons, self._answered, Button.Cancel)
        return True

    def _answered(self, answer: Button) -> None:
        self._question = None
        if answer == Button.Discard:
            self._worker.abandon()
            self._window.close()

    def _close_if_done(self) -> None:
        if self._question and not self._worker.tasks:
            self._question.reject()
            self._window.close()
