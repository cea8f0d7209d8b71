"""Finds the minimum under an L1 penalty. That is aligned with θ's axes, so it works in θ itself."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.costs.cost import RowCost
from regression_studio.costs.theta_cost import theta_cost
from regression_studio.design.basis import Basis, Estimate
from regression_studio.design.expansion import dense
from regression_studio.design.linalg import norms, sensitivity
from regression_studio.design.rows import Observations
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.problem.approach import (
    ROUGH_GAIN,
    SAMPLE_GAIN,
    Passes,
    approach,
    hessian_price,
)
from regression_studio.problem.minimiser import Minimiser, Optimum
from regression_studio.problem.sampling import samples
from regression_studio.problem.unscaled import BEYOND_FLOATS
from regression_studio.solvers.coordinate_descent import proximal_step
from regression_studio.solvers.method import Step

_MOST_STEPS = 300
_SETTLED, _LAST_GAIN = 1e-11, 1e-27
_WORST_SENSITIVITY = 3e6


@dataclass(frozen=True, eq=False)
class SparseSearch(Minimiser):
    cost: RowCost
    """Of θ, with `offset` taken from θ₀."""
    offset: float

    def optimum(self) -> Optimum:
        return self._optimum

    def inverse_hessian_root(self) -> tuple[Basis, Floats]:
        """Over the terms that are in play."""
        theta = self._point
        active = np.flatnonzero((theta != 0) | (self._l1 == 0))
        hessian = self.cost.hessian(theta)[np.ix_(active, active)] * self.design.data.total_weight
        values, vectors = np.linalg.eigh(hessian)
        real = values > 1e-13 * values.max(initial=0.0)
        root = dense(self.scaling.to_beta)[:, active] @ (vectors[:, real] / np.sqrt(values[real]))
        return self.design.basis, root

    def from_near(self, theta: Floats) -> Estimate:
        """The same minimum, sooner, to nine digits or so."""
        start = theta.copy()
        start[0] -= self.offset
        for stage in () if self.family.quadratic else approach(self._passes, start, ROUGH_GAIN):
            if stage.next_gain <= ROUGH_GAIN:
                return self.scaling.estimate(self._theta(stage.onward))
        return self.scaling.estimate(self._theta(self._descend(start)))

    @lazy
    @np.errstate(all="ignore")
    def leap(self) -> list[Step]:
        """From the minimum for a sample to that for all the rows; none if that way fails."""
        for sample in () if self.family.quadratic else samples(self.design, self.family):
            few = approach(Passes(self._eager_cost(sample), l1=self._l1), self._start, 0.0)
            if not (first := next((each for each in few if each.gain <= SAMPLE_GAIN), None)):
                continue
            steps = []
            for stage in approach(self._passes, first.onward, _LAST_GAIN, first.hessian):
                steps.append(Step(stage.point, stage.value, True))
                if stage.next_gain <= _LAST_GAIN and stage.gain <= EPSILON:
                    return [*steps[:-1], Step(stage.onward, stage.value, True)]
        return []

    @lazy
    def _passes(self) -> Passes:
        price = hessian_price(self.design, self.family)
        quick = self.cost if price else None
        return Passes(self._eager_cost(self.design.data), quick, price, self._l1)

    def _eager_cost(self, data: Observations) -> RowCost:
        return theta_cost(self.scaling, self.family, self.penalty, data, self.offset, True)

    @lazy
    def _optimum(self) -> Optimum:
        self._check_conditioning()
        theta = self._theta(self._point)
        value = self.leap[-1].cost if self.leap else self.cost.value(self._point)
        return Optimum(self.scaling.estimate(theta), value, theta)

    def _check_conditioning(self) -> None:
        """The search works on XᵀX in θ, where a large unscaled offset would drown the slope."""
        if self.scaling.kind != "none" and self.scaling.powers_kind == "scaled":
            return
        design = self.design
        if design.independence.rank == design.term_count:
            inverse = self.scaling.to_theta @ design.independence.triangle.whitening
            if sensitivity(norms(self.scaling.factor), inverse) > _WORST_SENSITIVITY:
                raise InputError(BEYOND_FLOATS)

    @lazy
    def _point(self) -> Floats:
        return self.leap[-1].theta if self.leap else self._descend(self._start)

    @lazy
    def _start(self) -> Floats:
        start = self.scaling.theta(self.start)
        start[0] = 0.0 if self.offset else start[0]
        return start

    @lazy
    def _l1(self) -> Floats:
        weights = self.penalty.l1_weights(self.design.terms, self.family.score_count)
        return weights / self.design.data.total_weight

    def _theta(self, point: Floats) -> Floats:
        theta = point.copy()
        theta[0] += self.offset
        if self.family.score_count > 1 and self.design.intercept:  # only their differences matter
            intercepts = theta[:: self.design.term_count]
            intercepts -= intercepts.mean()
        return theta

    def _descend(self, theta: Floats) -> Floats:
        """Proximal Newton steps: for a quadratic cost, one and its refinement."""
        value, gradient = self.cost.evaluate(theta)
        for _ in range(_MOST_STEPS):
            moved = proximal_step(self.cost, theta, value, gradient, self._l1, exact=True)
            if moved is None:
                return theta
            change, gain = abs(moved[0] - theta).max(), value - moved[1]
            theta, value, gradient = moved
            if change <= _SETTLED * abs(theta).max() or gain <= 0:
                return theta
        raise InputError(BEYOND_FLOATS)
