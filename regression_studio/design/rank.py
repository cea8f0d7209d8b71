"""Finds which terms are independent, and a triangular system for their coefficients."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.design.linalg import (
    nonzero,
    norms,
    sensitivity,
    triangular_inverse,
    without_noise,
)
from regression_studio.design.reduction import Reduction
from regression_studio.lazy import lazy

_DATA_NOISE = 2e-14  # a spreadsheet keeps 15 digits, and factorising adds a little
_FEW_TERMS = 50
_MOST_NOISE = 1e-6  # exact integers on a huge offset are still information


@dataclass(frozen=True, eq=False)
class Triangle:
    """The upper triangular system `matrix` · β[kept] = `target`. Other coefficients are 0."""

    kept: Ints
    matrix: Floats
    target: Floats
    term_count: int

    @lazy
    def inverse(self) -> Floats | None:
        return triangular_inverse(self.matrix)

    @lazy
    def lengths(self) -> Floats:
        return norms(self.matrix)

    @lazy
    def sensitivity(self) -> float:
        return sensitivity(self.lengths, self.inverse)

    @lazy
    def whitening(self) -> Floats:
        """W, of shape (terms, rank), for which XW has orthonormal columns."""
        assert self.inverse is not None
        return self.scatter(self.inverse)

    def scatter(self, values: Floats) -> Floats:
        """Rows for the kept terms, placed among zeros for the others."""
        full = np.zeros((self.term_count, *values.shape[1:]))
        full[self.kept] = values
        return full

    def solve(self) -> Floats:
        return self.scatter(np.linalg.solve(self.matrix, self.target))


@dataclass(frozen=True, eq=False)
class Independence:
    triangle: Triangle
    null_space: Floats
    """Shape (terms, terms - rank): changes to β that alter no prediction for the rows, one
    for each dependent term in order, with 1 for that term and 0 for the other dependent ones."""
    noise: float = _DATA_NOISE
    """The relative size below which a sum of the null space's entries is only rounding."""

    @property
    def rank(self) -> int:
        return len(self.triangle.kept)

    @lazy
    def onto_kept(self) -> Floats:
        """Takes any β to the coefficients on the kept terms that predict the same."""
        kept, count = self.triangle.kept, self.triangle.term_count
        matrix = np.eye(count)[kept]
        matrix[:, np.setdiff1d(np.arange(count), kept)] = -self.null_space[kept]
        return matrix

    def estimable(self, combinations: Floats, floor: Floats | None = None) -> Bools:
        """Which rows' combinations of β are the same for every solution of a singular fit.

        Each entry is taken to be rounded as if it were larger by its term's `floor`.
        """
        if not self.null_space.size:
            return np.ones(combinations.shape[0], bool)
        sizes = abs(self.null_space)
        with np.errstate(over="ignore", invalid="ignore"):  # raw units may not fit a float
            magnitude = abs(combinations) @ sizes + (0.0 if floor is None else floor @ sizes)
            changes = without_noise(combinations @ self.null_space, magnitude, self.noise)
        return np.count_nonzero(changes, axis=1) == 0


def with_intercept(reduction: Reduction, kept: Ints, matrix: Floats, target: Floats) -> Triangle:
    """Complete a system for the centred terms with the intercept's own row, if there is one."""
    count = reduction.matrix.shape[1]
    if reduction.intercept:
        kept = np.concatenate([[0], kept + 1])
        below = np.column_stack([np.zeros(len(matrix)), matrix])
        matrix = np.vstack([reduction.matrix[0, kept], below])
        target = np.concatenate([reduction.target[:1], target])
    return Triangle(kept, matrix, target, count)


def find_independence(reduction: Reduction, offset_ratios: Floats) -> Independence:
    """A term is dependent when it differs from a combination of the others by no more than the
    rounding of its inputs, which grows with `offset_ratios`. Nothing here depends on units.
    """
    count = reduction.matrix.shape[1]
    # A dependency among many terms gathers the rounding of them all.
    gathered = max(1.0, count / _FEW_TERMS)
    noise = np.minimum(_DATA_NOISE * (gathered + offset_ratios), _MOST_NOISE)
    if not reduction.is_wide:
        whole = Triangle(
            np.arange(count), reduction.matrix[:count], reduction.target[:count], count
        )
        if whole.sensitivity * noise.max() * count < 0.1:
            return Independence(whole, np.zeros((count, 0)))
    return _by_pivoting(reduction, noise)


def _by_pivoting(reduction: Reduction, noise: Floats) -> Independence:
    from scipy.linalg import qr_multiply, solve_triangular

    first = int(reduction.intercept)
    units = nonzero(norms(reduction.matrix) * noise)[first:]
    centred = reduction.centred
    target, upper, order = qr_multiply(centred[:, :-1] / units, centred[:, -1], pivoting=True)
    rank = min(int(np.count_nonzero(abs(np.diag(upper)) > 1)), reduction.row_count - first)
    by_position = rank + np.argsort(order[rank:])
    kept, dependent = order[:rank], order[by_position]
    square = upper[:rank, :rank]
    triangle = with_intercept(reduction, kept, square * units[kept], target[:rank])

    shares = solve_triangular(square, upper[:rank, by_position])
    # A share that explains less of its term than rounding does is no part of the dependency.
    shares[abs(shares) * norms(square)[:, None] < 0.1] = 0.0
    null_space = np.zeros((len(noise), len(dependent)))
    null_space[kept + first] = -shares * units[dependent] / units[kept, None]
    null_space[dependent + first, np.arange(len(dependent))] = 1.0
    if reduction.intercept:
        null_space[0] = -reduction.means @ null_space
    return Independence(triangle, null_space, 100 * float(noise.max()))
