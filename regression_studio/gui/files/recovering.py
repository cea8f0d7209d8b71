"""Autosaving edited data, and offering it back after a crash."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from regression_studio.gui.files.recovery import Autosave, Copy, abandoned_copies
from regression_studio.gui.session.editor import warmed
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import Menus

if TYPE_CHECKING:
    from regression_studio.study.saved import SavedDocument


class Recovering(QObject):
    def __init__(self, menus: Menus, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.autosave = Autosave(session, self)
        session.closing.connect(self.autosave.stop)
        self._action = menus.add(
            "File", "open", "Reco&ver unsaved work…", self.offer, name="recoverAction"
        )
        self.offer()

    def offer(self) -> None:
        copies = abandoned_copies()
        self._action.setVisible(bool(copies))
        if not copies:
            return
        when = time.strftime("%H:%M on %Y-%m-%d", time.localtime(copies[0].stat().st_mtime))
        text = f"The app stopped with unsaved edits, last kept at {when}."
        if len(copies) > 1:
            text += f" This is the newest of {len(copies)} such tables."
        offers = [
            ("Recover them", partial(self._recover, copies[0])),
            ("Delete them", partial(self._delete, copies[0])),
        ]
        self._session.messages.show(text, offers, lasting=True)

    def _recover(self, path: Path) -> None:
        done = partial(self._adopt, path)
        self._session.jobs.request(self, partial(_load, path), done, slow=True)

    def _adopt(self, path: Path, saved: "SavedDocument") -> None:
        session = self._session
        if not session.may_discard(partial(self._adopt, path, saved)):
            return
        copy = Copy.claim(path)
        session.messages.dismiss()
        session.document.open(saved.study, saved.pins, edited=True)
        session.states.set_all(saved.views)
        if copy:  # another window may have recovered it too
            self.autosave.adopt(copy, session.document.state)
        self.offer()

    def _delete(self, path: Path) -> None:
        if copy := Copy.claim(path):
            copy.delete()
        self._session.messages.dismiss()
        self.offer()


def _load(path: Path) -> "SavedDocument":
    from regression_studio.study.saved import load_document

    saved = load_document(path)
    warmed(saved.study)
    return saved
