"""The cost over two parameters, and a run's path across it."""

from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.design.basis import Estimate
from regression_studio.errors import InputError
from regression_studio.problem.equation import EquationProblem
from regression_studio.problem.problem import Problem
from regression_studio.scenes.contours import ring_rises, trace_rings
from regression_studio.scenes.geometry import Span
from regression_studio.scenes.terrain import Section, Terrain
from regression_studio.scenes.valleys import Grid, extent, telling_pair
from regression_studio.solvers.coordinate_descent import swept
from regression_studio.study.run import Run

Pair = tuple[int, int]

_MARGIN = 1.18
_LONGEST_VALLEY = 1.3
"""How much of a valley is shown, as a multiple of the way from the start to the minimum."""
_FURTHEST = 2.5
"""How many times its size the picture may grow to take in a path that strays."""
_CORNERS = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
_NEWTON_STEPS_DOWN = 4


@dataclass(frozen=True, eq=False)
class Route:
    """A run's kept steps, and some of the parameters at each: shape (steps, parameters)."""

    run: Run
    parameters: tuple[int, ...]
    steps: Ints
    points: Floats

    @staticmethod
    def of(run: Run, parameters: tuple[int, ...]) -> "Route":
        with np.errstate(all="ignore"):
            steps, thetas = run.path()
        route = Route(run, parameters, steps, thetas[:, parameters])
        return route._with_corners() if run.method.by_coordinate and len(parameters) == 2 else route

    def _with_corners(self) -> "Route":
        """A sweep moves one θ and then the next. The corner between has that sweep's number."""
        ends = np.flatnonzero(np.diff(self.steps) == 1) + 1
        ends = ends[np.array([swept(self.run.working(i)) for i in self.steps[ends].tolist()], bool)]
        moves_first = np.array(self.parameters) == min(self.parameters)
        corners = np.where(moves_first, self.points[ends], self.points[ends - 1])
        steps = np.insert(self.steps, ends, self.steps[ends])
        return replace(self, steps=steps, points=np.insert(self.points, ends, corners, axis=0))

    @property
    def corners(self) -> Bools:
        """Which points lie inside a step."""
        return np.r_[np.diff(self.steps) == 0, False]

    def position(self, step: int) -> int:
        """Where this step, or the last kept one before it, stands in `steps`."""
        return int(np.searchsorted(self.steps, step, side="right")) - 1


@dataclass(frozen=True, eq=False)
class Landscape:
    """The other parameters are held at the minimum or, if there is none, at a low point."""

    section: Section
    pair: Pair
    size: Floats
    """Half the width and half the height of the part worth showing, round `centre`."""
    rises: Floats
    """Each contour's height above the centre, rising."""
    rings: Floats
    """The contours, of shape (levels, corners, 2)."""

    @property
    def terrain(self) -> Terrain:
        return self.section.terrain

    @property
    def centre(self) -> Floats:
        return self.section.origin[list(self.pair)]

    @property
    def levels(self) -> Floats:
        return self.section.value + self.rises

    @property
    def has_minimum(self) -> bool:
        return self.terrain.bottom is not None

    @property
    def is_slice(self) -> bool:
        return len(self.section.origin) > 2

    def theta_at(self, point: Floats) -> Floats:
        theta = self.section.origin.copy()
        theta[list(self.pair)] = point
        return theta

    def costs_at(self, points: Floats) -> Floats:
        return self.section.values(points - self.centre)

    def close_up(self, x: Span, y: Span) -> "Landscape":
        """With contours chosen for this part alone, wherever it is and however small."""
        grid = (
            np.stack(np.meshgrid(np.linspace(*x, 13), np.linspace(*y, 13)), axis=-1) - self.centre
        )
        border = np.vstack([grid[0], grid[-1], grid[1:-1, 0], grid[1:-1, -1]])
        with np.errstate(all="ignore"):
            heights = self.section.rises(grid.reshape(-1, 2)).clip(0)
            if not 0 < heights.max() < 1e290:
                return self
            low, high = np.sqrt([heights.min(), heights.max()]).tolist()
            rises = np.linspace(low, high, len(self.rises) + 1)[1:] ** 2
            rings = trace_rings(self.section, rises, abs(border).max(axis=0), border)
        return replace(self, rises=rises, rings=self.centre + rings)

    def bounds(self, *routes: Route) -> Floats:
        """The low and the high corner of a picture that takes in as much as it can of the paths."""
        low, high = -np.ones(2), np.ones(2)
        for route in routes:
            with np.errstate(all="ignore"):
                places = (route.points - self.centre) / self.size
            near = places[(abs(places) <= _FURTHEST).all(axis=1)]
            strays = np.where(abs(near) > 1, 1.08 * near, 0.0)
            low = np.minimum(low, strays.min(axis=0, initial=0.0))
            high = np.maximum(high, strays.max(axis=0, initial=0.0))
        if not self.has_minimum:
            # Beyond the low point J is flat, and all that is worth seeing lies towards θ = 0.
            shift = -np.sign(self.centre) * np.minimum(abs(self.centre) / self.size, 0.5) / 2
            low, high = low + shift * (low == -1), high + shift * (high == 1)
        return self.centre + np.array([low, high]) * self.size


