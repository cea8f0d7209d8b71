"""Save and Save as, and the question that is asked before edited data would be lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from regression_studio.files import Stamp, printable, stamp_of
from regression_studio.gui.files.opening import recent_files, remember_file
from regression_studio.gui.files.prompt import Button, ask
from regression_studio.gui.files.recovery import write
from regression_studio.gui.panes.table_view import DataTable
from regression_studio.gui.preferences import APP_NAME
from regression_studio.gui.session.document import Document, DocumentState
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.worker import Task, Worker
from regression_studio.gui.widgets.file_dialogs import ask_to_save
from regression_studio.gui.widgets.menus import Menus
from regression_studio.study.study import STUDY_SUFFIX
from regression_studio.text.phrases import shorten

Reply = Callable[[bool], None]
"""Told whether it went ahead. No dialog here blocks: each carries on from its answer."""


def _ignore(_: bool) -> None:
    pass


class Saving(QObject):
    def __init__(self, menus: Menus, session: Session, table: DataTable) -> None:
        super().__init__(menus.window)
        self._window, self._session = menus.window, session
        self._document, self._table = session.document, table
        _keep_title(menus.window, session.document)
        self._worker = Worker(self)
        self._session.enlist(self._worker)
        self._asking = self._agreed = False
        self._when_idle: list[Callable[[], object]] = []
        self._session.activity_changed.connect(self._check_idle)
        add, keys = partial(menus.add, "File", "save"), QKeySequence.StandardKey
        add("&Save", self.save, name="saveAction", shortcut=keys.Save)
        add("Save &as…", self.save_as, name="saveAsAction", shortcut="Ctrl+Shift+S")
        self._session.guards.append(self._guard)

    def save(self, state: DocumentState | None = None, reply: Reply = _ignore) -> None:
        """Only ever to a study file: a table that was opened is left as it is."""
        self._table.finish_typing()
        state = state or self._document.state
        path = state.path
        if self._is_busy():
            self._when_idle.append(partial(self.save, state, reply))
        elif path is None or path.suffix.lower() != STUDY_SUFFIX:
            self.save_as(state, reply)
        elif stamp_of(path) not in (state.stamp, None):
            question = (
                f"Another window or program has changed “{path.name}” since it was opened or "
                "saved here. Replacing it would lose those changes."
            )
            self._confirm(question, state, path, reply)
        elif state.partial:
            question = f"Replacing “{path.name}” would lose what was left out when it was opened."
            self._confirm(question, state, path, reply)
        else:
            self._write(state, path, reply)

    def save_as(self, state: DocumentState | None = None, reply: Reply = _ignore) -> None:
        self._table.finish_typing()
        state = state or self._document.state
        folder = next((path.parent for path in (state.path, *recent_files()) if path), Path.cwd())
        stem = printable(state.path.stem if state.path else Path(state.name).name)
        kinds, write_to = {STUDY_SUFFIX: "Studies"}, partial(self._write_chosen, state, reply=reply)
        dialog = ask_to_save(self._window, "Save the study", kinds, write_to, folder, stem=stem)
        dialog.rejected.connect(lambda: reply(False))

    def _write_chosen(self, state: DocumentState, chosen: Path, reply: Reply) -> None:
        """Picking data.csv saves data.csv.regstudio, which the dialog has not asked about."""
        if chosen.suffix.lower() == STUDY_SUFFIX:
            self._write(state, chosen, reply)
        elif not (path := chosen.with_name(chosen.name + STUDY_SUFFIX)).exists():
            self._write(state, path, reply)
        else:
            self._confirm(f"“{path.name}” already exists. Replace it?", state, path, reply)

    def _confirm(self, question: str, state: DocumentState, path: Path, reply: Reply) -> None:
        def answered(answer: Button) -> None:
            if answer == Button.Yes:
                self._write(state, path, reply)
            elif answer == Button.Save:
                self.save_as(state, reply)
            else:
                reply(False)

        buttons = {Button.Save: "Save &as…", Button.Yes: "&Replace", Button.Cancel: "Cancel"}
        ask(self._window, question, buttons, answered, Button.Save)

    def _write(self, state: DocumentState, path: Path, reply: Reply) -> None:
        content, views = state.content, self._session.states.all

        def work() -> Stamp | None:
            write(path, content, views)
            return stamp_of(path)

        def done(stamp: Stamp | None) -> None:
            self._document.mark_saved(path, stamp, content, state)
            remember_file(path)
            reply(True)

        def failed(error: Exception) -> None:
            self._session.messages.report(error, [("Save as…", partial(self.save_as, state))])
            reply(False)

        doing = f"Saving {path.name}"
        self._worker.submit(Task(object(), work, done, failed, partial(reply, False), doing=doing))

    def _guard(self) -> bool:
        self._table.finish_typing()
        if self._agreed or not (self._is_busy() or self._document.unsaved):
            return True
        if self._asking:
            return False
        self._asking = True
        if retry := self._session.retry:
            self._settle([], partial(self._conclude, retry))
            return False
        loop = QEventLoop()
        self._settle([], lambda agreed: loop.exit(int(agreed)))
        agreed = bool(loop.exec())
        self._asking = False
        return agreed

    def _conclude(self, retry: Callable[[], object], agreed: bool) -> None:
        self._asking, self._agreed = False, agreed
        try:
            if agreed:
                retry()
        finally:
            self._agreed = False

    def _settle(self, given_up: list[DocumentState], reply: Reply) -> None:
        """Wait for edits and saves under way, then ask about each piece of unsaved work."""
        if self._is_busy():
            self._when_idle.append(partial(self._settle, given_up, reply))
            return
        state = next((each for each in self._document.unsaved if each not in given_up), None)
        if state is None:
            for each in given_up:
                each.given_up = each.content
            reply(True)
            return

        def answered(answer: Button) -> None:
            if answer == Button.Save:
                self.save(state, lambda ok: self._settle(given_up, reply) if ok else reply(False))
            elif answer == Button.Discard:
                self._settle([*given_up, state], reply)
            else:
                reply(False)

        question = f"“{shorten(state.name, 60)}” has edits that are not saved. Save them first?"
        buttons = {Button.Save: "&Save", Button.Discard: "&Don't save", Button.Cancel: "Cancel"}
        ask(self._window, question, buttons, answered, Button.Save)

    def _is_busy(self) -> bool:
        return bool(self._worker.tasks or self._session.editor.worker.tasks)

    def _check_idle(self) -> None:
        while self._when_idle and not self._is_busy():
            self._when_idle.pop(0)()


def _keep_title(window: QWidget, document: Document) -> None:
    """The document's name, and a mark when it has unsaved edits."""

    def update() -> None:
        name = document.state.name
        window.setWindowTitle(f"{name.replace('[*]', '[*][*]')} [*]– {APP_NAME}")
        if document.edited != window.isWindowModified():  # Qt would tell the desktop each time
            window.setWindowModified(document.edited)

    document.changed.connect(update)
    update()
