"""Finds the δ of a robust family: the one that the residuals of its own fit call for."""

from dataclasses import replace

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.design.basis import Estimate
from regression_studio.families.family import Family
from regression_studio.families.linear import LINEAR
from regression_studio.problem.problem import Problem

_MOST_ROUNDS = 200
_SETTLED = 1e-10


def tuned(problem: Problem) -> Family:
    """The problem's family with that δ, found from least squares as MASS::rlm finds it."""
    family, data = problem.family, problem.design.data
    # When most rows lie exactly on the fit, δ would shrink for ever.
    floor = 1e-9 * float(data.y.std()) + 1e3 * EPSILON * float(abs(data.y).max()) or 1.0

    def called_for(estimate: Estimate) -> float:
        sizes = abs(data.y - estimate.scores(data.rows))
        return max(family.delta_for(_median(sizes, data.weights)), floor)

    least_squares = replace(problem, family=LINEAR).optimum
    assert least_squares is not None
    estimate, last = least_squares.estimate, None
    delta = called_for(estimate)
    for _ in range(_MOST_ROUNDS):
        trial = replace(problem, family=family.with_delta(delta))
        estimate = trial.minimum_near(estimate.on(problem.design.basis).beta) or estimate
        change = called_for(estimate) - delta
        if abs(change) <= _SETTLED * delta + floor / 100:
            break
        # Both are piecewise linear in δ, so the secant soon lands on the answer itself.
        slope = (last[1] - change) / (delta - last[0]) if last and delta != last[0] else 1.0
        last = delta, change
        delta = max(delta + change / min(max(slope, 0.02), 2.0), delta / 10, floor)
    return family.with_delta(delta)


def _median(values: Floats, weights: Floats | None) -> float:
    """A row of weight 2 counts as two rows."""
    if weights is None:
        return float(np.median(values))
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    half = totals[-1] / 2
    middle = np.searchsorted(totals, [half * (1 - 1e-12), half * (1 + 1e-12)])
    return float(values[order[middle]].mean())
