"""Works the real window, and clocks its frames and its stalls."""

import time
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from regression_studio.gui.launch import report_errors_in, show
from regression_studio.gui.main_window import MainWindow
from regression_studio.gui.session.worker import Worker
from regression_studio.gui.views.fitting.layers.fitted_curve import FittedCurve
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

_PULSE_MILLISECONDS = 4
_REST_SECONDS = 0.025
_PATIENCE_SECONDS = 600


@dataclass
class Timing:
    """Milliseconds from an action."""

    fit: float
    """To the first frame painted with the fit that it asked for."""
    settled: float
    """To the last frame that it caused in any view, or the end of its work."""
    stall: float
    """The longest that the window could not have answered meanwhile."""


class _Window(MainWindow):
    def __init__(self):
        self.frames = []
        """When each was on the screen, and the study whose finished fit was painted in it."""
        self._painted = None
        super().__init__()
        self.stage.view("fit").plot.viewport().installEventFilter(self)

    def event(self, event):
        painting = event.type() == QEvent.Type.UpdateRequest
        handled = super().event(event)
        if painting:
            self.frames.append((time.perf_counter(), self._painted))
            self._painted = None
        return handled

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            scene = self.stage.view("fit").scene
            self._painted = scene.run.study if scene and scene.run.finished else None
        return False


class Driver:
    def __init__(self):
        self.app = QApplication([])
        self.app.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        self.window = _Window()
        self.session, self.stage = self.window.session, self.window.stage
        self.session.playback.autoplay = False
        report_errors_in(self.window)
        self.window.resize(1366, 768)
        show(self.window)
        self._beats = []
        self._pulse = QTimer(interval=_PULSE_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.timeout.connect(self._beat)
        self._pulse.start()
        self.time(lambda: None)

    def __getitem__(self, name):
        found = self.window.findChild(QObject, name)
        assert found is not None and found.isEnabled(), f"{name} is missing or greyed"
        return found

    def show(self, table, **settings):
        return self.time(lambda: self.session.document.open(Study(table, Settings(**settings))))

    def time(self, action, rest=_REST_SECONDS):
        """`rest` is how long to wait for a late frame. Any error that the window shows fails."""
        self.window.frames, self._beats = [], []
        self._beat()
        began = time.perf_counter()
        action()
        self.wait_for(self.window.is_settled)
        ended = time.perf_counter()
        self.wait(rest)
        self.wait_for(self.window.is_settled)
        self._beat()
        messages = self.session.messages
        assert not messages.faults and not messages.refusals, messages.faults or messages.current
        frames, self.window.frames = self.window.frames, []
        ended = max([ended, *(at for at, _ in frames)])
        fitted = next((at for at, study in frames if study is self.session.study), ended)
        stall = float(np.diff(self._beats).max())
        return Timing(1000 * (fitted - began), 1000 * (ended - began), 1000 * stall)

    def wait(self, seconds, unless=lambda: False):
        until = time.perf_counter() + seconds
        self.wait_for(lambda: time.perf_counter() >= until or unless())

    def wait_for(self, condition):
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        while not condition():
            assert time.perf_counter() < deadline, "the window never settled"
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def name_file(self, path):
        """Answer the file dialog, once there is one."""
        self.wait_for(self._file_dialog)
        dialog = self._file_dialog()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def cancel(self):
        """Returns once the threads have really stopped."""
        self["cancelButton"].click()
        workers = self.window.findChildren(Worker)
        self.wait_for(lambda: not any(each._thread.isRunning() for each in workers))

    def drawn_curve(self):
        return self.stage.view("fit").layer(FittedCurve).curve.item.getData()

    def close(self):
        self.session.close()

    def _beat(self):
        self._beats.append(time.perf_counter())

    def _file_dialog(self):
        return next((box for box in self.window.findChildren(QFileDialog) if box.isVisible()), None)
