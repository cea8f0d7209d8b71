"""The record of a run's steps, which one thread may read while another adds to it."""

from array import array
from bisect import bisect_right

import numpy as np

from regression_studio.arrays import Floats, Ints

_UNTHINNED_VALUES = 1_000_000
_MOST_UNTHINNED_STEPS = 20_000


class History:
    """Every cost is kept. Points are too, until they would fill memory; then ever fewer are."""

    def __init__(self, size: int) -> None:
        self._unthinned = min(_MOST_UNTHINNED_STEPS, _UNTHINNED_VALUES // size)
        self._costs = array("d")
        self._kept: list[tuple[int, Floats]] = []
        self._next_kept = 0
        self._latest: tuple[int, Floats] = -1, np.empty(0)

    @property
    def last_step(self) -> int:
        """-1 until the start has been recorded."""
        return self._latest[0]

    @property
    def costs(self) -> Floats:
        return np.frombuffer(self._costs[: self.last_step + 1])

    def cost(self, step: int) -> float:
        return self._costs[step]

    def add(self, point: Floats, cost: float) -> None:
        step = len(self._costs)
        self._costs.append(cost)
        self._latest = entry = step, point
        if step == self._next_kept:
            self._kept.append(entry)
            self._next_kept += 1 + step // self._unthinned

    def at(self, step: int) -> tuple[int, Floats]:
        """The latest kept step that is not after this one, and its point."""
        latest = self._latest
        if step >= latest[0]:
            return latest
        return self._kept[bisect_right(self._kept, max(step, 0), key=lambda kept: kept[0]) - 1]

    def path(self) -> tuple[Ints, Floats]:
        latest = self._latest
        entries = [entry for entry in self._kept[:] if entry[0] < latest[0]] + [latest]
        steps, points = zip(*entries, strict=True)
        return np.array(steps), np.array(points)
