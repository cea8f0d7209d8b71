"""The cost of logistic regression."""

import math

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.mapped import MappedTerms
from regression_studio.lazy import lazy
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
    """J(θ) = (Σ log loss + |Pθ|² / 2) / m, for y of 0 and 1.

    ∇J = (Xᵀ(h - y) + PᵀPθ) / m and H = (Xᵀ diag(h(1 - h)) X + PᵀP) / m. P is a matrix, or
    a vector for its diagonal. With `eager_hessian`, one pass over the rows gives all three.
    """

    def __init__(
        self,
        terms: MappedTerms,
        y: Floats,
        penalty_root: Floats | None = None,
        eager_hessian: bool = False,
    ) -> None:
        self.row_count = len(y)
        self._terms, self._y, self._eager_hessian = terms, y, eager_hessian
        self._signs = 1 - 2 * y
        self._root = None if penalty_root is None else penalty_root / math.sqrt(len(y))
        self._last: tuple[Floats, tuple[float, Floats, Floats]] | None = None

    def know_zero(self, factor: Floats, centred_target: Floats) -> None:
        """Spare the pass at θ = 0, where h = ½ in every row, given a reduction of [X, y - ½]."""
        gradient = -centred_target @ factor / self.row_count
        hessian = self._penalised(factor.T @ factor / (4 * self.row_count))
        self._last = np.zeros(len(gradient)), (math.log(2), gradient, hessian)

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
        return totals / self.row_count + self._penalty(thetas)[0]

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        return (self._with_hessian(theta) if self._eager_hessian else self._over_rows(theta))[:2]

    def hessian(self, theta: Floats) -> Floats:
        return self._with_hessian(theta)[2]

    def _with_hessian(self, theta: Floats) -> tuple[float, Floats, Floats]:
        last = self._last
        if last is None or not np.array_equal(last[0], theta):
            last = self._last = theta.copy(), self._over_rows(theta, with_hessian=True)
        return last[1]

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        batch = self._terms.take(positions)
        errors = sigmoid(theta @ batch) - self._y[positions]
        return batch @ errors / len(positions) + self._penalty(theta)[1]

    def _penalty(self, thetas: Floats) -> tuple[Floats | float, Floats | float]:
        """Its value and gradient, for one θ or a line of them."""
        root = self._root
        if root is None:
            return 0.0, 0.0
        sizes = thetas * root if root.ndim == 1 else thetas @ root.T
        return (sizes**2).sum(axis=-1) / 2, sizes * root if root.ndim == 1 else sizes @ root

    def _over_rows(self, theta: Floats, with_hessian: bool = False) -> tuple[float, Floats, Floats]:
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
            gram = self._penalised(terms.outward(terms.outward(gram).T) / self.row_count)
        value, gradient = loss / self.row_count, terms.outward(slope) / self.row_count
        penalty, pull = self._penalty(theta)
        return value + float(penalty), gradient + pull, gram

    def _penalised(self, hessian: Floats) -> Floats:
        return hessian + self._penalty_hessian

    @lazy
    def _penalty_hessian(self) -> Floats | float:
        root = self._root
        return 0.0 if root is None else np.diag(root**2) if root.ndim == 1 else root.T @ root
