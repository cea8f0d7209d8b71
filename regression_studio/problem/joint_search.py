"""The certified Newton search, for a family with a score for each class.

Adding the same to every score changes nothing, so it works on contrasts between the classes. Each
term's θ then add up to 0 over the classes, which is where ridge puts them too.
"""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import RowCost
from regression_studio.costs.joint_loss import JointLoss
from regression_studio.costs.penalty import Penalised
from regression_studio.design.basis import Basis, Estimate, good_basis
from regression_studio.design.linalg import triangular_factor, triangular_inverse
from regression_studio.design.matrix import DesignMatrix
from regression_studio.design.rows import Observations
from regression_studio.design.scores import contrasts
from regression_studio.families.softmax import Softmax, own_cells
from regression_studio.lazy import lazy
from regression_studio.problem.joint_separation import class_by_direction, class_by_one_column
from regression_studio.problem.reweighted import (
    SETTLED_GAIN,
    SHORT_MOVE,
    Reweighted,
    damp,
    penalty_rows,
    sum_on,
)
from regression_studio.problem.search import Search, Trail
from regression_studio.problem.separation import Separation
from regression_studio.problem.workspace import JointWorkspace
from regression_studio.progress import checkpoint
from regression_studio.solvers.method import Step, StepOptions, Steps
from regression_studio.solvers.newton import ROUNDING, Move, newton

_TASK = "Finding the minimum"
_LEAST_SAMPLE, _SAMPLE_PER_PARAMETER, _THINNING = 4000, 100, 24
_SAMPLE_STEPS, _BORROWED_STEPS = 12, 8
_CLOSE_ENOUGH = 1e-18  # a share of J
_FACTORED_CELLS, _NEGLIGIBLE = 2_000_000, 1e-20


