"""Fits to fresh samples from a known truth, and the parts that their error splits into.

A fresh sample keeps each row's features and draws its target anew.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from regression_studio.analysis.bootstrap import Resamples, refit
from regression_studio.arrays import Floats
from regression_studio.problem.problem import Problem
from regression_studio.progress import checkpoint

_TASK = "Fitting fresh samples"


@dataclass(frozen=True)
class Decomposition:
    """Of the mean squared error on a new target. Without a truth, only the variance is known."""

    variance: float
    bias_squared: float | None = None
    noise: float | None = None

    @property
    def total(self) -> float:
        return self.variance + (self.bias_squared or 0.0) + (self.noise or 0.0)


def fresh_fits(problem: Problem, targets: Iterable[Floats], count: int) -> Resamples:
    """The problem must have a best fit."""
    assert problem.optimum is not None
    data, best = problem.design.data, problem.optimum.estimate.on(problem.design.basis)
    if _is_linear_in_y(problem):
        changes = np.array([y - data.y for y in islice(targets, count)])
        return Resamples.of(best, best.beta + _moves(problem, changes))
    betas = np.full((count, len(best.beta)), np.nan)
    for position, y in enumerate(islice(targets, count)):
        checkpoint(_TASK, position / count)
        if not problem.family.refusal("", y) and (found := refit(problem, replace(data, y=y))):
            betas[position] = found.on(best.basis).beta
    return Resamples.of(best, betas)


def _is_linear_in_y(problem: Problem) -> bool:
    """And safely so: wide designs, and unscaled powers under ridge, have solvers of their own."""
    special = problem.design.reduction.is_wide or (
        problem.scaling.kind == "none" and problem.penalty
    )
    return problem.family.quadratic and not problem.penalty.l1 and not special


def _moves(problem: Problem, changes: Floats) -> Floats:
    """What each line of changes to y adds to β."""
    design, data = problem.design, problem.design.data
    if data.weights is not None:
        changes = changes * data.weights
    blocks, root = design.basis.blocks(data.rows, _TASK), problem.workspace.to_beta
    points = sum(changes[:, which] @ (block @ root) for which, block in blocks)
    return problem.beta_at(np.transpose(points)).T


@np.errstate(all="ignore")
def decompose(predictions: Floats, truth: tuple[Floats, Floats] | None) -> Decomposition | None:
    """From predictions indexed [fit, place], and the target's mean and variance at each place.

    Places where the model is undefined are left out. None if the squares overflow.
    """
    defined = ~np.isnan(predictions).any(axis=0)
    if not defined.any():
        return None
    predictions = predictions[:, defined]
    if truth is None:
        found = Decomposition(float(predictions.var(axis=0, ddof=1).mean()))
    else:
        # Mirrored samples leave no luck in a linear fit's mean, so it costs no degree of freedom.
        mean, noise = (each[defined] for each in truth)
        parts = predictions.var(axis=0), (predictions.mean(axis=0) - mean) ** 2, noise
        found = Decomposition(*(float(part.mean()) for part in parts))
    return found if np.isfinite(found.total) else None
