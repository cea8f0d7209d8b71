"""A thread that runs cancellable tasks one at a time; the newest under each key wins."""

import atexit
import sys
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject, Qt, QThread, Signal

from regression_studio.progress import Cancelled, watched_by

_SLICE_SECONDS = 0.008
_BREATH_SECONDS = 0.0003

# Qt aborts if a running QThread is destroyed, so each is kept here until it has been joined.
_threads: set["_Thread"] = set()


@dataclass(eq=False)
class Task:
    """`work` runs in the thread. `done` or `failed` then runs in the window's, unless cancelled."""

    key: Hashable
    work: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    abandoned: Callable[[], None] | None = None
    """Runs in the window's thread if the user cancels."""
    grace: float = 0.0
    """How long from its start the task may run on, and be delivered, once it is superseded."""
    doing: str = "Working"
    fraction: float | None = None
    started: float = 0.0
    superseded: bool = False
    cancelled: bool = False


class _Thread(QThread):
    task_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.lock = threading.Lock()
        self.waiting: dict[Hashable, Task] = {}
        self.current: Task | None = None
        self.ended: list[tuple[Task, Any, Exception | None]] = []
        self.draining = False
        self._last_breath = 0.0

    def run(self) -> None:
        while task := self._next():
            result, error = None, None
            try:
                with watched_by(self._checkpoint):
                    result = task.work()
            except Cancelled:
                task.cancelled = True
            except Exception as raised:
                error = raised
            with self.lock:
                self.ended.append((task, result, error))
                self.current = None
            self.task_ended.emit()

    def _next(self) -> Task | None:
        with self.lock:
            if not self.waiting:
                self.draining = False
                return None
            task = self.current = self.waiting.pop(next(iter(self.waiting)))
            task.started = self._last_breath = time.perf_counter()
            return task

    def _checkpoint(self, doing: str, fraction: float | None) -> None:
        task, now = self.current, time.perf_counter()
        assert task is not None
        if task.cancelled or (task.superseded and now - task.started > task.grace):
            raise Cancelled
        task.doing, task.fraction = doing, fraction
        if now - self._last_breath > _SLICE_SECONDS:
            time.sleep(_BREATH_SECONDS)  # a tight loop would otherwise starve painting
            self._last_breath = time.perf_counter()

    def tasks(self) -> list[Task]:
        with self.lock:
            running = [self.current] if self.current else []
            return [*(task for task, _, _ in self.ended), *running, *self.waiting.values()]

    def stop(self) -> None:
        for task in self.tasks():
            task.cancelled = True
        with self.lock:
            self.waiting.clear()
        self.wait()
        _threads.discard(self)


class Worker(QObject):
    """The thread runs only while there is work."""

    activity_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._closed = False
        self._thread = _Thread()
        self._thread.task_ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(self._thread.stop)  # a window can be deleted without closing

    @property
    def tasks(self) -> list[Task]:
        """What has been submitted and is neither delivered nor cancelled, oldest first."""
        return [task for task in self._thread.tasks() if not task.cancelled]

    def submit(self, task: Task) -> None:
        if self._closed:
            return
        thread = self._thread
        for older in thread.tasks():
            if older.key == task.key:
                older.superseded = True
                older.cancelled |= not older.grace
        with thread.lock:
            thread.waiting[task.key] = task
            idle, thread.draining = not thread.draining, True
        if idle:
            thread.wait()  # it may still be on its way out
            _threads.add(thread)
            thread.start()
        self.activity_changed.emit()

    def cancel(self, key: Hashable) -> None:
        with self._thread.lock:
            self._thread.waiting.pop(key, None)
        for task in self._thread.tasks():
            task.cancelled |= task.key == key

    def abandon(self) -> None:
        """Cancel every task on the user's behalf."""
        for task in self.tasks:
            self.cancel(task.key)
            if task.abandoned and not task.superseded:
                task.abandoned()
        self.activity_changed.emit()

    def close(self) -> None:
        """Cancel everything and join the thread."""
        self._closed = True
        self._thread.stop()

    def _deliver(self) -> None:
        with self._thread.lock:
            task, result, error = self._thread.ended.pop(0)
        if not task.cancelled:
            if error is None:
                task.done(result)
            elif not task.superseded:
                task.failed(error)
        self.activity_changed.emit()


@atexit.register
def _join_threads() -> None:
    for thread in list(_threads):
        thread.stop()


STACK_BYTES = 16 * 2**20
"""OpenBLAS's threaded LU overflows what a thread gets on macOS, or under `ulimit -s unlimited`."""


@cache
def prepare_for_threads() -> GarbageCollector:
    """Call from the window's thread. Only the first call has any effect."""
    sys.setswitchinterval(0.001)  # the default lets a busy worker hold up painting
    threading.stack_size(STACK_BYTES)
    # A collection that started in a worker would destroy Qt objects there, and crash.
    return GarbageCollector(interval=0.5)
