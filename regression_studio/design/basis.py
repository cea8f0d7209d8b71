"""Polynomial bases: different sets of columns that describe the same models."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.rows import ALL, Part, Rows
from regression_studio.design.terms import Term, degree_of, parent_of
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

# A block stays in the processor's cache, yet reads a long stretch of each column.
_BLOCK_ROWS, _BLOCK_CELLS = 16_384, 1_000_000
_NODE_SAMPLE = 256
_SAFE_EXPONENT = 16  # spreads within 2^±16 need no rescaling, even squared at degree 20


def block_rows(columns: int) -> int:
    return min(_BLOCK_ROWS, _BLOCK_CELLS // columns)


@dataclass(frozen=True, eq=False)
class Basis:
    """Terms in which "x to the power k" stands for (x - node₁)…(x - nodeₖ) / scaleᵏ.

    Nodes of 0 give raw powers, and nodes at the mean give powers of the centred column.
    """

    terms: tuple[Term, ...]
    nodes: Floats
    """Shape (variables, degree)."""
    scales: Floats

    @property
    def intercept(self) -> bool:
        return not self.terms[0]

    @lazy
    def position(self) -> dict[Term, int]:
        return {term: place for place, term in enumerate(self.terms)}

    @lazy
    def recipe(self) -> list[tuple[int, int, float, float, int | None]]:
        """Per term but the intercept: its place, and the variable, node, scale and earlier term
        that it is the product of."""
        nodes, scales = self.nodes.tolist(), self.scales.tolist()
        steps = []
        for place, term in enumerate(self.terms):
            if term:
                j, power = term[-1]
                parent = parent_of(term)
                earlier = self.position[parent] if parent else None
                steps.append((place, j, nodes[j][power - 1], scales[j], earlier))
        return steps

    def powers_about(self, centres: Floats | float, scales: Floats | float) -> "Basis":
        """The same terms as powers of (x - centre) / scale."""
        nodes = np.zeros_like(self.nodes) + np.reshape(centres, (-1, 1))
        return Basis(self.terms, nodes, np.zeros_like(self.scales) + scales)

    def up_to(self, degree: int) -> "Basis":
        terms = tuple(term for term in self.terms if degree_of(term) <= degree)
        return Basis(terms, self.nodes[:, :degree], self.scales)

    def fill(self, rows: Rows, part: Part, out: Floats) -> Floats:
        """Write the terms' values into `out`, of shape (terms, rows)."""
        if self.intercept:
            out[0] = 1.0
        for place, j, node, scale, earlier in self.recipe:
            line = np.subtract(rows.variable(j, part), node, out[place])
            if scale != 1.0:
                line /= scale
            if earlier is not None:
                line *= out[earlier]
        return out

    def values(self, rows: Rows, part: Part = ALL) -> Floats:
        count = len(range(len(rows))[part] if isinstance(part, slice) else part)
        return self.fill(rows, part, np.empty((len(self.terms), count)))

    def blocks(self, rows: Rows, task: str, spare: int = 0) -> Iterator[tuple[slice, Floats]]:
        """The terms' values a block of rows at a time, with `spare` more lines to write in.

        Every block is the same buffer, so the caller may overwrite it but not keep it.
        """
        height, count = len(self.terms) + spare, len(rows)
        width = block_rows(height)
        buffer = np.empty(height * min(width, count))
        for start in range(0, count, width):
            if count > width:
                checkpoint(task, start / count)
            part = slice(start, min(start + width, count))
            size = part.stop - start
            yield part, self.fill(rows, part, buffer[: height * size].reshape(height, size))

    def combine(self, rows: Rows, weights: Floats) -> Floats:
        """Σ weightⱼ · termⱼ for each row."""
        total = np.empty(len(rows))
        for part, block in self.blocks(rows, "Predicting"):
            np.dot(weights, block, out=total[part])
        return total


def good_basis(terms: tuple[Term, ...], rows: Rows, degree: int) -> Basis:
    """A basis whose columns are far from dependent, whatever the units, offsets and degree.

    The first node is the median. Each next one is the value at which the last power is largest
    (Leja's order), which amounts to pivoted elimination on the matrix of powers. Nodes are data
    and scales are powers of two, so a term is as exact as a product of differences can be.
    """
    sample = np.sort(rows.matrix(rows.evenly(_NODE_SAMPLE)), axis=1)
    count = len(sample)
    nodes = np.zeros((count, degree))
    if not terms[0]:  # without an intercept every term must vanish at 0
        nodes[:, 0] = sample[:, sample.shape[1] // 2]
    if degree > 1 and sample.shape[1] < len(rows):
        sample[:, [0, -1]] = np.reshape(rows.extents, (count, 2))
    reach = np.maximum(sample[:, -1] - nodes[:, 0], nodes[:, 0] - sample[:, 0])
    exponents = np.frexp(np.where(reach > 0, reach, nodes[:, 0]))[1]
    scales = np.ldexp(1.0, np.where(abs(exponents) > _SAFE_EXPONENT, exponents - 1, 0))
    size: Floats | float = 1.0
    for k in range(1, degree):
        size = size * abs(sample - nodes[:, k - 1 : k]) / scales[:, None]
        nodes[:, k] = sample[np.arange(count), np.argmax(size, axis=1)]
    return Basis(terms, nodes, scales)
