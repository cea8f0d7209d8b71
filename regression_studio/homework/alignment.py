"""Finds which of our iterations a pasted cost history stands for."""

from collections.abc import Iterator, Sequence

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.homework.printed import Printed

_STRIDES = (1, 2, 5, 10, 20, 25, 50, 100, 150, 200, 250, 500, 1000, 2000, 5000, 10_000)


def align(theirs: Printed, costs: Floats, ends: Sequence[int]) -> tuple[Ints, int] | None:
    """The steps at which `costs` prints as `theirs`, and the first of `ends` that allows it.

    A loop may note J before or after its update, every time or every so often, and a student may
    paste the start, the end, or both.
    """
    count = len(theirs)
    if theirs.steps is not None:
        shifted = (theirs.steps + shift for shift in (0, 1, -1))
        return next(((steps, ends[0]) for steps in shifted if _fits(theirs, costs, steps)), None)
    if not theirs.fits(costs, slice(1)).any():  # as for nearly every replay
        return None
    for head_count in (count, count - 1, 0) if theirs.gap is None else (theirs.gap,):
        head = next((h for h in _heads(head_count, ends[0]) if _fits(theirs, costs, h)), None)
        if head is None:
            continue
        for end in ends:
            for last in (end, end - 1):
                tail = np.arange(last - (count - head_count), last) + 1
                if _fits(theirs, costs, tail, head_count):
                    return np.r_[head, tail], end
    return None


def likeliest_steps(theirs: Printed, costs: Floats, end: int) -> Ints:
    """Where to draw a history that matches nothing."""
    count = len(theirs)
    if theirs.steps is not None:
        misses = [_miss(theirs, costs, theirs.steps[0] + shift) for shift in (0, 1)]
        return theirs.steps + int(np.argmin(misses))
    if count == 1:
        return np.array([min((end, 0), key=lambda step: _miss(theirs, costs, step))])
    steps = np.arange(count) + min((0, 1), key=lambda step: _miss(theirs, costs, step))
    if theirs.gap is not None:
        steps[theirs.gap :] += max(end - steps[-1], 0)
    return steps


def _miss(theirs: Printed, costs: Floats, step: int) -> float:
    return float(abs(costs[min(step, len(costs) - 1)] - theirs.values[0]))


def _heads(count: int, end: int) -> Iterator[Ints]:
    if count < 2:
        yield from (np.arange(count), np.arange(count) + 1)
        return
    for stride in dict.fromkeys((*_STRIDES, max(end // count, 1), max(end // (count - 1), 1))):
        for first in dict.fromkeys((0, 1, stride, stride - 1)):
            yield first + stride * np.arange(count)


def _fits(theirs: Printed, costs: Floats, steps: Ints, first: int = 0) -> bool:
    """Whether the values from position `first` on are our costs at these steps."""
    if not len(steps):
        return True
    # One comparison settles nearly every case.
    if not 0 <= steps[0] < len(costs):
        return False
    if not abs(costs[steps[0]] - theirs.values[first]) <= theirs.margins[first]:
        return False
    if steps.min() < 0 or steps.max() >= len(costs):
        return False
    return bool(theirs.fits(costs[steps], slice(first, first + len(steps))).all())
