"""Polynomial bases: different sets of columns that describe the same models."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.expansion import Expansion
from regression_studio.design.rows import ALL, RowIndex, Rows
from regression_studio.design.scores import against_first
from regression_studio.design.terms import Term, Terms, lowered
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

# A block stays in the processor's cache, yet reads a long stretch of each column.
_BLOCK_ROWS, _BLOCK_CELLS = 16_384, 1_000_000
# BLAS shares a larger Xβ among the cores, and fetching the block back costs more than that saves.
_ONE_CORE_CELLS, _LEAST_ROWS = 450_000, 2000
_NODE_SAMPLE = 256
_SAFE_EXPONENT = 16  # spreads within 2^±16 need no rescaling, even squared at degree 20


def block_rows(columns: int) -> int:
    rows = _ONE_CORE_CELLS // columns
    return min(_BLOCK_ROWS, rows if rows >= _LEAST_ROWS else _BLOCK_CELLS // columns)


@dataclass(frozen=True, eq=False)
class Basis:
    """Terms in which "x to the power k" stands for (x - node₁)…(x - nodeₖ) / scaleᵏ.

    Nodes of 0 give raw powers, and nodes at the mean give powers of the centred column.
    """

    terms: Terms
    nodes: Floats
    """Shape (variables, degree)."""
    scales: Floats

    @lazy
    def recipe(self) -> list[tuple[int, int, float, float, int | None]]:
        """Per product: its place, and the variable, node, scale and earlier product that make it.

        One that is needed on the way, but is no term, has a place after the terms.
        """
        nodes, scales = self.nodes.tolist(), self.scales.tolist()
        places = dict(self.terms.position)
        steps: dict[Term, tuple[int, int, float, float, int | None]] = {}

        def make(term: Term) -> int:
            if term not in steps:
                j, power = term[-1]
                parent = lowered(term, j)
                earlier = make(parent) if parent else None
                place = places.setdefault(term, len(places))
                steps[term] = place, j, nodes[j][power - 1], scales[j], earlier
            return steps[term][0]

        for term in self.terms.products[self.terms.intercept :]:
            make(term)
        return list(steps.values())

    def powers_about(self, centres: Floats | float, scales: Floats | float) -> "Basis":
        """The same terms as powers of (x - centre) / scale."""
        nodes = np.zeros_like(self.nodes) + np.reshape(centres, (-1, 1))
        return Basis(self.terms, nodes, np.zeros_like(self.scales) + scales)

    @lazy
    def raw(self) -> "Basis":
        return self.powers_about(0.0, 1.0)

    @lazy
    def to_raw(self) -> Expansion:
        """From β to coefficients in the columns' own units."""
        return Expansion(self, self.raw)

    def of_terms(self, terms: Terms) -> "Basis":
        return Basis(terms, self.nodes[:, : terms.degree], self.scales)

    def begins_with(self, other: "Basis") -> bool:
        """For a basis of its first terms: whether their columns are the same in both."""
        same_nodes = np.array_equal(self.nodes[:, : other.terms.degree], other.nodes)
        return same_nodes and np.array_equal(self.scales, other.scales)

    def fill(self, rows: Rows, index: RowIndex, out: Floats) -> Floats:
        """Write the terms' values into the first columns of `out`, which is in Fortran order."""
        intercept, count = self.terms.intercept, len(self.terms)
        columns = list(out.T[:count])
        if extra := len(self.recipe) + intercept - count:
            columns += list(np.empty((extra, len(out))))
        if intercept:
            columns[0].fill(1.0)
        for place, j, node, scale, earlier in self.recipe:
            column = rows.write(j, index, node, columns[place])
            if scale != 1.0:
                column /= scale
            if earlier is not None:
                column *= columns[earlier]
        return out

    def matrix(self, rows: Rows, index: RowIndex = ALL, spare: int = 0) -> Floats:
        """The terms' values, with `spare` more columns to write in."""
        count = len(range(len(rows))[index] if isinstance(index, slice) else index)
        return self.fill(rows, index, np.empty((len(self.terms) + spare, count)).T)

    def blocks(self, rows: Rows, task: str, spare: int = 0) -> Iterator[tuple[slice, Floats]]:
        """The same, a block of rows at a time.

        Every block is the same buffer, so the caller may overwrite it but not keep it.
        """
        width, count = len(self.terms) + spare, len(rows)
        height = block_rows(width)
        buffer = np.empty(width * min(height, count))
        for start in range(0, count, height):
            if count > height:
                checkpoint(task, start / count)
            index = slice(start, min(start + height, count))
            size = index.stop - start
            yield index, self.fill(rows, index, buffer[: width * size].reshape(width, size).T)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A model's parameters β on some basis. All predictions are made from one.

    With several scores for each row, β holds each one's parameters in turn.
    """

    basis: Basis
    beta: Floats
    remainder: Floats | None = None
    """Digits of β beyond float64, where they are known."""

    @property
    def parts(self) -> list["Estimate"]:
        """One for each score."""
        count = len(self.beta) // len(self.basis.terms)
        if count == 1:
            return [self]
        left = [None] * count if self.remainder is None else np.split(self.remainder, count)
        betas = np.split(self.beta, count)
        return [Estimate(self.basis, *each) for each in zip(betas, left, strict=True)]

    @staticmethod
    def joined(parts: list["Estimate"]) -> "Estimate":
        if len(parts) == 1:
            return parts[0]
        left = [np.zeros_like(p.beta) if p.remainder is None else p.remainder for p in parts]
        return Estimate(parts[0].basis, np.concatenate([p.beta for p in parts]), np.hstack(left))

    def scores(self, rows: Rows) -> Floats:
        """θᵀx for each row, with its offset."""
        scores = self.moves(rows)
        return scores if rows.offsets is None else scores + rows.offset()

    def moves(self, rows: Rows) -> Floats:
        """θᵀx alone: what taking this as a step adds to each row's score."""
        width = len(self.basis.terms)
        beta = self.beta if len(self.beta) == width else self.beta.reshape(-1, width)
        total = np.empty((*beta.shape[:-1], len(rows)))
        with np.errstate(all="ignore"):
            for index, block in self.basis.blocks(rows, "Predicting"):
                if beta.ndim == 1:
                    np.dot(block, beta, out=total[index])
                else:
                    total[:, index] = beta @ block.T
        return total

    @lazy
    def coefficients(self) -> Floats:
        """In the columns' own units. One that is beyond the range of a float is NaN."""
        each = [self.basis.to_raw.apply(part.beta, part.remainder) for part in self.parts]
        return against_first(np.concatenate(each), len(self.basis.terms))

    def on(self, basis: Basis) -> "Estimate":
        """The same model on another basis of its terms."""
        if basis is self.basis:
            return self
        convert = Expansion(self.basis, basis).apply_finely
        return Estimate.joined([Estimate(basis, *convert(p.beta, p.remainder)) for p in self.parts])


