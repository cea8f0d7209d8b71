"""The lowest cost that can be found for a typed equation, and a start that leads there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.costs.residual_squares import ResidualSquares
from regression_studio.design.linalg import nonzero, norms
from regression_studio.design.rows import ALL, Observations
from regression_studio.equations.curve import Curve, columns_of
from regression_studio.equations.search import SAMPLE_ROWS, Sample, search
from regression_studio.progress import checkpoint
from regression_studio.solvers.levenberg_marquardt import levenberg_marquardt
from regression_studio.solvers.method import Step, StepOptions

_CHECKING_ROWS = 5000
_CLEAR_GAIN, _CLEAR_SHARE = 1e-9, 1e-3  # of y's variance, and of the cost
_SAME = 1e-7
_VERY_FAR = 1e4  # from 0, in ranges of the column
_MOST_STEPS, _STEPS_WORTH_WATCHING = 3000, 100


@dataclass(frozen=True, eq=False)
class Lowest:
    theta: Floats
    cost: float
    start: Floats
    others: Sequence[Floats] = ()
    """The next lowest minima that the search came across."""


def descend(cost: ResidualSquares, theta: Floats, most: int = _MOST_STEPS) -> Step:
    """Where Levenberg-Marquardt ends."""
    with np.errstate(all="ignore"):
        for step in islice(levenberg_marquardt(cost, theta, StepOptions()), most + 1):  # noqa: B007
            checkpoint("Polishing the parameters")
    return step


def find_lowest(
    curve: Curve, data: Observations, last_resort: Sequence[float] | None = None
) -> Lowest | None:
    """None if no parameters were found that give every row a finite value."""
    with np.errstate(all="ignore"):
        found = _searched(curve, data)
    if found or last_resort is None or len(last_resort) != len(curve.parameters):
        return found
    start = np.array(last_resort, float)
    end = descend(ResidualSquares(curve, data), start)
    return Lowest(end.theta, end.cost, start) if np.isfinite(end.cost) else None


def is_held_back_by(curve: Curve, data: Observations, theta: Floats, column: str) -> bool:
    """Whether the curve can fit clearly better than at θ, but this column's distance from 0 keeps
    the search from getting there."""
    (few,) = _samples(data, SAMPLE_ROWS)
    sample = _for_search(curve, few)
    values = sample.columns[column]

    def counted_from(origin: float) -> Sample:
        return replace(sample, columns={**sample.columns, column: values - origin})

    cost = ResidualSquares(curve, few)
    with np.errstate(all="ignore"):
        if len(few) < len(data):
            theta = descend(cost, theta, _STEPS_WORTH_WATCHING).theta
        reached = np.sum(((sample.y - curve.values(theta, sample.columns)) * sample.roots) ** 2)
        margin = _CLEAR_GAIN * np.sum(((sample.y - sample.y.mean()) * sample.roots) ** 2)
        if reached <= margin:
            return False
        if abs(values).min() > _VERY_FAR * np.ptp(values) and _is_stalled(cost.linearised(theta)):
            return True
        if not (found := search(near := counted_from(values.min()))):
            return False
        best, (least,) = near.polished(found.thetas[:1])
        # Another origin makes another curve of a * x^b, but the same one of a * exp(k * x).
        _, (nudged,) = counted_from(values.min() - np.ptp(values) / 100).polished(best)
    gain = reached - least
    return bool(gain > margin + _CLEAR_SHARE * reached and abs(nudged - least) < _SAME * gain)


def _is_stalled(factor: Floats) -> bool:
    """Whether much of the cost is still to be gained along a valley too narrow to follow."""
    slopes, errors = factor[:, :-1] / nonzero(norms(factor[:, :-1])), factor[:, -1]
    if not np.isfinite(factor).all():
        return False
    wide, narrow = (
        np.sum((slopes @ np.linalg.lstsq(slopes, errors, least)[0]) ** 2) for least in (1e-6, 1e-14)
    )
    return bool(narrow - wide > errors @ errors / 10)


def _for_search(curve: Curve, data: Observations) -> Sample:
    weights = np.ones(len(data)) if data.weights is None else data.weights / data.weights.max()
    unit = float(np.ptp(data.y)) or float(abs(data.y[0])) or 1.0
    return Sample(curve, columns_of(curve, data.rows, ALL), data.y, np.sqrt(weights) / unit)


def _searched(curve: Curve, data: Observations) -> Lowest | None:
    """A large table is searched on a sample, and the minima found are compared on a larger one."""
    few, more = _samples(data, SAMPLE_ROWS, _CHECKING_ROWS)
    found = search(_for_search(curve, few))
    if found is None:
        return None
    rough, whole = ResidualSquares(curve, more), ResidualSquares(curve, data)
    thetas = list(found.thetas[:1])
    if len(few) < len(data):
        ends = [descend(rough, theta, _STEPS_WORTH_WATCHING) for theta in found.thetas]
        least = min(end.cost for end in ends)
        thetas = [
            end.theta for end in sorted(ends, key=lambda end: max(end.cost, least * 1.000001))
        ]
    floor = (8 * EPSILON) ** 2 * float(np.mean(more.y**2))
    for theta in thetas:
        best = descend(whole, theta)
        if np.isfinite(best.cost):
            start = _start_towards(rough, theta, found.guess, curve.linear, float(more.y.std()))
            # Where the cost only levels off, rounding decides how far each run gets.
            end = descend(whole, start, 1000).cost if len(more) == len(data) else best.cost
            if not (end <= best.cost * (1 + 1e-9) + floor and np.isfinite(whole.value(start))):
                start = best.theta
            return Lowest(best.theta, best.cost, start, list(found.thetas[1:3]))
    return None


def _samples(data: Observations, *sizes: int) -> list[Observations]:
    """Seeded, and the same in whatever order the rows come. The first holds each column's ends."""
    values = np.column_stack([data.rows.values(), data.y])
    if len(data) <= max(sizes):
        order = np.lexsort(values.T)
        order = order[np.random.default_rng(0).permutation(len(order))]
    else:  # sorting them all would take longer than the search
        keys = np.zeros(len(data), np.uint64)
        for column in values.T:
            keys = (keys ^ np.ascontiguousarray(column).view(np.uint64)) * np.uint64(
                0x9E3779B97F4A7C15
            )
            keys ^= keys >> np.uint64(29)
        order = np.argpartition(keys, max(sizes))[: max(sizes)]
        order = order[np.argsort(keys[order], kind="stable")]
    ends = np.r_[values[:, :-1].argmin(axis=0), values[:, :-1].argmax(axis=0)]
    order = np.array(list(dict.fromkeys([*ends.tolist(), *order.tolist()])))
    chosen = (order[:size] for size in sizes)
    return [data.subset(each[np.lexsort(values[each].T)]) for each in chosen]


def _start_towards(
    cost: ResidualSquares, theta: Floats, guess: Floats, linear: list[int], spread: float
) -> Floats:
    """One that is plainly off, so that there is something to watch, and from which plain steps
    lead to the answer. Failing that, the search's own guess, moved towards the answer."""
    goal = descend(cost, theta, _STEPS_WORTH_WATCHING)
    slack = 1e-5 * abs(goal.theta) + EPSILON * abs(guess)
    lengths = nonzero(norms(cost.linearised(theta)[:, :-1]))
    away = np.sign(theta) * np.minimum(spread / lengths / len(theta) ** 0.5, abs(theta))
    away[linear] *= -1
    nearer = (share * (guess - theta) for share in 0.25 ** np.arange(6))
    for start in (theta + move for move in (0.5 * away, 0.2 * away, *nearer)):
        if (abs(descend(cost, start, _STEPS_WORTH_WATCHING).theta - goal.theta) <= slack).all():
            return start
    return theta
