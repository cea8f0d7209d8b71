"""Training and validation cost as one thing is varied: the degree, λ, or the number of rows."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field, replace

import numpy as np

from regression_studio.analysis.folds import Folds, Measure, Splits
from regression_studio.analysis.roc import classify
from regression_studio.analysis.trial_fits import (
    Gap,
    Trial,
    left_out_costs,
    try_fit,
)
from regression_studio.arrays import Floats, Ints, finite_or_none
from regression_studio.design.basis import Estimate
from regression_studio.design.design import Design
from regression_studio.design.rows import Observations
from regression_studio.problem.problem import Problem
from regression_studio.progress import checkpoint, watched_by

Series = Callable[[Design], Iterator[Problem]]
"""The problems to compare on one design's rows, each at least as flexible as the last."""

IN_COSTS = {"cost": 1, "mse": 2}  # for least squares
_ENOUGH_ROWS = 1000  # to measure how much a cost varies from row to row


@dataclass(eq=False)
class Score:
    """Costs are in the splits' measure. One that does not exist is None, and `gap` says why."""

    training: float | None = None
    validation: float | None = None
    """Over all the held-out predictions, pooled."""
    fold_costs: list[float] = field(default_factory=list)
    row_costs: Floats | None = None
    """Where there are no folds: the costs of some of the validation rows, for `paired_error`."""
    gap: Gap | None = None
    in_a_fold: bool = False
    """The gap is in a fit to some folds, and not in that to all the rows."""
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


def standard_error(score: Score, splits: Splits) -> float:
    """Of a validation cost: from the folds, or else from the validation rows."""
    rows = None if score.row_costs is None else np.zeros_like(score.row_costs)
    faultless = Score(fold_costs=[0.0] * len(score.fold_costs), row_costs=rows)
    return paired_error(score, faultless, splits)


def paired_error(first: Score, second: Score, splits: Splits) -> float:
    """The standard error of the difference between two validation costs.

    A fold or row that is hard for one fit is hard for the other, so pairing cancels most noise.
    """
    if first.row_costs is None or second.row_costs is None:
        differences, count = np.subtract(first.fold_costs, second.fold_costs), splits.count
    else:
        differences, count = first.row_costs - second.row_costs, len(splits.scored_rows(0))
    unit = float(abs(differences).max()) or 1.0
    if len(differences) < 2 or not math.isfinite(unit):
        return math.inf
    return unit * float(np.std(differences / unit, ddof=1)) / math.sqrt(count)


def compare(
    splits: Splits, series: Series, count: int, task: str, thetas: bool, searches: bool = False
) -> list[Score]:
    """Score `count` problems. Training costs are those of the fit to all the training rows.

    A series that `searches` chooses its terms from each design's rows, so no fit tells of another.
    """
    scores = [Score() for _ in range(count)]
    folds = splits.against if isinstance(splits.against, Folds) else None
    with _progress(task, count * (1 + (folds.count if folds else 0))) as advance:
        starts: list[Floats | None] = []
        trial = Trial(None)
        for score, problem in zip(scores, series(splits.whole), strict=True):
            trial = _next_trial(problem, trial, None if searches else trial.beta)
            _add_overall(score, trial, problem, splits, searches)
            if thetas and trial.estimate:
                score.theta = problem.theta(trial.estimate)
            starts.append(None if score.fold_costs else trial.beta)
            advance()
        unscored = any(start is not None for start in starts)
        for split, design in enumerate(splits.designs() if unscored else ()):
            scored = splits.scored_rows(split)
            if not problem.family.quadratic:
                design, scored = replace(design, data=design.data.gathered()), scored.gathered()
            for position, fitted, trial in _fold_trials(series(design), starts, searches):
                _add_split(scores[position], trial, fitted, splits, split, scored)
                advance()
    return [_pooled(score, splits) for score in scores]


def _add_overall(
    score: Score, trial: Trial, problem: Problem, splits: Splits, searches: bool
) -> None:
    """Record all that the fit to every training row can tell."""
    score.gap, score.singular = trial.gap, trial.singular
    if trial.estimate is None:
        return
    score.training = finite_or_none(_training_cost(problem, trial.estimate, splits.measure))
    if not isinstance(splits.against, Folds):
        _add_split(score, trial, problem, splits, 0, splits.against)
        score.row_costs = some_row_costs(problem, trial.estimate, splits)
    elif splits.against.leave_one_out and not searches:
        costs = left_out_costs(problem, trial.estimate)
        if costs is not None:
            costs *= IN_COSTS[splits.measure]
            score.fold_costs = costs[np.argsort(splits.against.labels)].tolist()


