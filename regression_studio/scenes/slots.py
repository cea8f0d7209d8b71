"""Where things stand along an axis of levels: level k at k, parted into a slot for each colour."""

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.scenes.geometry import Span

_WIDTH, _BAR, _SCATTER = 0.76, 0.9, 0.62
# Multiples of these spread evenly over a square, and give a row the same place in every picture.
_STRIDES = (0.7548776662466927, 0.5698402909980532)


def level_span(count: int) -> Span:
    return -0.55, count - 0.45


def bars(level_count: int, slot_count: int = 1) -> Floats:
    """For each slot, a line that holds the two ends of its bar and a NaN, level after level."""
    middles = np.arange(level_count) + _shift(np.arange(slot_count), slot_count)[:, None]
    ends = np.array([-0.5, 0.5, np.nan]) * _BAR * _WIDTH / slot_count
    return (middles[..., None] + ends).reshape(slot_count, -1)


def scattered(
    levels: Floats, rows: Ints | None, side: int = 0, slots: Floats | None = None, count: int = 1
) -> Floats:
    """Rows of the table, shaken so that they do not hide one another. Without `rows`, centred."""
    count = 1 if slots is None else count
    middles = levels if slots is None else levels + _shift(slots, count)
    if rows is None:
        return middles
    return middles + (((rows + 1) * _STRIDES[side]) % 1 - 0.5) * _SCATTER * _WIDTH / count


def _shift(slots: Floats | Ints, count: int) -> Floats:
    return (slots - (count - 1) / 2) * _WIDTH / count
