"""Residuals, their normal quantiles, and each row's pull on the fit."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import EPSILON, Floats, Ints
from regression_studio.costs.logistic import log_losses, sigmoid
from regression_studio.design.design import Design
from regression_studio.design.rows import Observations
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
    """y - h; for a logistic model the deviance residual, ±√(2 · log loss)."""


def residuals(problem: Problem, beta: Floats, data: Observations) -> Residuals:
    with np.errstate(all="ignore"):
        scores = problem.design.basis.combine(data.rows, beta)
        if not problem.logistic:
            return Residuals(scores, scores, data.y - scores)
        deviances = (2 * data.y - 1) * np.sqrt(2 * log_losses(scores, data.y))
        return Residuals(scores, sigmoid(scores), deviances)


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
    from scipy.special import ndtr, ndtri

    order, count = np.argsort(values), len(values)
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
    """The residual (Pearson's, if logistic) over its own standard deviation."""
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
    design, count = problem.design, problem.row_count
    if not problem.ridge and problem.rank == count:
        return None
    root = problem.inverse_hessian_root
    if root is None:
        return None
    leverage = whitened_squares(design, root)
    with np.errstate(all="ignore"):
        if problem.logistic:
            leverage *= sigmoid(found.scores) * sigmoid(-found.scores)
            signs = 2 * design.data.y - 1
            scaled = signs * np.exp(-signs * found.scores / 2)
        else:
            squares = float(found.values @ found.values)
            if squares <= (16 * EPSILON) ** 2 * 2 * count * problem.cost_at_zero:
                return None
            scaled = found.values / np.sqrt(squares / (count - leverage.sum()))
        np.minimum(leverage, 1.0, out=leverage)
        standardised = np.where(leverage < _FULL_LEVERAGE, scaled / np.sqrt(1 - leverage), np.nan)
    return Influence(leverage, standardised, float(leverage.sum()))


def whitened_squares(design: Design, root: Floats) -> Floats:
    """|rootᵀx|² for each row: its leverage, if `root` makes the terms orthonormal."""
    squares = np.empty(len(design.data))
    for part, block in design.basis.blocks(design.data.rows, "Measuring leverage"):
        whitened = root.T @ block
        squares[part] = np.einsum("ij,ij->j", whitened, whitened)
    return squares
