"""Fits on raw powers, whose θ can span hundreds of orders of magnitude.

There the size of θ is itself ill-conditioned, so for ridge and the least norm the small reduced
system is solved in decimals of as many digits as it needs. What even that cannot do is refused.
"""

import math
from decimal import Context, Decimal, localcontext

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.design.design import Design
from regression_studio.design.expansion import Expansion
from regression_studio.design.linalg import norms
from regression_studio.design.scaling import Scaling
from regression_studio.errors import InputError
from regression_studio.progress import checkpoint

BEYOND_FLOATS = (
    "These terms differ too much in size for the fit to be computed. Scale the features before "
    "taking powers, or use fewer terms."
)

_LARGEST_EXPONENT = 304
_ROUNDING_SHARE = 0.01
_MOST_TERMS = 48
_FLOATS_COPE = 12  # orders of magnitude
_SPARE_DIGITS = 60
_MOST_CANCELLATION = 1e8

_decimals = np.vectorize(Decimal, otypes=[object])


def check_raw_powers(scaling: Scaling) -> None:
    """Refuse powers of the unscaled columns that a float cannot hold."""
    basis = scaling.design.basis
    if scaling.kind != "none" and scaling.powers_kind == "scaled":
        return
    sizes = np.maximum(abs(basis.nodes).max(axis=1), basis.scales)
    exponents = abs(np.log10(np.where(basis.scales < 1, basis.scales, sizes)))
    for variable, exponent in zip(basis.terms.variables, exponents.tolist(), strict=True):
        if exponent * (basis.terms.degree if variable.value_count > 2 else 1) > _LARGEST_EXPONENT:
            raise InputError(
                f"Unscaled, the powers of “{variable.name}” are too large or too small to "
                "represent. Scale the features before taking powers, or lower the degree."
            )


def check_ridge_outweighs_rounding(scaling: Scaling, ridge: float) -> None:
    design = scaling.design
    if (dependent := design.rounded_dependents).size:
        sizes = norms(scaling.factor[:, dependent])
        if EPSILON * sizes.max() > _ROUNDING_SHARE * math.sqrt(ridge):
            raise InputError(
                f"“{design.terms.names[dependent[sizes.argmax()]]}” depends on other terms, and is "
                "so large that its rounding errors outweigh the ridge penalty. Scale the features, "
                "raise λ, or drop one of the dependent columns."
            )


def solve_unscaled(design: Design, ridge: Floats | None) -> tuple[Floats, Floats] | None:
    """θ and β, or None where floats do as well or the model is too large."""
    if design.term_count > _MOST_TERMS or design.rounded_dependents.size:
        return None  # long decimals would magnify the rounding in such a dependency
    if ridge is None and design.independence.rank == design.term_count:
        return None
    to_beta = Expansion(design.basis.raw, design.basis).decimals()
    exponents = [weight.adjusted() for weight in to_beta.flat if weight]
    span = max(exponents) - min(exponents)
    if span < _FLOATS_COPE:
        return None
    with localcontext(Context(prec=4 * span + _SPARE_DIGITS)):
        if ridge is None:
            matrix, target = _independent_rows(design)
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


def _independent_rows(design: Design) -> tuple[np.ndarray, np.ndarray]:
    triangle = design.independence.triangle
    rows = _decimals(triangle.matrix) @ _decimals(design.independence.onto_kept)
    return rows, _decimals(triangle.target)


def _eliminate(matrix: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Gauss-Jordan elimination; the matrix is positive definite, so it needs no pivoting."""
    rows = np.column_stack([matrix, right])
    for k in range(len(rows)):
        checkpoint("Solving", k / len(rows))
        pivot = rows[k, k:] / rows[k, k]
        rows[:, k:] -= np.outer(rows[:, k], pivot)
        rows[k, k:] = pivot
    return rows[:, -1]
