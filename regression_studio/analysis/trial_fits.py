"""The many throwaway fits of a sweep: costs to nine digits or so, without a fit's last polish."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.analysis.diagnostics import residuals, whitened_squares
from regression_studio.arrays import Floats
from regression_studio.design.reduction import Reduction
from regression_studio.errors import InputError
from regression_studio.problem.problem import Problem
from regression_studio.solvers.newton import newton_step

SEPARATED = "the classes are separated"
NUMERICAL_FAILURE = "the minimum cannot be found accurately"
TOO_LARGE = "the numbers are too large to represent"

_LEAST_SLACK = 1e-6  # dividing by less than this would cost more than six digits
_MOST_WARM_STEPS = 10
# A step that gains this little leaves an error of about the same size in θ.
_LAST_GAIN = 1e-9
# Near a minimum each gain is about the last one squared. On separated classes it is a third of it.
_QUADRATIC = 1e-2
# No row's θᵀx moves further than a whitened step is long. On separated classes one moves by 1.
_SHORT_STEP = 0.03


@dataclass(frozen=True, eq=False)
class Trial:
    """β, or the reason why no best fit exists."""

    beta: Floats | None
    reason: str | None = None
    singular: bool = False


def try_fit(problem: Problem, near: Floats | None = None) -> Trial:
    """`near` is the β of a similar problem, perhaps of a lower degree, to start Newton from."""
    try:
        beta = _logistic(problem, near) if problem.logistic else _linear(problem)
    except (InputError, np.linalg.LinAlgError):
        return Trial(None, NUMERICAL_FAILURE)
    if beta is None or not np.isfinite(beta).all():
        return Trial(None, SEPARATED if beta is None else TOO_LARGE)
    return Trial(beta, singular=not problem.ridge and problem.rank < len(beta))


def least_squares_cost(reduction: Reduction, beta: Floats) -> float:
    """J without the penalty, for a β on the reduction's first terms."""
    weights = beta.copy()
    weights[0] -= reduction.offset
    errors = reduction.factor[:, : len(beta)] @ weights - reduction.factor[:, -1]
    return float(errors @ errors) / (2 * reduction.row_count)


def left_out_costs(problem: Problem, beta: Floats) -> Floats | None:
    """Each row's cost under a fit to all the others, where its leverage gives that exactly.

    It does not under ridge, whose scaling is learnt anew, nor for a row that the others cannot
    predict.
    """
    design = problem.design
    if problem.logistic or problem.ridge or design.reduction.is_wide:
        return None
    slack = 1 - whitened_squares(design, problem.workspace.to_beta)
    if not slack.min() > _LEAST_SLACK * problem.workspace.triangle.sensitivity:
        return None
    return (residuals(problem, beta, design.data).values / slack) ** 2 / 2


def _linear(problem: Problem) -> Floats | None:
    if problem.design.reduction.is_wide:
        return _exact(problem)
    singular = problem.rank < problem.design.term_count
    if problem.scaling_kind == "none" and problem.design.degree > 1 and (problem.ridge or singular):
        return _exact(problem)  # the size of θ on raw powers needs more than floats
    triangle = problem.workspace.triangle
    if len(triangle.kept) == triangle.term_count:
        return triangle.solve()
    return problem.beta_at(triangle.target)


def _logistic(problem: Problem, near: Floats | None) -> Floats | None:
    if np.ptp(problem.design.data.y) == 0:
        return None
    start = np.zeros(problem.design.term_count)
    if near is not None:
        start[: len(near)] = near
    point = _full_newton_steps(problem, problem.workspace.point(start))
    return _exact(problem) if point is None else problem.beta_at(point)


def _full_newton_steps(problem: Problem, point: Floats) -> Floats | None:
    """The minimum, if a few undamped steps plainly converge. The last costs no pass of the rows."""
    cost, last_value, last_gain = problem.workspace_cost, math.inf, 0.0
    for _ in range(_MOST_WARM_STEPS):
        value, gradient = cost.evaluate(point)
        if not value <= last_value * (1 + _LAST_GAIN):
            return None
        step = newton_step(cost.hessian(point), gradient)
        gain, point = abs(float(gradient @ step)), point - step
        if problem.workspace.whitened:
            settled = bool(step @ step <= _SHORT_STEP**2)
        else:
            settled = gain <= _QUADRATIC * last_gain
        if settled and gain <= _LAST_GAIN * value:
            return point
        last_value, last_gain = value, gain
    return None


def _exact(problem: Problem) -> Floats | None:
    return None if problem.optimum is None else problem.optimum.beta
