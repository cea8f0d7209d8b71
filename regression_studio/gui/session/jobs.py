"""Background calculations for views and features, which never hold up the fit."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from PySide6.QtCore import QObject

from regression_studio.gui.session.worker import Task, Worker

T = TypeVar("T")


class Jobs(QObject):
    """Slow jobs (sweeps, timings, exports) have their own thread, so drawing never waits."""

    def __init__(self, parent: QObject, report: Callable[[Exception], None]) -> None:
        super().__init__(parent)
        self._report = report
        self._quick, self._slow = Worker(self), Worker(self)
        self.workers = (self._quick, self._slow)

    def request(
        self,
        key: Hashable,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None] | None = None,
        *,
        slow: bool = False,
        cancelled: Callable[[], None] | None = None,
    ) -> None:
        """Run `work`, which must not touch Qt, in place of any job under the same key.

        `done` gets the result in the window's thread. Errors go to `failed`, or else to the
        message bar. `cancelled` is called if the user presses Cancel.
        """
        self.cancel(key)
        task = Task(key, work, done, failed or self._report, abandoned=cancelled)
        (self._slow if slow else self._quick).submit(task)

    def cancel(self, key: Hashable) -> None:
        for worker in self.workers:
            worker.cancel(key)
