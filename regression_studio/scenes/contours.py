"""Contours of a convex cost over a plane.

Each is found as a ring round a low point, where rays from that point cross its level. A grid would
break a valley narrower than its cells into false hollows, and unscaled valleys are far narrower.
"""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.scenes.terrain import Section

_INNER_RINGS, _OUTER_RINGS = 6, 8
_REACH = 12.0
_TRIALS = 14


@dataclass(frozen=True)
class _Search:
    """A crossing is bracketed by trials along its ray, then halved, then interpolated."""

    rays: int
    halvings: int
    interpolations: int


_CONVEX = _Search(72, 0, 2)
# Round separated classes J is a flat wedge with sudden walls, which turn far from the low point.
_SEPARATED = _Search(144, 9, 2)


def ring_rises(marked: float, highest: float) -> Floats:
    """Heights above the low point: one is `marked`, and the last is `highest` or more.

    The rings of a round bowl are evenly spaced; those of a valley spread out as its sides climb.
    """
    spread = max(math.log(max(highest / marked, 1.0)) / 2 / _OUTER_RINGS, 0.1)
    radii = np.sinh(spread * np.arange(1, _INNER_RINGS + _OUTER_RINGS + 1))
    return marked * (radii / radii[_INNER_RINGS - 1]) ** 2


def trace_rings(
    section: Section, rises: Floats, size: Floats, aims: Floats | None = None
) -> Floats:
    """Offsets at which J has risen by each amount, of shape (rises, rays, 2).

    `size` is the picture's half-width and half-height. A contour that never closes is cut off far
    outside the picture. Further rays go towards the offsets in `aims`.
    """
    terrain = section.terrain
    search = _SEPARATED if terrain.bottom is None else _CONVEX
    aims = np.empty((0, 2)) if aims is None else aims / size
    rays = _rays(section.root * size, rises[_INNER_RINGS - 1], search.rays, aims) * size
    if search is _CONVEX and terrain.problem.family.quadratic and not terrain.problem.penalty.l1:
        return _on_parabolas(section, rises, rays)[..., None] * rays
    wanted = np.sqrt(rises)[:, None]

    def heights(distances: Floats) -> Floats:
        """√rise, which on a quadratic cost grows in proportion to the distance."""
        found = section.rises((distances[..., None] * rays).reshape(-1, 2))
        return np.sqrt(np.maximum(found, 0.0)).reshape(distances.shape)

    steepness = np.linalg.norm(rays @ section.root.T, axis=1) / math.sqrt(rises[0])
    nearest = 1 / np.clip(steepness, 20.0, 1e150)  # from a far start it overflows
    trials = np.vstack([0 * nearest, np.geomspace(nearest, _REACH, _TRIALS)])
    found = heights(trials)
    beyond = np.minimum((found[None] < wanted[:, None]).sum(axis=1), _TRIALS)
    near, far = (np.take_along_axis(trials, index, 0) for index in (beyond - 1, beyond))
    low, high = (np.take_along_axis(found, index, 0) for index in (beyond - 1, beyond))

    def crossing() -> Floats:
        share = np.where(high > wanted, (wanted - low) / np.where(high > low, high - low, 1), 1)
        return near + share * (far - near)

    for turn in range(search.halvings + search.interpolations):
        middle = (near + far) / 2 if turn < search.halvings else crossing()
        height = heights(middle)
        under = height < wanted
        near, low = np.where(under, middle, near), np.where(under, height, low)
        far, high = np.where(under, far, middle), np.where(under, high, height)
    return crossing()[..., None] * rays


def _on_parabolas(section: Section, rises: Floats, rays: Floats) -> Floats:
    """How far along each ray a quadratic cost has risen by each amount."""
    slopes, steepness = rays @ section.slope, np.linalg.norm(rays @ section.root.T, axis=1)
    twice = 2 * rises[:, None]
    with np.errstate(all="ignore"):
        return np.fmin(twice / (slopes + np.hypot(slopes, steepness * np.sqrt(twice))), _REACH)


def _rays(root: Floats, rise: float, count: int, aims: Floats) -> Floats:
    """Unit vectors in order of angle: half evenly spread, and half crowded along the valley."""
    bounded = np.vstack([root, math.sqrt(2 * rise) / _REACH * np.eye(2)])
    _, steepness, axes = np.linalg.svd(bounded, full_matrices=False)
    turns = np.linspace(-math.pi, math.pi, count, endpoint=False)
    crowded = np.vstack([(_unit_vectors(turns) / steepness) @ axes, aims])
    angles = np.r_[np.arctan2(crowded[:, 1], crowded[:, 0]), turns + math.pi / count]
    return _unit_vectors(np.sort(angles))


def _unit_vectors(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])
