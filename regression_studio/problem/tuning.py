"""Finds the δ of a robust family: the one that the residuals of its own fit call for."""

from dataclasses import replace

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.design.basis import Estimate
from regression_studio.families.linear import LINEAR
from regression_studio.problem.problem import Problem

_MOST_ROUNDS = 200
_SETTLED = 1e-10
_MEDIAN_SAMPLE, _HAIR = 8000, 1e-12


@np.errstate(all="ignore")
def tuned(problem: Problem) -> Problem:
    """The problem with that δ, found from least squares as MASS::rlm finds it."""
    family, data, basis = problem.family, problem.design.data, problem.design.basis
    # When most rows lie exactly on the fit, δ would shrink for ever.
    floor = 1e-9 * float(data.y.std()) + 1e3 * EPSILON * float(abs(data.y).max()) or 1.0

    def called_for(estimate: Estimate) -> float:
        sizes = estimate.scores(data.rows)
        np.abs(np.subtract(sizes, data.y, out=sizes), out=sizes)
        return max(family.delta_for(_median(sizes, data.weights)), floor)

    least_squares = replace(problem, family=LINEAR).optimum
    assert least_squares is not None
    estimate, last, hessian = least_squares.estimate, None, None
    delta, beta = called_for(estimate), estimate.on(basis).beta
    for _ in range(_MOST_ROUNDS):
        trial = replace(problem, family=family.with_delta(delta))
        if stage := trial.search and trial.search.rough_minimum(beta, hessian):
            estimate, hessian = Estimate(basis, trial.beta_at(stage.onward)), stage.hessian
        else:
            estimate = trial.minimum_near(beta) or estimate
        beta = estimate.on(basis).beta
        change = called_for(estimate) - delta
        if abs(change) <= _SETTLED * delta + floor / 100:
            break
        # Both are piecewise linear in δ, so the secant soon lands on the answer itself.
        slope = (last[1] - change) / (delta - last[0]) if last and delta != last[0] else 1.0
        if not (last and last[1] * change < 0):  # the answer is not known to lie between the two
            slope = min(slope, 2.0)
        last = delta, change
        delta = max(delta + change / max(slope, 0.02), delta / 10, floor)
    return replace(problem, family=family.with_delta(delta), near=beta)


def _median(values: Floats, weights: Floats | None) -> float:
    """A row of weight 2 counts as two rows."""
    half = (len(values) if weights is None else float(weights.sum())) / 2
    if len(values) > 4 * _MEDIAN_SAMPLE:  # only those near a sample's median need be put in order
        sample = np.sort(values[:: len(values) // _MEDIAN_SAMPLE])
        least, most = sample[(len(sample) * np.array([0.47, 0.53])).astype(int)]
        below = values < least
        near = np.flatnonzero((values <= most) ^ below)
        before = float(np.count_nonzero(below) if weights is None else weights @ below)
        inside = np.ones(len(near)) if weights is None else weights[near]
        if before < half * (1 - _HAIR) and half * (1 + _HAIR) < before + inside.sum():
            return _halfway(values[near], inside, half, before)
    return float(np.median(values)) if weights is None else _halfway(values, weights, half, 0.0)


def _halfway(values: Floats, weights: Floats, half: float, before: float) -> float:
    order = np.argsort(values)
    totals = before + np.cumsum(weights[order])
    middle = np.searchsorted(totals[:-1], [half * (1 - _HAIR), half * (1 + _HAIR)])
    return float(values[order[middle]].mean())
