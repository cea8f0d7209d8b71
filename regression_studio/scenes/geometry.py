"""Makes data cheap and safe to draw. Nothing here uses Qt, so jobs may call it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regression_studio.arrays import Floats, Ints
from regression_studio.progress import checkpoint

Span = tuple[float, float]

SCATTER_LIMIT = 10_000
_COLUMNS, _LINES = 200, 150
_CELLS = (_COLUMNS + 2) * (_LINES + 2)
_BLOCK_ROWS = 32_768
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


def is_drawable(span: Span) -> bool:
    """Whether it is finite, and wide enough for pixels to differ by more than rounding."""
    size = max(abs(span[0]), abs(span[1]))
    return size <= 2 * _LARGEST and span[1] - span[0] > max(1e-12 * size, 1 / _LARGEST)


def logs_of(values: ArrayLike) -> Floats:
    """To base 10, with NaN for what a log axis has no place for."""
    values = np.asarray(values, float)
    return np.log10(values, out=np.full_like(values, np.nan), where=values > 0)


def log_span_of(*arrays: Floats, pad: float = 0.05) -> Span:
    """A range that holds every positive value, with a margin that is even on a log axis."""
    ends = [[a.min(where=a > 0, initial=np.inf), a.max(where=a > 0, initial=0)] for a in arrays]
    low, high = np.clip(span_of(logs_of(ends), pad=pad), -300, 300).tolist()
    return 10**low, 10**high


def spaced(span: Span, count: int, log: bool = False) -> Floats:
    return np.geomspace(*span, count) if log else np.linspace(*span, count)


def within(x: Floats, span: Span) -> slice:
    """The stretch of a rising x that is in the span, and one value beyond each end."""
    first, last = np.searchsorted(x, span)
    return slice(max(int(first) - 1, 0), int(last) + 1)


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
    limit: int = SCATTER_LIMIT
    """The most that are drawn one by one."""


def cloud(
    x: Floats,
    y: Floats,
    rows: Ints | None = None,
    spans: tuple[Span, Span] | None = None,
    limit: int = SCATTER_LIMIT,
) -> Cloud:
    """This passes over every point, so for a large table call it in a job."""
    if len(x) <= limit:
        return Cloud(x, y, rows)
    spans = spans or (span_of(x), span_of(y))
    counts = np.zeros(_CELLS, np.intp)
    for start in range(0, len(x), _BLOCK_ROWS):
        checkpoint("Drawing the points", start / len(x))
        block = slice(start, start + _BLOCK_ROWS)
        _tally(counts, x[block], y[block], spans)
    return Cloud(x, y, rows, _density(counts), spans, limit)


def close_up(
    whole: Cloud, spans: tuple[Span, Span], logs: tuple[bool, bool]
) -> Iterator[Cloud | None]:
    """The part of a cloud within `spans`, as it is drawn: in logarithms where `logs` says so.

    None is yielded between blocks of rows, so that a window can work it out between its frames.
    """
    (left, right), (bottom, top) = spans
    counts, total, few = np.zeros(_CELLS, np.intp), 0, [np.empty((2, 0))]
    for start in range(0, len(whole.x), _BLOCK_ROWS):
        if start:
            yield None
        block = whole.x[start : start + _BLOCK_ROWS], whole.y[start : start + _BLOCK_ROWS]
        x, y = (logs_of(part) if log else part for part, log in zip(block, logs, strict=True))
        seen = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
        x, y, total = x[seen], y[seen], total + int(seen.sum())
        _tally(counts, x, y, spans)
        if total <= whole.limit:
            few.append(np.array([x, y]))
    x, y = np.hstack(few)
    yield Cloud(x, y, None, _density(counts) if total > whole.limit else None, spans)


def _tally(counts: Ints, x: Floats, y: Floats, spans: tuple[Span, Span]) -> None:
    cells = _bin(y, spans[1], _LINES)
    cells *= _COLUMNS + 2
    cells += _bin(x, spans[0], _COLUMNS)
    np.add.at(counts, cells, 1)


def _density(counts: Ints) -> Floats:
    grid = counts.reshape(_LINES + 2, _COLUMNS + 2)[1:-1, 1:-1]
    # A lone point must stay visible: outliers matter most.
    return np.where(grid > 0, 0.3 + 0.7 * np.sqrt(grid / max(grid.max(), 1)), 0.0)


def _bin(values: Floats, span: Span, count: int) -> NDArray[np.int32]:
    """Bins 1 to `count`; 0 and `count` + 1 take whatever is outside the span."""
    width = (span[1] - span[0]) / count
    with np.errstate(all="ignore"):  # NaN and overflow become 0 or an extreme, so are outside too
        position = values - (span[0] - width)
        position *= 1 / width
        bins = position.astype(np.int32)
    return bins.clip(0, count + 1, out=bins)
