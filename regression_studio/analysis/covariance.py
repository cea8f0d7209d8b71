"""Estimates of the coefficients' covariance that do not rest on the model's own noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regression_studio.analysis.bootstrap import MOST_LOST, Resamples, bootstrap
from regression_studio.analysis.class_scores import left_out_moves
from regression_studio.arrays import Floats
from regression_studio.design.basis import Basis
from regression_studio.design.linalg import accurate_factor, triangular_factor
from regression_studio.design.products import gram_of
from regression_studio.design.rows import Observations
from regression_studio.families.family import Family
from regression_studio.problem.problem import Problem

Errors = Literal["classical", "robust", "bootstrap"]

_LEAST_SLACK = 1e-10
_EXACT = "The fit is exact, so there are no residuals to measure such errors with."
_LONE_ROW = (
    "A row alone decides its own prediction (its leverage is 1), so robust errors do not exist. "
    "Use classical errors, or merge a level that has only one row."
)


@dataclass(frozen=True, eq=False)
class Covariance:
    root: tuple[Basis, Floats] | None
    """A basis, and C for which CCᵀ is the covariance of β on it."""
    obstacle: str | None = None
    resamples: Resamples | None = None


def covariance(problem: Problem, errors: Errors, resamples: int, seed: int) -> Covariance | None:
    """Robust or bootstrap errors. None where no errors of any kind exist."""
    if problem.penalty or problem.smoother or problem.optimum is None or problem.interpolates:
        return None
    if problem.optimum.cost <= 1e3 * problem.rounding:
        return Covariance(None, _EXACT)
    return _robust(problem) if errors == "robust" else _resampled(problem, resamples, seed)


def _robust(problem: Problem) -> Covariance:
    """HC3: H⁻¹ Σ (gradient / (1 - leverage))² xxᵀ H⁻¹."""
    assert problem.optimum is not None
    family, data = problem.family, problem.design.data
    basis, root = problem.minimiser.inverse_hessian_root()
    scores = problem.optimum.estimate.scores(data.rows)
    of_rows = left_out_moves if family.scores_each_class else _left_out_moves
    gram = np.zeros((root.shape[1],) * 2)
    with np.errstate(all="ignore"):
        for moves, slack in of_rows(family, basis, root, scores, data):
            if not slack.min() > _LEAST_SLACK:
                return Covariance(None, _LONE_ROW)
            gram += gram_of(moves)
        if (factor := accurate_factor(gram)) is None:
            factor = np.empty((0, root.shape[1]))
            for moves, _ in of_rows(family, basis, root, scores, data):
                factor = triangular_factor(np.vstack([factor, moves]))
    return Covariance((basis, root @ factor.T))


def _left_out_moves(
    family: Family, basis: Basis, root: Floats, scores: Floats, data: Observations
) -> Iterator[tuple[Floats, Floats]]:
    for which, block in basis.blocks(data.rows, "Measuring robust errors"):
        x, weights = (root.T @ block.T).T, 1.0 if data.weights is None else data.weights[which]
        curvatures = weights * family.curvature(scores[which], data.y[which])
        slack = 1 - curvatures * np.einsum("ij,ij->i", x, x)
        x *= (weights * family.gradient(scores[which], data.y[which]) / slack)[:, None]
        yield x, slack


def _resampled(problem: Problem, count: int, seed: int) -> Covariance:
    found = bootstrap(problem, count, seed)
    if found.lost > MOST_LOST * count:
        reason = (
            f"Of {count:,} resamples, {found.lost:,} have no single best fit, so the others would "
            "understate the errors. Use classical errors, or fewer terms."
        )
        return Covariance(None, reason, found)
    deviations = (found.betas - found.betas.mean(axis=0)) / (len(found.betas) - 1) ** 0.5
    return Covariance((found.basis, triangular_factor(deviations).T), None, found)
