"""Refits to rows drawn with replacement.

A resample is a count for each row, so many share one matrix and take Newton's steps together. One
that does not plainly converge that way, or has a penalty, is fitted like any other problem.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.analysis.trial_fits import try_fit
from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.design.basis import Basis, Estimate
from regression_studio.design.design import Design
from regression_studio.design.reduction import reduce_rows
from regression_studio.design.rows import ALL, Observations
from regression_studio.design.scores import against_first, for_each_score
from regression_studio.equations.curve import columns_of
from regression_studio.lazy import lazy
from regression_studio.problem.equation import EquationProblem
from regression_studio.problem.problem import Problem
from regression_studio.progress import checkpoint

MOST_LOST = 0.25
"""If a greater share has no best fit, the others understate the spread."""
_TASK = "Resampling"
_BATCH_COUNTS, _MOST_CELLS = 60_000, 4_000_000
_MOST_STEPS, _MOST_CURVE_STEPS = 12, 300
# Both are in coordinates where the Hessian of all the rows is the identity.
_LEAST_CURVATURE, _SHORT_STEP = 1e-4, 1e-5


@dataclass(frozen=True, eq=False)
class Resamples:
    best: Estimate
    """The fit to the rows themselves, on the basis of the `betas`."""
    betas: Floats
    """Shape (resamples, terms)."""
    lost: int
    """How many more were drawn that had no best fit, or lacked the rows to determine a term."""

    @staticmethod
    def of(best: Estimate, betas: Floats) -> "Resamples":
        """A β that is not finite is lost."""
        kept = np.isfinite(betas).all(axis=1)
        return Resamples(best, betas[kept], len(betas) - int(kept.sum()))

    @property
    def basis(self) -> Basis:
        return self.best.basis

    @lazy
    def coefficients(self) -> Floats:
        """In the columns' own units; shape (resamples, terms)."""
        with np.errstate(all="ignore"):
            to_raw, width = self.basis.to_raw.matrix.__matmul__, len(self.basis.terms)
            return for_each_score(to_raw, against_first(self.betas.T, width), width).T

    def estimates(self, most: int | None = None) -> list[Estimate]:
        return [replace(self.best, beta=beta, remainder=None) for beta in self.betas[:most]]


