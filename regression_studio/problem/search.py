"""Finds the minimum of any family's cost by Newton's method, or shows that there is none.

Either ending is proved. A minimum needs a last step that moves no row's score: the gain in J
proves nothing, since a far row with almost no loss can still hold the other rows back. Separation
needs a direction whose margins have been checked.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import RowCost
from regression_studio.costs.mean_loss import Derivatives, MeanLoss
from regression_studio.costs.penalty import Penalised
from regression_studio.design.basis import Basis, Estimate
from regression_studio.design.linalg import norms
from regression_studio.design.matrix import DesignMatrix
from regression_studio.design.rows import Observations, Rows
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.problem.approach import (
    ROUGH_GAIN,
    SAMPLE_GAIN,
    Passes,
    Stage,
    approach,
    hessian_price,
)
from regression_studio.problem.minimiser import Minimiser, Optimum
from regression_studio.problem.reweighted import SHORT_MOVE, Reweighted, reweighted_steps
from regression_studio.problem.sampling import sample_size, samples
from regression_studio.problem.separation import Separation, by_direction, by_one_column
from regression_studio.problem.workspace import Workspace
from regression_studio.progress import checkpoint
from regression_studio.solvers.method import Step, StepOptions
from regression_studio.solvers.newton import ROUNDING, Move, newton

_TASK = "Finding the minimum"
# Newton needs under ten steps on most data, and never ends on separated classes.
_SUSPICIOUS_STEPS = 14
_MOST_STEPS, _MOST_SAMPLE_STEPS, _MOST_CLOSE_STEPS = 2000, 24, 4
# Through XᵀWX, an inverse root of this size costs eight digits.
_LARGEST_ROOT = 1e4
# From here the last step changes the Hessian, and so the standard errors, only by rounding.
_LAST_GAIN = 1e-26
# No step raises J, so a rise of this share shows that rounding has moved θ instead.
_BLURRED, _MOST_RISES = 1e-9, 300
_UNDECIDED = (
    "The minimum is too flat to find: rounding decides whether there is one. Add ridge, or use "
    "fewer terms."
)


@dataclass(frozen=True, eq=False)
class Trail:
    """Damped Newton steps in the workspace, and how they ended."""

    steps: list[Step]
    estimates: list[Estimate]
    """The same steps, each on a basis that holds it accurately."""
    root: tuple[Basis, Floats] | None = None
    """Of the inverse of mH, if the last step is the minimum."""
    separation: Separation | None = None
    leaps: bool = False
    """They set out from a fit to a sample, and so are not Newton's own."""


