"""Small pieces of linear algebra that several calculations share."""

import math

import numpy as np

from regression_studio.arrays import Floats

GRAM_SENSITIVITY = 100.0
"""Going through XᵀX squares the sensitivity, so this much costs at most four digits."""


def norms(matrix: Floats, axis: int = 0) -> Floats:
    """Euclidean lengths that neither overflow nor underflow."""
    if matrix.size < 2_000:
        return np.hypot.reduce(matrix, axis=axis, initial=0.0)
    largest = np.maximum(matrix.max(axis, keepdims=True), -matrix.min(axis, keepdims=True))
    unit = matrix / nonzero(largest)
    return np.sqrt(np.einsum("ij,ij->" + "ji"[axis], unit, unit)) * largest.ravel()


def nonzero(sizes: Floats) -> Floats:
    """Sizes that can be divided by: zeros become ones."""
    return np.where(sizes > 0, sizes, 1.0)


def triangular_factor(matrix: Floats) -> Floats:
    """R of the QR factorisation."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def triangular_inverse(triangle: Floats) -> Floats | None:
    """None if the matrix is not square or is exactly singular."""
    try:
        return np.linalg.inv(triangle)
    except np.linalg.LinAlgError:
        return None


def sensitivity(lengths: Floats, inverse: Floats | None) -> float:
    """1 / the sine of the least angle between one column and the span of the others.

    It takes the columns' lengths and the inverse of their triangular factor. It does not depend
    on units, and is close to the condition number of the normalised columns.
    """
    if inverse is None:
        return math.inf
    worst = float((norms(inverse, axis=1) * lengths).max(initial=1.0))
    return worst if math.isfinite(worst) else math.inf


def accurate_factor(gram: Floats) -> Floats | None:
    """X's triangular factor from XᵀX, or None where that would cost accuracy."""
    try:
        factor = np.linalg.cholesky(gram, upper=True)
    except np.linalg.LinAlgError:
        return None
    is_accurate = sensitivity(norms(factor), triangular_inverse(factor)) <= GRAM_SENSITIVITY
    return factor if is_accurate else None


def without_noise(product: Floats, magnitude: Floats, noise: float) -> Floats:
    """Zero the entries that are only what rounding left of a sum of that magnitude."""
    return np.where(abs(product) > noise * magnitude, product, 0.0)


def without_rounding(gram: Floats) -> Floats:
    """For showing a matrix such as XᵀX: centred terms add up to 0, not to 4e-15."""
    sizes = np.sqrt(gram.diagonal())
    return without_noise(gram, np.outer(sizes, sizes), 1e-13)
