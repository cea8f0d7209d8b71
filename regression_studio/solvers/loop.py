"""Runs a solver until it should stop, and says truthfully how it ended."""

import math
import time
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from regression_studio.arrays import Bools, Floats
from regression_studio.progress import checkpoint
from regression_studio.solvers.history import History
from regression_studio.solvers.method import Method, Steps

Status = Literal["solved", "converged", "iteration_limit", "oscillating", "diverged", "separated"]

_BLOWN_UP = 1e12
_LARGEST_COST = 1e290
_ROUNDING = 1e-11
_SECONDS_BETWEEN_CHECKPOINTS = 0.002


@dataclass(frozen=True)
class Goal:
    iterations: int
    tolerance: float
    least_cost: float | None
    """None if the cost has no minimum."""
    cost_at_zero: float
    quadratic: bool

    def allowed_gap(self, tolerance: float) -> float:
        return tolerance * max(self.least_cost or 0.0, tolerance * self.cost_at_zero)

    def is_met(self, cost: float, tolerance: float) -> bool:
        least = self.least_cost
        return least is not None and cost - least <= self.allowed_gap(tolerance)


def drive(steps: Steps, method: Method, goal: Goal, history: History) -> Status:
    """Add steps to a `history` that holds the start, until the goal is met or cannot be."""
    stops_early = goal.tolerance > 0 and goal.least_cost is not None and not method.invariant
    least = goal.least_cost or 0.0
    allowed = goal.allowed_gap(goal.tolerance) if stops_early else -math.inf
    (_, point), cost = history.at(0), history.cost(0)
    if cost - least <= allowed:
        return "converged"
    ceiling = _BLOWN_UP * max(cost, goal.cost_at_zero) if goal.tolerance else math.inf
    next_checkpoint = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
    with np.errstate(all="ignore"):
        for step, (point, cost) in enumerate(islice(steps, goal.iterations), 1):
            if not cost < _LARGEST_COST:
                return "diverged"
            history.add(point, cost)
            if cost - least <= allowed:
                return "converged"
            if cost > ceiling:
                return "diverged"
            if time.monotonic() > next_checkpoint:
                checkpoint(method.label, step / goal.iterations)
                next_checkpoint = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
    if not goal.tolerance:  # a method that has stopped by itself stays where it is
        for _ in range(goal.iterations - history.last_step):
            history.add(point, cost)
    return _judge(method, goal, history)


def _judge(method: Method, goal: Goal, history: History) -> Status:
    if goal.least_cost is None:
        return "separated"
    costs = history.costs
    if goal.is_met(costs[-1], goal.tolerance or _ROUNDING * method.invariant):
        return "converged"
    if len(costs) < 2 or goal.is_met(costs[-1], _ROUNDING):
        return "iteration_limit"
    gaps = costs - goal.least_cost
    rises = np.diff(costs) > _ROUNDING * costs[1:] + goal.allowed_gap(_ROUNDING)
    # A quadratic's cost under plain descent is a sum of exponentials: once rising, it always will.
    if (rises[-1] and method.monotone and goal.quadratic) or _is_running_away(gaps):
        return "diverged"
    if _is_bouncing(gaps, rises, method) or _is_flipping(history):
        return "oscillating"
    return "iteration_limit"


def _is_running_away(gaps: Floats) -> bool:
    """The peaks keep multiplying, and are far above where the run began."""
    if len(gaps) < 6:
        return False
    first, middle, last = (part.max() for part in np.array_split(gaps, 3))
    return bool(last > 3 * middle > 9 * first and last > 100 * gaps[0])


def _is_bouncing(gaps: Floats, rises: Bools, method: Method) -> bool:
    """The cost keeps going up as well as down, and its peaks are not dying away."""
    if method.stochastic:  # its cost always jitters, so only a lack of all progress counts
        return len(gaps) >= 40 and bool(np.median(gaps[-len(gaps) // 4 :]) > gaps[0] > 0)
    if len(gaps) < (8 if method.monotone or method.invariant else 100):
        return False
    quarter = max(len(gaps) // 4, 3)
    before, lately = gaps[-2 * quarter : -quarter], gaps[-quarter:]
    shrinkage = 0.5 if method.monotone else 0.9
    return bool(rises[-quarter:].any() and rises[-2 * quarter :].sum() >= 3) and bool(
        lately.max() > shrinkage * before.max()
    )


def _is_flipping(history: History) -> bool:
    """θ jumps to and fro between two points, which may have the very same cost."""
    steps, points = zip(*(history.at(history.last_step - back) for back in range(3)), strict=True)
    if steps[0] - steps[2] != 2:
        return False
    there, and_back = (np.linalg.norm(points[0] - other) for other in points[1:])
    return bool(and_back < 1e-6 * there)
