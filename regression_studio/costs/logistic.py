"""The cost of logistic regression."""

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.features.mapped import MappedTerms
from regression_studio.progress import checkpoint

_TASK = "Passing over the rows"
_SCORES_AT_ONCE = 100_000


def sigmoid(scores: Floats) -> Floats:
    odds = np.exp(-abs(scores))
    return np.where(scores >= 0, 1.0, odds) / (1 + odds)


def log_losses(scores: Floats, y: Floats) -> Floats:
    """-log of the probability given to each row's own class, from θᵀx so that none overflows."""
    return np.log1p(np.exp(-abs(scores))) + np.maximum((1 - 2 * y) * scores, 0.0)


class Logistic:
    """J(θ) = (Σ log loss + θᵀPθ / 2) / m, for y of 0 and 1.

    ∇J = (Xᵀ(h - y) + Pθ) / m and H = (Xᵀ diag(h(1 - h)) X + P) / m. The penalty P is a matrix, or
    a vector for its diagonal. With `eager_hessian`, one pass over the rows gives all three.
    """

    def __init__(
        self,
        terms: MappedTerms,
        y: Floats,
        penalty: Floats | None = None,
        eager_hessian: bool = False,
    ) -> None:
        self.row_count = len(y)
        self._terms, self._y, self._eager_hessian = terms, y, eager_hessian
        self._signs = 1 - 2 * y
        self._penalty = None if penalty is None else penalty / len(y)
        self._last_hessian: tuple[Floats, Floats] | None = None

    def value(self, theta: Floats) -> float:
        return float(self.values(theta[None])[0])

    def values(self, thetas: Floats) -> Floats:
        weights = self._terms.inward(thetas.T).T
        totals = np.zeros(len(thetas))
        for part, block in self._terms.blocks(_TASK):
            count = max(1, _SCORES_AT_ONCE // block.shape[1])
            for start in range(0, len(thetas), count):
                if start:
                    checkpoint(_TASK)
                scores = weights[start : start + count] @ block
                totals[start : start + count] += log_losses(scores, self._y[part]).sum(axis=1)
        return totals / self.row_count + (self._pull(thetas) * thetas).sum(axis=1) / 2

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        return self._over_rows(theta, self._eager_hessian)[:2]

    def hessian(self, theta: Floats) -> Floats:
        last = self._last_hessian
        if last is not None and np.array_equal(last[0], theta):
            return last[1]
        return self._over_rows(theta, with_hessian=True)[2]

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        batch = self._terms.take(positions)
        errors = sigmoid(theta @ batch) - self._y[positions]
        return batch @ errors / len(positions) + self._pull(theta)

    def _pull(self, thetas: Floats) -> Floats | float:
        if self._penalty is None:
            return 0.0
        return thetas * self._penalty if self._penalty.ndim == 1 else thetas @ self._penalty

    def _over_rows(self, theta: Floats, with_hessian: bool) -> tuple[float, Floats, Floats]:
        terms = self._terms
        weights = terms.inward(theta)
        loss, slope = 0.0, np.zeros(len(weights))
        gram: Floats = np.zeros((len(weights), len(weights)) if with_hessian else 0)
        for part, block in terms.blocks(_TASK):
            signs = self._signs[part]
            wrongness = weights.dot(block)
            wrongness *= signs
            odds = np.exp(-abs(wrongness))
            loss += float((np.log1p(odds) + np.maximum(wrongness, 0.0)).sum())
            total = 1 + odds
            # h - y, from the small side, so that confident rows keep their digits.
            slope += block.dot(signs * np.maximum(odds, wrongness > 0) / total)
            if with_hessian:
                scratch = None if block is terms.whole else block
                weighted = np.multiply(block, np.sqrt(odds) / total, scratch)
                gram += weighted @ weighted.T
        if with_hessian:
            gram = self._finish_hessian(gram)
            self._last_hessian = theta.copy(), gram
        value, gradient = loss / self.row_count, terms.outward(slope) / self.row_count
        if self._penalty is None:
            return value, gradient, gram
        pull = self._pull(theta)
        return value + float(np.dot(pull, theta)) / 2, gradient + pull, gram

    def _finish_hessian(self, gram: Floats) -> Floats:
        hessian = self._terms.outward(self._terms.outward(gram).T) / self.row_count
        if self._penalty is None:
            return hessian
        return hessian + (np.diag(self._penalty) if self._penalty.ndim == 1 else self._penalty)
