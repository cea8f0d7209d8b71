"""A block of X's rows, for the three products that fitting needs.

The indicators of a column with many levels are never written out: tallying by level replaces
multiplying by all their zeros.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.basis import Basis
from regression_studio.design.products import gram_of
from regression_studio.design.rows import Category, Rows

_LEVELS_WORTH_TALLYING, _ROWS_WORTH_TALLYING = 6, 2000


class Block:
    def __init__(self, columns: Floats, is_kept: bool = False) -> None:
        self.columns, self._is_kept = columns, is_kept

    def times(self, beta: Floats) -> Floats:
        """Xβ."""
        return self.columns.dot(beta)

    def sums(self, values: Floats) -> Floats:
        """Xᵀv."""
        return values.dot(self.columns)

    def gram(self, roots: Floats | None) -> Floats:
        """XᵀWX, from the roots of the weights. It uses up a block that is not kept."""
        lines = self.columns.T
        if roots is not None:
            lines = np.multiply(lines, roots, None if self._is_kept else lines)
        return gram_of(lines.T)


@dataclass(frozen=True, eq=False)
class _Tally:
    """The terms at `places` are the indicators of the levels `tallied`."""

    category: Category
    tallied: Ints
    places: Ints

    @property
    def size(self) -> int:
        return len(self.category.variables) + 1

    def sums(self, levels: Ints, values: Floats) -> Floats:
        return np.bincount(levels, values, self.size)[self.tallied].astype(float, copy=False)


class _Tallied(Block):
    """Its `columns` are only those at the `places` that no tally has."""

    def __init__(self, columns: Floats, places: Ints, tallies: list[_Tally], which: slice) -> None:
        super().__init__(columns)
        self._places = places
        self._tallies = [(each, each.category.levels[which].astype(np.intp)) for each in tallies]
        self._width = len(places) + sum(len(each.places) for each in tallies)

    def times(self, beta: Floats) -> Floats:
        scores = super().times(beta[self._places])
        for tally, levels in self._tallies:
            by_level = np.zeros(tally.size)
            by_level[tally.tallied] = beta[tally.places]
            scores += by_level.take(levels, mode="clip")
        return scores

    def sums(self, values: Floats) -> Floats:
        sums = np.empty(self._width)
        sums[self._places] = super().sums(values)
        for tally, levels in self._tallies:
            sums[tally.places] = tally.sums(levels, values)
        return sums

    def gram(self, roots: Floats | None) -> Floats:
        gram, places = np.zeros((self._width, self._width)), self._places
        gram[places[:, None], places] = super().gram(roots)
        lines = self.columns.T
        if roots is not None:
            lines *= roots
        weights = None if roots is None else lines[0]  # the intercept's
        for position, (tally, levels) in enumerate(self._tallies):
            own, sums = tally.places, np.array([tally.sums(levels, line) for line in lines])
            gram[places[:, None], own] = gram[own, places[:, None]] = sums
            gram[own, own] = sums[0]
            for other, theirs in self._tallies[:position]:
                cells = np.bincount(levels * other.size + theirs, weights, tally.size * other.size)
                pairs = cells.reshape(tally.size, -1)[tally.tallied[:, None], other.tallied]
                gram[own[:, None], other.places] = gram[other.places, own[:, None]] = pairs
        return gram


def compact_blocks(
    basis: Basis, rows: Rows, task: str, spare: int = 0
) -> Iterator[tuple[slice, Block]]:
    """As `Basis.blocks`. The `spare` columns are the last of each block's own."""
    terms, tallies = basis.terms, _tallies(basis, rows)
    if not tallies:
        yield from ((which, Block(block)) for which, block in basis.blocks(rows, task, spare))
        return
    places = np.delete(np.arange(len(terms) + spare), np.concatenate([t.places for t in tallies]))
    products = tuple(terms[j] for j in places[: len(places) - spare])
    for which, block in basis.of_terms(replace(terms, products=products)).blocks(rows, task, spare):
        yield which, _Tallied(block, places, tallies, which)


def _tallies(basis: Basis, rows: Rows) -> list[_Tally]:
    if not basis.terms.intercept or len(rows) < _ROWS_WORTH_TALLYING:
        return []
    linear, nodes, tallies = basis.terms.linear, basis.nodes[:, 0].tolist(), []
    for category in rows.categories:
        # A level that most rows have is measured from 1, and so stays a column.
        levels = enumerate(category.variables)
        own = {k: linear[j] for k, j in levels if j in linear and not nodes[j]}
        if len(own) >= _LEVELS_WORTH_TALLYING:
            tallies.append(_Tally(category, np.array([*own]), np.array([*own.values()])))
    return tallies
