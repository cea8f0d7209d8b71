"""The user's work, and the one door through which it is changed, undone and redone."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakSet

import numpy as np
from PySide6.QtCore import QObject, Signal

from regression_studio.arrays import Ints
from regression_studio.data.options import ReadOptions
from regression_studio.errors import InputError
from regression_studio.files import Stamp
from regression_studio.study.study import Study

if TYPE_CHECKING:
    from regression_studio.study.pins import Pin

_UNDO_DEPTH = 200
_UNDO_BYTES = 256_000_000
_BYTES_PER_EXCLUDED_ROW = 40
# On a table that has never been saved, only these settings are work worth a prompt.
_DATA_SETTINGS = ("derived", "excluded", "excluded_where")


@dataclass(frozen=True, eq=False)
class Content:
    """What is saved and undone."""

    study: Study
    pins: tuple["Pin", ...] = ()


class Step(NamedTuple):
    """A way back or forward through the history."""

    label: str
    content: Content
    size: int
    """The bytes that it keeps alive."""


@dataclass(eq=False)
class DocumentState:
    """A document with its history. `Document.swap` sets one aside and brings it back."""

    content: Content
    path: Path | None = None
    saved: Content | None = None
    """The content as opened or last saved; None if its data exists nowhere else."""
    undo: list[Step] = field(default_factory=list)
    redo: list[Step] = field(default_factory=list)
    selection: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    source: tuple[Path, ReadOptions] | None = None
    """The file that the table was read from, and how."""
    stamp: Stamp | None = None
    """Of the saved study at `path`, when it was opened or last written. None for a plain table."""
    partial: bool = False
    """The file at `path` holds more than could be opened, so Save must not replace it unasked."""
    given_up: Content | None = None
    """What the user has agreed to lose."""
    serial: int = field(default_factory=count().__next__)
    """Tells it from every other without keeping it alive."""

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.content.study.table.name or "Untitled"

    @property
    def edited(self) -> bool:
        """Whether the data has changed since it was opened or saved; in a saved study, anything."""
        saved, study = self.saved, self.content.study
        if saved is None or saved.study.table is not study.table:
            return True
        changed = saved.study.settings.differences(study.settings)
        if self.stamp is None:
            return not changed.isdisjoint(_DATA_SETTINGS)
        return bool(changed) or saved.pins != self.content.pins


class Document(QObject):
    replaced = Signal()
    """Another document has taken this one's place. The signals below follow."""
    study_changed = Signal()
    pins_changed = Signal()
    selection_changed = Signal()
    changed = Signal()
    """Anything but the selection: also the path, the history and `edited`."""
    refused = Signal(InputError)

    def __init__(self, study: Study, parent: QObject | None = None) -> None:
        super().__init__(parent)
        content = Content(study)
        self._state = DocumentState(content, saved=content)
        self._merging: Hashable = None
        self._set_aside: WeakSet[DocumentState] = WeakSet()

    @property
    def state(self) -> DocumentState:
        return self._state

    @property
    def unsaved(self) -> list[DocumentState]:
        """Edited work: this document, and any that was swapped out and is still held."""
        aside = (state for state in self._set_aside if state.given_up is not state.content)
        return [state for state in (*aside, self._state) if state.edited]

    @property
    def study(self) -> Study:
        return self._state.content.study

    @property
    def pins(self) -> tuple["Pin", ...]:
        return self._state.content.pins

    @property
    def path(self) -> Path | None:
        return self._state.path

    @property
    def files(self) -> list[Path]:
        """What this document, and any that is set aside, was read from and is saved in."""
        states = (self._state, *self._set_aside)
        return [path for s in states for path in (s.path, s.source and s.source[0]) if path]

    @property
    def selection(self) -> Ints:
        """The selected rows of the table, in order, counted from 0."""
        return self._state.selection

    @property
    def edited(self) -> bool:
        return self._state.edited

    @property
    def undo_label(self) -> str | None:
        return self._state.undo[-1].label if self._state.undo else None

    @property
    def redo_label(self) -> str | None:
        return self._state.redo[-1].label if self._state.redo else None

    def edit(
        self,
        label: str,
        study: Study | None = None,
        *,
        pins: tuple["Pin", ...] | None = None,
        merge: Hashable = None,
    ) -> bool:
        """Make an undoable change. False if it was refused, which also shows a message.

        Successive edits with the same `merge` key are one step, until `end_merge`.
        """
        before = self._state.content
        after = Content(study or before.study, before.pins if pins is None else pins)
        try:
            after.study.settings.check()
        except InputError as error:
            self.refused.emit(error)
            return False
        undo = self._state.undo
        if undo and merge is not None and merge == self._merging:
            label, before, _ = undo.pop()
        undo.append(_step(label, before, after))
        _trim(undo)
        self._merging = merge
        self._state.redo.clear()
        self._show(after)
        return True

    def change(self, label: str, *, merge: Hashable = None, **changes: Any) -> bool:
        """Edit the settings. Setting what is already set makes no undo step."""
        study = self.study.changed(**changes)
        return study.settings == self.study.settings or self.edit(label, study, merge=merge)

    def end_merge(self) -> None:
        self._merging = None

    def undo(self) -> None:
        self._travel(self._state.undo, self._state.redo)

    def redo(self) -> None:
        self._travel(self._state.redo, self._state.undo)

    def retract(self, study: Study) -> None:
        """Go back to an earlier study, leaving no trace of the edits that could not be fitted."""
        undo = self._state.undo
        for position in reversed(range(len(undo))):
            if undo[position].content.study is study and undo[position].content.pins is self.pins:
                del undo[position:]
                self.end_merge()
                break
        self._show(Content(study, self.pins))

    def drop_start(self) -> None:
        """As part of the last edit, which has left the starting θ with other terms."""
        self._show(Content(self.study.with_settings(start=None), self.pins))

    def select(self, rows: Ints) -> None:
        if not np.array_equal(rows, self.selection):
            self._state.selection = rows
            self.selection_changed.emit()

    def open(
        self,
        study: Study,
        pins: tuple["Pin", ...] = (),
        path: Path | None = None,
        *,
        edited: bool = False,
    ) -> DocumentState:
        """Start afresh, with no history and without asking. Returns what was here."""
        content = Content(study, pins)
        return self.swap(DocumentState(content, path, None if edited else content))

    def swap(self, state: DocumentState) -> DocumentState:
        """Put `state` in place, history and all, and return the one it displaces."""
        old, self._state = self._state, state
        self._set_aside.add(old)
        self._set_aside.discard(state)
        self.end_merge()
        self.replaced.emit()
        self.study_changed.emit()
        self.pins_changed.emit()
        self.selection_changed.emit()
        self.changed.emit()
        return old

    def mark_saved(
        self, path: Path, stamp: Stamp | None, content: Content, state: DocumentState
    ) -> None:
        state.path, state.stamp, state.saved, state.partial = path, stamp, content, False
        self.changed.emit()

    def _travel(self, source: list[Step], sink: list[Step]) -> None:
        if source:
            label, content, _ = source.pop()
            sink.append(_step(label, self._state.content, content))
            self.end_merge()
            self._show(content)

    def _show(self, content: Content) -> None:
        before, self._state.content = self._state.content, content
        if content.study.table.row_count != before.study.table.row_count:
            self.select(np.empty(0, np.intp))
        if content.study is not before.study:
            self.study_changed.emit()
        if content.pins is not before.pins:
            self.pins_changed.emit()
        self.changed.emit()


def _step(label: str, kept: Content, shown: Content) -> Step:
    """Only what `kept` does not share with `shown` counts towards its size."""
    old, new = kept.study, shown.study
    columns = 0
    if old.table is not new.table:
        shared = {id(column.values) for column in new.table.columns}
        columns = sum(id(column.values) not in shared for column in old.table.columns)
    if old.table is not new.table or old.settings.derived != new.settings.derived:
        columns += len(old.settings.derived)
    size = columns * old.table.row_count * np.dtype(float).itemsize
    if old.settings.excluded is not new.settings.excluded:
        size += _BYTES_PER_EXCLUDED_ROW * len(old.settings.excluded)
    return Step(label, kept, size)


def _trim(undo: list[Step]) -> None:
    """Forget the oldest steps. The last one can be undone whatever its size."""
    del undo[:-_UNDO_DEPTH]
    size = sum(step.size for step in undo)
    while size > _UNDO_BYTES and len(undo) > 1:
        size -= undo.pop(0).size
