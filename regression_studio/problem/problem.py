"""A scaled design with a family and a penalty: its cost, and where that is least."""

from dataclasses import dataclass, field, replace

import numpy as np

from regression_studio.arrays import EPSILON, Floats, finite_or_none
from regression_studio.costs.cost import RowCost
from regression_studio.costs.curvature import Curvature
from regression_studio.costs.least_squares import LeastSquares
from regression_studio.costs.penalty import Penalty
from regression_studio.costs.sparse import shrunk
from regression_studio.costs.theta_cost import theta_cost
from regression_studio.design.basis import Estimate
from regression_studio.design.design import Design
from regression_studio.design.rows import Observations, Rows
from regression_studio.design.scaling import Scaling
from regression_studio.design.scores import for_each_score
from regression_studio.errors import InputError
from regression_studio.families.family import Family
from regression_studio.lazy import lazy
from regression_studio.problem.joint_search import JointSearch
from regression_studio.problem.least_norm import LeastNorm
from regression_studio.problem.minimiser import Factorisation, Minimiser, Optimum
from regression_studio.problem.search import Search
from regression_studio.problem.separation import Separation
from regression_studio.problem.smoother import Smoother
from regression_studio.problem.sparse_search import SparseSearch
from regression_studio.problem.unscaled import BEYOND_FLOATS, check_raw_powers, solve_unscaled
from regression_studio.problem.wide import solve_wide
from regression_studio.problem.workspace import Workspace
from regression_studio.solvers.method import Step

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
    near: Floats | None = field(default=None, kw_only=True, compare=False)
    """A β that is known to be close to the minimum."""
    smoother: Smoother | None = field(default=None, kw_only=True)
    """Of a local model, whose `design` is weighted for one query."""
    query: Floats | None = field(default=None, kw_only=True, compare=False)
    """That query: a value for each variable."""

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
    def plain_design(self) -> Design:
        """Without a local model's kernel weights."""
        return self.smoother.design if self.smoother else self.design

    @property
    def row_count(self) -> int:
        return len(self.design.data)

    @property
    def total_weight(self) -> float:
        """The m that J divides by."""
        return self.design.data.total_weight

    @property
    def parameter_count(self) -> int:
        return self.design.term_count * self.family.score_count

    @lazy
    def parameter_names(self) -> tuple[str, ...]:
        """One for each θ."""
        names, scores = self.design.terms.names, self.family.score_names
        return tuple(f"{score}: {name}" for score in scores for name in names) or names

    @property
    def coefficient_names(self) -> tuple[str, ...]:
        """Of several scores, the first has no coefficients: the others are measured against it."""
        return self.parameter_names[-self.design.term_count * self.free_scores :]

    @property
    def free_scores(self) -> int:
        """How many scores have coefficients."""
        return max(self.family.score_count - 1, 1)

    @property
    def rank(self) -> int:
        return self.row_count if self._wide_theta is not None else self.design.independence.rank

    @property
    def freedom(self) -> int:
        """How many coefficients the data must determine."""
        return self.rank * self.free_scores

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

    def curvature_from(self, start: Floats) -> Curvature:
        """What descent from there has to allow for."""
        return self.curvature

    @property
    def usual_start(self) -> Floats:
        return np.zeros(self.parameter_count)

    def valley_of(self, theta: Floats) -> tuple["Problem", float | None]:
        """The problem, with its optimum in θ's own valley if none is lower; else that valley's
        least cost too. A convex cost has only the one."""
        return self, None

    @lazy
    def cost(self) -> RowCost:
        """J as a function of θ."""
        return self.cost_on(self.design.data)

    def cost_on(self, data: Observations, offset: float = 0.0) -> RowCost:
        """J(θ) as a sample of the training rows estimates it, with `offset` taken from y."""
        return theta_cost(self.scaling, self.family, self.penalty, data, offset)

    @lazy
    def offset(self) -> float:
        """A constant in y so large that descent must carry it apart from θ₀, to keep its digits."""
        offset = 0.0 if self.family.has_link else self.design.reduction.offset
        return offset if offset**2 > _LARGE_OFFSET**2 * self._variation else 0.0

    @lazy
    def descent_cost(self) -> RowCost:
        """J as a function of θ, with `offset` taken from θ₀."""
        return self.cost_on(self.design.data, self.offset) if self.offset else self.cost

    def scores(self, estimate: Estimate, rows: Rows) -> Floats:
        """What the model gives these rows: θᵀx or, if it is local, a fit of their own."""
        if self.smoother and self.family.bandwidth:
            return self.smoother.predict(rows, self.family.bandwidth, self.penalty.l2)
        return estimate.scores(rows)

    def mean_loss(self, estimate: Estimate, data: Observations) -> float:
        """J without the penalty, from each row's own prediction."""
        with np.errstate(all="ignore"):
            own = data is self.design.data
            scores = estimate.scores(data.rows) if own else self.scores(estimate, data.rows)
            return float(data.mean(self.family.loss(scores, data.y)))

    @lazy
    def emptying_lasso(self) -> float:
        """About the least λ₁ that drops every term: exactly that for plain least squares."""
        first, reduction = int(self.design.intercept), self.design.reduction
        with np.errstate(all="ignore"):
            slopes: Floats = reduction.factor[first:, -1] @ self.scaling.factor[first:, first:]
            if self.family.score_count > 1:
                gradient = self.cost.evaluate(np.zeros(self.parameter_count))[1] * self.total_weight
                slopes = gradient.reshape(self.family.score_count, -1)[:, first:]
        return finite_or_none(abs(slopes).max(initial=0.0)) or 0.0

    @lazy
    def l1(self) -> Floats | None:
        """Under the lasso, what J charges for each |θ|."""
        if not self.penalty.l1:
            return None
        weights = self.penalty.l1_weights(self.design.terms, self.family.score_count)
        return weights / self.total_weight

    def steepest(self, theta: Floats, gradient: Floats) -> Floats:
        """J's whole gradient, from a cost's, which leaves the lasso out.

        At a corner it is the slope on the side that falls, or 0 if neither does.
        """
        if self.l1 is None:
            return gradient
        return np.where(theta == 0, shrunk(gradient, self.l1), gradient + self.l1 * np.sign(theta))

    def theta(self, estimate: Estimate) -> Floats:
        """With several scores, each term's add up to 0 unless the lasso has its own choice."""
        theta = self.scaling.theta(estimate)
        if self.family.score_count == 1 or self.penalty.l1:
            return theta
        by_score = theta.reshape(self.family.score_count, -1)
        return (by_score - by_score.mean(axis=0)).ravel()

    def penalty_at(self, theta: Floats) -> float:
        return self.penalty.total(theta, self.design.terms) / self.total_weight

    @lazy
    def cost_at_zero(self) -> float:
        design = self.design
        if not self.family.quadratic and design.data.is_plain:
            return self.family.flat_cost(0.0, design.data.y)
        if not self.family.quadratic:
            zero = Estimate(design.basis, np.zeros(self.parameter_count))
            return self.mean_loss(zero, design.data)
        target = design.reduction.target
        return float(target @ target) / (2 * self.total_weight)

    @lazy
    def spread(self) -> float:
        """The size of the costs that matter. An offset in y inflates J(0), but not this."""
        return (0.0 if self.family.has_link else self._variation) or self.cost_at_zero

    @property
    def rounding(self) -> float:
        """The cost that the rounding of the predictions adds."""
        if self.family.has_link or self.family.quadratic:
            return _ROUNDING**2 * self.cost_at_zero
        return self.minimiser.rounding

    @property
    def descent_rounding(self) -> float:
        return _ROUNDING**2 * self.spread if self.offset else self.rounding

    @lazy
    def _variation(self) -> float:
        """The least-squares cost of predicting the mean."""
        if self.design.intercept:
            return self.design.reduction.total_squares / (2 * self.total_weight)
        return float(self.design.data.response.var()) / 2

    @lazy
    def minimiser(self) -> Minimiser:
        if self.penalty.l1:
            return SparseSearch(
                self.scaling, self.family, self.penalty, self.descent_cost, self.offset
            )
        if self.family.quadratic:
            return self.shared or Factorisation(self.scaling, self.family, self.penalty)
        search = JointSearch if self.family.score_count > 1 else Search
        return self.shared or search(self.scaling, self.family, self.penalty, self.near)

    @property
    def search(self) -> Search | None:
        """Newton's own way to the minimum, where it cannot be solved for."""
        return self.minimiser if isinstance(self.minimiser, Search) else None

    @property
    def lasso_leap(self) -> list[Step]:
        """On a tall table, the steps by which the lasso's minimum was found from a sample's."""
        return self.minimiser.leap if isinstance(self.minimiser, SparseSearch) else []

    @property
    def separation(self) -> Separation | None:
        return self.search.trail.separation if self.search else None

    @property
    def workspace(self) -> Workspace:
        return self.minimiser.workspace

    @lazy
    def workspace_cost(self) -> RowCost:
        """J as a function of a workspace point."""
        if self.penalty.l1:  # the smooth part alone
            return replace(self, penalty=Penalty(self.penalty.l2)).workspace_cost
        if self.search:
            return self.search.cost
        assert self.optimum is not None
        target, count = self.workspace.triangle.target, self.total_weight
        return LeastSquares(np.eye(len(target)), target, count, 2 * count * self.optimum.cost)

    def beta_at(self, points: Floats) -> Floats:
        """β for a workspace point, or for each column of an array of them."""
        beta = self.workspace.to_beta @ points
        if self._least_norm is None:
            return beta
        return beta + for_each_score(self._least_norm.shift, beta, self.design.term_count)

    def least_norm(self, estimate: Estimate) -> Estimate:
        """Of all that predict the same, the estimate whose θ is shortest."""
        if self._least_norm is None:
            return estimate
        return Estimate.joined([self._least_norm.applied(part) for part in estimate.parts])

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
                if best is None and (best := self.minimiser.optimum()) and best.theta is None:
                    best = Optimum(self.least_norm(best.estimate), best.cost)
        except np.linalg.LinAlgError:
            raise InputError(BEYOND_FLOATS) from None
        # No true minimum costs more than θ = 0 does.
        ceiling = self.cost_at_zero * (1 + 1e-9)
        if best and not (best.cost <= ceiling and np.isfinite(best.estimate.beta).all()):
            raise InputError(BEYOND_FLOATS)
        return best

    @np.errstate(all="ignore")
    def minimum_near(self, beta: Floats | None) -> Estimate | None:
        """To nine digits or so, and sooner from the β of a similar or smaller problem."""
        design, minimiser = self.design, self.minimiser
        if beta is not None and len(beta) < self.parameter_count:
            each = beta.reshape(self.family.score_count, -1)
            beta = np.pad(each, ((0, 0), (0, design.term_count - each.shape[1]))).ravel()
        if isinstance(minimiser, SparseSearch):
            if beta is not None:
                return minimiser.from_near(self.scaling.rough_theta(beta))
        elif isinstance(minimiser, Search):
            if stage := minimiser.rough_minimum(beta):
                return Estimate(design.basis, self.beta_at(stage.onward))
        elif not design.reduction.is_wide and not self._needs_long_decimals:
            space = self.workspace
            found = self.beta_at(space.triangle.target) if space.is_singular else None
            return Estimate(design.basis, space.triangle.solve() if found is None else found)
        return self.optimum.estimate if self.optimum else None

    @property
    def _needs_long_decimals(self) -> bool:
        on_raw_powers = self.scaling.kind == "none" and self.design.terms.degree > 1
        return on_raw_powers and (bool(self.penalty) or self.is_singular)

    @lazy
    def _wide_theta(self) -> Floats | None:
        if self.penalty.l1 or not (self.family.quadratic and self.design.reduction.is_wide):
            return None
        return solve_wide(self.scaling, self.penalty.l2)

    def _solved_for_theta(self) -> Optimum | None:
        """Least squares with more terms than rows, or on raw powers, where θ must come first."""
        design, theta = self.design, self._wide_theta
        if theta is not None:
            beta = self.scaling.to_beta @ theta
        elif self.family.quadratic and self.scaling.kind == "none" and not self.penalty.l1:
            weights = self.penalty.weights(design.terms) if self.penalty else None
            if not (found := solve_unscaled(design, weights)):
                return None
            theta, beta = found
        else:
            return None
        squares = 0.0 if self.interpolates else design.reduction.squares(beta)
        cost = squares / (2 * self.total_weight) + self.penalty_at(theta)
        return Optimum(Estimate(design.basis, beta), cost, theta)
