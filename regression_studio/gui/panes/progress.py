"""Progress and Cancel, which appear only once work has gone on for a moment."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.text.phrases import shorten

_PATIENCE_SECONDS = 0.25


class Progress(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._doing = label(role="muted")
        self._doing.setMinimumWidth(1)  # or its words could push the window past the screen
        self._bar = describe(QProgressBar(), "progressBar", "Progress")
        self._bar.setTextVisible(False)
        self._bar.setMinimumWidth(40)
        self._bar.setMaximumWidth(110)
        cancel = describe(button("Cancel", session.cancel), "cancelButton", "Cancel the work")
        self.setLayout(row(self._doing, self._bar, cancel))
        self.hide()
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._update)
        session.activity_changed.connect(self._wake)
        # Windows holds a timer back while the window is busy, as it is when a slow run is drawn.
        session.playback.frame_changed.connect(self._update)

    def _wake(self) -> None:
        if not self.isHidden():
            self._update()
        elif not self._timer.isActive():
            self._timer.start()

    def _update(self) -> None:
        tasks, now = self._session.tasks, time.perf_counter()
        if not tasks:
            self._timer.stop()
        long = [task for task in tasks if task.started and now - task.started > _PATIENCE_SECONDS]
        self.setVisible(bool(long))
        if long:
            fraction = long[0].fraction
            self._doing.setText(shorten(long[0].doing))
            self._bar.setMaximum(0 if fraction is None else 1000)
            self._bar.setValue(round(1000 * (fraction or 0)))
