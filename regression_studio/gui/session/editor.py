"""Edits to the data, made in order and, on a large table, away from the window's thread."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject

from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.gui.session.document import Document
from regression_studio.gui.session.messages import Messages
from regression_studio.gui.session.worker import Task, Worker
from regression_studio.study.study import Study

_SMALL_TABLE_CELLS = 50_000

Work = Callable[[Study], Study]


def is_small_table(table: Table) -> bool:
    """Whether a pass over every cell fits into a frame."""
    return table.row_count * len(table.columns) <= _SMALL_TABLE_CELLS


def warmed(study: Study) -> Study:
    """Work out now what the table's headers would otherwise stall the window for."""
    with suppress(InputError):  # the fit reports it
        for column in study.full_table.columns:
            _ = column.gap_count, column.extent
        _ = study.full_table.blank_rows, study.table.blank_rows
    return study


@dataclass(frozen=True, eq=False)
class _Edit:
    label: str
    work: Work
    then: Callable[[], object] | None
    shape: tuple[int, tuple[str, ...]]
    """Of the table that the user was looking at."""


class Editor(QObject):
    def __init__(self, document: Document, messages: Messages) -> None:
        super().__init__(document)
        self._document, self._messages = document, messages
        self._queue: deque[_Edit] = deque()
        self.worker = Worker(self)
        document.replaced.connect(self._forget)

    def apply(
        self,
        label: str,
        work: Work,
        then: Callable[[], object] | None = None,
        *,
        slow: bool | None = None,
    ) -> None:
        """Make `work`, which must not touch Qt, one undoable step, and `then` follow it.

        Unless told, work is `slow` on a large table. Bad input goes to the message bar.
        """
        study = self._document.study
        edit = _Edit(label, work, then, _shape(study.table))
        if self._queue or (not is_small_table(study.table) if slow is None else slow):
            self._queue.append(edit)
            self._start()
            self.worker.activity_changed.emit()
            return
        try:
            self._commit(edit, work(study))
        except InputError as error:
            self._messages.report(error)

    @property
    def undo_label(self) -> str | None:
        return self._queue[-1].label if self._queue else self._document.undo_label

    @property
    def redo_label(self) -> str | None:
        return None if self._queue else self._document.redo_label

    def undo(self) -> None:
        """An edit that is still under way is the latest, so it is the one to go."""
        if not self._queue:
            self._document.undo()
            return
        self._messages.show(f"“{self._queue.pop().label}” was stopped, and changed nothing.")
        if not self._queue:
            self.worker.abandon()
        self.worker.activity_changed.emit()

    def _start(self) -> None:
        if self.worker.tasks:
            return
        study = self._document.study
        while self._queue and self._queue[0].shape != _shape(study.table):
            label = self._queue.popleft().label
            self._messages.show(
                f"“{label}” was not done, since the table's rows or columns changed first.",
                lasting=True,
            )
        if self._queue:
            edit = self._queue[0]
            work, done = lambda: warmed(edit.work(study)), partial(self._finish, study)
            self.worker.submit(
                Task("edit", work, done, self._fail, self._queue.clear, doing=edit.label)
            )

    def _finish(self, before: Study, after: Study) -> None:
        # If the document moved on meanwhile, the edit stays first in line and is made afresh.
        if before is self._document.study:
            self._commit(self._queue.popleft(), after)
        self._start()

    def _fail(self, error: Exception) -> None:
        self._queue.popleft()
        self._messages.report(error)
        self._start()

    def _commit(self, edit: _Edit, study: Study) -> None:
        unchanged = study is self._document.study
        if (unchanged or self._document.edit(edit.label, study)) and edit.then:
            edit.then()

    def _forget(self) -> None:
        self.worker.cancel("edit")
        self._queue.clear()


def _shape(table: Table) -> tuple[int, tuple[str, ...]]:
    return table.row_count, table.names
