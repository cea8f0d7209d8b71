"""The cost of linear regression."""

import math

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.mapped import MappedTerms


class LeastSquares:
    """J(θ) = (|Aθ - b|² + constant + Σ ridgeⱼ θⱼ²) / 2m.

    A, of shape (lines, terms), and b are either the m rows and their targets, or a reduction of
    them. Only mini-batches need the rows themselves, as `rows`: X and y.
    """

    def __init__(
        self,
        matrix: Floats,
        target: Floats,
        row_count: int,
        constant: float = 0.0,
        ridge: Floats | None = None,
        rows: tuple[MappedTerms, Floats] | None = None,
    ) -> None:
        self.row_count = row_count
        self._matrix = matrix / math.sqrt(row_count)
        self._target = target / math.sqrt(row_count)
        self._constant = constant / row_count
        self._ridge = None if ridge is None else ridge / row_count
        self._rows = rows

    def value(self, theta: Floats) -> float:
        return self.evaluate(theta)[0]

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        errors = self._matrix.dot(theta)
        errors -= self._target
        squares, gradient = float(errors.dot(errors)), errors.dot(self._matrix)
        if self._ridge is not None:
            pull = self._ridge * theta
            squares += float(pull.dot(theta))
            gradient += pull
        return (squares + self._constant) / 2, gradient

    def values(self, thetas: Floats) -> Floats:
        errors = thetas @ self._matrix.T - self._target
        squares = np.einsum("ij,ij->i", errors, errors) + self._constant
        return (squares if self._ridge is None else squares + thetas**2 @ self._ridge) / 2

    def hessian(self, theta: Floats) -> Floats:
        gram = self._matrix.T @ self._matrix
        return gram if self._ridge is None else gram + np.diag(self._ridge)

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        assert self._rows is not None
        terms, y = self._rows
        batch = terms.take(positions)
        gradient = batch @ (theta @ batch - y[positions]) / len(positions)
        return gradient if self._ridge is None else gradient + self._ridge * theta
