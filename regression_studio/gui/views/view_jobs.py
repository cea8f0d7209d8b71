"""One view's background jobs: dropped when they go stale, and reused when they do not."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from regression_studio.errors import InputError
from regression_studio.gui.session.jobs import Jobs


@dataclass(eq=False)
class _Job:
    inputs: object
    done: Callable[[Any], None]
    finished: bool = False
    result: Any = None


class ViewJobs:
    def __init__(
        self, jobs: Jobs, failed: Callable[[Exception], None], cancelled: Callable[[], None]
    ) -> None:
        self._jobs, self._failed, self._cancelled = jobs, failed, cancelled
        self._by_key: dict[str, _Job] = {}
        self._asked: set[str] = set()

    def request(
        self,
        key: str,
        work: Callable[[], Any],
        done: Callable[[Any], None],
        inputs: object,
        *,
        slow: bool = False,
        now: bool = False,
    ) -> None:
        self._asked.add(key)
        job = self._by_key.get(key)
        if job is not None and inputs is not None and job.inputs == inputs:
            job.done = done
            if job.finished:
                done(job.result)
            return
        new = self._by_key[key] = _Job(inputs, done)

        def finish(result: Any) -> None:
            new.finished, new.result = True, result
            new.done(result)

        def fail(error: Exception) -> None:
            self.drop(key)
            self._failed(error)

        def abandon() -> None:
            self.drop(key)
            self._cancelled()

        if not now:
            self._jobs.request((self, key), work, finish, fail, slow=slow, cancelled=abandon)
            return
        self._jobs.cancel((self, key))
        try:
            result = work()
        except InputError as error:
            fail(error)
        else:
            finish(result)

    def drop(self, key: str) -> None:
        self._jobs.cancel((self, key))
        self._by_key.pop(key, None)

    def drop_unfinished(self) -> bool:
        """True if there were any."""
        unfinished = [key for key, job in self._by_key.items() if not job.finished]
        for key in unfinished:
            self.drop(key)
        return bool(unfinished)

    @contextmanager
    def renewing(self) -> Iterator[None]:
        """Jobs that are not asked for again within this block are dropped."""
        self._asked.clear()
        try:
            yield
        finally:
            for key in self._by_key.keys() - self._asked:
                self.drop(key)
