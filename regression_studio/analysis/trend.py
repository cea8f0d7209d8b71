"""A smooth line through scattered points: Cleveland's lowess, without its robust passes."""

import numpy as np

from regression_studio.arrays import Floats

_SPAN = 2 / 3
_BINS, _PLACES = 400, 60


def trend(x: Floats, y: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """At some of the x, the height of a straight line fitted to the nearest two thirds of the
    points, the nearer ones counting more. Many points are first averaged in narrow bins."""
    edges = np.unique(x[:: max(len(x) // (20 * _BINS), 1)])
    if len(edges) > _BINS:  # bins of equal count alone would be too wide in a thin tail
        even = np.linspace(x.min(), x.max(), _BINS // 2, endpoint=False)
        edges = np.union1d(edges[:: 2 * len(edges) // _BINS], even)
    bins = np.searchsorted(edges[1:], x, side="right")
    weights = np.ones(len(x)) if weights is None else weights
    filled = np.bincount(bins) > 0
    counts, mass, x_sums, y_sums = (
        np.bincount(bins, values)[filled] for values in (None, weights, weights * x, weights * y)
    )
    xs, ys = x_sums / mass, y_sums / mass
    places = xs[np.unique(np.searchsorted(xs[:-1], np.linspace(xs[0], xs[-1], _PLACES)))]
    offsets = (xs - places[:, None]) / (np.ptp(xs) or 1.0)
    order = np.argsort(abs(offsets), axis=1)
    last = (counts[order].cumsum(axis=1) >= int(_SPAN * len(x))).argmax(axis=1)
    reach = np.sort(abs(offsets), axis=1)[np.arange(len(places)), last, None]
    near = np.divide(abs(offsets), reach, out=np.sign(abs(offsets)), where=reach > 0)
    shares = mass * (1 - np.minimum(near, 1) ** 3) ** 3
    shares /= shares.sum(axis=1, keepdims=True)
    middle = (shares * offsets).sum(axis=1)
    centred = offsets - middle[:, None]
    spread = (shares * centred**2).sum(axis=1)
    slope = np.divide((shares * centred) @ ys, spread, out=0 * spread, where=spread > 1e-24)
    return places, shares @ ys - slope * middle
