"""A design with a model, a scaling and a penalty: its cost, and where that is least."""

import math
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import RowCost
from regression_studio.costs.curvature import Curvature
from regression_studio.costs.least_squares import LeastSquares
from regression_studio.costs.logistic import Logistic, log_losses
from regression_studio.costs.separation import Separation, find_separation
from regression_studio.design.design import Design
from regression_studio.design.mapped import MappedTerms
from regression_studio.design.reduction import Reduction, reduce_rows
from regression_studio.design.rows import Observations
from regression_studio.design.scaling import PowersKind, Scaling, ScalingKind
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.problem.compensated import add
from regression_studio.problem.refinement import is_small, needs_refinement, refine
from regression_studio.problem.unscaled import BEYOND_FLOATS, solve_unscaled
from regression_studio.problem.workspace import LeastNorm, Workspace
from regression_studio.progress import checkpoint
from regression_studio.solvers.method import StepOptions
from regression_studio.solvers.newton import newton
from regression_studio.solvers.normal_equation import solve_wide

# Newton needs under ten steps on most data, and never ends on separated classes.
_SUSPICIOUS_STEPS = 14
_MOST_NEWTON_STEPS = 500


@dataclass(frozen=True, eq=False)
class Optimum:
    beta: Floats
    cost: float
    remainder: Floats | None = None
    """Digits of β beyond float64, where they are known."""
    theta: Floats | None = None
    """Given where it was solved for, and so is better known than β could tell."""


@dataclass(frozen=True, eq=False)
class NewtonSearch:
    """Damped Newton steps from θ = 0, as workspace points and their costs."""

    steps: list[tuple[Floats, float]]
    separation: Separation | None = None


