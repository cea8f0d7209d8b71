"""The cost of a quadratic family, which needs only a reduction of the rows."""

import math

from regression_studio.arrays import Floats, Ints
from regression_studio.costs.cost import RowCost
from regression_studio.lazy import lazy


class LeastSquares:
    """J(θ) = (|Aθ - b|² + constant) / 2m.

    A and b are either the m rows and their targets, or a reduction of them. With weights, m is
    their total. Only mini-batches need the rows themselves: `by_rows` is the same cost over them.
    """

    def __init__(
        self,
        matrix: Floats,
        target: Floats,
        total_weight: float,
        constant: float = 0.0,
        by_rows: RowCost | None = None,
    ) -> None:
        self.row_count = by_rows.row_count if by_rows else len(matrix)
        self._matrix = matrix / math.sqrt(total_weight)
        self._target = target / math.sqrt(total_weight)
        self._constant = constant / total_weight
        self._by_rows = by_rows

    def value(self, theta: Floats) -> float:
        return self.evaluate(theta)[0]

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        errors = self._matrix.dot(theta)
        errors -= self._target
        return (float(errors.dot(errors)) + self._constant) / 2, errors.dot(self._matrix)

    def hessian(self, theta: Floats) -> Floats:
        return self._hessian

    @lazy
    def _hessian(self) -> Floats:
        hessian = self._matrix.T @ self._matrix
        hessian.flags.writeable = False
        return hessian

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        assert self._by_rows is not None
        return self._by_rows.batch_gradient(theta, positions)
