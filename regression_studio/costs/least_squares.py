"""The cost of a quadratic family, which needs only a reduction of the rows."""

import math

from regression_studio.arrays import Floats, Ints
from regression_studio.design.matrix import DesignMatrix


class LeastSquares:
    """J(θ) = (|Aθ - b|² + constant) / 2m.

    A and b are either the m rows and their targets, or a reduction of them. Only mini-batches need
    the rows themselves, as `rows`: X and y.
    """

    def __init__(
        self,
        matrix: Floats,
        target: Floats,
        row_count: int,
        constant: float = 0.0,
        rows: tuple[DesignMatrix, Floats] | None = None,
    ) -> None:
        self.row_count = row_count
        self._matrix = matrix / math.sqrt(row_count)
        self._target = target / math.sqrt(row_count)
        self._constant = constant / row_count
        self._rows = rows

    def value(self, theta: Floats) -> float:
        return self.evaluate(theta)[0]

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        errors = self._matrix.dot(theta)
        errors -= self._target
        return (float(errors.dot(errors)) + self._constant) / 2, errors.dot(self._matrix)

    def hessian(self, theta: Floats) -> Floats:
        return self._matrix.T @ self._matrix

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        assert self._rows is not None
        x, y = self._rows
        batch = x.take(positions)
        return (batch @ theta - y[positions]) @ batch / len(positions)