@dataclass(frozen=True)
class Problem:
    """Everything is computed when first asked for, and once."""

    design: Design
    logistic: bool = False
    ridge: float = 0.0
    scaling_kind: ScalingKind = "standard"
    powers: PowersKind = "scaled"
    ddof: int = 1

    def reusing(self, other: "Problem") -> "Problem":
        """This problem, with whatever `other` has worked out that holds here too."""
        if self == other:
            return other
        if (self.design, self.logistic) != (other.design, other.logistic):
            return self
        shared: tuple[str, ...] = ()
        if self.ridge != other.ridge and replace(self, ridge=other.ridge) == other:
            shared = ("scaling",)
        elif not self.ridge and not other.ridge:
            shared = ("workspace", "workspace_cost", "newton_search")
            shared += ("optimum",) if other.rank == self.design.term_count else ()
        known = vars(other)
        vars(self).update({name: known[name] for name in shared if name in known})
        return self

    @property
    def row_count(self) -> int:
        return len(self.design.data)

    @property
    def term_names(self) -> tuple[str, ...]:
        return self.design.term_names

    @lazy
    def scaling(self) -> Scaling:
        return Scaling(self.design, self.scaling_kind, self.powers, self.ddof)

    @lazy
    def ridge_weights(self) -> Floats | None:
        """λ for each θ; the intercept goes free."""
        if not self.ridge:
            return None
        return np.array([self.ridge if term else 0.0 for term in self.design.basis.terms])

    @lazy
    def curvature(self) -> Curvature:
        return Curvature(self.scaling, self.logistic, self.ridge_weights)

    @lazy
    def cost(self) -> RowCost:
        """J as a function of θ."""
        return self._cost_of(self.design.data, self.ridge_weights, self.design.reduction)

    def cost_on(self, data: Observations, penalised: bool = False) -> RowCost:
        """J(θ) over other rows: held-out ones or, if `penalised`, a sample of the training rows."""
        weights = self.ridge_weights if penalised else None
        return self._cost_of(
            data, None if weights is None else weights * len(data) / self.row_count
        )

    def _cost_of(
        self, data: Observations, ridge: Floats | None, reduction: Reduction | None = None
    ) -> RowCost:
        terms = MappedTerms(self.design.basis, data.rows, self.scaling.to_beta)
        if self.logistic:
            return Logistic(terms, data.y, None if ridge is None else np.sqrt(ridge))
        if reduction is None:
            reduction = reduce_rows(self.design.basis, data)
        matrix = reduction.matrix @ self.scaling.to_beta
        return LeastSquares(matrix, reduction.target, len(data), 0.0, ridge, (terms, data.y))

    def unpenalised_cost(self, beta: Floats, data: Observations) -> float:
        """J without the penalty, from each row's own prediction."""
        with np.errstate(all="ignore"):
            scores = self.design.basis.combine(data.rows, beta)
            losses = log_losses(scores, data.y) if self.logistic else (scores - data.y) ** 2 / 2
            return float(losses.mean())

    @property
    def cost_at_zero(self) -> float:
        target = self.design.reduction.target
        return math.log(2) if self.logistic else float(target @ target) / (2 * self.row_count)

    def penalty(self, theta: Floats) -> float:
        weights = self.ridge_weights
        return 0.0 if weights is None else float(weights @ theta**2) / (2 * self.row_count)

    @property
    def rank(self) -> int:
        return self.row_count if self._wide_theta is not None else self.design.independence.rank

    @lazy
    def workspace(self) -> Workspace:
        scaling = self.scaling if self.ridge else None
        return Workspace.of(self.design, scaling, self.ridge, self.logistic)

    @lazy
    def workspace_cost(self) -> RowCost:
        """J as a function of a workspace point."""
        space, count = self.workspace, self.row_count
        if self.logistic:
            design = self.design
            terms = MappedTerms(
                design.basis, design.data.rows, space.to_beta, space.is_ill_conditioned
            )
            cost = Logistic(terms, design.data.y, space.penalty_root, eager_hessian=True)
            if design.intercept:
                factor, target = design.reduction.matrix, design.reduction.target
                cost.know_zero(factor @ space.to_beta, target - factor[:, 0] / 2)
            return cost
        assert self.optimum is not None
        target = space.triangle.target
        return LeastSquares(np.eye(len(target)), target, count, 2 * count * self.optimum.cost)

    @lazy
    def inverse_hessian_root(self) -> Floats | None:
        """C, for which CCᵀ = (XᵀWX + penalty)⁻¹ for β at the optimum; None if that is too flat."""
        to_beta = self.workspace.to_beta
        if not self.logistic:
            return to_beta
        hessian = self.workspace_cost.hessian(self.newton_search.steps[-1][0])
        try:
            return np.linalg.solve(np.linalg.cholesky(hessian * self.row_count), to_beta.T).T
        except np.linalg.LinAlgError:
            return None

    @lazy
    def _least_norm(self) -> LeastNorm | None:
        singular = len(self.workspace.triangle.kept) < self.design.term_count
        return LeastNorm(self.design, self.scaling) if singular else None

    def beta_at(self, points: Floats) -> Floats:
        """β for a workspace point, or for each column of an array of them."""
        beta = self.workspace.to_beta @ points
        return beta if self._least_norm is None else beta + self._least_norm.shift(beta)

    @property
    def separation(self) -> Separation | None:
        return self.newton_search.separation if self.logistic else None

    @lazy
    def optimum(self) -> Optimum | None:
        """None when the classes are separated."""
        if self.scaling_kind == "none" or self.powers == "raw":
            self.design.check_raw_powers()
        try:
            with np.errstate(all="ignore"):
                best = self._logistic_optimum() if self.logistic else self._linear_optimum()
        except np.linalg.LinAlgError:
            raise InputError(BEYOND_FLOATS) from None
        # No true minimum costs more than θ = 0 does.
        ceiling = self.cost_at_zero * (1 + 1e-9)
        if best is not None and not (best.cost <= ceiling and np.isfinite(best.beta).all()):
            raise InputError(BEYOND_FLOATS)
        return best

    @lazy
    def _wide_theta(self) -> Floats | None:
        if self.logistic or not self.design.reduction.is_wide:
            return None
        return solve_wide(self.scaling, self.ridge)

    def _linear_optimum(self) -> Optimum:
        design, theta, remainder = self.design, self._wide_theta, None
        if theta is not None:
            beta = self.scaling.to_beta @ theta
            squares = design.reduction.squares(beta)
        elif self.scaling_kind == "none" and (found := solve_unscaled(design, self.ridge_weights)):
            theta, beta = found
            squares = design.reduction.squares(beta)
        else:
            beta, remainder, squares = self._solve_in_workspace()
        if self.ridge:
            penalty = self.penalty(self.scaling.theta(beta, remainder) if theta is None else theta)
        else:
            penalty, squares = 0.0, 0.0 if self.rank == self.row_count else squares
        return Optimum(beta, squares / (2 * self.row_count) + penalty, remainder, theta)

    def _solve_in_workspace(self) -> tuple[Floats, Floats, float]:
        """β, its remainder and the sum of squared residuals."""
        design, triangle, weights = self.design, self.workspace.triangle, self.ridge_weights
        beta = triangle.solve()
        zeros, squares = np.zeros_like(beta), design.reduction.squares(beta)
        solution = beta, zeros
        if is_small(design) if self.ridge else needs_refinement(design, beta, squares):
            ridge = None if weights is None else (self.scaling, weights)
            solution, squares = refine(design, triangle, beta, ridge)
        if self._least_norm is not None:
            self._least_norm.check(solution[0])
            solution = add(solution, (self._least_norm.shift(solution[0]), zeros))
        return *solution, squares

    def _logistic_optimum(self) -> Optimum | None:
        if self.separation:
            return None
        point, cost = self.newton_search.steps[-1]
        if self._least_norm is not None:
            self._least_norm.check(self.workspace.to_beta @ point)
        return Optimum(self.beta_at(point), cost)

    @lazy
    def newton_search(self) -> NewtonSearch:
        start = np.zeros(len(self.workspace.triangle.kept))
        search = newton(self.workspace_cost, start, StepOptions())
        steps: list[tuple[Floats, float]] = []
        with np.errstate(all="ignore"):
            for point, cost in islice(search, _MOST_NEWTON_STEPS):
                checkpoint("Finding the minimum")
                steps.append((point, cost))
                suspicious = len(steps) == _SUSPICIOUS_STEPS + 1 and not self.ridge
                if suspicious and (separation := find_separation(self.design, cost)):
                    return NewtonSearch(steps, separation)
        if len(steps) == _MOST_NEWTON_STEPS:
            raise InputError("The minimum is too flat to find. Add more ridge, or use fewer terms.")
        return NewtonSearch(steps)
