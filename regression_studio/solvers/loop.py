"""Runs a solver until it should stop, and says truthfully how it ended."""

import math
import time
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from regression_studio.arrays import EPSILON, Bools, Floats
from regression_studio.progress import checkpoint
from regression_studio.solvers.history import History
from regression_studio.solvers.method import Method, Step, Steps

Status = Literal[
    "solved",
    "converged",
    "iteration_limit",
    "oscillating",
    "diverged",
    "separated",
    "local_minimum",
]

_BLOWN_UP = 1e12
_LARGEST_COST = 1e290
_ROUNDING = 1e-11
_UNSEEN = 1e-5  # a share of J that its printed digits do not show
_SECONDS_BETWEEN_CHECKPOINTS = 0.002


@dataclass(frozen=True)
class Goal:
    iterations: int
    tolerance: float
    least_cost: float | None = None
    """None if the cost has no minimum, or none is known."""
    spread: float = 0.0
    """The size of the costs that matter: that of the target's own variation."""
    rounding: float = 0.0
    """The cost of the rounding in a prediction, below which no gap can be closed."""
    quadratic: bool = False

    def allowed_gap(self, tolerance: float) -> float:
        """A share of the least cost or, where the fit is all but exact, of the spread."""
        least, of_spread = self.least_cost or 0.0, tolerance**2 * self.spread
        if least > self.rounding:
            of_spread = min(of_spread, max(tolerance, _UNSEEN) * least)
        # J itself is only as exact as residuals that are differences of numbers of that spread.
        blur = 8 * EPSILON * math.sqrt(least) * math.sqrt(self.spread) if self.quadratic else 0.0
        return max(tolerance * least, of_spread, self.rounding + blur if tolerance else 0.0)

    def is_met(self, cost: float, tolerance: float) -> bool:
        least = self.least_cost
        return least is not None and cost - least <= self.allowed_gap(tolerance)


def drive(steps: Steps, method: Method, goal: Goal, history: History) -> Status:
    """Add steps to a `history` that holds the start, until the goal is met or cannot be."""
    stops_early = goal.tolerance > 0 and goal.least_cost is not None and not method.invariant
    least = goal.least_cost or 0.0
    allowed = goal.allowed_gap(goal.tolerance) if stops_early else -math.inf
    _, step = history.at(0)
    if step.cost - least <= allowed:
        return "converged"
    ceiling = _BLOWN_UP * max(step.cost, goal.spread) if goal.tolerance else math.inf
    next_checkpoint = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
    with np.errstate(all="ignore"):
        for number, step in enumerate(islice(steps, goal.iterations), 1):
            cost = step.cost
            if not cost < _LARGEST_COST:
                return "diverged"
            history.add(step)
            if cost - least <= allowed:
                return "converged"
            if cost > ceiling:
                return "diverged"
            if time.monotonic() > next_checkpoint:
                checkpoint(method.label, number / goal.iterations)
                next_checkpoint = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
    if not goal.tolerance:  # a method that has stopped by itself stays where it is
        for _ in range(goal.iterations - history.last_step):
            history.add(Step(step.theta, step.cost))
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
    numbers, steps = zip(*(history.at(history.last_step - back) for back in range(3)), strict=True)
    if numbers[0] - numbers[2] != 2:
        return False
    there, and_back = (math.dist(steps[0].theta, other.theta) for other in steps[1:])
    return bool(and_back < 1e-6 * there)
