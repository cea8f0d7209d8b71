"""Chooses which Frame of which Run the views show."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from regression_studio.study.replay import Replay
from regression_studio.study.run import Frame, Run

FRAME_MILLISECONDS = 16
_FIRST_STEPS_PER_SECOND = 1.5
_PACE_SECONDS = 5.0


class Playback(QObject):
    run_changed = Signal()
    """Another run, or none, is shown; or the shown one has finished. `frame` is already set."""
    frame_changed = Signal()
    """Another step of the same run is shown, or the run has grown."""
    state_changed = Signal()
    """`playing`, `held` or `in_suspense` has changed."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.run: Run | None = None
        self.frame: Frame | None = None
        self.step = 0
        self.speed = 1.0
        self.autoplay = True
        """False shows the last step even where a run was cued to play."""
        self.held = False
        self._latest: Run | None = None
        self._cue: tuple[int, bool, bool] | None = None
        self._following = True
        self._position = 0.0
        self._last_tick = 0.0
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def at_end(self) -> bool:
        """The frame shown is the last of a finished run."""
        return self.run is not None and self.run.finished and self.step >= self.run.last_step

    @property
    def in_suspense(self) -> bool:
        """How the run ends must not be told yet."""
        return self.held or isinstance(self.run, Replay)

    @property
    def _last_step(self) -> int:
        run = self.run.whole if isinstance(self.run, Replay) else self.run
        return run.last_step if run else 0

    def cue(self, step: int = 0, *, play: bool = True, suspense: bool = False) -> None:
        """Show the coming run from this step, not at its end. Call this after the edit.

        With `suspense`, `run` is a Replay until the last step has been shown.
        """
        self._cue = (step, play, suspense)

    def drop_cue(self) -> None:
        self._cue = None

    def show(self, run: Run | None, *, current: bool = True) -> None:
        """Take a run from the fitter. One that is not `current` leaves the cue for the next."""
        self._latest = run
        if self.held:
            return
        if isinstance(self.run, Replay) and self.run.whole is run:
            run = self.run
        if run is not self.run:
            self.pause()
            self._following = True
        self.run = run
        if run is not None and current and self._cue is not None:
            (self.step, play, suspense), self._cue = self._cue, None
            self._following = play and not self.autoplay
            if play and self.autoplay and (run.last_step or not run.finished):
                self.run = Replay(run) if suspense else run
                self._start()
        self._choose_frame()
        self.run_changed.emit()

    def grow(self) -> None:
        """The shown run may have taken more steps."""
        if self.run is not None and self.run is self._latest and not self.held:
            self._choose_frame()
            self.frame_changed.emit()

    def hold(self, held: bool) -> None:
        """Freeze the picture while settings change. Letting go shows the newest run."""
        self.held = held
        if held:
            self.pause()
        else:
            self.show(self._latest)
        self.state_changed.emit()

    def play(self) -> None:
        if self._last_step:
            self.seek(0 if self.step >= self._last_step else self.step)
            self._start()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.state_changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def seek(self, step: int) -> None:
        self.pause()
        if self.run is not None:
            self._following = step >= self._last_step
            self._go(max(step, 0))

    def step_by(self, steps: int) -> None:
        self.seek(self.step + steps)

    def to_end(self) -> None:
        self.seek(self._last_step)

    def _start(self) -> None:
        self._following = False
        self._position, self._last_tick = float(self.step), time.perf_counter()
        self._timer.start()
        self.state_changed.emit()

    def _tick(self) -> None:
        now, last_step = time.perf_counter(), self._last_step
        elapsed, self._last_tick = min(now - self._last_tick, 0.1), now
        # The pace grows with the step: the first few can be seen, yet any run takes seconds.
        rate = _FIRST_STEPS_PER_SECOND + self._position * math.log1p(last_step) / _PACE_SECONDS
        self._position += rate * elapsed * self.speed
        if last_step and self._position >= last_step:
            self.to_end()
        elif int(self._position) != self.step:
            self._go(int(self._position))

    def _go(self, step: int) -> None:
        self.step = step
        shown = self.run
        self._choose_frame()
        if self.run is shown:
            self.frame_changed.emit()
        else:
            self.run_changed.emit()
            self.state_changed.emit()

    def _choose_frame(self) -> None:
        if self.run is None:
            self.frame, self.step = None, 0
            return
        last_step = self._last_step
        self.step = last_step if self._following else min(self.step, last_step)
        if isinstance(self.run, Replay):
            self.run.reached = max(self.run.reached, self.step)
            if self._following:
                self.run = self.run.whole
        self.frame = self.run.frame(self.step)
