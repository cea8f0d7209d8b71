"""The penalised best fit over two slopes: where the plain cost touches a level of the penalty.

Any other parameters are held at that fit. It is then also the best in this plane, so the two
curves touch exactly.
"""

from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.penalty import Penalty
from regression_studio.design.linalg import norms
from regression_studio.errors import InputError
from regression_studio.problem.problem import Problem
from regression_studio.scenes.contours import ring_rises, trace_rings
from regression_studio.scenes.landscape import Pair
from regression_studio.scenes.terrain import Section, Terrain
from regression_studio.study.run import Run

_NEWTON_STEPS, _STEPS_WITHOUT_END = 30, 3
_SHARES = 0.5 ** np.arange(12)
_OUTLINE = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 81)).round(15)


@dataclass(frozen=True, eq=False)
class Touch:
    terrain: Terrain
    """Of the cost without the penalty, as are the contours."""
    penalty: Penalty
    point: Floats
    """The best fit."""
    centre: Floats
    """Where the plain cost is least or, if it falls for ever, a low point."""
    has_minimum: bool
    rings: Floats
    levels: Floats
    touching: Floats
    """The contour through `point`."""

    @property
    def bounds(self) -> Floats:
        """The low and the high corner of a picture of 0 and the centre, with room round both."""
        reach = _reach(self.centre, self.point, self.terrain.problem)
        return np.array(
            [
                np.minimum(self.centre - 0.3 * reach, -reach),
                np.maximum(self.centre + 0.3 * reach, reach),
            ]
        )

    def outline(self) -> tuple[Floats, Floats]:
        """The upper half of the curve on which the penalty is what it is at `point`."""
        l1, l2, size = self.penalty.l1, self.penalty.l2, abs(self.point).max()
        if not (size and self.penalty):
            return np.empty(0), np.empty(0)
        l1, l2 = np.array([l1, l2 * size]) / max(l1, l2 * size)

        def charge(theta: Floats) -> Floats:
            return l1 * abs(theta) + l2 * theta**2 / 2

        def affords(budget: Floats) -> Floats:
            return 2 * budget / np.maximum(l1 + np.sqrt(l1**2 + 2 * l2 * budget), 1e-300)

        budget = charge(self.point / size).sum()
        x = _OUTLINE * affords(budget)
        return size * x, size * affords((budget - charge(x)).clip(0))


def slopes_of(problem: Problem) -> list[int]:
    """The positions in θ that a penalty acts on."""
    weights = Penalty(1.0).weights(problem.design.terms, problem.family.score_count)
    return [int(j) for j in np.flatnonzero(weights)]


def plain_terrain(problem: Problem, known: Terrain | None) -> Terrain:
    """The `known` one for as long as only the penalty changes."""
    plain = Problem(problem.scaling, problem.family)
    return known if known and known.problem == plain else Terrain(plain)


@np.errstate(all="ignore")
def touch(run: Run, terrain: Terrain, pair: Pair) -> Touch:
    best, problem = run.best, run.problem
    assert best is not None
    directions = np.zeros((2, len(best.theta)))
    directions[(0, 1), pair] = 1.0
    point = best.theta[list(pair)]
    # The whole table's own slope, so that the curves touch even where a sample gives the rest.
    slope = best.gradient[list(pair)] - problem.penalty.l2 * point / problem.total_weight
    value = best.cost - problem.penalty_at(best.theta)
    section, has_minimum = _descended(Section(terrain, best.theta, directions, value, slope))
    centre = section.origin[list(pair)]
    reach = _reach(centre, point, problem)
    corners = 2.5 * reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    touching, *heights = section.rises(np.vstack([point - centre, -centre, corners]))
    marked = heights[0] if heights[0] > 1e-12 * max(heights) else max(heights) / 4
    if not (1e-280 < marked <= max(heights) < 1e280 and 1e-140 < reach < 1e140):
        raise InputError("The cost is too flat, or these parameters too large, to draw.")
    rises = ring_rises(marked, max(heights))
    aims = (point - centre)[None] if (point != centre).any() else None
    all_rises = np.r_[rises, max(touching, 1e-14 * marked)]
    rings = centre + trace_rings(section, all_rises, np.full(2, 2 * reach), aims)
    levels = section.value + rises
    return Touch(
        terrain, problem.penalty, point, centre, has_minimum, rings[:-1], levels, rings[-1]
    )


def _reach(centre: Floats, point: Floats, problem: Problem) -> float:
    reach = float(abs(np.r_[centre, point]).max())
    return reach or (1.0 if problem.family.has_link else problem.spread**0.5 or 1.0)


def _descended(section: Section) -> tuple[Section, bool]:
    """The section from its own minimum, and whether it has one, by damped Newton steps."""
    first = section
    for count in range(_NEWTON_STEPS):
        if count == _STEPS_WITHOUT_END:
            first = section
        root = section.root
        step = -np.linalg.lstsq(root, np.linalg.lstsq(root.T, section.slope, 1e-8)[0], 1e-8)[0]
        rises = np.nan_to_num(section.rises(np.outer(_SHARES, step)), nan=np.inf)
        if not -rises.min() > 1e-10 * section.value:
            break
        step *= _SHARES[rises.argmin()]
        section = replace(
            section,
            origin=section.origin + step @ section.directions,
            value=section.value + rises.min(),
            slope=section.slopes(step[None])[0],
        )
        if section.terrain.problem.family.quadratic:
            return section, True
    falls_for_ever = section.terrain.bottom is None and section.value < 1e-6 * first.value
    return (first, False) if falls_for_ever else (section, True)


@np.errstate(all="ignore")
def strength_span(problem: Problem, kind: str) -> tuple[float, float]:
    """From a λ₁ or λ that barely moves the shortest term's θ, to one that subdues every θ."""
    lengths = norms(problem.scaling.factor)[problem.design.intercept :]
    longest = lengths.max()
    shortest = lengths.min(where=lengths > 1e-9 * longest, initial=longest)
    enough = problem.emptying_lasso or 1.0
    if kind == "lasso":
        span = enough * shortest / longest / 250, 1.2 * enough
    else:
        span = shortest**2 / 300, 30 * longest**2
    least, most = np.nan_to_num(span).clip(1e-200, 1e200).tolist()
    return min(least, most / 100), most


def matching_strength(run: Run, kind: str) -> float:
    """The λ₁ or λ that pulls on the present θ about as hard as the other kind of penalty does."""
    problem, best = run.problem, run.best
    theta = best.theta[slopes_of(problem)] if best else np.zeros(1)
    size = float(theta @ theta / abs(theta).sum()) if theta.any() else 0.0
    if kind == "lasso":
        return problem.penalty.l2 * size or problem.emptying_lasso / 3
    return problem.penalty.l1 / size if size else problem.total_weight