def some_row_costs(problem: Problem, estimate: Estimate, splits: Splits) -> Floats:
    """Of the validation rows, or of enough of them."""
    rows = splits.scored_rows(0)
    return _row_costs(
        problem, estimate, rows.subset(rows.rows.evenly(_ENOUGH_ROWS)), splits.measure
    )


def _fold_trials(
    problems: Iterator[Problem], starts: Sequence[Floats | None], searches: bool
) -> Iterator[tuple[int, Problem, Trial]]:
    """Fit those that have a start, which is moved as far as this fold moved the last one."""
    trial, shift = Trial(None), np.zeros(0)
    for position, (problem, start) in enumerate(zip(problems, starts, strict=True)):
        if start is not None and searches:
            yield position, problem, try_fit(problem)
        elif start is not None:
            trial = _next_trial(problem, trial, start + (shift if len(shift) == len(start) else 0))
            shift = np.zeros(0) if trial.beta is None else trial.beta - start
            yield position, problem, trial


def learn(
    splits: Splits, problem_of: Callable[[Design], Problem], samples: Sequence[Ints], task: str
) -> list[Score]:
    """Score fits to growing samples of the rows. Training costs are means over the splits."""
    scores, near = [], None
    with _progress(task, splits.count * sum(map(len, samples))) as advance:
        for sample in samples:
            score, training = Score(), []
            everything = len(sample) == len(splits.data)
            for split, design in enumerate(splits.designs(None if everything else sample)):
                problem = problem_of(design)
                if not problem.family.quadratic:
                    problem = problem_of(replace(design, data=design.data.gathered()))
                trial = try_fit(problem, near)
                _add_split(score, trial, problem, splits, split, splits.scored_rows(split))
                advance(len(sample))
                if trial.estimate is None:
                    break
                near = trial.beta
                training.append(_training_cost(problem, trial.estimate, splits.measure))
            else:
                score.training = finite_or_none(float(np.mean(training)))
            scores.append(_pooled(score, splits))
    return scores


def _next_trial(problem: Problem, last: Trial, start: Floats | None) -> Trial:
    # A more flexible model can draw the boundary that separated the classes too.
    return last if last.gap is Gap.NO_MINIMUM else try_fit(problem, start)


def _training_cost(problem: Problem, estimate: Estimate, measure: Measure) -> float:
    design = problem.plain_design
    if problem.smoother or not problem.family.quadratic:
        return float(design.data.mean(_row_costs(problem, estimate, design.data, measure)))
    return 0.0 if problem.interpolates else IN_COSTS[measure] * design.reduction.cost(estimate.beta)


def _on_shared_basis(estimate: Estimate, splits: Splits) -> Floats | None:
    """β, with a 0 for each term that the fit lacks; None if its columns are others."""
    shared, own = splits.basis, estimate.basis
    if own is shared:
        return estimate.beta
    if not shared.begins_with(own):
        return None
    beta = np.zeros(len(shared.terms))
    beta[[shared.terms.position[term] for term in own.terms]] = estimate.beta
    return beta


def _row_costs(
    problem: Problem, estimate: Estimate, data: Observations, measure: Measure
) -> Floats:
    family, scores = problem.family, problem.scores(estimate, data.rows)
    if measure == "error_rate":
        return (classify(scores) != data.y).astype(float)
    if measure == "mse" and family.scores_each_class:
        return (family.gradient(scores, data.y) ** 2).sum(axis=0)  # the gradient is h - y
    return (family.mean(scores) - data.y) ** 2 if measure == "mse" else family.loss(scores, data.y)


def _add_split(
    score: Score, trial: Trial, problem: Problem, splits: Splits, split: int, scored: Observations
) -> None:
    score.singular |= trial.singular
    if trial.estimate is None:
        if score.gap is None:
            score.gap, score.in_a_fold = trial.gap, splits.count > 1
    elif (
        problem.family.quadratic
        and not problem.smoother
        and (beta := _on_shared_basis(trial.estimate, splits)) is not None
    ):
        cost = splits.scored_reductions[split].cost(beta)
        score.fold_costs.append(IN_COSTS[splits.measure] * cost)
    else:
        costs = _row_costs(problem, trial.estimate, scored, splits.measure)
        score.fold_costs.append(float(scored.mean(costs)))


def _pooled(score: Score, splits: Splits) -> Score:
    if score.gap is None:
        folds = splits.against
        sizes = np.bincount(folds.labels, splits.data.weights) if isinstance(folds, Folds) else None
        with np.errstate(all="ignore"):
            score.validation = finite_or_none(float(np.average(score.fold_costs, weights=sizes)))
    if score.validation is None:
        score.fold_costs, score.gap = [], score.gap or Gap.TOO_LARGE
    return score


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
