"""Opens files in the background. The document is replaced only once the file proves usable."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from regression_studio.data.missing_codes import answered_like
from regression_studio.data.options import GUESS, ReadOptions
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.files import Stamp, stamp_of
from regression_studio.gui.session.editor import warmed
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.worker import Task, Worker
from regression_studio.gui.widgets.offers import Offer
from regression_studio.lessons.names import is_lesson_file
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

if TYPE_CHECKING:
    from regression_studio.study.saved import SavedDocument


@dataclass(frozen=True)
class _Loaded:
    saved: "SavedDocument"
    run: Run | None
    is_study: bool
    stamp: Stamp | None


class Opener(QObject):
    opened = Signal(Path)
    failed = Signal(Path)
    options_wanted = Signal(Path, ReadOptions)
    lesson_wanted = Signal(Path)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._worker = Worker(self)  # its own, so that a file never waits behind a sweep
        session.enlist(self._worker)
        self._worker.activity_changed.connect(self._announce)

    def open(self, path: Path, options: ReadOptions = GUESS) -> None:
        """The table that is open, read again with other options, keeps its answers and settings."""
        if is_lesson_file(path):
            self.lesson_wanted.emit(path)
            return
        source = self._session.document.state.source
        again = source is not None and source[0] == path and source[1] != options
        work = partial(_load, path, options, self._session.study if again else None)
        done, failed = partial(self._adopt, path, options), partial(self._refuse, path, options)
        self._worker.submit(Task("open", work, done, failed, doing=f"Reading {path.name}"))

    def options_offer(
        self, path: Path, options: ReadOptions, text: str = "Import options…"
    ) -> Offer:
        return text, partial(self.options_wanted.emit, path, options)

    def _announce(self) -> None:
        self._session.shared.opening.set(bool(self._worker.tasks))

    def _adopt(self, path: Path, options: ReadOptions, loaded: _Loaded) -> None:
        session = self._session
        if not session.may_discard(partial(self._adopt, path, options, loaded)):
            return
        if loaded.run is not None:
            session.fitter.reuse(loaded.run)
        session.document.open(loaded.saved.study, loaded.saved.pins, path)
        state = session.document.state
        if loaded.is_study:
            session.states.set_all(loaded.saved.views)
            state.stamp, state.partial = loaded.stamp, bool(loaded.saved.left_out)
        else:
            state.source = path, options
        sheet_count = len(loaded.saved.study.table.sheets)
        if sheet_count > 1 and options.sheet is None and not session.messages.current:
            offer = self.options_offer(path, options, "Choose a sheet…")
            session.messages.show(f"This workbook has {sheet_count} sheets.", [offer])
        if state.partial:
            session.messages.show(" ".join(loaded.saved.left_out[:3]), lasting=True)
        self.opened.emit(path)

    def _refuse(self, path: Path, options: ReadOptions, error: Exception) -> None:
        from regression_studio.study.saved import is_saved

        may_help = path.is_file() and not is_saved(path)
        offers = [self.options_offer(path, options)] if may_help else []
        if isinstance(error, InputError) and error.setting == "row_names":
            offers[:0] = [
                (text, partial(self.open, path, replace(options, row_names=answer)))
                for text, answer in (("Row names", True), ("Last column unnamed", False))
            ]
        self._session.messages.report(error, offers)
        self.failed.emit(path)


def _load(path: Path, options: ReadOptions, before: Study | None) -> _Loaded:
    from regression_studio.study.saved import SavedDocument, is_saved, open_document

    stamp = stamp_of(path)  # first, so that a change made meanwhile shows
    saved, is_study = open_document(path, options), is_saved(path)
    if before is not None:
        table = answered_like(saved.study.table, before.table.answers)
        settings = before.settings.replace(excluded=())  # Row numbers may have moved.
        alike = before.table.names == table.names
        saved = SavedDocument(Study(table, settings if alike else saved.study.settings))
    study, run = warmed(saved.study), None
    try:
        run = Run(study, None)
    except InputError as error:
        # Options were chosen with the preview in sight, so that table is wanted as it is.
        wanted = is_study or options != GUESS or study.settings != Settings()
        if not (wanted or error.row is not None or _another_choice_may_fit(study.table)):
            raise
    return _Loaded(saved, run, is_study, stamp)


def _another_choice_may_fit(table: Table) -> bool:
    filled = [column for column in table.columns if table.row_count - column.gap_count > 1]
    return len(filled) > 1 and any(column.kind != "text" for column in filled)
