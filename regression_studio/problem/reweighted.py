"""Newton's method for rows whose weights differ by many orders of magnitude.

Once a far row's weight has all but vanished, a basis that was chosen for the unweighted rows is
hopeless for the rest. So each direction is solved for on a basis that suits the current weights.
Each estimate is kept on another, which holds every row's score to the same relative accuracy.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.basis import Basis, Estimate, good_basis
from regression_studio.design.linalg import triangular_factor
from regression_studio.design.rank import Triangle
from regression_studio.design.reduction import reduce_rows
from regression_studio.problem.compensated import add
from regression_studio.problem.minimiser import Minimiser
from regression_studio.problem.workspace import with_penalty
from regression_studio.solvers.newton import ROUNDING

SHORT_MOVE = 0.1
"""A row that is on its way to infinity moves its score by 1 or more in every step."""
LAST_MOVE = 1e-3
"""Rounding can make one such move short by chance, but near a minimum the next is far shorter."""
SETTLED_GAIN = 1e-12  # one more step is taken after it
_MOST_HALVINGS = 400
_FADED, _HOLDING, _REAL_GAIN = 1e-16, 0.1, 1e-9  # a share of the top weight; leverage; a share of J


@dataclass(frozen=True, eq=False)
class Reweighted:
    estimate: Estimate
    cost: float
    direction: Estimate
    share: float
    root: tuple[Basis, Floats] | None
    """Of the inverse of mH, if this is the minimum."""


class _Direction(NamedTuple):
    """Newton's direction, and the share of it that may be taken."""

    estimate: Estimate
    root: Floats
    weights: Floats
    moves: Floats
    gain: float
    share: float
    total: float
    """mJ after the step."""


def reweighted_steps(of: Minimiser, estimate: Estimate) -> Iterator[Reweighted]:
    """The steps after `estimate`, until rounding allows no more."""
    data = of.design.data
    settled, scores = False, estimate.scores(data.rows)
    while way := _direction(of, estimate, scores):
        longest = 0.0 if of.escapes is None else abs(way.moves[way.weights > 0]).max()
        last = (way.estimate.basis, way.root) if settled and longest < LAST_MOVE else None
        settled = bool(
            longest < SHORT_MOVE
            and way.gain <= SETTLED_GAIN * way.total + of.rounding * data.total_weight
        )
        if last and (freer := _without_a_holder(of, estimate, scores, way)):
            way, last, settled = freer, None, False
        moved = scores - way.share * way.moves
        holder = good_basis(of.design.terms, data.rows, 1 / (1 + moved**2))
        step = Estimate(way.estimate.basis, -way.share * way.estimate.beta)
        estimate = sum_on(holder, estimate, step)
        scores = estimate.scores(data.rows)
        yield Reweighted(estimate, way.total / data.total_weight, way.estimate, way.share, last)


def _direction(
    of: Minimiser, estimate: Estimate, scores: Floats, ignored: int | None = None
) -> _Direction | None:
    """An `ignored` row has no say in the direction, but still limits the share."""
    family, data = of.family, of.design.data
    weights, errors = family.curvature(scores, data.y), family.gradient(scores, data.y)
    if ignored is not None:
        weights[ignored] = errors[ignored] = 0.0
    needs = weights if of.escapes is None else weights + errors**2
    if data.weights is not None:
        weights, errors, needs = (data.weights * each for each in (weights, errors, needs))
    basis = good_basis(of.design.terms, data.rows, needs)
    penalty, sizes = penalty_rows(of, basis), penalty_rows(of, estimate.basis) @ estimate.beta
    if (root := _inverse_root(of, basis, weights, penalty)) is None:
        return None
    blocks = basis.blocks(data.rows, "Finding the minimum")
    whitened = (sum(errors[which] @ block for which, block in blocks) + sizes @ penalty) @ root
    direction = Estimate(basis, root @ whitened)
    moves = direction.moves(data.rows)
    damped = damp(of, scores, moves, sizes, penalty @ direction.beta)
    gain = float(whitened @ whitened)
    return damped and _Direction(direction, root, weights, moves, gain, *damped)


def _without_a_holder(
    of: Minimiser, estimate: Estimate, scores: Floats, way: _Direction
) -> _Direction | None:
    """A step that lowers J by ignoring a far row which, with almost no weight, holds the rest back.

    Rounding swamps such a row's own move, so a short one does not show that it is at rest.
    """
    faded = np.flatnonzero((way.weights > 0) & (way.weights < _FADED * way.weights.max()))
    if of.escapes is None or not len(faded):
        return None
    rows = of.design.data.subset(faded).rows
    for which, block in way.estimate.basis.blocks(rows, "Finding the minimum"):
        leverage = way.weights[faded[which]] * ((block @ way.root) ** 2).sum(axis=1)
        for row in faded[which][leverage > _HOLDING]:
            freer = _direction(of, estimate, scores, row)
            if freer and freer.total < way.total * (1 - _REAL_GAIN):
                return freer
    return None


def penalty_rows(of: Minimiser, basis: Basis) -> Floats:
    """P, for which the penalty is |Pβ|² / 2m."""
    if of.workspace.penalty_root is None:
        return np.zeros((0, len(basis.terms)))
    return math.sqrt(of.penalty.l2) * of.scaling.slopes_from(basis)


def _inverse_root(of: Minimiser, basis: Basis, weights: Floats, penalty: Floats) -> Floats | None:
    reduction = reduce_rows(basis, replace(of.design.data, weights=weights))
    if not np.isfinite(reduction.factor).all():
        return None
    if len(penalty):
        triangle = with_penalty(reduction, penalty)[0]
    else:
        kept = np.sort(of.workspace.triangle.kept)
        factor = triangular_factor(reduction.matrix[:, kept])
        triangle = Triangle(kept, factor, np.zeros(len(kept)), len(basis.terms))
    exists = triangle.inverse is not None and np.isfinite(triangle.inverse).all()
    return triangle.whitening if exists else None


def damp(
    of: Minimiser, scores: Floats, moves: Floats, sizes: Floats, shrinkage: Floats
) -> tuple[float, float] | None:
    """The largest share of the step, by halves, that does not raise the cost; and mJ there."""

    def total(share: float) -> float:
        left = sizes - share * shrinkage
        data = of.design.data
        losses = of.family.loss(scores - share * moves, data.y)
        return float(data.mean(losses) * data.total_weight + left @ left / 2)

    ceiling = total(0.0) * (1 + ROUNDING)
    if (whole := total(1.0)) <= ceiling:
        return 1.0, whole
    # The cost is convex along the step, so the shares that will do are all those below some size.
    halvings = bisect_left(range(_MOST_HALVINGS), True, 1, key=lambda k: total(0.5**k) <= ceiling)
    return (0.5**halvings, total(0.5**halvings)) if halvings < _MOST_HALVINGS else None


def sum_on(basis: Basis, first: Estimate, second: Estimate) -> Estimate:
    a, b = first.on(basis), second.on(basis)
    assert a.remainder is not None and b.remainder is not None
    return Estimate(basis, add((a.beta, a.remainder), (b.beta, b.remainder))[0])
