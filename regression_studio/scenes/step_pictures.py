"""One step seen along a line: J against one parameter, and J′ along Newton's direction."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.scenes.landscape import Route
from regression_studio.scenes.terrain import Section, Terrain
from regression_studio.solvers.gradient_descent import GRADIENT_DESCENT
from regression_studio.solvers.newton import NEWTON, Move, newton_direction
from regression_studio.study.run import Frame, Run

LARGEST_DRAWN = 1e150
_CURVE_POINTS = 61
_MOST_EARLIER_STEPS = 20
_ROUNDING = 1e-14
_FURTHEST_ROOT = 6.0


@dataclass(frozen=True, eq=False)
class Slice:
    """J against one parameter, with the others as they are at this step."""

    frame: Frame
    span: Span
    heights: Span
    xs: Floats
    costs: Floats
    at: float
    slope: float
    """At a corner: that of the side which falls, or 0."""
    corner: tuple[float, float] | None
    """Where the lasso puts θ on a corner of J: the slopes to its left and right."""
    move: float | None
    """What the next step adds to the parameter; None if no step follows."""
    cost_after: float
    """Where that step lands on this curve."""
    earlier: Floats
    """The parameter's first values on the route, and the curve's height at each: (count, 2)."""


def slice_spans(terrain: Terrain, route: Route, parameter: int) -> tuple[Span, Span]:
    """The values and costs worth showing throughout a run: round the minimum, out to the start.

    A run with no steps is being set by hand. Its axes are those of a start from 0, wherever θ is.
    """
    run = route.run
    by_hand = run.method.iterative and not run.settings.iterations
    start = _at_zero(run) if by_hand else run.frame(0)
    values = start.theta[[parameter]] if by_hand else route.points[:, 0]
    theta = run.frame(int(run.costs.argmin())).theta if terrain.bottom is None else terrain.bottom
    centre = float(theta[parameter])
    with np.errstate(all="ignore"):
        reach = abs(values[0] - centre)
        if terrain.bottom is not None:
            # How far this parameter alone would have to go to account for the starting cost.
            section = terrain.section_along(theta, (parameter,))
            gap = max(start.cost - section.value, 0.0)
            if gap <= _ROUNDING * run.problem.spread + run.problem.rounding:
                gap = run.problem.spread
            alone = np.sqrt(2 * gap) / np.linalg.norm(section.root)
            reach = max(reach, 0.2 * alone if np.isfinite(alone) else 0.0)
        reach = reach or 1.0
        strays = abs(values - centre)
        reach = 1.25 * float(strays[strays <= 3 * reach].max(initial=reach))
        ends = centre + reach * np.array([[-1.0], [0.0], [1.0]])
        costs = [
            terrain.section_along(at, (parameter,)).values(ends - at[parameter])
            for at in ((theta,) if by_hand else (theta, start.theta))
        ]
    return (centre - reach, centre + reach), span_of(*costs, [start.cost], pad=0)


def slice_at(
    terrain: Terrain,
    frame: Frame,
    parameter: int,
    route: Route,
    spans: tuple[Span, Span],
    zoomed: Span | None = None,
) -> Slice:
    """The spans are widened if this step or the next lies outside. `zoomed` is drawn finely."""
    span, heights = spans
    with np.errstate(all="ignore"):
        section = replace(terrain.section_along(frame.theta, (parameter,)), value=frame.cost)
        at, smooth, problem = (
            float(frame.theta[parameter]),
            float(section.slope[0]),
            terrain.problem,
        )
        slope = float(problem.steepest(frame.theta, np.full(len(frame.theta), smooth))[parameter])
        l1 = 0.0 if problem.l1 is None else float(problem.l1[parameter])
        move = _next_move(frame, parameter, smooth, l1)
        centre, after = sum(span) / 2, at + (move or 0.0)
        span = _doubled(span, centre, max(abs(at - centre), abs(after - centre)))
        xs = np.concatenate([np.linspace(*each, _CURVE_POINTS) for each in {span, zoomed or span}])
        corners = [0.0] if l1 and span[0] < 0 < span[1] else []
        xs = np.sort(np.r_[xs, at, after, corners])  # so that the curve passes through the dots
        shown = route.position(frame.step) if route.run is frame.run else len(route.steps) - 1
        earlier = route.points[: min(shown, _MOST_EARLIER_STEPS), 0]
        costs = section.values(np.r_[xs, earlier][:, None] - at)
    on_curve, marks = costs[: len(xs)], np.column_stack([earlier, costs[len(xs) :]])
    cost_after = float(np.interp(after, xs, on_curve))
    return Slice(
        frame,
        span,
        _doubled(heights, heights[0], frame.cost - heights[0]),
        xs,
        on_curve,
        at,
        slope,
        (smooth - l1, smooth + l1) if l1 and not at else None,
        move,
        cost_after,
        marks,
    )


def _doubled(span: Span, about: float, reach: float) -> Span:
    """Grown until it reaches that far above `about`; by doubling, so that it seldom changes."""
    with np.errstate(all="ignore"):
        factor = float(2 ** np.ceil(np.log2(np.fmax(np.divide(reach, span[1] - about), 1.0))))
    return about + factor * (span[0] - about), about + factor * (span[1] - about)


def _next_move(frame: Frame, parameter: int, slope: float, l1: float) -> float | None:
    run = frame.run
    following = run.frame(frame.step + 1)
    if following.step == frame.step + 1:
        return float(following.theta[parameter] - frame.theta[parameter])
    if run.method is GRADIENT_DESCENT and run.alpha and not frame.is_answer:
        plain = -run.alpha * slope
        return plain - float(
            np.clip(frame.theta[parameter] + plain, -run.alpha * l1, run.alpha * l1)
        )
    return None


@dataclass(frozen=True, eq=False)
class NewtonLine:
    """J′ at θ + t·d, where d = -H⁻¹∇J. Its tangent at t = 0 is slope · (1 - t)."""

    step: int
    """The step of the run that θ belongs to."""
    is_first_instead: bool
    """The frame asked for is at the minimum, where there is no step to show."""
    slope: float
    ts: Floats
    slopes: Floats
    root: float | None
    """Where J′ is 0, if that is near."""
    taken: float | None
    """The t that the run moved to, if it is Newton's and moved along this line."""


