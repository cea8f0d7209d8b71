"""The many throwaway fits of a sweep: costs to nine digits or so, without a fit's last polish."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from regression_studio.analysis.diagnostics import residuals, whitened_squares
from regression_studio.arrays import Floats
from regression_studio.design.basis import Estimate
from regression_studio.errors import InputError
from regression_studio.problem.problem import Problem

_LEAST_SLACK = 1e-6  # dividing by less than this would cost more than six digits


class Gap(Enum):
    """Why a sweep has no cost at some value."""

    NO_MINIMUM = auto()
    INACCURATE = auto()
    TOO_LARGE = auto()
    TOO_MANY_TERMS = auto()


@dataclass(frozen=True, eq=False)
class Trial:
    """The best fit, or why there is none."""

    estimate: Estimate | None
    beta: Floats | None = None
    """On the design's own basis, to start a similar fit from."""
    gap: Gap | None = None
    singular: bool = False


def try_fit(problem: Problem, near: Floats | None = None) -> Trial:
    """`near` is the β of a similar problem, perhaps of a lower degree, to start Newton from."""
    try:
        beta = _quick(problem, near)
        if beta is not None:
            estimate = Estimate(problem.design.basis, beta)
        elif problem.optimum is not None:
            estimate = problem.optimum.estimate
        else:
            return Trial(None, gap=Gap.NO_MINIMUM)
    except (InputError, np.linalg.LinAlgError):
        return Trial(None, gap=Gap.INACCURATE)
    if not np.isfinite(estimate.beta).all():
        return Trial(None, gap=Gap.TOO_LARGE)
    return Trial(estimate, estimate.on(problem.design.basis).beta, singular=not problem.is_unique)


def left_out_costs(problem: Problem, estimate: Estimate) -> Floats | None:
    """Each row's cost under a fit to all the others, where its leverage gives that exactly.

    It does not under ridge, whose scaling is learnt anew, nor for a row that the others cannot
    predict.
    """
    design = problem.design
    if not problem.family.quadratic or problem.penalty or design.reduction.is_wide:
        return None
    space = problem.workspace
    slack = 1 - whitened_squares(design.basis, space.to_beta, design.data.rows)
    if not slack.min() > _LEAST_SLACK * space.triangle.sensitivity:
        return None
    return (residuals(problem, estimate, design.data).values / slack) ** 2 / 2


def _quick(problem: Problem, near: Floats | None) -> Floats | None:
    """β, or None where only the problem's own optimum will do."""
    design = problem.design
    if problem.search:
        start = problem.search.start.beta.copy()
        if near is not None:
            start[: len(near)] = near
        point = problem.search.rough_minimum(start)
        return None if point is None else problem.beta_at(point)
    if design.reduction.is_wide:
        return None
    on_raw_powers = problem.scaling.kind == "none" and design.terms.degree > 1
    if on_raw_powers and (problem.penalty or problem.is_singular):
        return None  # the size of θ there needs more than floats
    space = problem.workspace
    return problem.beta_at(space.triangle.target) if space.is_singular else space.triangle.solve()
