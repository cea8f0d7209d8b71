"""Opens files in the background. The document is replaced only once the file proves usable."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.gui.session import Session
from regression_studio.gui.worker import Task, Worker
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings

if TYPE_CHECKING:
    from regression_studio.data.options import ReadOptions
    from regression_studio.study.saved import SavedDocument


class Opener(QObject):
    opened = Signal(Path)
    failed = Signal(Path)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._worker = Worker(self)  # its own, so that a file never waits behind a sweep
        session.enlist(self._worker)

    def open(self, path: Path, options: "ReadOptions | None" = None) -> None:
        work = partial(_load, path, options)
        done, failed = partial(self._adopt, path), partial(self._refuse, path)
        self._worker.submit(Task("open", work, done, failed, doing=f"Reading {path.name}"))

    def _adopt(self, path: Path, loaded: tuple["SavedDocument", Run | None]) -> None:
        saved, run = loaded
        if not self._session.may_discard(partial(self._adopt, path, loaded)):
            return
        if run is not None:
            self._session.fitter.reuse(run)
        self._session.document.open(saved.study, tuple(saved.pins), path)
        self.opened.emit(path)

    def _refuse(self, path: Path, error: Exception) -> None:
        self._session.messages.report(error)
        self.failed.emit(path)


def _load(path: Path, options: "ReadOptions | None") -> tuple["SavedDocument", Run | None]:
    from regression_studio.data.options import ReadOptions
    from regression_studio.study.saved import open_document

    saved = open_document(path, options or ReadOptions())
    study = saved.study
    try:
        return saved, Run(study, None)
    except InputError as error:
        someones_work = study.settings != Settings() or path.suffix.lower() == ".regstudio"
        if someones_work or error.row is not None or _another_choice_may_fit(study.table):
            return saved, None
        raise


def _another_choice_may_fit(table: Table) -> bool:
    filled = [column for column in table.columns if table.row_count - column.gap_count > 1]
    return len(filled) > 1 and any(column.kind != "text" for column in filled)
