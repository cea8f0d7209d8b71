"""Training and validation cost as one thing is varied: the degree, λ, or the number of rows."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field, replace

import numpy as np

from regression_studio.analysis.folds import Folds, Splits, gathered
from regression_studio.analysis.trial_fits import (
    SEPARATED,
    TOO_LARGE,
    Trial,
    least_squares_cost,
    try_fit,
)
from regression_studio.arrays import Floats, Ints
from regression_studio.features.design import Design
from regression_studio.features.rows import Observations
from regression_studio.progress import checkpoint, watched_by
from regression_studio.solvers.problem import Problem

Pose = Callable[[Design], Problem]
"""Gives a design its model, scaling and penalty."""
Series = Callable[[Design], Iterator[Problem]]
"""The problems to compare on one design's rows, each at least as flexible as the last."""


@dataclass(eq=False)
class Score:
    """Costs are J without the penalty. One that does not exist is None, and `reason` says why."""

    training: float | None = None
    validation: float | None = None
    """Over all the held-out predictions, pooled."""
    fold_costs: list[float] = field(default_factory=list)
    reason: str | None = None
    singular: bool = False
    """Some fit had many solutions, and took the one of least norm."""
    theta: Floats | None = None
    """Of the fit to all the training rows, where it was asked for."""

    @property
    def spread(self) -> float | None:
        """The standard deviation between folds."""
        if self.validation is None or len(self.fold_costs) < 2:
            return None
        unit = max(self.fold_costs) or 1.0
        return unit * float(np.std(np.divide(self.fold_costs, unit), ddof=1))


def compare(splits: Splits, series: Series, count: int, task: str, thetas: bool) -> list[Score]:
    """Score `count` problems. Training costs are those of the fit to all the training rows."""
    scores = [Score() for _ in range(count)]
    crossed = isinstance(splits.against, Folds)
    with _progress(task, count * (1 + crossed * splits.count)) as advance:
        overall: list[Trial] = []
        for score, problem in zip(scores, series(splits.whole), strict=True):
            overall.append(trial := _next_trial(problem, overall[-1] if overall else None))
            score.reason, score.singular = trial.reason, trial.singular
            if trial.beta is not None:
                score.training = _finite(_training_cost(problem, trial.beta))
                score.theta = problem.scaling.theta(trial.beta) if thetas else None
            if not crossed:
                _add_split(score, trial, problem, splits, 0, splits.scored_rows(0))
            advance()
        logistic = problem.logistic
        for split, design in enumerate(splits.designs() if crossed else ()):
            scored = splits.scored_rows(split)
            if logistic:
                design, scored = replace(design, data=gathered(design.data)), gathered(scored)
            last = None
            for score, near, problem in zip(scores, overall, series(design), strict=True):
                if score.reason is None:
                    last = _next_trial(problem, last, near)
                    _add_split(score, last, problem, splits, split, scored)
                advance()
    return [_pooled(score, splits) for score in scores]


def learn(splits: Splits, pose: Pose, samples: Sequence[Ints], task: str) -> list[Score]:
    """Score fits to growing samples of the rows. Training costs are means over the splits."""
    scores, near = [], None
    with _progress(task, splits.count * sum(map(len, samples))) as advance:
        for sample in samples:
            score, training = Score(), []
            everything = len(sample) == len(splits.data)
            for split, design in enumerate(splits.designs(None if everything else sample)):
                problem = pose(design)
                if problem.logistic:
                    problem = pose(replace(design, data=gathered(design.data)))
                trial = try_fit(problem, near)
                _add_split(score, trial, problem, splits, split, splits.scored_rows(split))
                advance(len(sample))
                if trial.beta is None:
                    break
                near = trial.beta
                training.append(_training_cost(problem, near))
            else:
                score.training = _finite(float(np.mean(training)))
            scores.append(_pooled(score, splits))
    return scores


def _next_trial(problem: Problem, last: Trial | None, near: Trial | None = None) -> Trial:
    if last is not None and last.reason == SEPARATED:
        return last  # a more flexible model can draw the same boundary
    start = near or last
    return try_fit(problem, start.beta if start else None)


def _training_cost(problem: Problem, beta: Floats) -> float:
    if problem.logistic:
        return problem.unpenalised_cost(beta, problem.design.data)
    if not problem.ridge and problem.rank == problem.row_count:
        return 0.0
    return least_squares_cost(problem.design.reduction, beta)


def _add_split(
    score: Score, trial: Trial, problem: Problem, splits: Splits, split: int, scored: Observations
) -> None:
    score.singular |= trial.singular
    if trial.beta is None:
        score.reason = score.reason or f"{trial.reason}{' in a fold' * (splits.count > 1)}"
    elif problem.logistic:
        score.fold_costs.append(problem.unpenalised_cost(trial.beta, scored))
    else:
        score.fold_costs.append(least_squares_cost(splits.scored_reductions[split], trial.beta))


def _pooled(score: Score, splits: Splits) -> Score:
    if score.reason is None:
        folds = splits.against
        sizes = list(map(len, folds.members)) if isinstance(folds, Folds) else None
        with np.errstate(all="ignore"):
            score.validation = _finite(float(np.average(score.fold_costs, weights=sizes)))
    if score.validation is None:
        score.fold_costs, score.reason = [], score.reason or TOO_LARGE
    return score


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


@contextmanager
def _progress(task: str, total: int) -> Iterator[Callable[..., None]]:
    """Report the whole sweep's progress, in place of that of each pass over the rows."""
    outer, done = copy_context(), 0

    def advance(amount: int = 1) -> None:
        nonlocal done
        done += amount
        outer.run(checkpoint, task, done / total)

    with watched_by(lambda *_: advance(0)), np.errstate(all="ignore"):
        yield advance
