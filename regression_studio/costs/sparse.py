"""The least of a quadratic plus an L1 penalty, exactly and one coordinate at a time."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.progress import checkpoint

_RIDGE = 1e-13  # keeps dependent terms solvable; it measures from the start, so it moves no minimum


def shrunk(values: Floats, by: Floats) -> Floats:
    """The prox of an L1 penalty: each value moved towards 0, and no further."""
    return values - np.clip(values, -by, by)


def sweep(hessian: Floats, gradient: Floats, theta: Floats, l1: Floats) -> Floats:
    """Each θ in turn moved to where it is best, given the others."""
    theta, gradient = theta.copy(), gradient.copy()
    for j, (curvature, limit) in enumerate(
        zip(hessian.diagonal().tolist(), l1.tolist(), strict=True)
    ):
        if curvature > 0 and (theta.item(j) or abs(gradient.item(j)) > limit):
            free = theta[j] - gradient[j] / curvature
            best = free - min(max(free, -limit / curvature), limit / curvature)
            if best != theta[j]:
                gradient += (best - theta[j]) * hessian[j]
                theta[j] = best
    return theta


def exact_minimum(hessian: Floats, gradient: Floats, start: Floats, l1: Floats) -> Floats:
    """Of gᵀd + dᵀHd / 2 + Σ l1ⱼ|θⱼ|, where d = θ - start. A dropped θ is exactly 0.

    With the signs fixed the cost is a plain quadratic. Go towards its minimum until a θ reaches 0,
    drop that, and at a minimum admit the θ whose slope most exceeds its penalty.
    """
    ridge = _RIDGE * hessian.diagonal()
    # Far along a separating direction the curvature underflows, and has no digits left to use.
    units = np.sqrt(hessian.diagonal() + ridge) * (ridge >= np.finfo(float).tiny)

    def slope_changes(theta: Floats) -> Floats:
        moves = theta - start
        moved = np.flatnonzero(moves)
        is_sparse = 3 * len(moved) < len(moves)
        return (moves[moved] @ hessian[moved] if is_sparse else moves @ hessian) + ridge * moves

    theta, signs, free = start.copy(), np.sign(start), (l1 == 0) & (units > 0)
    for _ in range(20 * len(theta) + 50):
        checkpoint("Finding the minimum")
        active = np.flatnonzero(free | ((signs != 0) & (units > 0)))
        slopes = gradient + slope_changes(theta)
        balanced = hessian[active[:, None], active] / np.outer(units[active], units[active])
        np.fill_diagonal(balanced, 1.0)
        downhill = -(slopes + l1 * signs)[active] / units[active]
        move = np.linalg.solve(balanced, downhill) / units[active]
        crossing = ~free[active] & (signs[active] * (theta[active] + move) < 0)
        if crossing.any():
            shares = np.where(crossing, -theta[active] / np.where(crossing, move, 1), np.inf)
            first = active[shares.argmin()]
            theta[active] += shares.min() * move
            theta[first] = signs[first] = 0.0
            continue
        theta[active] += move
        change = slope_changes(theta)
        slopes = gradient + change
        excess = abs(slopes) - l1 - 1e-12 * (l1 + abs(gradient) + abs(change))
        excess[active] = 0.0
        worst = int(np.argmax(excess / np.where(units > 0, units, np.inf)))
        if excess[worst] <= 0 or not units[worst]:
            break
        signs[worst] = -np.sign(slopes[worst])
    return theta
