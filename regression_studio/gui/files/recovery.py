"""Keeps a copy of unsaved work on the disk, so that it can be offered back after a crash.

Each copy has a lock file. The system frees a lock when its program dies, so a copy whose lock
can be taken belongs to no window that is still running.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from regression_studio.errors import InputError
from regression_studio.gui.preferences import app_folder
from regression_studio.gui.session.document import Content, DocumentState
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.worker import Task, Worker
from regression_studio.study.study import STUDY_SUFFIX
from regression_studio.study.view_states import ViewStates

_SHORTEST_WAIT_MILLISECONDS = 500
_CELLS_PER_MILLISECOND_OF_WAIT = 2000


@dataclass(eq=False)
class Copy:
    path: Path
    lock: QLockFile
    written: Content | None = None

    @staticmethod
    def claim(path: Path) -> "Copy | None":
        """None if a running window has it."""
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)
        return Copy(path, lock) if lock.tryLock(0) else None

    def delete(self) -> None:
        with suppress(OSError):
            for path in (self.path, *self.path.parent.glob(f".{self.path.name}.*.tmp")):
                path.unlink(missing_ok=True)
        self.lock.unlock()


def recovery_folder() -> Path:
    return app_folder() / "recovery"


def abandoned_copies() -> list[Path]:
    """The newest first."""
    found = []
    for path in {file.with_suffix(STUDY_SUFFIX) for file in recovery_folder().glob("[!.]*")}:
        if copy := Copy.claim(path):
            try:
                found.append((path.stat().st_mtime, path))
            except FileNotFoundError:  # the crash came before the first copy was complete
                copy.delete()
            copy.lock.unlock()
    return [path for _, path in sorted(found, reverse=True)]


def write(path: Path, content: Content, views: ViewStates) -> None:
    from regression_studio.study.saved import SavedDocument, save_document

    save_document(path, SavedDocument(content.study, content.pins, views=views))


class Autosave(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._copies: dict[int, Copy] = {}
        self._warned = False
        self.worker = Worker(self)  # not enlisted: it shows no progress, and Cancel spares it
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._keep_up)
        session.document.changed.connect(self._schedule)

    def adopt(self, copy: Copy, state: DocumentState) -> None:
        """Carry on with a recovered copy, so that the work is never without one."""
        copy.written = state.content
        self._copies[state.serial] = copy

    def stop(self) -> None:
        """The window is closing with the user's consent, so nothing is left to recover."""
        self._timer.stop()
        self.worker.close()
        while self._copies:
            self._copies.popitem()[1].delete()

    def _schedule(self) -> None:
        """Further edits do not put it off, or steady work would never be kept."""
        document = self._session.document
        if not self._timer.isActive() and (self._copies or document.unsaved):
            cells = document.study.table.row_count * len(document.study.table.columns)
            wait = _SHORTEST_WAIT_MILLISECONDS + cells // _CELLS_PER_MILLISECOND_OF_WAIT
            self._timer.start(min(wait, 30_000) if document.edited else 0)

    def _keep_up(self) -> None:
        if self.worker.tasks:
            self._timer.start(_SHORTEST_WAIT_MILLISECONDS)
            return
        unsaved = {state.serial: state.content for state in self._session.document.unsaved}
        for serial in self._copies.keys() - unsaved.keys():
            self._copies.pop(serial).delete()
        for serial, content in unsaved.items():
            copy = self._copies.get(serial) or self._new_copy(serial)
            if copy and copy.written is not content:
                copy.written = content
                work = partial(write, copy.path, content, self._session.states.all)
                failed = partial(self._fail, copy)
                self.worker.submit(Task(serial, work, lambda _: None, failed))

    def _new_copy(self, serial: int) -> Copy | None:
        with suppress(OSError):  # the lock then fails too
            recovery_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        if copy := Copy.claim(recovery_folder() / f"{secrets.token_hex(8)}{STUDY_SUFFIX}"):
            self._copies[serial] = copy
        else:
            self._warn(InputError(f"“{recovery_folder()}” could not be written."))
        return copy

    def _fail(self, copy: Copy, error: Exception) -> None:
        copy.written = None
        self._warn(error)

    def _warn(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            text = f"Your edits would not survive a crash, so save them yourself. {error}"
            self._session.messages.show(text, lasting=True)
