"""Save and Save as, and the question that is asked before edited data would be lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox

from regression_studio.gui.files.opening import recent_files, remember_file
from regression_studio.gui.files.recovery import write
from regression_studio.gui.preferences import APP_NAME
from regression_studio.gui.session.document import DocumentState
from regression_studio.gui.session.worker import Task, Worker
from regression_studio.gui.widgets.file_dialogs import ask_to_save
from regression_studio.study.study import STUDY_SUFFIX
from regression_studio.text.phrases import shorten

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

_Button = QMessageBox.StandardButton

Reply = Callable[[bool], None]
"""Told whether it went ahead. No dialog here blocks: each carries on from its answer."""


def _ignore(_: bool) -> None:
    pass


class Saving(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._document = window.session.document
        self._worker = Worker(self)
        self._session.enlist(self._worker)
        self._asking = self._agreed = False
        self._when_idle: list[Callable[[], object]] = []
        self._session.activity_changed.connect(self._check_idle)
        add, keys = partial(window.menus.add, "File", "save"), QKeySequence.StandardKey
        add("&Save", self.save, name="saveAction", shortcut=keys.Save)
        add("Save &as…", self.save_as, name="saveAsAction", shortcut="Ctrl+Shift+S")
        self._session.guards.append(self._guard)

    def save(self, state: DocumentState | None = None, reply: Reply = _ignore) -> None:
        """Only ever to a study file: a table that was opened is left as it is."""
        self._window.data_pane.table.finish_typing()
        state = state or self._document.state
        if self._session.editor.worker.tasks:
            self._when_idle.append(partial(self.save, state, reply))
        elif state.path is not None and state.path.suffix.lower() == STUDY_SUFFIX:
            self._write(state, state.path, reply)
        else:
            self.save_as(state, reply)

    def save_as(self, state: DocumentState | None = None, reply: Reply = _ignore) -> None:
        self._window.data_pane.table.finish_typing()
        state = state or self._document.state
        folder = next((path.parent for path in (state.path, *recent_files()) if path), Path.cwd())
        stem = state.path.stem if state.path else Path(state.name).name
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
            self._ask(
                f"“{path.name}” already exists. Replace it?",
                _Button.Yes | _Button.Cancel,
                lambda answer: (
                    self._write(state, path, reply) if answer == _Button.Yes else reply(False)
                ),
            )

    def _write(self, state: DocumentState, path: Path, reply: Reply) -> None:
        content = state.content

        def done(_: None) -> None:
            self._document.mark_saved(path, content, state)
            remember_file(path)
            reply(True)

        def failed(error: Exception) -> None:
            self._session.messages.report(error, [("Save as…", partial(self.save_as, state))])
            reply(False)

        work, doing = partial(write, path, content), f"Saving {path.name}"
        self._worker.submit(Task(object(), work, done, failed, partial(reply, False), doing=doing))

    def _guard(self) -> bool:
        self._window.data_pane.table.finish_typing()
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

        def answered(answer: _Button) -> None:
            if answer == _Button.Save:
                self.save(state, lambda ok: self._settle(given_up, reply) if ok else reply(False))
            elif answer == _Button.Discard:
                self._settle([*given_up, state], reply)
            else:
                reply(False)

        question = f"“{shorten(state.name, 60)}” has edits that are not saved. Save them first?"
        self._ask(question, _Button.Save | _Button.Discard | _Button.Cancel, answered)

    def _is_busy(self) -> bool:
        return bool(self._worker.tasks or self._session.editor.worker.tasks)

    def _check_idle(self) -> None:
        while self._when_idle and not self._is_busy():
            self._when_idle.pop(0)()

    def _ask(self, question: str, buttons: _Button, answered: Callable[[_Button], object]) -> None:
        box = QMessageBox(QMessageBox.Icon.Question, APP_NAME, question, buttons, self._window)
        box.setObjectName("savePrompt")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if discard := box.button(_Button.Discard):
            discard.setText("&Don't save")
            box.setDefaultButton(_Button.Save)
        box.finished.connect(lambda _: answered(box.standardButton(box.clickedButton())))
        box.open()
