"""The cost of a typed equation over a grid, since rays from one minimum would miss the others."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.linalg import norms
from regression_studio.equations.guesses import in_a_wave, units
from regression_studio.problem.equation import EquationProblem
from regression_studio.scenes.terrain import Section

_MOST_LINES, _FEWEST_LINES, _MOST_SCORES = 141, 61, 8_000_000
_LOW_LEVELS, _HIGH_LEVELS = 5, 9
# In units of how far a parameter must go to make the fit as poor as a flat line.
_REACH, _REACH_OF_A_RATE, _FURTHEST = 1.5, 11.0, 12.0
_HIGHEST_EDGE = 8.0


@dataclass(frozen=True, eq=False)
class Grid:
    xs: Floats
    ys: Floats
    rises: Floats
    """Of J above the section's origin, of shape (ys, xs). None is far above the top level."""
    levels: Floats
    """The rises at which contours are drawn."""

    @staticmethod
    def over(section: Section, centre: Floats, box: Floats) -> "Grid":
        lines = math.isqrt(_MOST_SCORES // len(section.terrain.sample))
        xs, ys = np.linspace(box[0], box[1], min(max(lines, _FEWEST_LINES), _MOST_LINES)).T
        offsets = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2) - centre
        rises = section.rises(offsets).reshape(len(ys), len(xs))
        levels = _levels(rises[rises < 1e290])
        return Grid(xs, ys, np.fmin(rises, levels[-1] + np.ptp(levels) / 4), levels)

    @property
    def box(self) -> Floats:
        """The low and the high corner."""
        return np.column_stack([self.xs[[0, -1]], self.ys[[0, -1]]])

    def loops(self) -> list[list[Floats]]:
        """For each level, its closed contours. Those that leave the grid close outside it."""
        from contourpy import contour_generator

        xs, ys = (np.pad(each, 1, "reflect", reflect_type="odd") for each in (self.xs, self.ys))
        wall = self.levels[-1] + np.ptp(self.levels)
        lines = contour_generator(xs, ys, np.pad(self.rises, 1, constant_values=wall))
        return [list(map(np.asarray, lines.lines(level))) for level in self.levels.tolist()]


def _levels(rises: Floats) -> Floats:
    """Equal areas lie between the higher ones, which shows shallow valleys beside a deep one."""
    if not rises.size or not np.ptp(rises) > 0:
        return rises.max(initial=0.0) + np.arange(1.0, _LOW_LEVELS + _HIGH_LEVELS + 1)
    high, least = np.quantile(rises, np.linspace(0.08, 0.92, _HIGH_LEVELS)), rises.min()
    shares = np.arange(1, _LOW_LEVELS + 1) / (_LOW_LEVELS + 1)
    levels = np.r_[least + (high[0] - least) * shares**2, high]
    return levels + 1e-9 * (high[-1] - least or np.ptp(rises)) * np.arange(1, len(levels) + 1)


def telling_pair(problem: EquationProblem) -> tuple[int, int]:
    """J has only one valley along a parameter that enters linearly, so the others come first."""
    curve = problem.curve
    first, second, *_ = dict.fromkeys([*in_a_wave(curve), *curve.nonlinear, *curve.linear, 1])
    return min(first, second), max(first, second)


def extent(problem: EquationProblem, section: Section, parameter: int, start: Floats) -> Floats:
    """The low and high values worth showing: with the start, and other valleys that are near."""
    curve, minimum, theta = problem.curve, problem.design.minimum, section.origin
    spread, centre = problem.spread or 1.0, theta[parameter]
    steepness = norms(problem.design.reduction.matrix)[parameter] / problem.total_weight**0.5
    unit = math.sqrt(2 * spread) / steepness if steepness > 0 else math.inf
    if not unit < 1e3 * (abs(centre) or 1.0) and parameter in curve.nonlinear:
        unit = abs(centre) or 1.0  # it makes next to no difference here
    reach = _REACH * (unit if math.isfinite(unit) else 1.0)
    if parameter in in_a_wave(curve):
        has_unit = units(curve)[parameter].round(2).any()
        reach = _REACH_OF_A_RATE * unit if has_unit else 1.2 * math.pi
    sides = np.array([[-reach], [reach]])
    if parameter in curve.linear:  # where it is too large, J only climbs
        sides[int(centre > 0)] *= 0.4
    along = section.terrain.section_along(theta, (parameter,))
    for _ in range(40):  # stop short of where J explodes, as it does past a time constant of 0
        trials = sides * np.linspace(0.1, 1, 10)
        rises = along.rises(trials.reshape(-1, 1)).reshape(trials.shape)
        if (is_low := rises.max(axis=1) <= _HIGHEST_EDGE * spread).all():
            break
        sides[~is_low] *= 0.8
    others = np.array([each[parameter] for each in minimum.others]) - centre
    is_near = (abs(others) <= _FURTHEST * unit) & (parameter not in in_a_wave(curve))
    wanted = np.r_[others[is_near], start[parameter] - centre]
    beyond = wanted[(wanted < sides[0]) | (wanted > sides[1])]
    ends = np.r_[sides[:, 0], 1.15 * beyond]
    return centre + np.array([ends.min(), ends.max()])
