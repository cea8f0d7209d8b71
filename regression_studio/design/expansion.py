"""Rewrites a polynomial from one basis into another, without losing digits to cancellation."""

from decimal import Context, Decimal, localcontext
from typing import Any, Protocol

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.terms import Term, Terms
from regression_studio.lazy import lazy

Matrix = Any
"""A numpy array or, for a large model, a scipy sparse array. Both multiply with `@`."""

_DIGITS = Context(prec=57, traps=[])
_FEW_TERMS, _LARGEST_DENSE = 30, 200
_ZERO, _ONE = Decimal(0), Decimal(1)


class _Basis(Protocol):
    @property
    def terms(self) -> Terms: ...
    @property
    def nodes(self) -> Floats: ...
    @property
    def scales(self) -> Floats: ...


class Expansion:
    """The triangular map from coefficients on `source` to coefficients on `target`."""

    def __init__(self, source: _Basis, target: _Basis) -> None:
        self._source, self._target, self._size = source, target, len(source.terms)

    @lazy
    def _entries(self) -> list[tuple[int, int, Decimal]]:
        source, target, entries = self._source, self._target, []
        places = target.terms.position
        with localcontext(_DIGITS):
            bases = (source.nodes, source.scales, target.nodes, target.scales)
            tables = [_powers(*each) for each in zip(*(a.tolist() for a in bases), strict=True)]
            for column, term in enumerate(source.terms):
                parts: list[tuple[Term, Decimal]] = [((), _ONE)]
                for j, power in term:
                    parts = [
                        ((*part, (j, k)) if k else part, weight * factor)
                        for part, weight in parts
                        for k, factor in enumerate(tables[j][power])
                        if factor
                    ]
                entries += [(places[part], column, w) for part, w in parts]
        return entries

    def apply(self, values: Floats, remainders: Floats | None = None) -> Floats:
        """Convert `values + remainders`. A result beyond the range of a float is NaN."""
        totals = self._totals(values, remainders)
        return np.array([np.nan if t and abs(t.adjusted()) > 307 else float(t) for t in totals])

    def apply_finely(self, values: Floats, remainders: Floats | None) -> tuple[Floats, Floats]:
        """The same, with what rounding leaves of each result."""
        totals = self._totals(values, remainders)
        left = [float(_DIGITS.subtract(total, Decimal(float(total)))) for total in totals]
        return np.array(totals, float), np.array(left)

    def _totals(self, values: Floats, remainders: Floats | None) -> list[Decimal]:
        with localcontext(_DIGITS):
            exact = [Decimal(value) for value in values.tolist()]
            if remainders is not None:
                exact = [a + Decimal(b) for a, b in zip(exact, remainders.tolist(), strict=True)]
            totals = [_ZERO] * self._size
            for row, column, weight in self._entries:
                totals[row] += weight * exact[column]
        return totals

    def decimals(self) -> np.ndarray:
        """The map as an array of `Decimal`."""
        exact = np.full((self._size, self._size), _ZERO)
        for row, column, weight in self._entries:
            exact[row, column] = weight
        return exact

    @lazy
    def matrix(self) -> Matrix:
        rows, columns, values = self._float_entries()
        if self._size > _LARGEST_DENSE:
            from scipy.sparse import csr_array

            return csr_array((values, (rows, columns)), shape=(self._size, self._size))
        dense = np.zeros((self._size, self._size))
        dense[rows, columns] = values
        return dense

    def _float_entries(self) -> tuple[Any, Any, Any]:
        source, target, terms = self._source, self._target, self._source.terms
        if terms.degree > 1 or self._size <= _FEW_TERMS or terms is not target.terms:
            rows, columns, weights = zip(*self._entries, strict=True)
            return rows, columns, list(map(float, weights))
        # Without powers nothing cancels, so thousands of terms need no decimals.
        variables, places = np.array(list(terms.linear.items())).T
        shifts = ((target.nodes[:, 0] - source.nodes[:, 0]) / source.scales)[variables]
        diagonal, moved = np.ones(self._size), places[shifts != 0]
        diagonal[places] = (target.scales / source.scales)[variables]
        each = np.arange(self._size)
        return np.r_[each, 0 * moved], np.r_[each, moved], np.r_[diagonal, shifts[shifts != 0]]


def _powers(
    nodes: list[float], scale: float, new_nodes: list[float], new_scale: float
) -> list[list[Decimal]]:
    """Row k holds one variable's k-th power, as coefficients on the new basis's powers."""
    old, new = Decimal(scale), Decimal(new_scale)
    table = [[_ONE]]
    for node in map(Decimal, nodes):
        row = [_ZERO, *(weight * new / old for weight in table[-1])]
        for k, weight in enumerate(table[-1]):
            row[k] += weight * (Decimal(new_nodes[k]) - node) / old
        table.append(row)
    return table


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def rescaled(matrix: Matrix, factors: Floats | float, first_row: Floats | None) -> Matrix:
    """`matrix * factors` by broadcasting, with its first row replaced if one is given."""
    result = matrix * factors
    if isinstance(result, np.ndarray):
        return result if first_row is None else np.vstack([first_row, result[1:]])
    from scipy import sparse

    result = result.tocsr()
    return result if first_row is None else sparse.vstack([first_row[None], result[1:]], "csr")
