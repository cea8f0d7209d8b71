"""Residuals, their normal quantiles, and each row's influence on the fit."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.basis import Basis, Estimate
from regression_studio.design.rows import Observations, Rows
from regression_studio.problem.problem import Problem

_FULL_LEVERAGE = 1 - 1e-10
_TAIL = 200


@dataclass(frozen=True, eq=False)
class Residuals:
    scores: Floats
    """θᵀx."""
    fitted: Floats
    """The prediction: a value, or a probability."""
    values: Floats
    """The deviance residual, ±√(2 · loss), which for least squares is y - h."""


def residuals(problem: Problem, estimate: Estimate, data: Observations) -> Residuals:
    family, scores = problem.family, problem.scores(estimate, data.rows)
    with np.errstate(all="ignore"):
        return Residuals(scores, family.mean(scores), family.residuals(scores, data.y))


@dataclass(frozen=True, eq=False)
class Quantiles:
    """Values in order, beside where a normal sample's would be expected: at i / (m + 1)."""

    normal: Floats
    observed: Floats
    positions: Ints
    """Where each stood among the values given."""
    intercept: float
    slope: float
    """Of the line through the quartiles."""


def normal_quantiles(values: Floats, most: int = 2000) -> Quantiles:
    """Past `most` values, the tails are kept whole and the crowded middle is thinned."""
    from statistics import NormalDist  # scipy's would stall the window as it loads

    normal, order, count = NormalDist(), np.argsort(values), len(values)
    ndtr, ndtri = (np.vectorize(each, [float]) for each in (normal.cdf, normal.inv_cdf))
    ranks = np.arange(count)
    if count > most:
        reach = ndtri(_TAIL / count)
        middle = (count * ndtr(np.linspace(reach, -reach, most - 2 * _TAIL))).astype(int)
        ranks = np.unique(np.r_[ranks[:_TAIL], middle, ranks[-_TAIL:]])
    lower, upper = np.quantile(values, [0.25, 0.75]).tolist()
    slope = (upper - lower) / (2 * float(ndtri(0.75)))
    kept = order[ranks]
    return Quantiles(
        ndtri((ranks + 1) / (count + 1)), values[kept], kept, (lower + upper) / 2, slope
    )


@dataclass(frozen=True, eq=False)
class Influence:
    """Per training row. A row with a leverage of 1 sets its own prediction, and has NaN besides."""

    leverage: Floats
    """The diagonal of the hat matrix."""
    standardised: Floats
    """Pearson's residual over its own standard deviation."""
    parameters: float
    """The sum of the leverages: the rank or, under ridge, the effective number of parameters."""

    @property
    def cooks_distance(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.standardised**2 * self.leverage / (self.parameters * (1 - self.leverage))

    def residual_at(self, distance: float, leverage: Floats) -> Floats:
        """The standardised residual that gives a row of this leverage that Cook's distance."""
        return np.sqrt(distance * self.parameters * (1 - leverage) / leverage)


def influence(problem: Problem, found: Residuals) -> Influence | None:
    """From the residuals of the best fit. None if they are no more than rounding."""
    family, data, count = problem.family, problem.design.data, problem.row_count
    if problem.interpolates or problem.separation:
        return None
    leverage = whitened_squares(*problem.minimiser.inverse_hessian_root(), data.rows)
    with np.errstate(all="ignore"):
        weights, errors = (
            family.curvature(found.scores, data.y),
            family.gradient(found.scores, data.y),
        )
        discounts = family.row_weights(found.scores, data.y)
        scaled = (
            np.where(errors, -errors / np.sqrt(weights), 0.0) if discounts is None else found.values
        )
        if data.weights is not None:
            weights, scaled = weights * data.weights, scaled * np.sqrt(data.weights)
        leverage = np.where(weights > 0, leverage * weights, 0.0)
        if not family.known_dispersion:
            squares = float(scaled @ scaled)
            if squares <= 8 * problem.total_weight * problem.rounding:
                return None
            scaled = scaled / np.sqrt(squares / (count - leverage.sum()))
        np.minimum(leverage, 1.0, out=leverage)
        standardised = np.where(leverage < _FULL_LEVERAGE, scaled / np.sqrt(1 - leverage), np.nan)
    return Influence(leverage, standardised, float(leverage.sum()))


def whitened_squares(basis: Basis, root: Floats, rows: Rows) -> Floats:
    """|rootᵀx|² for each row: its leverage, if `root` makes the terms orthonormal."""
    squares = np.empty(len(rows))
    for which, block in basis.blocks(rows, "Measuring leverage"):
        whitened = root.T @ block.T
        squares[which] = np.einsum("ij,ij->j", whitened, whitened)
    return squares
