"""What was found on the way to the fit, such as a singular XᵀX, each with its fixes."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from regression_studio.explain.notes import Note, notes
from regression_studio.gui.session.session import Session
from regression_studio.gui.styling import set_role
from regression_studio.gui.widgets.layout import clear, column, scrolling
from regression_studio.gui.widgets.offers import OfferButtons
from regression_studio.gui.widgets.text import label

_MOST_HEIGHT = 0.42


class NotesPane(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._notes: list[Note] = []
        self.setObjectName("notesPane")
        self._list = column(margin=10)
        self._area = scrolling(self._list)
        self.setLayout(column(self._area))
        self.hide()
        session.playback.run_changed.connect(self._request)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _request(self) -> None:
        run, jobs = self._session.run, self._session.jobs
        if run is not None and run.finished:
            jobs.request(self, partial(notes, run), self._show)
        else:
            jobs.cancel(self)
            self._show([])

    def _show(self, found: list[Note]) -> None:
        if found == self._notes:
            return
        self._notes = found
        clear(self._list)
        for note in found:
            self._list.addWidget(text := label(note.text, wrap=True))
            text.show()
            if note.fixes:
                self._list.addWidget(buttons := OfferButtons(stacked=True))
                buttons.offer(self._session.offers(note.fixes))
                buttons.show()
        self._list.addStretch()
        set_role(self, "notice" if any(note.important for note in found) else "card")
        self.setVisible(bool(found))
        self._fit_height()

    def _fit_height(self) -> None:
        if self._notes and (parent := self.parentWidget()):
            wanted = self._list.totalHeightForWidth(parent.width()) + 2
            self.setFixedHeight(min(wanted, round(_MOST_HEIGHT * parent.height())))
            self._area.resize(self.size())  # the layout misses a change made during a resize
