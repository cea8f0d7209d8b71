"""The cost of a family with a score for each class, a block of rows at a time."""

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.costs.mean_loss import Derivatives
from regression_studio.design.matrix import DesignMatrix
from regression_studio.design.products import sums_down, weighted_grams
from regression_studio.design.rows import Observations
from regression_studio.families.softmax import Softmax, own_cells

_TASK = "Passing over the rows"
_SAME_HESSIAN = 1e-10  # Newton's last step moves θ by less than this share
_PAIR_CELLS, _LEAST_PIECE = 200_000, 512


class JointLoss:
    """J = Σ loss / m, where the scores are `mix` · Θ · Xᵀ and θ is Θ's rows, one after another.

    With `eager_hessian`, one pass over the rows gives J, its gradient and its Hessian.
    """

    def __init__(
        self,
        family: Softmax,
        x: DesignMatrix,
        data: Observations,
        mix: Floats | None = None,
        eager_hessian: bool = False,
    ) -> None:
        self.row_count = len(data)
        self._family, self._x, self._data = family, x, data
        self._mix = np.eye(family.score_count) if mix is None else mix
        self._eager_hessian = eager_hessian
        self._last: tuple[Floats, Derivatives] | None = None

    def value(self, theta: Floats) -> float:
        return self._over_rows(theta)[0]

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        return (self._with_hessian(theta) if self._eager_hessian else self._over_rows(theta))[:2]

    def hessian(self, theta: Floats) -> Floats:
        return self._with_hessian(theta)[2]

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        batch, data = self._x.take(positions), self._data
        errors = self._family.shares(self._by_class(theta) @ batch.T, data.y[positions])[1]
        if data.weights is not None:
            errors *= data.weights[positions] * (len(data) / data.total_weight)
        return (self._mix.T @ errors @ batch).ravel() / len(positions)

    def _by_class(self, theta: Floats) -> Floats:
        return self._mix @ theta.reshape(self._mix.shape[1], -1)

    def _with_hessian(self, theta: Floats) -> Derivatives:
        last = self._last
        if last is not None and np.array_equal(last[0], theta):
            return last[1]
        if last is not None and abs(theta - last[0]).max() <= _SAME_HESSIAN * abs(theta).max():
            found = *self._over_rows(theta)[:2], last[1][2]
        else:
            found = self._over_rows(theta, with_hessian=True)
        self._last = theta.copy(), found
        return found

    def _over_rows(self, theta: Floats, with_hessian: bool = False) -> Derivatives:
        x, data = self._x, self._data
        inward = x.inward(self._by_class(theta).T).T
        count, width = inward.shape
        total, gradient = 0.0, np.zeros((count, width))
        grams = np.zeros((count * (count - 1) // 2 * with_hessian, width, width))
        for which, block in x.blocks(_TASK):
            y, weights = data.y[which], None if data.weights is None else data.weights[which]
            losses, errors = self._family.shares(inward @ block.T, y)
            total += float(losses.sum() if weights is None else losses @ weights)
            gradient += sums_down(errors if weights is None else errors * weights, block)
            if with_hessian:
                errors.reshape(-1)[own_cells(errors, y)] += 1.0
                roots = np.sqrt(errors if weights is None else errors * np.sqrt(weights))
                for start in range(0, len(y), height := _PAIR_CELLS // len(grams) + _LEAST_PIECE):
                    some = roots[:, start : start + height]
                    pairs = np.concatenate([some[k] * some[k + 1 :] for k in range(count - 1)])
                    grams += weighted_grams(block[start : start + height], pairs)
        hessian = self._assembled(grams) if with_hessian else grams
        slopes = x.outward(gradient.T) @ self._mix
        scale = data.total_weight
        return total / scale, slopes.T.ravel() / scale, hessian / scale

    def _assembled(self, grams: Floats) -> Floats:
        """From Σ hₖhₗxxᵀ for each two classes. A class's own block is the sum of its pairs'."""
        mix, width = self._mix, grams.shape[1]
        blocks = np.zeros((len(mix), width, len(mix), width))
        first, second = np.triu_indices(len(mix), 1)
        blocks[first, :, second] = blocks[second, :, first] = -grams
        each = np.arange(len(mix))
        blocks[each, :, each] = -blocks.sum(axis=2)

        def on_one_side(matrix: Floats) -> Floats:
            parts = np.array([self._x.outward(part) for part in np.split(matrix, len(mix))])
            return np.tensordot(mix.T, parts, 1).reshape(-1, matrix.shape[1])

        return on_one_side(on_one_side(blocks.reshape(len(mix) * width, -1)).T)
