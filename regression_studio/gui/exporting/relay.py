"""Hands what only the window's thread can draw to an export in a worker."""

from collections.abc import Generator, Iterator
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer

from regression_studio.gui.session.session import Session
from regression_studio.progress import checkpoint

T = TypeVar("T")
Drawing = Generator[T | None, None, None]
"""Yields each picture, and None whenever it must wait for the event loop."""

_MOST_WAITING = 4
_TICK_MILLISECONDS = 10


def views_settled(session: Session) -> Generator[None, None, None]:
    """Waits until the views have been laid out and have the results of their jobs."""
    yield None
    while any(worker.tasks for worker in session.jobs.workers):
        yield None


class Relay(QObject, Generic[T]):
    """The window takes one step of the drawing per tick. The worker iterates over the results."""

    def __init__(self, parent: QObject, drawing: Drawing[T], doing: str, count: int = 0) -> None:
        super().__init__(parent)
        self._drawing, self._doing, self._count = drawing, doing, count
        self._queue: SimpleQueue[T | Exception] = SimpleQueue()
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS)
        self._timer.timeout.connect(self._advance)
        self._timer.start()

    def __iter__(self) -> Iterator[T]:
        received = 0
        while True:
            checkpoint(self._doing, received / self._count if self._count else None)
            try:
                item = self._queue.get(timeout=_TICK_MILLISECONDS / 1000)
            except Empty:
                continue
            if isinstance(item, StopIteration):
                return
            if isinstance(item, Exception):
                raise item
            received += 1
            yield item

    def close(self) -> None:
        self._timer.stop()
        self._drawing.close()

    def _advance(self) -> None:
        if self._queue.qsize() >= _MOST_WAITING:
            return
        try:
            item = next(self._drawing)
        except Exception as ending:  # the end, or an error for the worker to report
            self._timer.stop()
            self._queue.put(ending)
        else:
            if item is not None:
                self._queue.put(item)
