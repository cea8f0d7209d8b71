"""A scaled design with a family and a penalty: its cost, and where that is least."""

from dataclasses import dataclass, field, replace

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.costs.cost import RowCost
from regression_studio.costs.curvature import Curvature
from regression_studio.costs.least_squares import LeastSquares
from regression_studio.costs.mean_loss import MeanLoss
from regression_studio.costs.penalty import Penalty
from regression_studio.design.basis import Estimate
from regression_studio.design.design import Design
from regression_studio.design.matrix import DesignMatrix
from regression_studio.design.reduction import reduce_rows
from regression_studio.design.rows import Observations
from regression_studio.design.scaling import Scaling
from regression_studio.errors import InputError
from regression_studio.families.family import Family
from regression_studio.lazy import lazy
from regression_studio.problem.least_norm import LeastNorm
from regression_studio.problem.minimiser import Factorisation, Minimiser, Optimum
from regression_studio.problem.search import Search
from regression_studio.problem.separation import Separation
from regression_studio.problem.unscaled import BEYOND_FLOATS, check_raw_powers, solve_unscaled
from regression_studio.problem.wide import solve_wide
from regression_studio.problem.workspace import Workspace

_LARGE_OFFSET = 1e3
_ROUNDING = 8 * EPSILON


@dataclass(frozen=True)
class Problem:
    """Everything is computed when first asked for, and once."""

    scaling: Scaling
    family: Family
    penalty: Penalty = Penalty()  # noqa: RUF009 (it is immutable)
    shared: Minimiser | None = field(default=None, compare=False)
    """Another problem's, whose minimum is this one's too."""

    def reusing(self, other: "Problem") -> "Problem":
        """This problem, with whatever `other` has worked out that holds here too."""
        if self == other:
            return other
        if self.scaling == other.scaling:
            return replace(self, scaling=other.scaling)
        same_fit = self.design is other.design and self.family == other.family
        if same_fit and not self.penalty and not other.penalty:
            return replace(self, shared=other.minimiser)
        return self

    @property
    def design(self) -> Design:
        return self.scaling.design

    @property
    def row_count(self) -> int:
        return len(self.design.data)

    @property
    def parameter_count(self) -> int:
        return self.design.term_count

    @property
    def rank(self) -> int:
        return self.row_count if self._wide_theta is not None else self.design.independence.rank

    @property
    def is_singular(self) -> bool:
        return self.rank < self.design.term_count

    @property
    def is_unique(self) -> bool:
        """Whether no two θ share the least cost."""
        return bool(self.penalty) or not self.is_singular

    @property
    def interpolates(self) -> bool:
        """Whether the terms can pass through every row, whatever its target."""
        return not self.penalty and self.rank == self.row_count

    @lazy
    def curvature(self) -> Curvature:
        return Curvature(self.scaling, self.family, self.penalty)

    @lazy
    def cost(self) -> RowCost:
        """J as a function of θ."""
        return self.cost_on(self.design.data)

    def cost_on(self, data: Observations, offset: float = 0.0) -> RowCost:
        """J(θ) as a sample of the training rows estimates it, with `offset` taken from y."""
        design, to_beta = self.design, self.scaling.to_beta
        x = DesignMatrix(design.basis, data.rows, to_beta)
        cost: RowCost
        if self.family.quadratic:
            reduced = design.reduction if data is design.data else reduce_rows(design.basis, data)
            target = reduced.factor[:, -1] + (reduced.offset - offset) * reduced.factor[:, 0]
            rows = x, data.y - offset if offset else data.y
            cost = LeastSquares(reduced.matrix @ to_beta, target, len(data), rows=rows)
        else:
            cost = MeanLoss(self.family, x, data.y)
        return self.penalty.added_to(cost, design.terms, self.row_count)

    @lazy
    def offset(self) -> float:
        """A constant in y so large that descent must carry it apart from θ₀, to keep its digits."""
        offset = self.design.reduction.offset if self.family.quadratic else 0.0
        return offset if offset**2 > _LARGE_OFFSET**2 * self._variation else 0.0

    @lazy
    def descent_cost(self) -> RowCost:
        """J as a function of θ, with `offset` taken from θ₀."""
        return self.cost_on(self.design.data, self.offset) if self.offset else self.cost

    def mean_loss(self, estimate: Estimate, data: Observations) -> float:
        """J without the penalty, from each row's own prediction."""
        with np.errstate(all="ignore"):
            return float(self.family.loss(estimate.scores(data.rows), data.y).mean())

    def penalty_at(self, theta: Floats) -> float:
        return self.penalty.total(theta, self.design.terms) / self.row_count

    @lazy
    def cost_at_zero(self) -> float:
        if not self.family.quadratic:
            return self.family.flat_cost(0.0, self.design.data.y)
        target = self.design.reduction.target
        return float(target @ target) / (2 * self.row_count)

    @lazy
    def spread(self) -> float:
        """The size of the costs that matter. An offset in y inflates J(0), but not this."""
        return (self._variation if self.family.quadratic else 0.0) or self.cost_at_zero

    @property
    def rounding(self) -> float:
        """The cost that the rounding of the predictions adds."""
        return _ROUNDING**2 * self.cost_at_zero

    @property
    def descent_rounding(self) -> float:
        return _ROUNDING**2 * self.spread if self.offset else self.rounding

    @lazy
    def _variation(self) -> float:
        """The least-squares cost of predicting the mean."""
        if self.design.intercept:
            return self.design.reduction.total_squares / (2 * self.row_count)
        return float(self.design.data.y.var()) / 2

    @lazy
    def minimiser(self) -> Minimiser:
        kind = Factorisation if self.family.quadratic else Search
        return self.shared or kind(self.scaling, self.family, self.penalty)

    @property
    def search(self) -> Search | None:
        """Newton's own way to the minimum, where it cannot be solved for."""
        return self.minimiser if isinstance(self.minimiser, Search) else None

    @property
    def separation(self) -> Separation | None:
        return self.search.trail.separation if self.search else None

    @property
    def workspace(self) -> Workspace:
        return self.minimiser.workspace

    @lazy
    def workspace_cost(self) -> RowCost:
        """J as a function of a workspace point."""
        if self.search:
            return self.search.cost
        assert self.optimum is not None
        target, count = self.workspace.triangle.target, self.row_count
        return LeastSquares(np.eye(len(target)), target, count, 2 * count * self.optimum.cost)

    def beta_at(self, points: Floats) -> Floats:
        """β for a workspace point, or for each column of an array of them."""
        beta = self.workspace.to_beta @ points
        return beta if self._least_norm is None else beta + self._least_norm.shift(beta)

    def least_norm(self, estimate: Estimate) -> Estimate:
        """Of all that predict the same, the estimate whose θ is shortest."""
        return estimate if self._least_norm is None else self._least_norm.applied(estimate)

    @lazy
    def _least_norm(self) -> LeastNorm | None:
        return LeastNorm(self.scaling) if self.workspace.is_singular else None

    @lazy
    def optimum(self) -> Optimum | None:
        """None when there is no minimum."""
        check_raw_powers(self.scaling)
        try:
            with np.errstate(all="ignore"):
                best = self._solved_for_theta()
                if best is None and (best := self.minimiser.optimum()):
                    best = Optimum(self.least_norm(best.estimate), best.cost)
        except np.linalg.LinAlgError:
            raise InputError(BEYOND_FLOATS) from None
        # No true minimum costs more than θ = 0 does.
        ceiling = self.cost_at_zero * (1 + 1e-9)
        if best and not (best.cost <= ceiling and np.isfinite(best.estimate.beta).all()):
            raise InputError(BEYOND_FLOATS)
        return best

    @lazy
    def _wide_theta(self) -> Floats | None:
        if not (self.family.quadratic and self.design.reduction.is_wide):
            return None
        return solve_wide(self.scaling, self.penalty.l2)

    def _solved_for_theta(self) -> Optimum | None:
        """Least squares with more terms than rows, or on raw powers, where θ must come first."""
        design, theta = self.design, self._wide_theta
        if theta is not None:
            beta = self.scaling.to_beta @ theta
        elif self.family.quadratic and self.scaling.kind == "none":
            weights = self.penalty.weights(design.terms) if self.penalty else None
            if not (found := solve_unscaled(design, weights)):
                return None
            theta, beta = found
        else:
            return None
        squares = 0.0 if self.interpolates else design.reduction.squares(beta)
        cost = squares / (2 * self.row_count) + self.penalty_at(theta)
        return Optimum(Estimate(design.basis, beta), cost, theta)
