"""Makes data cheap and safe to draw. Nothing here uses Qt, so jobs may call it."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.progress import checkpoint

Span = tuple[float, float]

SCATTER_LIMIT = 10_000
_DENSITY_BINS = (200, 150)
_BLOCK_ROWS = 65_536
_REACH = 50.0
_LARGEST = 1e150


def span_of(*arrays: Floats | list[float], pad: float = 0.05) -> Span:
    """A range that holds every finite value, with a margin. It is never empty."""
    ends: list[float] = []
    for values in map(np.asarray, arrays):
        if values.size and not np.isfinite(found := [values.min(), values.max()]).all():
            finite = values[np.isfinite(values)]
            found = [finite.min(), finite.max()] if finite.size else []
        ends += map(float, found if values.size else [])
    low, high = np.clip([min(ends, default=0), max(ends, default=1)], -_LARGEST, _LARGEST)
    margin = (high - low) * pad if high > low else abs(high) * 0.1 or 1.0
    return float(low - margin), float(high + margin)


def thin(x: Floats, y: Floats, most: int = 1000) -> tuple[Floats, Floats]:
    """About `most` points of a curve: its ends, and the peak and trough of each stretch."""
    if len(x) <= most:
        return x, y
    width = -(-2 * len(x) // most)
    stretches = np.pad(y, (0, -len(y) % width), mode="edge").reshape(-1, width)
    starts = np.arange(len(stretches)) * width
    ends = [0, len(x) - 1]
    kept = np.concatenate([ends, starts + stretches.argmin(1), starts + stretches.argmax(1)])
    kept = np.unique(np.minimum(kept, len(x) - 1))
    return x[kept], y[kept]


def clip(x: Floats, y: Floats, x_span: Span, y_span: Span) -> tuple[Floats, Floats]:
    """Cut a line where it strays far outside the view, which Qt would draw wrongly.

    Segments keep their direction. NaN marks each gap.
    """
    points = np.column_stack([x, y]).astype(float)
    low, high = np.array([x_span, y_span]).T
    low, high = low - _REACH * (high - low), high + _REACH * (high - low)
    if len(points) < 2 or not ((points < low) | (points > high)).any():
        return x, y
    a, b = points[:-1], points[1:]
    with np.errstate(all="ignore"):
        starts, ends = _pull_in(a, b, low, high), _pull_in(b, a, low, high)
    segments = np.stack([starts, ends, np.full_like(a, np.nan)], axis=1).reshape(-1, 2)
    slack = 0.01 * (high - low)
    segments[((segments < low - slack) | (segments > high + slack)).any(axis=1)] = np.nan
    return segments[:, 0], segments[:, 1]


def _pull_in(moved: Floats, anchor: Floats, low: Floats, high: Floats) -> Floats:
    """Slide each point towards its anchor until it is inside the box, if it ever is."""
    inside = np.clip(moved, low, high)
    share = np.where(inside == moved, 1.0, (inside - anchor) / (moved - anchor)).min(axis=1)
    share = np.where(share < 0, np.nan, share)[:, None]
    return np.where(share == 1, moved, anchor + share * (moved - anchor))


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points ready to draw: one by one, or past `SCATTER_LIMIT` as a density."""

    x: Floats
    y: Floats
    rows: Ints | None = None
    """Each point's row in the table."""
    density: Floats | None = None
    """Opacity from 0 to 1, indexed [y, x], covering `spans`."""
    spans: tuple[Span, Span] = ((0.0, 1.0), (0.0, 1.0))


def cloud(
    x: Floats, y: Floats, rows: Ints | None = None, spans: tuple[Span, Span] | None = None
) -> Cloud:
    """This passes over every point, so for a large table call it in a job."""
    if len(x) <= SCATTER_LIMIT:
        return Cloud(x, y, rows)
    spans = spans or (span_of(x), span_of(y))
    columns, lines = _DENSITY_BINS
    counts = np.zeros((lines + 2) * (columns + 2), np.intp)
    for start in range(0, len(x), _BLOCK_ROWS):
        checkpoint("Drawing the points", start / len(x))
        block = slice(start, start + _BLOCK_ROWS)
        cell = _bin(y[block], spans[1], lines) * (columns + 2) + _bin(x[block], spans[0], columns)
        counts += np.bincount(cell, minlength=len(counts))
    grid = counts.reshape(lines + 2, columns + 2)[1:-1, 1:-1]
    # A lone point must stay visible: outliers matter most.
    density = np.where(grid > 0, 0.3 + 0.7 * np.sqrt(grid / max(grid.max(), 1)), 0.0)
    return Cloud(x, y, rows, density, spans)


def _bin(values: Floats, span: Span, count: int) -> Ints:
    """Bins 1 to `count`; 0 and `count` + 1 take whatever is outside the span."""
    position = (values - span[0]) * (count / (span[1] - span[0])) + 1
    return np.fmin(np.fmax(position, 0), count + 1).astype(np.intp)