@dataclass(frozen=True, eq=False)
class Valleys(Landscape):
    """Of a typed equation. A level may have many `loops`; its ring is the longest, for a label."""

    grid: Grid
    loops: list[list[Floats]]

    @staticmethod
    def over(section: Section, pair: Pair, box: Floats) -> "Valleys":
        _require_drawable(box, 1 / (box[1] - box[0]))
        centre = section.origin[list(pair)]
        grid = Grid.over(section, centre, box)
        loops = grid.loops()
        longest = (max(each, key=len, default=centre[None]) for each in loops)
        rings = np.array([loop[np.linspace(0, len(loop) - 1, 200).astype(int)] for loop in longest])
        return Valleys(section, pair, (box[1] - box[0]) / 2, grid.levels, rings, grid, loops)

    def close_up(self, x: Span, y: Span) -> "Valleys":
        with np.errstate(all="ignore"):
            return self.over(self.section, self.pair, np.column_stack([x, y]))

    def bounds(self, *routes: Route) -> Floats:
        return self.grid.box


def default_pair(run: Run) -> Pair:
    if isinstance(run.problem, EquationProblem):
        return telling_pair(run.problem)
    return (1, 2) if run.problem.parameter_count > 2 else (0, 1)


def _mapped(run: Run) -> Problem:
    """A run that ends at a mirror image of the lowest point does not move the picture."""
    posed, least = run.posed.optimum, run.optimal_cost or 0.0
    return run.problem if posed and least < posed.cost * (1 - 1e-6) else run.posed


def survey_inputs(run: Run) -> object:
    """All of a run that its landscape depends on: α and the method leave it as it is."""
    if run.optimum is None:
        return run, run.finished
    return _mapped(run), run.settings.start


def survey(run: Run, pair: Pair, square: bool = False) -> Landscape:
    """`square` maps enough for a picture whose axes have the same scale."""
    problem = _mapped(run)
    terrain = Terrain(problem)
    with np.errstate(all="ignore"):
        origin = _low_point(run) if terrain.bottom is None else terrain.bottom
        section = terrain.section_along(origin, pair)
        if isinstance(problem, EquationProblem):
            start = origin if run.settings.start is None else run.frame(0).theta
            box = np.column_stack([extent(problem, section, j, start) for j in pair])
            return Valleys.over(section, pair, box)
        _require_drawable(section.root, origin)
        centre = origin[list(pair)]
        way, size = _frame(section, -centre)
        if run.settings.start is not None and len(run.settings.start) == len(origin):
            to_start = np.array(run.settings.start)[list(pair)] - centre
            if (abs(to_start) > _FURTHEST * size).any():
                way, size = _frame(section, to_start)
        mapped = np.full(2, size.max()) if square else size
        heights = section.rises(np.vstack([way, 1.3 * _CORNERS * mapped]))
        marked = heights[0] if heights[0] > 1e-12 * heights.max() else heights.max() / 4
        _require_drawable(size, 1 / size, heights, 1 / marked)
        rises = ring_rises(marked, heights.max())
        return Landscape(section, pair, size, rises, centre + trace_rings(section, rises, mapped))


def _require_drawable(*arrays: Floats) -> None:
    if not all((abs(array) < 1e290).all() for array in arrays):
        raise InputError("These parameters are too large or too small to draw the cost over.")


def _frame(section: Section, way: Floats) -> tuple[Floats, Floats]:
    """The offset of a contour worth showing whole, and the half-sizes of a box that does so."""
    root, problem = section.root, section.terrain.problem
    if problem.optimum is None:
        length = np.linalg.norm(way) or 1.0
        moves = section.terrain.moves(section.directions)
        reach = np.linalg.norm(np.moveaxis(moves, -2, 0).reshape(2, -1), axis=1)
        least = np.minimum(length, 0.7 * (abs(way) * reach).max() / reach)
        return way, _MARGIN * np.maximum(abs(way), np.where(least > 0, least, length))
    steepness = np.linalg.norm(root, axis=0)
    if not ((way * steepness) ** 2).sum() > 1e-10 * problem.cost_at_zero:  # θ = 0 is the minimum
        way = np.sqrt(problem.cost_at_zero or 1.0) / np.where(steepness > 0, steepness, 1.0)
    # The box round the ellipse through `way`, were the cost quadratic.
    area = abs(np.linalg.det(root)) if len(root) == 2 else 0.0
    ellipse = np.linalg.norm(root @ way) * steepness[::-1] / area
    longest = _LONGEST_VALLEY * np.linalg.norm(way)
    return way, _MARGIN * np.maximum(
        np.fmin(np.where(ellipse > 0, ellipse, np.inf), longest), abs(way)
    )


def _low_point(run: Run) -> Floats:
    """Separated classes have no minimum: the run's lowest step, unless it has hardly come down."""
    problem = run.problem
    assert problem.search is not None
    steps = problem.search.trail.steps
    step, lowest = (
        steps[min(_NEWTON_STEPS_DOWN, len(steps) - 1)],
        run.frame(int(run.costs.argmin())),
    )
    if lowest.cost < step.cost:
        return lowest.theta
    return problem.scaling.theta(Estimate(problem.design.basis, problem.beta_at(step.theta)))
