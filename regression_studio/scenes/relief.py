"""A landscape in three dimensions: a bowl of rings and spokes, and a path's height on it."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.scenes.landscape import Landscape, Route, Valleys

_LOWEST_RIM = 6
_SPOKES, _GRID_LINES = 72, 56
_STEPS_ALL_KEPT, _LATER_STEPS_KEPT = 600, 400


@dataclass(frozen=True, eq=False)
class Relief:
    """Places are (across, up, J)."""

    landscape: Landscape
    mesh: Floats
    """Of shape (rings, spokes, 3). Ring 0 is the centre, and each even ring after it a contour.
    Over `Valleys` it is a grid instead."""
    route: Route
    path: Floats
    """A place on the surface for each step of `route`."""

    @staticmethod
    def of(landscape: Landscape, route: Route) -> "Relief":
        later = np.linspace(0, len(route.steps) - 1, _LATER_STEPS_KEPT).astype(int)
        kept = np.union1d(np.arange(min(len(route.steps), _STEPS_ALL_KEPT)), later)
        route = Route(route.run, route.parameters, route.steps[kept], route.points[kept])
        heights = landscape.costs_at(route.points)
        if isinstance(landscape, Valleys):
            low, high = landscape.grid.box
            xs, ys = np.linspace(low, high, _GRID_LINES).T
            points = np.stack(np.meshgrid(xs, ys), axis=-1)
            top = landscape.section.value + landscape.grid.rises.max()
            costs = np.fmin(landscape.costs_at(points.reshape(-1, 2)), top)
            mesh = np.dstack([points, costs.reshape(_GRID_LINES, -1)])
            return Relief(landscape, mesh, route, np.c_[route.points, np.fmin(heights, top)])
        low, high = landscape.bounds(route)
        near = ((low <= route.points) & (route.points <= high)).all(axis=1)
        rim = int(np.searchsorted(landscape.levels, heights[near].max(initial=0.0)))
        spokes = slice(None, None, landscape.rings.shape[1] // _SPOKES)
        rings = _cut(landscape, landscape.rings[: max(rim, _LOWEST_RIM) + 1, spokes], low, high)
        places = np.empty((2 * len(rings) + 1, *rings.shape[1:]))
        places[0], places[2::2] = landscape.centre, rings
        places[1::2] = (places[:-1:2] + places[2::2]) / 2
        costs = landscape.costs_at(places.reshape(-1, 2)).reshape(*places.shape[:2], 1)
        path = np.column_stack([route.points, heights])
        return Relief(landscape, np.concatenate([places, costs], axis=2), route, path)

    @property
    def box(self) -> Floats:
        """The low and the high corner of the surface."""
        return np.array([self.mesh.min(axis=(0, 1)), self.mesh.max(axis=(0, 1))])


def _cut(landscape: Landscape, rings: Floats, low: Floats, high: Floats) -> Floats:
    """Pull the parts of rings that lie well outside the bounds in towards the centre."""
    centre = landscape.centre
    offsets = rings - centre
    shares = np.maximum(offsets / (low - centre), offsets / (high - centre))
    excess = np.linalg.norm(shares, 4, axis=2) / 1.3  # a rim with rounded corners
    return centre + offsets / np.maximum(excess, 1.0)[..., None]
