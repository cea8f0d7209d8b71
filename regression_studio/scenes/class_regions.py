"""Where several classes stand on the fit plot. Scores on a grid are indexed [class, up, across]."""

import numpy as np

from regression_studio.arrays import Floats

_LANE, _ALL_LANES = 0.07, 0.35


def lanes(y: Floats, count: int) -> Floats:
    """Under the curves of probability, each class's rows have a line of their own."""
    return -(y + 1) * min(_LANE, _ALL_LANES / count)


def borders(xs: Floats, ys: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """Where the likeliest class changes. NaN separates the pieces."""
    from contourpy import contour_generator

    best = scores.argmax(axis=0)
    pieces: list[Floats] = [np.empty((0, 2))]
    one, other = (
        np.r_[best[:, side].ravel(), best[side].ravel()] for side in (slice(-1), slice(1, None))
    )
    for a, b in np.unique(np.sort(np.c_[one, other][one != other]), axis=0):
        contours = contour_generator(z=scores[a] - scores[b], line_type="ChunkCombinedNan")
        if (line := contours.lines(0.0)[0][0]) is not None:
            points = np.vstack([np.asarray(line), [np.nan, np.nan]])
            heights = _along_edges(scores, np.nan_to_num(points))
            third = np.delete(heights, [a, b], axis=0).max(axis=0, initial=heights.min() - 1)
            pieces.append(_while_ahead(points, heights[a] - third))
    across, up = np.vstack(pieces).T
    return np.interp(across, np.arange(len(xs)), xs), np.interp(up, np.arange(len(ys)), ys)


def _along_edges(scores: Floats, points: Floats) -> Floats:
    """Each class's score at a contour's points, which lie on the grid's edges."""
    points = points.round(9)
    low, high = np.floor(points).astype(int), np.ceil(points).astype(int)
    first, second = (scores[:, ends[:, 1], ends[:, 0]] for ends in (low, high))
    return first + (points - low).sum(axis=1) * (second - first)


def _while_ahead(points: Floats, lead: Floats) -> Floats:
    """A line on which two classes tie, cut off just where a third overtakes them."""
    kept = np.where(lead[:, None] >= 0, points, np.nan)
    for i in np.flatnonzero(np.diff(lead >= 0)):
        share = lead[i] / (lead[i] - lead[i + 1])
        kept[i + (lead[i] >= 0)] = points[i] + share * (points[i + 1] - points[i])
    return kept


def in_one_path(xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """Several curves, a line of each array for each, with NaN between them."""
    gaps = np.full((len(xs), 1), np.nan)
    return np.hstack([xs, gaps]).ravel()[:-1], np.hstack([ys, gaps]).ravel()[:-1]
