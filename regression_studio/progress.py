"""Lets whoever started a long calculation watch it and cancel it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a watcher to abandon the calculation."""


def checkpoint(task: str, fraction: float | None = None) -> None:
    """Report progress, every few milliseconds of work. The watcher may raise `Cancelled`."""
    if watcher := _watcher.get():
        watcher(task, fraction)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Send this thread's checkpoints to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def part_of(task: str, position: int, count: int) -> Iterator[None]:
    """Report the checkpoints within as those of one of a task's equal parts."""
    checkpoint(task, position / count)
    outer = _watcher.get() or (lambda *_: None)
    with watched_by(lambda _, fraction: outer(task, (position + (fraction or 0.0)) / count)):
        yield
