"""Keeps a Run in step with the document's Study, in a worker thread."""

import time
import weakref
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, QTimer, Signal

from regression_studio.explain.verdict import Verdict, verdict
from regression_studio.gui.session.playback import FRAME_MILLISECONDS
from regression_studio.gui.session.worker import Task, Worker
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

# While a slider is dragged, each fit is superseded at once. It gets this long to set up, and then
# to take steps, so that the plots keep moving.
_SETUP_GRACE_SECONDS = 0.4
_STEPS_GRACE_SECONDS = 0.04
_SLOW_RUN_SECONDS = 0.1


@dataclass(eq=False)
class Attempt:
    """One Study on its way through the worker, which fills in the rest as it goes."""

    study: Study
    chosen: Settings | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    run: Run | None = None
    verdict: Verdict | None = None
    error: Exception | None = None
    cancelled: bool = False


class Fitter(QObject):
    showable = Signal(Attempt)
    """Its run has finished, or is slow enough to be drawn as it goes."""
    grew = Signal()
    failed = Signal(Attempt)
    cancelled = Signal(Attempt)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.latest: Attempt | None = None
        self._attempts: dict[Task, Attempt] = {}
        self._previous: Run | None = None
        self._ready: Run | None = None
        self._drawn: Attempt | None = None
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS)
        self._timer.timeout.connect(self._look_in)

    def reuse(self, run: Run) -> None:
        """Start the next fit from the work already done for this run."""
        self._previous = self._ready = run

    def fit(self, study: Study) -> None:
        if self.latest and self.latest.study.table.row_count != study.table.row_count:
            self.worker.cancel("fit")  # no grace: its result would be of other data
        attempt = self.latest = Attempt(study)
        task: Task = Task(
            "fit",
            work=lambda: self._solve(attempt, itself),
            done=lambda _: self._show(attempt),
            failed=lambda error: self._fail(attempt, error),
            abandoned=lambda: self._abandon(attempt),
            grace=_SETUP_GRACE_SECONDS,
            doing="Fitting",
        )
        # A cycle would keep this study's columns in memory until a full collection.
        itself: Task = weakref.proxy(task)
        self._attempts = {known: self._attempts[known] for known in self.worker.tasks}
        self._attempts[task] = attempt
        self.worker.submit(task)
        if not self._timer.isActive():
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def _solve(self, attempt: Attempt, task: Task) -> None:
        """This alone runs in the worker."""
        study, previous = attempt.study, self._previous
        attempt.chosen = study.chosen
        attempt.left_out = study.left_out_by_default
        if previous is not None and previous.study is study and previous is self._ready:
            run, self._ready = previous, None
        else:
            run = self._previous = Run(study, previous)
        attempt.run = run
        task.grace = time.perf_counter() - task.started + _STEPS_GRACE_SECONDS
        attempt.verdict = verdict(run.complete())

    def _look_in(self) -> None:
        """A signal for each step would flood the window, so it looks in on the run instead."""
        tasks = self.worker.tasks
        started = [attempt for attempt in self._attempts.values() if attempt.run is not None]
        if not tasks:
            self._timer.stop()
            self._attempts.clear()
        elif started and started[-1] is self._drawn:
            self.grew.emit()
        elif started and not started[-1].verdict and self._is_slow(started[-1]):
            self._show(started[-1])

    def _is_slow(self, attempt: Attempt) -> bool:
        """A quick run is shown only when whole, which keeps the plots from flickering."""
        task = next(task for task, known in self._attempts.items() if known is attempt)
        waited = time.perf_counter() - task.started > _SLOW_RUN_SECONDS
        return waited or task.superseded

    def _show(self, attempt: Attempt) -> None:
        self._drawn = attempt
        self.showable.emit(attempt)

    def _fail(self, attempt: Attempt, error: Exception) -> None:
        attempt.error = error
        self.failed.emit(attempt)

    def _abandon(self, attempt: Attempt) -> None:
        # A copy, since the worker may write to the original until it notices.
        self.cancelled.emit(replace(attempt, cancelled=True))
