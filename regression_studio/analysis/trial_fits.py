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
        estimate = problem.minimum_near(near)
    except (InputError, np.linalg.LinAlgError):
        return Trial(None, gap=Gap.INACCURATE)
    if estimate is None:
        return Trial(None, gap=Gap.NO_MINIMUM)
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
    if problem.smoother:
        return None
    space = problem.workspace
    leverage = whitened_squares(design.basis, space.to_beta, design.data.rows)
    slack = 1 - (leverage if design.data.weights is None else leverage * design.data.weights)
    if not slack.min() > _LEAST_SLACK * space.triangle.sensitivity:
        return None
    return (residuals(problem, estimate, design.data).values / slack) ** 2 / 2