@dataclass(frozen=True, eq=False)
class Search(Minimiser):
    near: Floats | None = None
    """A β that is known to be close to the minimum."""

    def optimum(self) -> Optimum | None:
        trail = self.trail
        return None if trail.separation else Optimum(trail.estimates[-1], trail.steps[-1].cost)

    def inverse_hessian_root(self) -> tuple[Basis, Floats]:
        assert self.trail.root is not None
        return self.trail.root

    @lazy
    def cost(self) -> RowCost:
        """J as a function of a workspace point."""
        return self._cost_on(self._matrix, self.design.data, True)

    @lazy
    def trail(self) -> Trail:
        with np.errstate(all="ignore"):
            trail = self._all_one_way() or self._leap() or self._in_the_workspace()
            if trail := trail or self._reweighted():
                return trail
        raise InputError(_UNDECIDED)

    def rough_minimum(self, beta: Floats | None, hessian: Floats | None = None) -> Stage | None:
        """One step short of it, to nine digits or so, if a few steps from β plainly converge.

        `hessian` is that of a similar problem, in this workspace.
        """
        starts = self._from_samples() if beta is None else iter(())
        point = self.workspace.point(self.start.beta if beta is None else beta)
        for start, steering in chain(starts, [(point, hessian)]):
            for stage in approach(self._passes, start, ROUGH_GAIN, steering):
                if stage.next_gain <= ROUGH_GAIN and self._is_short(stage.direction):
                    return None if self._root(stage.hessian) is None else stage
        return None

    @lazy
    def _passes(self) -> Passes:
        if not (price := hessian_price(self.design, self.family)):
            return Passes(self.cost)
        return Passes(self.cost, self._cost_on(self._matrix, self.design.data, False), price)

    @lazy
    def _matrix(self) -> DesignMatrix:
        return self._matrix_of(self.design.data.rows)

    def _matrix_of(self, rows: Rows) -> DesignMatrix:
        space = self._one_score
        return DesignMatrix(self.design.basis, rows, space.to_beta, space.is_ill_conditioned)

    @property
    def _one_score(self) -> Workspace:
        return self.workspace

    def _cost_on(self, x: DesignMatrix, data: Observations, eager_hessian: bool) -> RowCost:
        known = self._first_pass() if eager_hessian and data is self.design.data else None
        return self._penalised(MeanLoss(self.family, x, data, eager_hessian, known))

    def _penalised(self, cost: RowCost) -> RowCost:
        if (root := self.workspace.penalty_root) is None:
            return cost
        if (count := self.family.score_count - 1) > 1:
            root = np.kron(np.eye(count), root)
        return Penalised(cost, root / math.sqrt(self.design.data.total_weight))

    def _from_samples(self) -> Iterator[tuple[Floats, Floats | None]]:
        """On a tall table: the minimum for a sample, and its Hessian there."""
        for sample in samples(self.design, self.family):
            cost = self._cost_on(self._matrix_of(sample.rows), sample, True)
            start = self.workspace.point(self.start.beta)
            stages = approach(Passes(cost), start, 0.0, most_hessians=_MOST_SAMPLE_STEPS)
            close = (stage for stage in stages if stage.gain <= SAMPLE_GAIN)
            stage = None
            for stage in islice(close, _MOST_CLOSE_STEPS):
                if self._is_short(stage.direction, sample):
                    if self._root(stage.hessian) is not None:
                        yield stage.onward, stage.hessian
                    break
            if stage is None:  # J itself never settled, which is no fault of the sample
                return

    def _leap(self) -> Trail | None:
        """The quickest way, for a tall table. None unless it plainly ends at the minimum."""
        if not sample_size(self.design, self.family):
            return None
        known = [] if self.near is None else [(self.workspace.point(self.near), None)]
        first, to_beta = self._first_step, self.workspace.to_beta
        for start, hessian in chain(known, self._from_samples()):
            steps = [first]
            for stage in approach(self._passes, start, _LAST_GAIN, hessian, first.cost):
                checkpoint(_TASK)
                is_last = stage.is_exact and stage.gain * stage.value <= (
                    _LAST_GAIN * stage.value + self.rounding
                )
                steps.append(Step(stage.onward if is_last else stage.point, stage.value))
                if is_last:
                    root = self._root(stage.hessian)
                    if root is None or not self._is_short(stage.direction):
                        return None
                    estimates = [Estimate(self.design.basis, to_beta @ s.theta) for s in steps]
                    return Trail(steps, estimates, (self.design.basis, to_beta @ root), leaps=True)
        return None

    def _all_one_way(self) -> Trail | None:
        """Rows of one class, say, are fitted ever better by the unpenalised intercept."""
        signs = self.escapes
        if signs is None or not self.design.intercept or np.ptp(signs) or not signs[0]:
            return None
        return Trail([self._first_step], [self.start], separation=Separation(True))

    @property
    def _first_step(self) -> Step:
        return Step(self.workspace.point(self.start.beta), self._cost_at_start)

    def _careful_steps(self) -> Iterator[Reweighted]:
        return reweighted_steps(self, self.start)

    @lazy
    def _cost_at_start(self) -> float:
        data, beta = self.design.data, self.start.beta
        if data.is_plain and not beta[1:].any():
            return self.family.flat_cost(float(beta[0]), data.y)
        return self.cost.value(self.workspace.point(beta))

    def _first_pass(self) -> tuple[Floats, Derivatives] | None:
        """At the start every row has the same score, so the reduction stands in for the rows."""
        design, family, score = self.design, self.family, self.start.beta[:1]
        if not (design.intercept and family.canonical and design.data.is_plain):
            return None
        y, reduction = design.data.y, design.reduction
        factor = reduction.matrix @ self.workspace.to_beta
        errors = family.mean(score) * reduction.matrix[:, 0] - reduction.target
        hessian = factor.T @ factor * (family.curvature(score, y[:1]) / len(y))
        found = self._cost_at_start, errors @ factor / len(y), hessian
        return self.workspace.point(self.start.beta), found

    def _in_the_workspace(self) -> Trail | None:
        """The quick way. None if the rows' weights become too uneven for it."""
        space, cost, trail = self.workspace, self.cost, Trail([], [])
        for step in islice(newton(cost, space.point(self.start.beta), StepOptions()), _MOST_STEPS):
            estimate = Estimate(self.design.basis, space.to_beta @ step.theta)
            if ended := self._extend(trail, step, estimate):
                return ended
            if _is_due(trail) and self._root(cost.hessian(step.theta)) is None:
                return None
        gradient, hessian = cost.evaluate(step.theta)[1], cost.hessian(step.theta)
        root = self._root(hessian)
        if root is None:
            return None
        direction = root @ (gradient @ root) * self.design.data.total_weight
        allowed = ROUNDING * step.cost + self.rounding
        if gradient @ direction > allowed or not self._is_short(direction):
            return None
        return replace(trail, root=(self.design.basis, space.to_beta @ root))

    def _root(self, hessian: Floats) -> Floats | None:
        """C, for which CCᵀ = (mH)⁻¹ in the workspace, if that is accurate."""
        try:
            root = np.linalg.inv(
                np.linalg.cholesky(hessian * self.design.data.total_weight, upper=True)
            )
        except np.linalg.LinAlgError:
            return None
        return root if norms(root, axis=1).max(initial=0.0) < _LARGEST_ROOT else None

    def _is_short(self, direction: Floats, sample: Observations | None = None) -> bool:
        data = self.design.data
        least_weight = 1.0 if data.weights is None else float(data.weights.min())
        if abs(direction).sum() < SHORT_MOVE * math.sqrt(least_weight):
            return True
        if self.escapes is None and self.family.score_count == 1:
            return True
        move = Estimate(self.design.basis, self.workspace.to_beta @ direction)
        return bool(abs(move.moves((sample or data).rows)).max() < SHORT_MOVE)

    def _extend(self, trail: Trail, step: Step, estimate: Estimate) -> Trail | None:
        """Add a step; and end the trail, if it has gone on long and separation can be shown."""
        checkpoint(_TASK)
        trail.steps.append(step)
        trail.estimates.append(estimate)
        if self.penalty or not _is_due(trail):
            return None
        shown = _SUSPICIOUS_STEPS + 1
        found = self._separation(trail.estimates[-2], estimate, len(trail.steps) == shown)
        return Trail(trail.steps[:shown], trail.estimates[:shown], None, found) if found else None

    def _separation(self, before: Estimate, after: Estimate, first: bool) -> Separation | None:
        """From two successive steps. The columns alone need only be tried the `first` time."""
        signs = self.escapes
        if signs is None:
            return None
        found = by_one_column(self.design, signs) if first else None
        return found or by_direction(self.design, signs, before, after)

    def _reweighted(self) -> Trail | None:
        """The careful way."""

        def point(estimate: Estimate) -> Floats:
            return self.workspace.point(estimate.on(self.design.basis).beta)

        trail, rises = Trail([self._first_step], [self.start]), 0
        for each in islice(self._careful_steps(), _MOST_STEPS):
            rises += each.cost > trail.steps[-1].cost * (1 + _BLURRED)
            if rises > _MOST_RISES:
                break
            step = Step(point(each.estimate), each.cost, Move(point(each.direction), each.share))
            if ended := self._extend(trail, step, each.estimate):
                return ended
            if each.root:
                return replace(trail, root=each.root)
        return None


def _is_due(trail: Trail) -> bool:
    """Whether the trail is long enough, and has gone far enough since, to be looked into."""
    beyond = len(trail.steps) - 1 - _SUSPICIOUS_STEPS
    return beyond >= 0 and not beyond % (4 if beyond < 40 else 20)
