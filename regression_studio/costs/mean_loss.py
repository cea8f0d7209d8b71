"""The cost of any family, a block of rows at a time."""

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.matrix import DesignMatrix
from regression_studio.design.rows import Observations, RowIndex
from regression_studio.families.family import Family

_TASK = "Passing over the rows"

Derivatives = tuple[float, Floats, Floats]
"""J, its gradient and its Hessian."""


class MeanLoss:
    """J(θ) = Σ loss / m, ∇J = Xᵀ gradients / m and H = Xᵀ diag(curvatures) X / m, all weighted.

    With `eager_hessian`, one pass over the rows gives all three. `known` spares the pass at a θ.
    """

    def __init__(
        self,
        family: Family,
        x: DesignMatrix,
        data: Observations,
        eager_hessian: bool = False,
        known: tuple[Floats, Derivatives] | None = None,
    ) -> None:
        self.row_count = len(data)
        self._family, self._x, self._data = family, x, data
        self._eager_hessian, self._last = eager_hessian, known

    def value(self, theta: Floats) -> float:
        data, inward, total = self._data, self._x.inward(theta), 0.0
        for which, block in self._x.compact_blocks(_TASK):
            losses = self._family.loss(self._with_offset(block.times(inward), which), data.y[which])
            total += float(losses.sum() if data.weights is None else losses @ data.weights[which])
        return total / data.total_weight

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        return (self._with_hessian(theta) if self._eager_hessian else self._over_rows(theta))[:2]

    def hessian(self, theta: Floats) -> Floats:
        return self._with_hessian(theta)[2]

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        batch, data = self._x.take(positions), self._data
        scores = self._with_offset(batch.dot(theta), positions)
        errors = self._family.gradient(scores, data.y[positions])
        if data.weights is not None:
            errors = errors * data.weights[positions] * (len(data) / data.total_weight)
        return errors @ batch / len(positions)

    def _with_offset(self, scores: Floats, which: RowIndex) -> Floats:
        rows = self._data.rows
        return scores if rows.offsets is None else scores + rows.offset(which)

    def _with_hessian(self, theta: Floats) -> Derivatives:
        last = self._last
        if last is None or not np.array_equal(last[0], theta):
            last = self._last = theta.copy(), self._over_rows(theta, with_hessian=True)
        return last[1]

    def _over_rows(self, theta: Floats, with_hessian: bool = False) -> Derivatives:
        x, data, inward = self._x, self._data, self._x.inward(theta)
        total, gradient = 0.0, np.zeros(len(inward))
        gram: Floats = np.zeros((len(inward), len(inward)) if with_hessian else 0)
        for which, block in x.compact_blocks(_TASK):
            scores = self._with_offset(block.times(inward), which)
            losses, errors, roots = self._family.derivatives(scores, data.y[which], with_hessian)
            if data.weights is not None:
                weights = data.weights[which]
                losses, errors = losses * weights, errors * weights
                roots = None if roots is None else roots * np.sqrt(weights)
            total += float(losses.sum())
            gradient += block.sums(errors)
            if roots is not None:
                gram += block.gram(roots)
        count = data.total_weight
        if with_hessian:
            gram = x.outward(x.outward(gram).T) / count
        return total / count, x.outward(gradient) / count, gram
