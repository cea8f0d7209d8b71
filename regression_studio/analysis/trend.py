"""A smooth line through scattered points: Cleveland's lowess, without its robust passes."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.progress import checkpoint

_SPAN = 2 / 3
_BINS, _PLACES = 400, 60
_CELLS, _BLOCK_ROWS = 2**16, 32_768


def trend(x: Floats, y: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """At some of the x, the height of a straight line fitted to the nearest two thirds of the
    points, the nearer ones counting more. Many points are first averaged in narrow bins."""
    edges = np.unique(x[:: max(len(x) // (20 * _BINS), 1)])
    if len(edges) > _BINS:  # bins of equal count alone would be too wide in a thin tail
        even = np.linspace(x.min(), x.max(), _BINS // 2, endpoint=False)
        edges = np.union1d(edges[:: 2 * len(edges) // _BINS], even)
    if len(x) > _CELLS:
        tallies = _tallies_in_cells(x, y, weights)
        means = tallies[2] / tallies[1]
    else:
        weights = np.ones(len(x)) if weights is None else weights
        tallies, means = np.array([np.ones(len(x)), weights, weights * x, weights * y]), x
    bins = np.searchsorted(edges[1:], means, side="right")
    filled = np.bincount(bins) > 0
    counts, mass, x_sums, y_sums = (np.bincount(bins, each)[filled] for each in tallies)
    xs, ys = x_sums / mass, y_sums / mass
    places = xs[np.unique(np.searchsorted(xs[:-1], np.linspace(xs[0], xs[-1], _PLACES)))]
    offsets = (xs - places[:, None]) / (np.ptp(xs) or 1.0)
    order = np.argsort(abs(offsets), axis=1, kind="stable")
    last = (counts[order].cumsum(axis=1) >= int(_SPAN * len(x))).argmax(axis=1, keepdims=True)
    reach = abs(np.take_along_axis(offsets, np.take_along_axis(order, last, 1), 1))
    near = np.divide(abs(offsets), reach, out=np.sign(abs(offsets)), where=reach > 0)
    shares = mass * (1 - np.minimum(near, 1) ** 3) ** 3
    shares /= shares.sum(axis=1, keepdims=True)
    middle = (shares * offsets).sum(axis=1)
    centred = offsets - middle[:, None]
    spread = (shares * centred**2).sum(axis=1)
    slope = np.divide((shares * centred) @ ys, spread, out=0 * spread, where=spread > 1e-24)
    return places, shares @ ys - slope * middle


def _tallies_in_cells(x: Floats, y: Floats, weights: Floats | None) -> Floats:
    """The count, weight, and weighted sums of x and y in each filled cell.

    Searching for each point's bin is slow. A cell is the first 16 bits of the distance from the
    median as a float32, so however skewed x is, it is under 1% as wide as it is far from there.
    """
    sample = x[:: len(x) // _BINS]
    centre, unit = np.median(sample), np.ptp(sample) or np.ptp(x) or 1.0
    tallies = np.zeros((4, _CELLS))
    for start in range(0, len(x), _BLOCK_ROWS):
        checkpoint("Finding the trend", start / len(x))
        block = slice(start, start + _BLOCK_ROWS)
        distances = x[block] - centre
        distances *= 1 / unit
        cells = (distances.astype(np.float32).view(np.uint32) >> 16).astype(np.intp)
        np.add.at(tallies[0], cells, 1.0)
        if weights is not None:
            np.add.at(tallies[1], cells, weights[block])
        for sums, values in ((tallies[2], x[block]), (tallies[3], y[block])):
            np.add.at(sums, cells, values if weights is None else values * weights[block])
    if weights is None:
        tallies[1] = tallies[0]
    return tallies[:, tallies[1] > 0]