def bootstrap(problem: Problem, count: int, seed: int) -> Resamples:
    """The problem must have a best fit. The same seed draws the same rows for any model."""
    assert problem.optimum is not None
    rows, generator = problem.row_count, np.random.default_rng(seed)
    basis, root = problem.design.basis, None
    if not problem.penalty:
        basis, root = problem.minimiser.inverse_hessian_root()
    best = problem.optimum.estimate.on(basis)
    one_score = problem.family.score_count == 1
    if isinstance(problem, EquationProblem):
        together = _curves_together(problem) if problem.rank else None
    else:
        together = _together(problem, best, root) if root is not None and one_score else None
    batch = max(1, min(_BATCH_COUNTS, _MOST_CELLS // problem.design.term_count) // rows)
    betas = np.full((count, len(best.beta)), np.nan)
    for start in range(0, count, batch):
        checkpoint(_TASK, start / count)
        found = betas[start : start + batch]
        drawn = generator.integers(rows, size=(len(found), rows))
        with np.errstate(all="ignore"):
            if together:
                found[:] = together(drawn)
            for each in np.flatnonzero(np.isnan(found[:, 0])):
                checkpoint(_TASK, (start + each) / count)
                if estimate := refit(problem, problem.design.data.subset(np.sort(drawn[each]))):
                    found[each] = estimate.on(basis).beta
    return Resamples.of(best, betas)


def refit(problem: Problem, data: Observations) -> Estimate | None:
    """To other rows, from the problem's own best fit. None if they determine no single one."""
    assert problem.optimum is not None
    basis = problem.design.basis
    if isinstance(problem, EquationProblem):
        again = problem.refit(data)
        return again.optimum.estimate if again.optimum and again.rank >= problem.rank else None
    design = Design(data, basis, reduce_rows(basis, data))
    other = Problem(replace(problem.scaling, design=design), problem.family, problem.penalty)
    if not problem.penalty and other.rank < problem.rank:
        return None
    return try_fit(other, problem.optimum.estimate.on(basis).beta).estimate


def _together(problem: Problem, best: Estimate, root: Floats) -> Callable[[Ints], Floats]:
    """A function from the rows that each resample drew to its β, which is NaN if in doubt."""
    family, data = problem.family, problem.design.data
    x, scores = best.basis.matrix(data.rows) @ root, best.scores(data.rows)
    (rows, size), weights = x.shape, 1.0 if data.weights is None else data.weights
    products = None
    if rows * size**2 <= _MOST_CELLS:
        products = (x[:, :, None] * x[:, None, :]).reshape(rows, -1)
    errors = family.gradient(scores, data.y)
    first_gradients = x * (weights * errors)[:, None]
    first_curvatures = weights * family.curvature(scores, data.y)
    # A step in a fit with an unknown dispersion is as large as the residuals are.
    short = _SHORT_STEP * (1.0 if family.known_dispersion else np.mean(weights * errors**2) ** 0.5)

    def step(gradients: Floats, curvatures: Floats) -> Floats:
        if products is None:
            hessians = (x.T * curvatures[:, None, :]) @ x
        else:
            hessians = (curvatures @ products).reshape(-1, size, size)
        firm = _is_firm(hessians)
        hessians[~firm] = np.eye(size)
        steps = np.linalg.solve(hessians, gradients[..., None])[..., 0]
        return np.where(firm[:, None], steps, np.nan)

    def refit_all(drawn: Ints) -> Floats:
        counts = np.empty(drawn.shape)
        for line, positions in zip(counts, drawn, strict=True):
            line[:] = np.bincount(positions, minlength=rows)
        plain = family.quadratic and data.weights is None
        points = -step(counts @ first_gradients, counts if plain else counts * first_curvatures)
        moving = np.arange(0 if family.quadratic else len(drawn))
        for _ in range(_MOST_STEPS):
            if not len(moving):
                break
            moved, shares = scores + points[moving] @ x.T, counts[moving] * weights
            gradients, curvatures = family.gradient(moved, data.y), family.curvature(moved, data.y)
            steps = step((shares * gradients) @ x, shares * curvatures)
            points[moving] -= steps
            moving = moving[abs(steps).max(axis=1) > short]
        points[moving] = np.nan
        return best.beta + points @ root.T

    return refit_all


def _curves_together(problem: EquationProblem) -> Callable[[Ints], Floats]:
    """The same for a typed equation, by Gauss-Newton steps that are halved until they gain."""
    data, minimum = problem.design.data, problem.design.minimum
    columns, root = (
        columns_of(problem.curve, data.rows, ALL),
        problem.minimiser.inverse_hessian_root()[1],
    )
    short = _SHORT_STEP * (2 * minimum.cost * problem.total_weight / len(data)) ** 0.5

    def refit_all(drawn: Ints) -> Floats:
        counts = np.array([np.bincount(each, minlength=len(data)) for each in drawn], float)
        counts *= 1.0 if data.weights is None else data.weights
        thetas, moving = np.tile(minimum.theta, (len(drawn), 1)), np.arange(len(drawn))
        costs, steps = np.full(len(drawn), np.inf), np.zeros((len(drawn), root.shape[1]))
        for _ in range(_MOST_CURVE_STEPS):
            if not len(moving):
                break
            checkpoint(_TASK)
            trials = thetas[moving] - steps[moving] @ root.T
            values, slopes = problem.curve.with_slopes(trials, columns)
            x, errors = slopes @ root, values - data.y
            weighted = x.swapaxes(1, 2) * counts[moving, None]
            hessians, now = weighted @ x, (counts[moving] * errors**2).sum(axis=1)
            lower, firm = now <= costs[moving], _is_firm(hessians)
            hessians[~firm] = np.eye(root.shape[1])
            onward = np.linalg.solve(hessians, weighted @ errors[..., None])[..., 0]
            thetas[moving[lower]], costs[moving[lower]] = trials[lower], now[lower]
            steps[moving] = np.where(lower[:, None], onward, steps[moving] / 2)
            thetas[moving[lower & ~firm]] = np.nan
            moving = moving[(firm | ~lower) & ~(abs(steps[moving]).max(axis=1) <= short)]
        thetas[moving] = np.nan
        return thetas

    return refit_all


def _is_firm(hessians: Floats) -> Bools:
    """Which are far from singular. Usually all are, which one batch of factorisations shows."""
    usable, identity = np.trace(hessians, axis1=1, axis2=2) < 1e6, np.eye(hessians.shape[1])
    lowered = np.where(usable[:, None, None], hessians, identity) - _LEAST_CURVATURE * identity
    try:
        np.linalg.cholesky(lowered)
    except np.linalg.LinAlgError:
        usable &= np.linalg.eigvalsh(lowered)[:, 0] > 0
    return usable
