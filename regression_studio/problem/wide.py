"""Least squares with more terms than rows, by a system only as large as the rows."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.rows import ALL
from regression_studio.design.scaling import Scaling

_WORST_CONDITION = 1e9


def solve_wide(scaling: Scaling, ridge: float) -> Floats | None:
    """θ = Xᵀ(XXᵀ + λI)⁻¹y, or None if the rows are nearly dependent.

    This is the least-norm solution. When it succeeds, the rank is the number of rows.
    """
    reduction = scaling.design.reduction
    matrix, target = scaling.factor, reduction.target
    if len(matrix) > reduction.row_count:
        # The centred rows add up to zero. Reflect that direction onto the last one and drop it.
        roots = scaling.design.data.weighted(np.ones((reduction.row_count, 1)), ALL)[:, 0]
        mirror = np.r_[0.0, roots / reduction.total_weight**0.5]
        mirror[-1] += 1
        mirror /= mirror[-1] ** 0.5
        matrix = matrix[:-1] - np.outer(mirror[:-1], mirror @ matrix)
        target = target[:-1] - mirror[:-1] * (mirror @ target)
    gram = matrix @ matrix.T
    theta = _solve_dual(matrix, gram, target, 0.0)
    if theta is None or not ridge:
        return theta
    first = int(reduction.intercept)
    slopes = _solve_dual(matrix[first:, first:], gram[first:, first:], target[first:], ridge)
    if slopes is None or not first:
        return slopes
    return np.r_[(target[0] - matrix[0, 1:] @ slopes) / matrix[0, 0], slopes]


def _solve_dual(matrix: Floats, gram: Floats, target: Floats, ridge: float) -> Floats | None:
    from scipy.linalg import cho_solve
    from scipy.linalg.lapack import dpocon

    system = gram + ridge * np.eye(len(gram)) if ridge else gram
    try:
        upper = np.linalg.cholesky(system).T
    except np.linalg.LinAlgError:
        return None
    if not dpocon(upper, abs(system).sum(axis=0).max())[0] > 1 / _WORST_CONDITION:
        return None
    dual = cho_solve((upper, False), target, check_finite=False)
    theta = dual @ matrix
    # XXᵀ squared the condition number; one correction from X itself wins those digits back.
    shortfall = target - matrix @ theta - ridge * dual
    return theta + cho_solve((upper, False), shortfall, check_finite=False) @ matrix
