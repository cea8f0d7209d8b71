"""The cost of any family, a block of rows at a time."""

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.matrix import DesignMatrix
from regression_studio.families.family import Family

_TASK = "Passing over the rows"

Derivatives = tuple[float, Floats, Floats]
"""J, its gradient and its Hessian."""


class MeanLoss:
    """J(θ) = Σ loss / m, ∇J = Xᵀ gradients / m and H = Xᵀ diag(curvatures) X / m.

    With `eager_hessian`, one pass over the rows gives all three. `known` spares the pass at a θ.
    """

    def __init__(
        self,
        family: Family,
        x: DesignMatrix,
        y: Floats,
        eager_hessian: bool = False,
        known: tuple[Floats, Derivatives] | None = None,
    ) -> None:
        self.row_count = len(y)
        self._family, self._x, self._y = family, x, y
        self._eager_hessian, self._last = eager_hessian, known

    def value(self, theta: Floats) -> float:
        weights, blocks = self._x.inward(theta), self._x.blocks(_TASK)
        losses = (self._family.loss(block.dot(weights), self._y[part]) for part, block in blocks)
        return float(sum(each.sum() for each in losses)) / self.row_count

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        return (self._with_hessian(theta) if self._eager_hessian else self._over_rows(theta))[:2]

    def hessian(self, theta: Floats) -> Floats:
        return self._with_hessian(theta)[2]

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        batch = self._x.take(positions)
        return self._family.gradient(batch @ theta, self._y[positions]) @ batch / len(positions)

    def _with_hessian(self, theta: Floats) -> Derivatives:
        last = self._last
        if last is None or not np.array_equal(last[0], theta):
            last = self._last = theta.copy(), self._over_rows(theta, with_hessian=True)
        return last[1]

    def _over_rows(self, theta: Floats, with_hessian: bool = False) -> Derivatives:
        x, count = self._x, self.row_count
        weights = x.inward(theta)
        total, gradient = 0.0, np.zeros(len(weights))
        gram: Floats = np.zeros((len(weights), len(weights)) if with_hessian else 0)
        for part, block in x.blocks(_TASK):
            scores = block.dot(weights)
            loss, errors, roots = self._family.derivatives(scores, self._y[part], with_hessian)
            total += loss
            gradient += errors.dot(block)
            if roots is not None:
                weighted = np.multiply(block.T, roots, None if block is x.whole else block.T)
                gram += weighted @ weighted.T
        if with_hessian:
            gram = x.outward(x.outward(gram).T) / count
        return total / count, x.outward(gradient) / count, gram
