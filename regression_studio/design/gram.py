"""[X y]ᵀ[X y], a block of rows at a time."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.basis import Basis
from regression_studio.design.products import gram_of
from regression_studio.design.rows import Observations, Rows
from regression_studio.design.terms import Terms

REDUCING = "Reducing the rows"
_LEVELS_WORTH_TALLYING = 8


@dataclass(frozen=True, eq=False)
class _Category:
    """The indicators of one column. Tallying by level replaces multiplying by all their zeros."""

    source: Floats
    codes: Floats
    places: Ints

    def levels(self, rows: Rows, which: slice) -> Ints:
        """Each row's indicator, counted from 1; 0 for the baseline."""
        values = self.source[which if rows.index is None else rows.index[which]]
        found = np.minimum(np.searchsorted(self.codes, values), len(self.codes) - 1)
        return (found + 1) * (self.codes[found] == values)


def gram_matrix(basis: Basis, data: Observations, offset: float, fitted: Floats | None) -> Floats:
    """Of the basis's terms and y - offset, from which the fit `fitted` is taken if one is given."""
    is_plain = fitted is None and data.weights is None
    categories = _categories(basis, data.rows) if is_plain else []
    if categories:
        return _with_tallies(basis, data, offset, categories)
    gram = np.zeros((len(basis.terms) + 1,) * 2)
    for which, block in basis.blocks(data.rows, REDUCING, spare=1):
        np.subtract(data.response[which], offset, block[:, -1])
        if fitted is not None:
            block[:, -1] -= block[:, :-1] @ fitted
        data.weighted(block, which)
        gram += gram_of(block)
    return gram


def _categories(basis: Basis, rows: Rows) -> list[_Category]:
    terms = basis.terms
    if not terms.intercept or any(len(term) > 1 for term in terms):
        return []
    by_source: dict[int, list[tuple[float, int]]] = {}
    for j, (source, code) in enumerate(zip(rows.sources, rows.codes, strict=True)):
        if code is not None and j in terms.linear:
            by_source.setdefault(id(source), []).append((code, j))
    groups = (
        zip(*sorted(g), strict=True) for g in by_source.values() if len(g) >= _LEVELS_WORTH_TALLYING
    )
    return [
        _Category(rows.sources[js[0]], np.array(codes), np.array([terms.linear[j] for j in js]))
        for codes, js in groups
    ]


def _with_tallies(
    basis: Basis, data: Observations, offset: float, categories: list[_Category]
) -> Floats:
    size = len(basis.terms) + 1
    tallied = np.concatenate([category.places for category in categories])
    plain = np.setdiff1d(np.arange(size), tallied)
    terms = basis.terms
    others = basis.of_terms(Terms(terms.variables, tuple(terms[j] for j in plain[:-1])))
    gram = np.zeros((size, size))
    for which, block in others.blocks(data.rows, REDUCING, spare=1):
        np.subtract(data.response[which], offset, block[:, -1])
        gram[np.ix_(plain, plain)] += gram_of(block)
        levels = [category.levels(data.rows, which) for category in categories]
        for category, level in zip(categories, levels, strict=True):
            count = len(category.places) + 1
            sums = np.array([np.bincount(level, column, count)[1:] for column in block.T])
            gram[np.ix_(plain, category.places)] += sums
            gram[np.ix_(category.places, plain)] += sums.T
            for other, other_level in zip(categories, levels, strict=True):
                width = len(other.places) + 1
                pairs = np.bincount(level * width + other_level, minlength=count * width)
                gram[np.ix_(category.places, other.places)] += pairs.reshape(count, width)[1:, 1:]
    # So far these are plain indicators; the basis measures each from its node.
    nodes = basis.nodes[[terms[place][0][0] for place in tallied], :1]
    gram[tallied] -= nodes * gram[0]
    gram[:, tallied] -= nodes.T * gram[:, :1]
    return gram
