"""The record of a run's steps, which one thread may read while another adds to it."""

from array import array
from bisect import bisect_right

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.solvers.method import Step

_UNTHINNED_VALUES = 1_000_000
_MOST_UNTHINNED_STEPS = 20_000


class History:
    """Every cost is kept. Steps are too, until they would fill memory; then ever fewer are."""

    def __init__(self, start: Step) -> None:
        self._unthinned = min(_MOST_UNTHINNED_STEPS, _UNTHINNED_VALUES // len(start.theta))
        self._costs = array("d", [start.cost])
        self._latest = 0, start
        self._kept = [self._latest]
        self._next_kept = 1

    @property
    def last_step(self) -> int:
        return self._latest[0]

    @property
    def costs(self) -> Floats:
        return np.frombuffer(self._costs[: self.last_step + 1])

    def add(self, step: Step) -> None:
        number = len(self._costs)
        self._costs.append(step.cost)
        self._latest = entry = number, step
        if number == self._next_kept:
            self._kept.append(entry)
            self._next_kept += 1 + number // self._unthinned

    def at(self, number: int) -> tuple[int, Step]:
        """The latest kept step that is not after this one, with its number."""
        latest = self._latest
        if number >= latest[0]:
            return latest
        return self._kept[bisect_right(self._kept, max(number, 0), key=lambda kept: kept[0]) - 1]

    def path(self) -> tuple[Ints, Floats]:
        latest = self._latest
        entries = [entry for entry in self._kept[:] if entry[0] < latest[0]] + [latest]
        return np.array([n for n, _ in entries]), np.array([step.theta for _, step in entries])
