"""What finds a problem's minimum, before any choice among equally good ones."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.costs.penalty import Penalty
from regression_studio.design.basis import Basis, Estimate
from regression_studio.design.design import Design
from regression_studio.design.scaling import Scaling
from regression_studio.families.family import Family
from regression_studio.lazy import lazy
from regression_studio.problem.refinement import is_small, needs_refinement, refine
from regression_studio.problem.workspace import JointWorkspace, Workspace


@dataclass(frozen=True, eq=False)
class Optimum:
    estimate: Estimate
    cost: float
    theta: Floats | None = None
    """Given where it was solved for, and so is better known than β could tell."""


@dataclass(frozen=True, eq=False)
class Minimiser(ABC):
    """Without a penalty nothing here depends on the scaling, so one serves every scaling."""

    scaling: Scaling
    family: Family
    penalty: Penalty

    @property
    def design(self) -> Design:
        return self.scaling.design

    @lazy
    def workspace(self) -> Workspace:
        one = Workspace.of(self.scaling, self.penalty.l2, self.family.quadratic)
        if (count := self.family.score_count) == 1:
            return one
        return JointWorkspace(one.design, one.triangle, one.whitened, one.penalty_root, count)

    @lazy
    def escapes(self) -> Floats | None:
        return self.family.escapes(self.design.data.y)

    @lazy
    def rounding(self) -> float:
        """The gain in J that the rounding of the scores alone can promise."""
        y = self.design.data.y
        curvature = float(y.mean()) if self.family.has_link else 1.0
        return (16 * EPSILON * self.family.score_size(y)) ** 2 * curvature

    @lazy
    def start(self) -> Estimate:
        """Where a search begins: the family's own intercept or, for a robust one, least squares."""
        design, data = self.design, self.design.data
        if self.family.takes_delta:
            return Estimate(design.basis, self.workspace.triangle.solve())
        beta = np.zeros(design.term_count * self.family.score_count)
        if design.intercept:
            beta[0] = self.family.first_score(float(data.mean(data.y)))
            if data.rows.offsets is not None:
                beta[0] -= np.mean(data.rows.offset())
        return Estimate(design.basis, beta)

    @abstractmethod
    def optimum(self) -> Optimum | None:
        """None if there is no minimum."""

    @abstractmethod
    def inverse_hessian_root(self) -> tuple[Basis, Floats]:
        """A basis, and C for which CCᵀ = (XᵀWX + penalty)⁻¹ on it, at the optimum."""


class Factorisation(Minimiser):
    """For a quadratic family: one triangular solve, refined where rounding could show."""

    def optimum(self) -> Optimum:
        return self._optimum

    def inverse_hessian_root(self) -> tuple[Basis, Floats]:
        return self.design.basis, self.workspace.to_beta

    @lazy
    def _optimum(self) -> Optimum:
        design, triangle, penalty = self.design, self.workspace.triangle, self.penalty
        estimate = Estimate(design.basis, triangle.solve())
        squares = design.reduction.squares(estimate.beta)
        if is_small(design) if penalty else needs_refinement(design, estimate.beta, squares):
            ridge = (self.scaling, penalty.weights(design.terms)) if penalty else None
            solution, squares = refine(design, triangle, estimate.beta, ridge)
            estimate = Estimate(design.basis, *solution)
        if penalty:
            squares += 2 * penalty.total(self.scaling.theta(estimate), design.terms)
        elif len(triangle.kept) == len(design.data):
            squares = 0.0
        return Optimum(estimate, squares / (2 * design.data.total_weight))
