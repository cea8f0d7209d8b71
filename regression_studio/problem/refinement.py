"""Takes a least-squares solution to the limit of what float64 input allows."""

import math

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.design.basis import Estimate
from regression_studio.design.design import Design
from regression_studio.design.linalg import norms
from regression_studio.design.rank import Triangle
from regression_studio.design.scaling import Scaling
from regression_studio.problem.compensated import Pair, add, add_along, multiply, two_sum
from regression_studio.progress import checkpoint

_SMALL_CELLS = 50_000
_BLOCK_CELLS = 16_000
# The relative error left alone. A pass costs a large table ten times its whole fit.
_SMALL_TABLE_ERROR, _LARGE_TABLE_ERROR = 1e-14, 1e-9
_MOST_PASSES = 6
_SETTLED_IN_ONE_PASS = 1e3


def is_small(design: Design) -> bool:
    return len(design.data) * design.term_count <= _SMALL_CELLS


def needs_refinement(design: Design, beta: Floats, squares: float) -> bool:
    """Whether rounding may have touched an original-unit coefficient, or the sum of squares."""
    triangle = design.independence.triangle
    allowed = _SMALL_TABLE_ERROR if is_small(design) else _LARGE_TABLE_ERROR
    rounding = EPSILON * design.reduction.total_squares**0.5
    to_original = design.basis.to_raw.matrix
    # Rounding errors fall at random; measured ones grow with the root of the sensitivity.
    errors = rounding * triangle.sensitivity**0.5 * norms(to_original @ triangle.whitening, axis=1)
    errors += EPSILON * (abs(to_original) @ abs(beta))
    coefficients_hold = (errors <= allowed * abs(to_original @ beta))[triangle.kept].all()
    # A residual is also blurred by the terms that cancel in it.
    parts = (triangle.lengths * beta[triangle.kept])[design.intercept :]
    blur = max(rounding, EPSILON * float(np.linalg.norm(parts)))
    return not (coefficients_hold and blur <= allowed * squares**0.5)


def refine(
    design: Design, triangle: Triangle, beta: Floats, ridge: tuple[Scaling, Floats] | None = None
) -> tuple[Pair, float]:
    """β with its remainder, and the sum of squared residuals.

    Each pass is a Newton step whose gradient is free of rounding. The remainder stays apart from β
    because going back to original units cancels the leading digits.
    """
    zeros, whitening = np.zeros_like(beta), triangle.whitening
    solution = beta, zeros
    best, least_shortfall = (solution, design.reduction.squares(beta)), math.inf
    for _ in range(_MOST_PASSES):
        downhill, squares = _correlate_residuals(design, solution)
        if ridge is not None:
            scaling, weights = ridge
            downhill = downhill - scaling.to_theta.T @ (
                weights * scaling.theta(Estimate(design.basis, *solution))
            )
        step = downhill @ whitening
        shortfall = float(step @ step)
        if not shortfall < least_shortfall:  # the last pass was no gain
            break
        best, least_shortfall = (solution, squares), shortfall
        solution = add(solution, (whitening @ step, zeros))
        if ridge is None and triangle.sensitivity < _SETTLED_IN_ONE_PASS:
            return solution, max(0.0, squares - shortfall)
    return best


def _correlate_residuals(design: Design, beta: Pair) -> tuple[Floats, float]:
    """Xᵀr and rᵀr for r = y - Xβ."""
    count = len(design.data)
    height = max(64, _BLOCK_CELLS // design.term_count)
    minus_beta = -beta[0], -beta[1]
    total: Pair = np.zeros(design.term_count), np.zeros(design.term_count)
    squares = 0.0
    for start in range(0, count, height):
        if start:
            checkpoint("Refining the solution", start / count)
        which = slice(start, start + height)
        terms, data = _exact_terms(design, which), design.data
        y = two_sum(data.y[which], -data.rows.offset(which))
        residuals = add(add_along(multiply(terms, minus_beta), axis=1), y)
        weighted = residuals
        if data.weights is not None:
            weighted = multiply(residuals, (data.weights[which], np.zeros_like(y[0])))
        by_row = weighted[0][:, None], weighted[1][:, None]
        total = add(total, add_along(multiply(terms, by_row), axis=0))
        squares += float(residuals[0] @ weighted[0])
    return total[0], squares


def _exact_terms(design: Design, which: slice) -> Pair:
    basis = design.basis
    inputs = design.data.rows.values(which).T
    high = np.ones((len(basis.recipe) + design.intercept, inputs.shape[1]))
    low = np.zeros_like(high)
    if basis.recipe:
        places, variables, nodes, scales, earlier = map(list, zip(*basis.recipe, strict=True))
        factors = two_sum(inputs[variables], -np.array(nodes)[:, None])
        high[places], low[places] = factors / np.array(scales)[:, None]
        for place, parent in zip(places, earlier, strict=True):
            if parent is not None:
                pair = multiply((high[place], low[place]), (high[parent], low[parent]))
                high[place], low[place] = pair
    return high[: design.term_count].T, low[: design.term_count].T
