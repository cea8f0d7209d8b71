"""Closes in on a minimum with as few Hessians as will do.

A pass over the rows for the Hessian costs several for the gradient alone. So a rough Hessian steers
for as long as that is the quicker way, corrected after each step as in BFGS.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.costs.sparse import exact_minimum
from regression_studio.design.design import Design
from regression_studio.families.family import Family
from regression_studio.solvers.newton import newton_direction

SAMPLE_GAIN, ROUGH_GAIN = 1e-3, 1e-18
"""Shares of J. The error in θ is about the root of the gain that is left."""
_FAR = 0.1
_LARGE_CELLS = 100_000
_RISE = 1e-9  # a share of J
_MARGIN = 10.0  # a forecast of the gain is no better than this


class Stage(NamedTuple):
    """A point on the way. Gains are shares of J."""

    point: Floats
    value: float
    gradient: Floats
    hessian: Floats
    is_exact: bool
    """Whether the Hessian is the point's own."""
    direction: Floats
    gain: float
    next_gain: float
    """What is expected to be left after the step."""

    @property
    def onward(self) -> Floats:
        return self.point - self.direction

    @property
    def onward_value(self) -> float:
        return self.value * (1 - self.gain / 2)


class Passes(NamedTuple):
    """One cost, by two kinds of pass over the rows."""

    full: Cost
    """It finds the Hessian with the gradient."""
    quick: Cost | None = None
    """Without the Hessian. None if the rows are too few for that to save time."""
    price: float = 0.0
    """How many quick passes a full one costs over and above one."""
    l1: Floats | None = None
    """The weight of each |θ|, which the gradient leaves out."""

    def direction(self, point: Floats, gradient: Floats, hessian: Floats) -> Floats:
        if self.l1 is None:
            return newton_direction(hessian, gradient)
        return point - exact_minimum(hessian, gradient, point, self.l1)


def hessian_price(design: Design, family: Family) -> float:
    """As measured, for `Passes`. It is 0 where the rows are too few for quick passes to pay."""
    terms, scores = design.term_count, family.score_count
    if len(design.data) * terms * scores <= _LARGE_CELLS:
        return 0.0
    return (1.3 + terms / 70) * math.sqrt(math.comb(scores, 2) or 1)


def approach(
    passes: Passes,
    point: Floats,
    goal: float,
    hessian: Floats | None = None,
    ceiling: float = math.inf,
    most_hessians: int = 12,
) -> Iterator[Stage]:
    """Damped steps, until too many Hessians are spent. One that should meet the `goal` is exact."""
    cost, quick = passes.full, passes.quick
    last, is_exact, spent = None, hessian is None or quick is None, 0
    while (spent := spent + is_exact) <= most_hessians:
        value, gradient = (quick if quick and not is_exact else cost).evaluate(point)
        if not value <= (last.value if last else ceiling) * (1 + _RISE):
            if last is None:
                return
            point, is_exact = (point + last.point) / 2, True
            continue
        if is_exact:
            hessian = cost.hessian(point)
        elif last:
            hessian = _corrected(last.hessian, point - last.point, gradient - last.gradient)
        assert hessian is not None
        direction = passes.direction(point, gradient, hessian)
        gain = abs(float(direction @ hessian @ direction)) / (value or 1.0)
        rate = gain / last.gain if last and last.gain and not is_exact else gain
        last = Stage(point, value, gradient, hessian, is_exact, direction, gain, gain * rate)
        yield last
        point = last.onward
        is_exact = quick is None or _needs_hessian(last.next_gain, rate, goal, passes.price)


def _needs_hessian(gain: float, rate: float, goal: float, price: float) -> bool:
    """Whether the goal is in reach, or is the fewest passes away if a Hessian is found now."""
    if gain * _MARGIN <= goal or not (rate < 1 and gain < _FAR):
        return True

    def steps(start: float, factor: float) -> float:
        return math.log(goal / _MARGIN / start) / math.log(factor)

    # A Hessian shrinks each later gain by a few times the gain where it was found.
    later = gain * rate
    now = price + steps(gain, 3 * gain)
    return now < min(steps(gain, rate), 1 + price + steps(later, 3 * later))


def _corrected(hessian: Floats, step: Floats, change: Floats) -> Floats:
    expected = hessian @ step
    bend, expected_bend = float(step @ change), float(step @ expected)
    if not (bend > 0 and expected_bend > 0):
        return hessian
    return hessian + np.outer(change, change / bend) - np.outer(expected, expected / expected_bend)
