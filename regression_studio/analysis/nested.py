"""Whether one model lies within another, and the test of the difference."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.analysis.inference import Inference
from regression_studio.arrays import EPSILON, Floats
from regression_studio.design.basis import Estimate
from regression_studio.design.design import Design
from regression_studio.design.terms import Terms
from regression_studio.errors import InputError
from regression_studio.problem.problem import Problem

_OUTSIDE = 1e-8  # the sine of the least angle at which a term counts as new


@dataclass(frozen=True)
class Test:
    """Of the parameters that a larger model adds. Without a p-value, `reason` says why."""

    df: int | None = None
    gain: float | None = None
    """The fall in the deviance, which for least squares is a sum of squares."""
    statistic: float | None = None
    p_value: float | None = None
    reason: str | None = None


def nested_test(gain: float, df: int, largest: Inference) -> Test:
    """By χ² where the dispersion is known, and else by F with that of the `largest` model."""
    from scipy.special import chdtrc, fdtrc

    gain = max(gain, 0.0)
    if largest.problem.family.known_dispersion:
        return Test(df, gain, gain, float(chdtrc(df, gain)))
    f = gain / df / (largest.deviance / largest.residual_df)
    return Test(df, gain, f, float(fdtrc(df, largest.residual_df, f)))


@np.errstate(all="ignore")
def deviance_of(problem: Problem, places: list[int]) -> tuple[float, int] | None:
    """The least deviance of these terms alone, unpenalised, and their freedom, if found."""
    design, total = problem.design, 2 * problem.total_weight
    if not places:
        return total * problem.cost_at_zero, 0
    if places == [0] and design.intercept and design.data.rows.offsets is None:
        cost = problem.family.null_cost(design.data.y, design.data.weights)
        if cost is not None:
            return total * cost, problem.free_scores
    smaller = design.of_terms(Terms(design.variables, tuple(design.terms[j] for j in places)))
    reduced = Problem(replace(problem.scaling, design=smaller), problem.family)
    near = None
    try:
        if len(places) > 1 and np.array_equal(smaller.basis.nodes, design.basis.nodes):
            near, hessian = _by_quadratic_model(problem, places)
            if (search := reduced.search) and hessian is not None:
                to_beta = search.workspace.to_beta
                if stage := search.rough_minimum(near, to_beta.T @ hessian @ to_beta):
                    return total * stage.onward_value, reduced.freedom
        estimate = reduced.minimum_near(near)
    except (InputError, np.linalg.LinAlgError):
        return None
    return None if estimate is None else (total * _mean_loss(reduced, estimate), reduced.freedom)


def _by_quadratic_model(problem: Problem, places: list[int]) -> tuple[Floats | None, Floats | None]:
    """The best β for these terms alone and its Hessian, were J as near its minimum everywhere."""
    design, search, best = problem.design, problem.search, problem.optimum
    if best is None:
        return None, None
    beta, width = best.estimate.on(design.basis).beta, design.term_count
    kept = np.add.outer(np.arange(0, len(beta), width), places).ravel()
    if not search or problem.is_singular or search.inverse_hessian_root()[0] is not design.basis:
        return beta[kept], None
    inverse = np.linalg.pinv(search.inverse_hessian_root()[1])
    hessian = inverse[:, kept].T @ inverse[:, kept] / problem.total_weight
    return np.linalg.lstsq(inverse[:, kept], inverse @ beta)[0], hessian


def _mean_loss(problem: Problem, estimate: Estimate) -> float:
    if problem.family.quadratic:
        return problem.design.reduction.cost(estimate.beta)
    return problem.mean_loss(estimate, problem.design.data)


def is_within(inner: Design, outer: Design) -> bool:
    """Whether `outer` can make every prediction that `inner` can, on the rows that they share."""
    mine, theirs = inner.independence.triangle, outer.independence.triangle

    def blocks() -> Iterator[tuple[Floats, Floats]]:
        for which, block in outer.basis.blocks(outer.data.rows, "Comparing the terms"):
            columns = inner.basis.matrix(inner.data.rows, which) @ mine.whitening
            shift = inner.data.rows.offset(which) - outer.data.rows.offset(which)
            columns = np.column_stack([columns, np.zeros(len(block)) + shift])
            yield (
                outer.data.weighted(columns, which),
                outer.data.weighted(block @ theirs.whitening, which),
            )

    shares = sum(axes.T @ columns for columns, axes in blocks())
    whole, outside = sum(
        (np.square([columns, columns - axes @ shares]).sum(axis=1) for columns, axes in blocks()),
        np.zeros((2, 1)),
    )
    rounding = 1e3 * EPSILON * (mine.sensitivity**2 + theirs.sensitivity**2) ** 0.5
    return bool((outside <= min(_OUTSIDE + rounding, 1e-4) ** 2 * whole).all())
