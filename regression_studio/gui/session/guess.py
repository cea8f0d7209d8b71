"""Holds the picture while the class guesses, then plays the answer over the previous run."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QAbstractSpinBox, QApplication

from regression_studio.gui.session.session import Session


class Guess(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._answer_due = False
        session.outcome_changed.connect(self._answer_if_due)
        session.document.replaced.connect(self._forget)
        session.document.study_changed.connect(self._drop_ghost)

    def toggle(self) -> None:
        if isinstance(box := QApplication.focusWidget(), QAbstractSpinBox):
            box.interpretText()  # a number typed without Enter counts
        if self._session.playback.held:
            self._answer_due = True
            self._answer_if_due()
        else:
            self._answer_due = False
            self._session.playback.hold(True)

    def _answer_if_due(self) -> None:
        """The picture stays held until the newest settings have something to show."""
        session, playback = self._session, self._session.playback
        if not (self._answer_due and playback.held and session.outcome.study is session.study):
            return
        self._answer_due = False
        before = session.frame
        if before is not None and before.run.study != session.study:
            session.shared.ghost.set(before)
            playback.cue(suspense=True)
        playback.hold(False)

    def _drop_ghost(self) -> None:
        if not self._session.playback.held:
            self._session.shared.ghost.set(None)

    def _forget(self) -> None:
        self._answer_due = False
        self._session.shared.ghost.set(None)