def good_basis(terms: Terms, rows: Rows, weights: Floats | None = None) -> Basis:
    """A basis whose columns are far from dependent, whatever the units, offsets and degree.

    The first node is the median. Each next one is the value at which the last power is largest
    (Leja's order), which amounts to pivoted elimination on the matrix of powers. Nodes are data
    and scales are powers of two, so a term is as exact as a product of differences can be.

    With `weights`, the columns are far from dependent once each row is weighted.
    """
    if weights is not None:
        return _weighted_basis(good_basis(terms, rows), rows, weights)
    sample = np.sort(rows.values(rows.evenly(_NODE_SAMPLE)).T, axis=1)
    count, degree = len(sample), terms.degree
    free = np.arange(degree) >= np.array(terms.fixed_nodes, int)[:, None]
    nodes = np.zeros((count, degree))
    nodes[:, 0] = sample[:, sample.shape[1] // 2] * free[:, 0]
    if degree > 1 and sample.shape[1] < len(rows):
        sample[:, [0, -1]] = np.reshape(rows.extents, (count, 2))
    reach = np.maximum(sample[:, -1] - nodes[:, 0], nodes[:, 0] - sample[:, 0])
    exponents = np.frexp(np.where(reach > 0, reach, nodes[:, 0]))[1]
    scales = np.ldexp(1.0, np.where(abs(exponents) > _SAFE_EXPONENT, exponents - 1, 0))
    size: Floats | float = 1.0
    for k in range(1, degree):
        size = size * abs(sample - nodes[:, k - 1 : k]) / scales[:, None]
        nodes[:, k] = sample[np.arange(count), np.argmax(size, axis=1)] * free[:, k]
    return Basis(terms, nodes, scales)


def _weighted_basis(plain: Basis, rows: Rows, weights: Floats) -> Basis:
    """Every row is looked at, since any one may outweigh the rest at a high power."""
    terms, nodes, roots = plain.terms, plain.nodes.copy(), np.sqrt(weights)
    powers = dict(sorted(factor for term in terms for factor in term))
    for j, highest in powers.items():
        checkpoint("Choosing a basis")
        values, size = rows.variable(j), roots.copy()
        for k in range(highest):
            if k >= terms.fixed_nodes[j]:
                nodes[j, k] = values[size.argmax()]
            size *= abs(values - nodes[j, k]) / plain.scales[j]
    return Basis(terms, nodes, plain.scales)
