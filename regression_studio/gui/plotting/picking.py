"""Finds the table's rows among drawn points, and points among the rows. Nothing here uses Qt."""

from collections.abc import Sequence

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.scenes.geometry import Cloud, Span

Place = tuple[float, float]


def rows_within(clouds: Sequence[Cloud], x: Span, y: Span) -> Ints:
    """In order."""
    found = [c.rows[_within(c, x, y)] for c in clouds if c.rows is not None]
    return np.sort(np.concatenate([np.empty(0, np.intp), *found]))


def nearest_point(cloud: Cloud, place: Place, reach: Place) -> tuple[float, int] | None:
    """Its distance in reaches, and its position. `reach` is how far it may be, across and up."""
    (x, y), (across, up) = place, reach
    near = _within(cloud, (x - across, x + across), (y - up, y + up))
    distances = np.hypot((cloud.x[near] - x) / across, (cloud.y[near] - y) / up)
    if not (distances <= 1).any():
        return None
    return float(distances.min()), int(near[distances.argmin()])


def nearest_row(clouds: Sequence[Cloud], place: Place, reach: Place) -> int | None:
    least, row = 1.0, None
    for cloud in clouds:
        found = nearest_point(cloud, place, reach)
        if found and cloud.rows is not None and found[0] <= least:
            least, row = found[0], int(cloud.rows[found[1]])
    return row


def places_of(clouds: Sequence[Cloud], rows: Ints) -> tuple[Floats, Floats]:
    """Where those of the rows that are drawn stand."""
    xs: list[Floats] = [np.empty(0)]
    ys: list[Floats] = [np.empty(0)]
    for cloud in clouds:
        if cloud.rows is not None and len(cloud.rows) and len(rows):
            found = cloud.rows == rows[0] if len(rows) == 1 else np.isin(cloud.rows, rows)
            xs.append(cloud.x[found])
            ys.append(cloud.y[found])
    return np.concatenate(xs), np.concatenate(ys)


def _within(cloud: Cloud, x: Span, y: Span) -> Ints:
    return np.flatnonzero(
        (cloud.x >= x[0]) & (cloud.x <= x[1]) & (cloud.y >= y[0]) & (cloud.y <= y[1])
    )
