"""Reduces any number of rows to a small factor with the same least-squares cost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.basis import Basis
from regression_studio.design.blocks import compact_blocks
from regression_studio.design.linalg import (
    GRAM_SENSITIVITY,
    accurate_factor,
    triangular_factor,
)
from regression_studio.design.rows import ALL, Observations, RowIndex

_TASK = "Reducing the rows"
_DIRECT_CELLS = 50_000


@dataclass(frozen=True, eq=False)
class Reduction:
    """A `factor` [R z] with |Xβ - (y - offset)|² = |Rβ - z|² for every β.

    With an intercept, the first row holds the means and the others are centred. The factor is
    upper triangular unless there are more terms than rows.
    """

    factor: Floats
    row_count: int
    total_weight: float
    intercept: bool
    offset: float
    """Taken from y first, so that a huge constant does not swamp its variation."""

    @property
    def matrix(self) -> Floats:
        return self.factor[:, :-1]

    @property
    def target(self) -> Floats:
        """z for y itself, the offset put back."""
        return self.factor[:, -1] + self.offset * self.factor[:, 0]

    @property
    def centred(self) -> Floats:
        """The factor of the other terms and y, once the intercept is accounted for."""
        return self.factor[1:, 1:] if self.intercept else self.factor

    @property
    def means(self) -> Floats:
        """Each term's mean. It needs an intercept."""
        return self.matrix[0] / self.matrix[0, 0]

    @property
    def total_squares(self) -> float:
        """Σ(y - mean)², or Σy² without an intercept."""
        return float(self.centred[:, -1] @ self.centred[:, -1])

    @property
    def is_wide(self) -> bool:
        return self.matrix.shape[1] > self.row_count

    def squares(self, beta: Floats) -> float:
        """Σ(h - y)² for a β whose intercept is the best one for its other coefficients."""
        errors = self.centred[:, :-1] @ beta[self.intercept :] - self.centred[:, -1]
        return float(errors @ errors)

    def cost(self, beta: Floats) -> float:
        """Σ(h - y)² / 2m, for a β on the first terms."""
        weights = beta.copy()
        weights[0] -= self.offset
        errors = self.factor[:, : len(beta)] @ weights - self.factor[:, -1]
        return float(errors @ errors) / (2 * self.total_weight)

    def of_columns(self, places: list[int]) -> "Reduction":
        """The reduction for these terms alone."""
        kept = self.factor[:, [*places, -1]]
        factor = kept if len(places) > self.row_count else triangular_factor(kept)
        return replace(self, factor=factor)


def merge(parts: Sequence[Reduction]) -> Reduction:
    """The reduction of all the parts' rows together. The parts must share one basis."""
    offset = parts[0].offset
    stacked = np.vstack([part.factor for part in parts])
    stacked[:, -1] += np.concatenate([(p.offset - offset) * p.factor[:, 0] for p in parts])
    count, total = sum(p.row_count for p in parts), sum(p.total_weight for p in parts)
    return Reduction(triangular_factor(stacked), count, total, parts[0].intercept, offset)


def reduce_rows(basis: Basis, data: Observations) -> Reduction:
    count, width = len(data), len(basis.terms)
    offset = 0.0
    if basis.terms.intercept:
        sample = np.sort(data.response[data.rows.evenly(64)])
        offset = float(sample[len(sample) // 2])
    if width > count:
        factor = _centre(_with_target(basis, data, offset, ALL), basis.terms.intercept)
    elif count * width <= _DIRECT_CELLS or count < 2 * width:
        factor = triangular_factor(_with_target(basis, data, offset, ALL))
    else:
        quick = _by_gram_matrix(basis, data, offset)
        factor = _by_blocked_qr(basis, data, offset) if quick is None else quick
    return Reduction(factor, count, data.total_weight, basis.terms.intercept, offset)


def _with_target(basis: Basis, data: Observations, offset: float, which: RowIndex) -> Floats:
    block = basis.matrix(data.rows, which, spare=1)
    np.subtract(data.response[which], offset, block[:, -1])
    return data.weighted(block, which)


def _centre(matrix: Floats, intercept: bool) -> Floats:
    if not intercept:
        return matrix
    roots = matrix[:, :1]  # of the rows' weights
    sums = roots[:, 0] @ matrix
    total, means = sums[0], sums / sums[0]
    factor = np.empty((len(matrix) + 1, len(means)), order="F")
    factor[0] = means * np.sqrt(total)
    np.subtract(matrix, np.multiply(roots, means, factor[1:]), factor[1:])
    return factor


def _by_gram_matrix(basis: Basis, data: Observations, offset: float) -> Floats | None:
    """The Cholesky factor of [X y]ᵀ[X y], or None where that would cost accuracy."""
    rough, gram = _rough_fit(basis, data, offset), np.zeros((len(basis.terms) + 1,) * 2)
    for which, block in compact_blocks(basis, data.rows, _TASK, spare=1):
        target = np.subtract(data.response[which], offset, block.columns[:, -1])
        if rough is not None:
            target[:] = block.times(np.append(-rough, 1.0))
        gram += block.gram(None if data.weights is None else np.sqrt(data.weights[which]))
    factor = accurate_factor(gram)
    if factor is not None and rough is not None:
        factor[:, -1] += factor[:, :-1] @ rough
    return factor


def _rough_fit(basis: Basis, data: Observations, offset: float) -> Floats | None:
    """A fit to a few rows, if it is so close that y must be replaced by its residuals."""
    width = len(basis.terms)
    if len(data) < 50 * width:
        return None
    factor = triangular_factor(_with_target(basis, data, offset, data.rows.evenly(4 * width + 100)))
    if abs(factor[-1, -1]) * GRAM_SENSITIVITY / 5 > np.linalg.norm(factor[:, -1]):
        return None
    return np.linalg.lstsq(factor[:, :-1], factor[:, -1])[0]


def _by_blocked_qr(basis: Basis, data: Observations, offset: float) -> Floats:
    from scipy.linalg.lapack import dtpqrt

    size = len(basis.terms) + 1
    factor = np.zeros((size, size), order="F")
    panel = min(size, 4 if size < 100 else 32)
    for which, block in basis.blocks(data.rows, _TASK, spare=1):
        np.subtract(data.response[which], offset, block[:, -1])
        data.weighted(block, which)
        factor = dtpqrt(0, panel, factor, block, overwrite_a=True, overwrite_b=True)[0]
    return np.triu(factor)
