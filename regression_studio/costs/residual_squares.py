"""The cost of a typed equation."""

from collections.abc import Iterator

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.basis import block_rows
from regression_studio.design.linalg import triangular_factor
from regression_studio.design.rows import Observations, RowIndex, Rows
from regression_studio.equations.curve import Columns, Curve, columns_of
from regression_studio.progress import checkpoint


def blocks(curve: Curve, rows: Rows) -> Iterator[tuple[slice, Columns]]:
    height = block_rows(4 * len(curve.parameters))
    for start in range(0, len(rows), height):
        if start:
            checkpoint("Passing over the rows", start / len(rows))
        which = slice(start, start + height)
        yield which, columns_of(curve, rows, which)


class ResidualSquares:
    """J(θ) = Σ(f - y)² / 2m. It is infinite where f is undefined for some row."""

    def __init__(self, curve: Curve, data: Observations) -> None:
        self.row_count = len(data)
        self._curve, self._data = curve, data

    def value(self, theta: Floats) -> float:
        total = 0.0
        for which, columns in blocks(self._curve, self._data.rows):
            errors = self._curve.values(theta, columns) - self._data.y[which]
            total += float(errors @ self._weighted(errors, which))
        return self._mean(total)

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        total, gradient = 0.0, np.zeros(len(theta))
        for which, columns in blocks(self._curve, self._data.rows):
            values, jacobian = self._curve.with_slopes(theta, columns)
            errors = values - self._data.y[which]
            weighted = self._weighted(errors, which)
            total += float(errors @ weighted)
            gradient += weighted @ jacobian
        return self._mean(total), gradient / self._data.total_weight

    def linearised(self, theta: Floats) -> Floats:
        """The triangular factor of [Jacobian, f - y] / √m."""
        factor: Floats = np.zeros((len(theta) + 1, len(theta) + 1))
        for which, columns in blocks(self._curve, self._data.rows):
            values, jacobian = self._curve.with_slopes(theta, columns)
            block = np.column_stack([jacobian, values - self._data.y[which]])
            factor = triangular_factor(np.vstack([self._data.weighted(block, which), factor]))
        return factor / self._data.total_weight**0.5

    def hessian(self, theta: Floats) -> Floats:
        factor, total = self.linearised(theta)[:, :-1], np.zeros((len(theta), len(theta)))
        for which, columns in blocks(self._curve, self._data.rows):
            errors = self._curve.values(theta, columns) - self._data.y[which]
            total += self._curve.curvature(theta, columns, self._weighted(errors, which))
        return factor.T @ factor + total / self._data.total_weight

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        data = self._data
        batch = ResidualSquares(self._curve, data.subset(positions))
        share = batch._data.total_weight / len(positions) * len(data) / data.total_weight
        return batch.evaluate(theta)[1] * share

    def _weighted(self, errors: Floats, which: RowIndex) -> Floats:
        return errors if self._data.weights is None else errors * self._data.weights[which]

    def _mean(self, total: float) -> float:
        return total / (2 * self._data.total_weight) if total == total else np.inf
