"""The values of λ₁ worth trying, and their scores where the exact path can give them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from regression_studio.analysis.folds import Folds, Splits
from regression_studio.analysis.validation import IN_COSTS, Score, some_row_costs
from regression_studio.arrays import Bools, Floats
from regression_studio.costs.lasso_path import lasso_paths, wide_lasso_path
from regression_studio.costs.penalty import Penalty
from regression_studio.design.design import Design
from regression_studio.design.linalg import norms
from regression_studio.design.reduction import Reduction
from regression_studio.errors import InputError
from regression_studio.problem.problem import Problem

_STEPS = (1, 1.3, 1.6, 2, 2.5, 3, 4, 5, 6.5, 8)
_DECADES, _WIDE_DECADES, _MOST_DECADES = 4, 2, 14
_MOST_VALUES = 45
_CELLS_AT_ONCE = 200_000


def lasso_grid(problem: Problem) -> list[float]:
    """0, then round values at about equal ratios, up to one that drops every term."""
    design, enough = problem.design, problem.emptying_lasso
    if enough and not problem.family.quadratic:
        empty = replace(problem, penalty=Penalty(0.0, 1e6 * enough))
        assert empty.optimum and empty.optimum.theta is not None
        enough = abs(empty.cost.evaluate(empty.optimum.theta)[1]).max() * problem.total_weight
    if not 1e-280 < enough < 1e280:
        raise InputError("No term is related to the target, so the lasso has nothing to shrink.")
    lengths = norms(problem.scaling.factor[design.intercept :, design.intercept :])
    unevenness = math.log10(lengths.max() / lengths[lengths > 0].min())
    decades = (_WIDE_DECADES if design.reduction.is_wide else _DECADES) + unevenness
    count = round(len(_STEPS) * min(decades, _MOST_DECADES))
    # Every other family passes over the rows for each value.
    stride = math.ceil(count / _MOST_VALUES) * (1 if problem.family.quadratic else 2)

    def value(place: int) -> float:
        return float(f"{_STEPS[place % len(_STEPS)]}e{place // len(_STEPS)}")

    top = math.floor(len(_STEPS) * math.log10(enough) / stride) * stride
    while value(top) <= enough:
        top += stride
    return [0.0, *map(value, range(top, top - count - 1, -stride)[::-1])]


@np.errstate(all="ignore")
def path_scores(
    splits: Splits, problem_of: Callable[[Design], Problem], lassos: Sequence[float]
) -> list[Score | None]:
    """For least squares, from the reductions alone. None where a fit must be found another way."""
    folds = splits.against if isinstance(splits.against, Folds) else None
    whole, values = problem_of(splits.whole), np.array(lassos)
    problems = chain([whole], map(problem_of, splits.designs() if folds else ()))
    scored = iter([splits.whole.reduction, *splits.scored_reductions])
    costs, proved, overall = [], np.ones(len(values), bool), None
    while some := list(islice(problems, _CELLS_AT_ONCE // whole.parameter_count**2 + 1)):
        paths, are_proved = _paths(some, values)
        proved &= are_proved.all(axis=0)
        for problem, slopes in zip(some, paths, strict=True):
            thetas = _with_intercept(problem, slopes)
            overall = thetas if overall is None else overall
            costs.append(_costs(problem, thetas, next(scored)))
    assert overall is not None
    if folds is None:
        costs.append(_costs(whole, overall, next(scored)))
    table = IN_COSTS[splits.measure] * np.array(costs)
    sizes = [part.total_weight for part in splits.scored_reductions]
    pooled = np.average(table[1:], axis=0, weights=sizes)
    proved &= np.isfinite(table).all(axis=0) & np.isfinite(pooled)
    proved &= (values > 0) | (not splits.whole.reduction.is_wide)
    overall[:, 0] += splits.whole.reduction.offset

    scores: list[Score | None] = []
    for (training, *each), cost, theta, is_proved in zip(
        table.T.tolist(), pooled.tolist(), overall, proved, strict=True
    ):
        rows = None if folds else some_row_costs(whole, whole.scaling.estimate(theta), splits)
        scores.append(Score(training, cost, each, rows, theta=theta) if is_proved else None)
    return scores


def _paths(problems: list[Problem], lassos: Floats) -> tuple[Floats, Bools]:
    problem, first = problems[0], int(problems[0].design.intercept)
    if len(problems) > 1 or problem.parameter_count < 2 * problem.row_count:
        grams, moments = map(np.array, zip(*map(_normal_equations, problems), strict=True))
        return lasso_paths(grams, moments, lassos)
    terms, y = problem.scaling.factor[first:, first:], problem.design.reduction.factor[first:, -1]
    paths, proved = np.zeros((1, len(lassos), terms.shape[1])), np.zeros((1, len(lassos)), bool)
    some = lassos > 0
    paths[0, some], proved[0, some] = wide_lasso_path(terms, y, problem.penalty.l2, lassos[some])
    return paths, proved


def _normal_equations(problem: Problem) -> tuple[Floats, Floats]:
    """Of the slopes, once the intercept is accounted for."""
    first = int(problem.design.intercept)
    terms = problem.scaling.factor[first:, first:]
    gram = terms.T @ terms + problem.penalty.l2 * np.eye(terms.shape[1])
    return gram, problem.design.reduction.factor[first:, -1] @ terms


def _with_intercept(problem: Problem, slopes: Floats) -> Floats:
    """Its intercept is for y less the reduction's offset."""
    if not problem.design.intercept:
        return slopes
    sums, total = problem.scaling.factor[0], problem.design.reduction.factor[0, -1]
    return np.column_stack([(total - slopes @ sums[1:]) / sums[0], slopes])


def _costs(problem: Problem, thetas: Floats, scored: Reduction) -> Floats:
    betas = problem.scaling.to_beta @ thetas.T
    betas[0] += problem.design.reduction.offset - scored.offset
    errors = scored.matrix @ betas - scored.factor[:, -1:]
    return np.einsum("ij,ij->j", errors, errors) / (2 * scored.total_weight)