class JointSearch(Search):
    family: Softmax
    workspace: JointWorkspace

    @lazy
    def cost(self) -> RowCost:
        return self._cost_on(self.design.data, eager_hessian=True)

    def _cost_on(self, data: Observations, eager_hessian: bool) -> RowCost:
        space, count = self.workspace.single, self.family.score_count
        x = DesignMatrix(self.design.basis, data.rows, space.to_beta, space.is_ill_conditioned)
        cost = JointLoss(self.family, x, data, contrasts(count), eager_hessian)
        if space.penalty_root is None:
            return cost
        root = space.penalty_root / math.sqrt(self.design.data.total_weight)
        return Penalised(cost, np.kron(np.eye(count - 1), root))

    def _all_one_way(self) -> Trail | None:
        """A class that has no row, as in a fold, is fitted ever better by its intercept."""
        sizes = np.bincount(self.design.data.y.astype(np.intp), minlength=self.family.score_count)
        if sizes.all() or not self.design.intercept:
            return None
        absent = Separation(True, classes=tuple(np.flatnonzero(sizes == 0).tolist()))
        return Trail([self._first_step], [self.start], separation=absent)

    @property
    def _cost_at_start(self) -> float:
        return self.family.flat_cost(0.0, self.design.data.y)

    @property
    def leaps(self) -> bool:
        return self._from_a_sample is not None

    def _newton_steps(self) -> Steps:
        if self._from_a_sample is None:
            yield from super()._newton_steps()
            return
        yield self._first_step
        steps = newton(self.cost, self._from_a_sample, StepOptions())
        first = next(steps)
        yield Step(first.theta, first.cost, Move(-first.theta, None))
        yield from steps

    @lazy
    def _from_a_sample(self) -> Floats | None:
        """On a tall table, a point near the minimum for little work.

        A sample is fitted, and its Hessian then steers a few steps on the gradient of all the rows.
        """
        data, point = self.design.data, self._first_step.theta
        size = max(_LEAST_SAMPLE, _SAMPLE_PER_PARAMETER * len(point), len(data) // _THINNING)
        if len(data) < 8 * size:
            return None
        drawn = np.sort(np.random.default_rng(0).integers(len(data), size=size))
        sample, value = self._cost_on(data.subset(drawn), True), math.inf
        for step in islice(newton(sample, point, StepOptions()), _SAMPLE_STEPS):
            point, gain, value = step.theta, value - step.cost, step.cost
            if gain < 1e-3 * value:
                break
        root = self._root(sample.hessian(point))
        if root is None or gain >= 1e-3 * value:
            return None
        return self._steered(point, root @ root.T * data.total_weight)

    def _steered(self, point: Floats, inverse: Floats) -> Floats | None:
        """Quasi-Newton steps (BFGS) from a rough inverse Hessian, for as long as they lower J."""
        cost, best, least = self._cost_on(self.design.data, False), None, self._cost_at_start
        step = last = np.zeros_like(point)
        for _ in range(_BORROWED_STEPS):
            value, gradient = cost.evaluate(point)
            if not value <= least * (1 + ROUNDING):
                return best
            if (bend := float(step @ (gradient - last))) > 0:
                turn = np.eye(len(point)) - np.outer(step, gradient - last) / bend
                inverse = turn @ inverse @ turn.T + np.outer(step, step) / bend
            best, least, last, step = point, value, gradient, -inverse @ gradient
            point = point + step
            if -gradient @ step <= _CLOSE_ENOUGH * value:
                break
        return point

    def _is_short(self, direction: Floats) -> bool:
        if self.design.data.weights is None and abs(direction).sum() < SHORT_MOVE:
            return True
        move = Estimate(self.design.basis, self.workspace.to_beta @ direction)
        return bool(abs(move.moves(self.design.data.rows)).max() < SHORT_MOVE)

    def _separation(self, before: Estimate, after: Estimate, first: bool) -> Separation | None:
        found = class_by_one_column(self.design, self.family.score_count) if first else None
        return found or class_by_direction(self.design, before, after)

    def _careful_steps(self) -> Iterator[Reweighted]:
        """As `reweighted_steps`: each on a basis that suits the rows' weights, without XᵀWX."""
        family, data, terms = self.family, self.design.data, self.design.terms
        count, weights = family.score_count, 1.0 if data.weights is None else data.weights
        estimate, settled = self.start, False

        def against_own(of: Estimate) -> Floats:
            """What a row's scores share would only blur the search along a step."""
            scores = of.moves(data.rows)
            return scores - scores.flat[own_cells(scores, data.y)]

        while True:
            scores = against_own(estimate)
            errors, curvatures = family.gradient(scores, data.y), family.curvature(scores, data.y)
            basis = good_basis(terms, data.rows, weights * (curvatures + errors**2).sum(axis=0))
            penalty = np.kron(np.eye(count), penalty_rows(self, basis))
            sizes = np.kron(np.eye(count), penalty_rows(self, estimate.basis)) @ estimate.beta
            if (root := self._inverse_root(basis, scores, penalty)) is None:
                return
            errors *= weights
            slopes = sum(errors[:, which] @ x for which, x in basis.blocks(data.rows, _TASK))
            whitened = (np.ravel(slopes) + sizes @ penalty) @ root
            direction = Estimate(basis, root @ whitened)
            moves = against_own(direction)
            if not (damped := damp(self, scores, moves, sizes, penalty @ direction.beta)):
                return
            share, total = damped
            spans = np.ptp(scores - share * moves, axis=0)
            holder = good_basis(terms, data.rows, 1 / (1 + spans**2))
            estimate = sum_on(holder, estimate, Estimate(basis, -share * direction.beta))
            last = (basis, root) if settled else None
            yield Reweighted(estimate, total / data.total_weight, direction, share, last)
            # A class that a row has ruled out altogether may move as it likes.
            live = np.where(family.mean(scores) > 0, moves, np.nan)
            is_short = (np.nanmax(live, axis=0) - np.nanmin(live, axis=0)).max() < SHORT_MOVE
            settled = bool(is_short and whitened @ whitened <= SETTLED_GAIN * total)

    def _inverse_root(self, basis: Basis, scores: Floats, penalty: Floats) -> Floats | None:
        """C for which CCᵀ is the inverse of mH on this basis, over the contrasts."""
        data, count = self.design.data, self.family.score_count
        kept, mix = np.sort(self.workspace.triangle.kept), contrasts(count)
        to_beta = np.kron(mix, np.eye(len(basis.terms))[:, kept])
        factor, size = penalty @ to_beta, to_beta.shape[1]
        height = max(_FACTORED_CELLS // size, size) // count + 1
        for start in range(0, len(data), height):
            checkpoint(_TASK, start / len(data))
            which = slice(start, start + height)
            x = data.weighted(basis.matrix(data.rows, which)[:, kept], which)
            shares = self.family.mean(scores[:, which]).T
            # A row that is all but sure of its class adds less than rounding to every column.
            sizes = np.sqrt(np.sort(shares)[:, -2:-1]) * abs(x)
            counts = (sizes >= _NEGLIGIBLE * sizes.max(axis=0)).any(axis=1)
            x, shares = x[counts], shares[counts]
            # diag(h) - hhᵀ = Σ hₖ(eₖ - h)(eₖ - h)ᵀ. Summed as differences, eₖ - h keeps its digits.
            apart = np.einsum("il,klc->ikc", shares, mix[:, None] - mix)
            rows = (np.sqrt(shares)[:, :, None] * apart)[..., None] * x[:, None, None]
            factor = triangular_factor(np.vstack([factor, rows.reshape(-1, size)]))
        inverse = triangular_inverse(factor)
        return to_beta @ inverse if inverse is not None and np.isfinite(inverse).all() else None
