"""Sums and products that keep their rounding errors, for about 32 digits from float64.

`longdouble` would not do: it is float64 on Windows and on Apple silicon.
"""

import numpy as np

from regression_studio.arrays import Floats

Pair = tuple[Floats, Floats]
"""A value and what rounding dropped from it."""

_SPLITTER = 2.0**27 + 1


def two_sum(a: Floats, b: Floats | float) -> Pair:
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _halves(a: Floats) -> Pair:
    spread = _SPLITTER * a
    high = spread - (spread - a)
    return high, a - high


def multiply(a: Pair, b: Pair) -> Pair:
    product = a[0] * b[0]
    (a1, a2), (b1, b2) = _halves(a[0]), _halves(b[0])
    error = ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2
    return product, error + (a[0] * b[1] + a[1] * b[0])


def add(a: Pair, b: Pair) -> Pair:
    total, error = two_sum(a[0], b[0])
    return two_sum(total, error + (a[1] + b[1]))


def add_along(values: Pair, axis: int) -> Pair:
    """Rounded to a common coarse grid, the values add exactly; what is left over is tiny."""
    high, low = values
    ceiling = 2 * high.shape[axis] * abs(high).max(axis, keepdims=True)
    grid = np.ldexp(1.0, np.frexp(ceiling)[1])
    coarse = (high + grid) - grid
    return two_sum(coarse.sum(axis), ((high - coarse) + low).sum(axis))
