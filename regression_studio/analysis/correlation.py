"""Pearson's correlation between columns, each pair over the rows where both have a value."""

from collections.abc import Sequence

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.basis import block_rows
from regression_studio.progress import checkpoint

_TASK = "Correlating the columns"
_ONLY_ROUNDING = 1e-12


def correlations(columns: Sequence[Floats], rows: Ints | None = None) -> Floats:
    """A square matrix, over all the rows or these. It is NaN where a column does not vary."""
    size, count = len(columns), len(columns[0] if rows is None else rows)
    centres, units = np.array([_frame(c if rows is None else c[rows]) for c in columns]).T
    pairs, sums, squares, products = np.zeros((4, size, size))
    width = block_rows(size)
    for start in range(0, count, width):
        checkpoint(_TASK, start / count)
        part = slice(start, start + width) if rows is None else rows[start : start + width]
        block = np.array([column[part] for column in columns]) / units[:, None] - centres[:, None]
        missing = np.isnan(block)
        known = 1.0 - missing if missing.any() else np.ones((1, block.shape[1]))
        block[missing] = 0.0
        pairs += known @ known.T
        sums += block @ known.T
        squares += block**2 @ known.T
        products += block @ block.T
    with np.errstate(all="ignore"):
        variation = squares - sums**2 / pairs
        spreads = np.sqrt(np.where(variation > _ONLY_ROUNDING * squares, variation, np.nan))
        return np.clip((products - sums * sums.T / pairs) / (spreads * spreads.T), -1.0, 1.0)


def _frame(values: Floats) -> tuple[float, float]:
    """A typical value, in a unit that keeps squares in range; and that unit, a power of two."""
    checkpoint(_TASK)
    largest = max(np.fmax.reduce(values), -np.fmin.reduce(values))
    if not largest > 0:
        return 0.0, 1.0
    unit = float(np.ldexp(1.0, np.frexp(largest)[1] - 1))
    known = values[~np.isnan(values)]
    return float(np.median(known[:: max(1, len(known) // 100)] / unit)), unit
