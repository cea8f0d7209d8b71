"""Times the methods over the rows, as a textbook states them.

The fits themselves reduce the rows first, which would hide what a step costs.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.costs.cost import RowCost
from regression_studio.costs.least_squares import LeastSquares
from regression_studio.problem.problem import Problem
from regression_studio.progress import checkpoint
from regression_studio.solvers.gradient_descent import GRADIENT_DESCENT, fastest_alpha
from regression_studio.solvers.method import Method, StepOptions
from regression_studio.solvers.newton import NEWTON, newton_direction
from regression_studio.solvers.normal_equation import NORMAL_EQUATION

T = TypeVar("T")

ROWS = 5000
FEATURE_COUNTS = (1, 3, 10, 30, 100, 300, 1000, 2000)
TOLERANCE = 1e-6
"""A method has reached the minimum when J is within this share of the least J."""
TIMED_METHODS = (GRADIENT_DESCENT, NORMAL_EQUATION, NEWTON)

_MOST_STEPS = 10_000
_REPEATS = 3
_REPEAT_SECONDS = 0.02
_LONG_SECONDS = 0.4  # past this, fewer repeats will do
_SAMPLE_CELLS = 250_000
_PACE_STEPS = 4


@dataclass(frozen=True)
class Timing:
    features: int
    method: Method
    seconds: float
    steps: int
    cost: float


def time_methods(counts: Sequence[int] = FEATURE_COUNTS, rows: int = ROWS) -> Iterator[Timing]:
    """Each method's time to the minimum, for each number of features in turn."""
    for position, features in enumerate(counts):
        report = partial(checkpoint, f"Timing {features:,} features", position / len(counts))
        report()
        yield from _race(*generated(rows, features), report)


def generated(rows: int, features: int) -> tuple[Floats, Floats]:
    """X, of ones and independent standard normal features, and a noisy linear y."""
    random = np.random.default_rng(features)
    x = random.standard_normal((rows, features + 1))
    x[:, 0] = 1.0
    return x, x @ random.standard_normal(features + 1) + random.standard_normal(rows)


def _race(x: Floats, y: Floats, report: Callable[[], None]) -> Iterator[Timing]:
    rows, terms = x.shape
    cost = LeastSquares(x, y, rows)
    seconds, theta = _fastest(partial(_normal_equation, x, y, None), report)
    least_cost = cost.value(theta)
    yield Timing(terms - 1, NORMAL_EQUATION, seconds, 0, least_cost)
    # The eigenvalues of such data lie between these edges (Marchenko and Pastur), so the best α
    # is known without work that the textbook's descent does not do.
    spread = math.sqrt(terms / rows)
    options = StepOptions(fastest_alpha((1 + spread) ** 2, (1 - spread) ** 2))
    for method in (GRADIENT_DESCENT, NEWTON):
        reach = partial(_reach, method, cost, terms, options, least_cost, report)
        seconds, (steps, reached) = _fastest(reach, report)
        yield Timing(terms - 1, method, seconds, steps, reached)


def _normal_equation(x: Floats, y: Floats, ridge: Floats | None) -> Floats:
    gram = x.T @ x
    return newton_direction(gram if ridge is None else gram + np.diag(ridge), y @ x)


def _reach(
    method: Method,
    cost: RowCost,
    terms: int,
    options: StepOptions,
    least_cost: float,
    report: Callable[[], None],
) -> tuple[int, float]:
    """The steps taken from θ = 0 to the minimum, and J there."""
    assert method.steps is not None
    steps = islice(method.steps(cost, np.zeros(terms), options), _MOST_STEPS)
    for number, step in enumerate(steps):
        if step.cost - least_cost <= TOLERANCE * least_cost:
            return number, step.cost
        report()
    raise ArithmeticError(f"{method.label} did not reach the minimum of the generated data.")


def _fastest(work: Callable[[], T], report: Callable[[], None]) -> tuple[float, T]:
    """Quick work is repeated and its least time taken, since interruptions only ever add time."""
    times: list[float] = []
    while sum(times) < (_REPEAT_SECONDS if len(times) >= _REPEATS else _LONG_SECONDS):
        report()
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def seconds_per_step(problem: Problem, method: Method, options: StepOptions) -> float:
    """The time of one step over the problem's rows; for the normal equation, of the solve.

    A tall table is timed on a sample, and the time scaled up.
    """
    design, report = problem.design, partial(checkpoint, "Timing the steps")
    terms = design.term_count
    data = design.data.subset(design.data.rows.evenly(max(_SAMPLE_CELLS // terms, 5 * terms)))
    # A batch is the same size however many rows there are.
    scale = 1.0 if method.stochastic else problem.row_count / len(data)
    with np.errstate(all="ignore"):
        if problem.family.quadratic:
            x = problem.scaling.matrix(data.rows)
            if method.steps is None:
                ridge = problem.penalty.weights(design.terms) if problem.penalty else None
                return scale * _fastest(partial(_normal_equation, x, data.y, ridge), report)[0]
            unreduced = LeastSquares(x, data.y, len(data), by_rows=problem.cost_on(data))
            cost = problem.penalty.added_to(unreduced, design.terms, problem.row_count)
        else:
            cost = problem.cost_on(data)
        timed = _BatchesOnly(cost) if method.stochastic else cost
        return scale * _step_seconds(method, timed, problem.parameter_count, options)


def _step_seconds(method: Method, cost: object, terms: int, options: StepOptions) -> float:
    assert method.steps is not None
    times: list[float] = []
    while sum(times) < _REPEAT_SECONDS:
        checkpoint("Timing the steps")
        steps = method.steps(cost, np.zeros(terms), options)
        next(steps)
        # Only the first of Newton's steps is sure to exist.
        for _ in range(1 if method.invariant else _PACE_STEPS):
            began = time.perf_counter()
            next(steps, None)
            times.append(time.perf_counter() - began)
    return min(times)


class _BatchesOnly:
    """A cost without the full J, which a stochastic run records but does not need."""

    def __init__(self, cost: RowCost) -> None:
        self.row_count = cost.row_count
        self.batch_gradient: Callable[[Floats, Ints], Floats] = cost.batch_gradient

    def value(self, theta: Floats) -> float:
        return math.nan
