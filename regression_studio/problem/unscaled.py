"""Ridge and least-norm fits on raw powers, whose θ can span hundreds of orders of magnitude.

There the size of θ is itself ill-conditioned, so the small reduced system is solved in decimals
of as many digits as it needs.
"""

from decimal import Context, Decimal, localcontext

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.design import Design
from regression_studio.design.expansion import Expansion
from regression_studio.errors import InputError
from regression_studio.progress import checkpoint

BEYOND_FLOATS = (
    "These terms differ too much in size for the fit to be computed. Scale the features before "
    "taking powers, or use fewer terms."
)

_MOST_TERMS = 48
_FLOATS_COPE = 12  # orders of magnitude
_SPARE_DIGITS = 60
_MOST_CANCELLATION = 1e8

_decimals = np.vectorize(Decimal, otypes=[object])


def solve_unscaled(design: Design, ridge: Floats | None) -> tuple[Floats, Floats] | None:
    """θ and β, or None where floats do as well or the model is too large."""
    if design.term_count > _MOST_TERMS or design.rounded_dependents.size:
        return None  # long decimals would magnify the rounding in such a dependency
    if ridge is None and design.independence.rank == design.term_count:
        return None
    to_beta = Expansion(design.raw_basis, design.basis).decimals()
    exponents = [weight.adjusted() for weight in to_beta.flat if weight]
    span = max(exponents) - min(exponents)
    if span < _FLOATS_COPE:
        return None
    with localcontext(Context(prec=4 * span + _SPARE_DIGITS)):
        if ridge is None:
            matrix, target = _independent_lines(design)
            matrix = matrix @ to_beta
            theta = _eliminate(matrix @ matrix.T, target) @ matrix
        else:
            matrix = _decimals(design.reduction.matrix) @ to_beta
            system = matrix.T @ matrix + _decimals(np.diag(ridge))
            theta = _eliminate(system, _decimals(design.reduction.target) @ matrix)
        beta = (to_beta @ theta).astype(float)
    # With few rows a rounded dependency goes unnoticed, until it shows as terms that cancel.
    cancelling = np.linalg.norm(abs(design.reduction.matrix) @ abs(beta))
    if not cancelling <= _MOST_CANCELLATION * np.linalg.norm(design.reduction.target):
        if ridge is not None:
            raise InputError(BEYOND_FLOATS)
        return None
    return theta.astype(float), beta


def _independent_lines(design: Design) -> tuple[np.ndarray, np.ndarray]:
    triangle = design.independence.triangle
    lines = _decimals(triangle.matrix) @ _decimals(design.independence.onto_kept)
    return lines, _decimals(triangle.target)


def _eliminate(matrix: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Gauss-Jordan elimination; the matrix is positive definite, so it needs no pivoting."""
    lines = np.column_stack([matrix, right])
    for k in range(len(lines)):
        checkpoint("Solving", k / len(lines))
        pivot = lines[k, k:] / lines[k, k]
        lines[:, k:] -= np.outer(lines[:, k], pivot)
        lines[k, k:] = pivot
    return lines[:, -1]