def newton_line(terrain: Terrain, frame: Frame) -> NewtonLine | None:
    """None if there is no Newton step that can be drawn."""
    run = frame.run
    with np.errstate(all="ignore"):
        if not frame.is_answer and (line := _newton_line(terrain, frame)):
            return line
        if not run.at_optimum:
            return None
        first = run.frame(0) if run.method.iterative else _at_zero(run)
        line = _newton_line(terrain, first)
    return line and replace(line, is_first_instead=True)


def _at_zero(run: Run) -> Frame:
    if not run.family.has_terms:  # it need have no value at 0
        return run.frame_at(run.problem.usual_start)
    return Frame(run, 0, run.problem.cost_at_zero, np.zeros(run.problem.parameter_count))


def _newton_line(terrain: Terrain, frame: Frame) -> NewtonLine | None:
    # In the solver's own coordinates and over all the rows, so that this is its very step.
    problem = frame.run.problem
    space, cost = problem.workspace, problem.workspace_cost
    move = newton_move(frame)
    step = -move.direction
    slope = float(cost.evaluate(space.point(frame.beta))[1] @ step)
    if not -np.inf < slope < -_ROUNDING * max(frame.cost, _ROUNDING * problem.spread):
        return None
    direction = problem.scaling.rough_theta(space.to_beta @ step)
    section = Section(terrain, frame.theta, direction[None], frame.cost, np.zeros(1))
    # A sample bends a little differently from the whole table, whose J″ is known here.
    stretch = -slope / float((section.root**2).sum()) if terrain.is_sampled else 1.0

    def slopes(ts: Floats) -> Floats:
        return slope + stretch * section.slopes(ts[:, None])[:, 0]

    root = _root(slopes)
    end = _FURTHEST_ROOT / 2 if root is None else max(root, 1.0)
    shares = np.linspace(-0.25, 1.25, _CURVE_POINTS)
    ts = np.unique(np.r_[end * shares, min(3 * (root or end), end) * shares, 0.0, 1.0])
    found = slopes(ts)
    if not (abs(found) < LARGEST_DRAWN).all():
        return None
    was_taken = frame.run.method is NEWTON and 0 <= frame.step < frame.run.last_step
    return NewtonLine(frame.step, False, slope, ts, found, root, move.share if was_taken else None)


def _root(rising: Callable[[Floats], Floats]) -> float | None:
    """Where a function that is negative at 0 crosses the axis, if it does so nearby."""
    low, high = 0.0, _FURTHEST_ROOT
    for _ in range(4):
        ts = np.linspace(low, high, 21)
        values = rising(ts)
        below = int((values < 0).sum())
        if below == len(ts):
            return None if high == _FURTHEST_ROOT else high
        low, high = float(ts[max(below - 1, 0)]), float(ts[below])
    return float(np.interp(0.0, values, ts))


def newton_move(frame: Frame) -> Move:
    """From this frame, in the workspace: the run's own move, or else the one Newton would make."""
    run, problem = frame.run, frame.run.problem
    following = run.working(frame.step + 1)
    if following and isinstance(following.working, Move):
        return following.working
    cost, point = problem.workspace_cost, problem.workspace.point(frame.beta)
    if frame.is_answer and run.optimum and frame.given_estimate is run.optimum.estimate:
        return Move(np.zeros_like(point))
    leapt = following and problem.search and problem.search.trail.leaps
    direction = newton_direction(cost.hessian(point), cost.evaluate(point)[1])
    return Move(direction, None if leapt else 1.0)
