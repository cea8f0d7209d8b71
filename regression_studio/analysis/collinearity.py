"""Which terms depend on which, exactly or nearly, and how much that matters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.expansion import Expansion
from regression_studio.design.linalg import nonzero, norms, triangular_factor, without_noise
from regression_studio.lazy import lazy
from regression_studio.problem.problem import Problem

MOST_NAMED = 5
_NEARLY = 0.1  # the share of a term's spread that others leave unexplained: a VIF of 100
_LARGEST_DIRECT = 300
_MOST_SUMMANDS = 100


@dataclass(frozen=True)
class Dependency:
    """term = Σ weight × other term, in original units. Terms are given by position."""

    term: int
    others: tuple[tuple[int, float], ...]


@dataclass(frozen=True, eq=False)
class Collinearity:
    problem: Problem

    @lazy
    def exact(self) -> list[Dependency]:
        """The first few dependencies. None is named where there are too few rows to tell."""
        design = self.problem.design
        if self.problem.rank in (design.term_count, self.problem.row_count):
            return []
        independence, to_original = design.independence, design.basis.to_raw.matrix
        lengths = nonzero(norms(design.reduction.matrix))[:, None]
        vectors = _one_last_term_each(independence.null_space * lengths, independence.noise)
        found = []
        for term, normalised in sorted(vectors.items())[:MOST_NAMED]:
            vector = normalised / lengths[:, 0]
            with np.errstate(all="ignore"):
                magnitude = abs(to_original) @ abs(vector)
                weights = without_noise(to_original @ vector, magnitude, independence.noise)
            found += _dependency(term, weights)
        return found

    @lazy
    def near(self) -> list[Dependency]:
        """The first few features that earlier ones all but determine."""
        design = self.problem.design
        first, kept = int(design.intercept), np.sort(self._independent_terms())
        kept = kept[np.isin(kept, [*range(first), *design.terms.linear.values()])]
        if len(kept) < first + 2 or len(kept) > self.problem.row_count - 3:
            return []
        upper = design.reduction.matrix[:, kept]
        if kept[-1] >= len(kept):
            upper = triangular_factor(upper)
        lengths = norms(upper[first:])
        nearly = np.flatnonzero(abs(upper.diagonal()) < _NEARLY * lengths)[:MOST_NAMED]
        found = []
        for j in nearly.tolist():
            shares = abs(np.linalg.solve(upper[:j, :j], upper[:j, j])) * lengths[:j]
            matters = shares > max(0.02 * shares.max(), 2 * abs(upper[j, j]))
            matters[:first] = True
            vector = np.zeros(design.term_count)
            vector[kept[j]] = -1.0
            sizes = norms(upper[:, :j][:, matters])
            fitted = np.linalg.lstsq(upper[:, :j][:, matters] / sizes, upper[:, j])[0]
            vector[kept[:j][matters]] = fitted / sizes
            weights = design.basis.to_raw.apply(vector)
            found += _dependency(int(kept[j]), weights)
        return found

    def _independent_terms(self) -> np.ndarray:
        design = self.problem.design
        return np.arange(0) if design.reduction.is_wide else design.independence.triangle.kept

    @lazy
    def variance_inflation(self) -> Floats:
        """1 / (1 - R²) of each original-unit term on the others.

        It is NaN for the intercept, and for a term that the others determine exactly.
        """
        design = self.problem.design
        if design.reduction.is_wide:
            return np.full(design.term_count, np.nan)
        independence, to_original = design.independence, design.basis.to_raw.matrix
        with np.errstate(all="ignore"):
            raw = design.reduction.matrix @ Expansion(design.basis.raw, design.basis).matrix
            spreads = norms(to_original @ independence.triangle.whitening, axis=1)
            factors = (spreads * norms(raw[design.intercept :])) ** 2
        factors[~np.isfinite(factors) | ~independence.estimable(to_original)] = np.nan
        factors[: design.intercept] = np.nan
        return factors

    @lazy
    def condition_number(self) -> float:
        """Of X as the solver sees it; that of XᵀX is its square."""
        problem, scaling = self.problem, self.problem.scaling
        if problem.is_singular:
            return math.inf
        # X's least singular value drowns in rounding, but its inverse's greatest does not.
        with np.errstate(all="ignore"):
            inverse = scaling.to_theta @ problem.design.independence.triangle.whitening
            return _greatest_stretch(scaling.factor) * _greatest_stretch(inverse)


def _greatest_stretch(matrix: Floats) -> float:
    size = float(abs(matrix).max())
    if not math.isfinite(size):
        return math.inf
    if min(matrix.shape) <= _LARGEST_DIRECT:
        return float(np.linalg.norm(matrix, 2))
    from scipy.sparse.linalg import svds

    return size * float(svds(matrix / size, 1, tol=1e-5, return_singular_vectors=False, rng=0)[0])


def _dependency(term: int, null_vector: Floats) -> list[Dependency]:
    """Solved for `term`; or none, where floats cannot hold its weights in original units."""
    with np.errstate(all="ignore"):
        weights = -null_vector[:term] / null_vector[term]
    if not np.isfinite(weights).all():
        return []
    return [Dependency(term, tuple((int(k), float(weights[k])) for k in np.flatnonzero(weights)))]


def _one_last_term_each(vectors: Floats, noise: float) -> dict[int, Floats]:
    """Recombine null vectors so that each ends on its own term, which no other one uses."""
    vectors = (vectors / abs(vectors).max(axis=0))[:, : 20 * MOST_NAMED]
    free, ends = list(range(vectors.shape[1])), {}
    for term in reversed(range(len(vectors))):
        pivot = max(free, key=lambda column: abs(vectors[term, column]), default=None)
        if pivot is not None and vectors[term, pivot]:
            free.remove(pivot)
            ends[term] = pivot
            shares = vectors[term] / vectors[term, pivot]
            shares[pivot] = 0.0
            removed = np.outer(vectors[:, pivot], shares)
            vectors = without_noise(vectors - removed, abs(vectors) + abs(removed), noise)
    return {term: vectors[:, column] for term, column in ends.items()}


def summands(target: Floats, columns: Sequence[Floats], rows: Ints) -> dict[int, float]:
    """By position, the signs with which two or more columns add up to the target, if any do."""
    if not 2 <= len(columns) <= min(len(rows) - 2, _MOST_SUMMANDS):
        return {}
    some = rows[:: max(len(rows) // (4 * len(columns) + 100), 1)]
    sample = np.column_stack([column[some] for column in columns])
    sizes = np.abs(sample).max(axis=0).clip(1e-300)
    with np.errstate(over="ignore"):
        signs = np.round(np.linalg.lstsq(sample / sizes, target[some], rcond=None)[0] / sizes)
    parts = {k: sign for k, sign in enumerate(signs.tolist()) if sign}
    if len(parts) < 2 or any(abs(sign) != 1 for sign in parts.values()):
        return {}
    for index in (some, rows):
        total = sum(sign * columns[k][index] for k, sign in parts.items())
        if np.abs(total - target[index]).max() > 1e-13 * sizes[list(parts)].sum():
            return {}
    return parts
