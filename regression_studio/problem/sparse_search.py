"""Finds the minimum under an L1 penalty. That is aligned with θ's axes, so it works in θ itself."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import RowCost
from regression_studio.design.basis import Basis
from regression_studio.design.expansion import dense
from regression_studio.design.linalg import norms, sensitivity
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.problem.minimiser import Minimiser, Optimum
from regression_studio.problem.unscaled import BEYOND_FLOATS
from regression_studio.solvers.coordinate_descent import proximal_step

_MOST_STEPS = 300
_SETTLED = 1e-11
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

    def from_near(self, theta: Floats) -> Optimum:
        """The same minimum, sooner."""
        start = theta.copy()
        start[0] -= self.offset
        return self._at(self._descend(start))

    @lazy
    def _optimum(self) -> Optimum:
        self._check_conditioning()
        return self._at(self._point)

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
        start = self.scaling.theta(self.start)
        start[0] = 0.0 if self.offset else start[0]
        return self._descend(start)

    @lazy
    def _l1(self) -> Floats:
        weights = self.penalty.l1_weights(self.design.terms, self.family.score_count)
        return weights / self.design.data.total_weight

    def _at(self, point: Floats) -> Optimum:
        theta = point.copy()
        theta[0] += self.offset
        if self.family.score_count > 1 and self.design.intercept:  # only their differences matter
            intercepts = theta[:: self.design.term_count]
            intercepts -= intercepts.mean()
        return Optimum(self.scaling.estimate(theta), self.cost.value(point), theta)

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
