"""A typed equation as a problem.

It has no design matrix. Its Jacobian at a minimum stands in for one, with a term for each
parameter, so errors, bands and leverage are found as for any model. θ, β and the coefficients
are all the same.
"""

from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.costs.cost import RowCost
from regression_studio.costs.curvature import Curvature
from regression_studio.costs.residual_squares import ResidualSquares, blocks
from regression_studio.design.basis import Basis, Estimate
from regression_studio.design.design import Design
from regression_studio.design.linalg import norms
from regression_studio.design.reduction import Reduction
from regression_studio.design.rows import Observations, RowIndex, Rows, Variable
from regression_studio.design.scaling import Scaling
from regression_studio.design.terms import Terms, polynomial
from regression_studio.equations.curve import Curve, columns_of
from regression_studio.families.family import Family
from regression_studio.lazy import lazy
from regression_studio.problem.lowest import Lowest, descend
from regression_studio.problem.minimiser import Minimiser, Optimum
from regression_studio.problem.problem import Problem
from regression_studio.problem.workspace import Workspace

_SAME_COST, _SAME_THETA = 1e-9, 1e-6
_REFITTING_STEPS = 200


def parameter_terms(curve: Curve) -> Terms:
    return polynomial(tuple(map(Variable, curve.parameters)), 1, False, False)


@dataclass(frozen=True, eq=False)
class Jacobian(Basis):
    """∂f/∂θ at one θ, computed from rows of the curve's columns."""

    curve: Curve
    theta: Floats

    @lazy
    def raw(self) -> "Jacobian":
        return self

    def fill(self, rows: Rows, index: RowIndex, out: Floats) -> Floats:
        columns = columns_of(self.curve, rows, index)
        out[:, : len(self.theta)] = self.curve.with_slopes(self.theta, columns)[1]
        return out


@dataclass(frozen=True, eq=False)
class CurveEstimate(Estimate):
    basis: Jacobian

    def scores(self, rows: Rows) -> Floats:
        """NaN where the curve has no finite value."""
        curve, values = self.basis.curve, np.empty(len(rows))
        for which, columns in blocks(curve, rows):
            values[which] = curve.values(self.beta, columns)
        values[np.isinf(values)] = np.nan
        return values

    @lazy
    def coefficients(self) -> Floats:
        return self.beta

    def on(self, basis: Basis) -> Estimate:
        return self


@dataclass(frozen=True, eq=False)
class _Linearised(Reduction):
    about_mean: float

    @property
    def total_squares(self) -> float:
        return self.about_mean


@dataclass(frozen=True, eq=False)
class CurveDesign(Design):
    basis: Jacobian
    minimum: Lowest

    @staticmethod
    def at(curve: Curve, data: Observations, minimum: Lowest) -> "CurveDesign":
        theta, total = minimum.theta, data.total_weight
        count = len(theta)
        basis = Jacobian(parameter_terms(curve), np.zeros((count, 1)), np.ones(count), curve, theta)
        with np.errstate(all="ignore"):
            factor = ResidualSquares(curve, data).linearised(theta) * total**0.5
            factor[:, -1] = factor[:, :-1] @ theta - factor[:, -1]
        # Where rounding is all that is left of an amplitude, what it multiplies is undetermined.
        shares = norms(factor[:, :-1]) * abs(theta)
        idle = [j for j in curve.linear if theta[j] and shares[j] < 8 * EPSILON * shares.max()]
        if idle:
            theta = np.where(np.isin(np.arange(count), idle), 0.0, theta)
            return CurveDesign.at(curve, data, replace(minimum, theta=theta))
        moved = data.y - data.y[0]  # so that a constant target has no variation at all
        squares = float(data.mean((moved - data.mean(moved)) ** 2)) * total
        reduction = _Linearised(factor, len(data), total, False, 0.0, squares)
        return CurveDesign(data, basis, reduction, minimum)

    @lazy
    def variable_means(self) -> Floats:
        """Of the curve's columns."""
        rows = self.data.rows
        return np.array([rows.variable(j).mean() for j in range(len(rows.sources))])


@dataclass(frozen=True)
class _Unscaled(Scaling):
    design: CurveDesign

    def estimate(self, theta: Floats) -> Estimate:
        return CurveEstimate(self.design.basis, theta)

    def theta(self, estimate: Estimate) -> Floats:
        return estimate.beta

    def coefficients(self, theta: Floats) -> Floats:
        return theta


@dataclass(frozen=True, eq=False)
class _Found(Minimiser):
    scaling: _Unscaled

    @lazy
    def workspace(self) -> Workspace:
        return _OwnCoordinates(self.design, self.design.independence.triangle, False)

    def optimum(self) -> Optimum:
        minimum = self.scaling.design.minimum
        return Optimum(self.scaling.estimate(minimum.theta), minimum.cost, minimum.theta)

    def inverse_hessian_root(self) -> tuple[Basis, Floats]:
        return self.design.basis, self.design.independence.triangle.whitening


class _OwnCoordinates(Workspace):
    @lazy
    def to_beta(self) -> Floats:
        return np.eye(self.design.term_count)

    @property
    def is_singular(self) -> bool:
        return False

    def point(self, beta: Floats) -> Floats:
        return beta


class _WithHeadroom(Curvature):
    """Between the start and the minimum, J may curve more than it does at either."""

    @lazy
    def _weight(self) -> float:
        return 2.0


@dataclass(frozen=True)
class EquationProblem(Problem):
    scaling: _Unscaled

    @staticmethod
    def of(design: CurveDesign, family: Family) -> "EquationProblem":
        return EquationProblem(_Unscaled(design, "none"), family)

    @property
    def design(self) -> CurveDesign:
        return self.scaling.design

    @property
    def curve(self) -> Curve:
        return self.design.basis.curve

    @property
    def usual_start(self) -> Floats:
        return self.design.minimum.start

    def cost_on(self, data: Observations, offset: float = 0.0) -> ResidualSquares:
        return ResidualSquares(self.curve, data)

    def curvature_from(self, start: Floats) -> Curvature:
        there = self._at(replace(self.design.minimum, theta=start))
        both = (_WithHeadroom(each.scaling, self.family, self.penalty) for each in (self, there))
        return max(both, key=attrgetter("steepest"))

    @lazy
    def offset(self) -> float:
        return 0.0

    @lazy
    def cost_at_zero(self) -> float:
        """Of predicting 0, which θ = 0 need not do."""
        return float(self.design.data.mean(self.design.data.y**2)) / 2

    @lazy
    def _variation(self) -> float:
        return self.design.reduction.total_squares / (2 * self.total_weight)

    @property
    def rounding(self) -> float:
        return (8 * EPSILON) ** 2 * self.cost_at_zero

    @property
    def descent_rounding(self) -> float:
        """How much J is blurred by the rounding of f, which is as large as θ's share in it."""
        minimum = self.design.minimum
        shares = norms(self.design.reduction.matrix) @ abs(minimum.theta) / self.total_weight**0.5
        blur = 8 * EPSILON * max(float(shares), self.cost_at_zero**0.5)
        return blur * (blur + 2 * minimum.cost**0.5)

    @lazy
    def workspace_cost(self) -> RowCost:
        return self.cost

    @lazy
    def minimiser(self) -> Minimiser:
        return _Found(self.scaling, self.family, self.penalty)

    @lazy
    def optimum(self) -> Optimum | None:
        return self.minimiser.optimum()

    @lazy
    def is_level(self) -> bool:
        """Whether J has no slope at the lowest point: not at a corner, or where values run out."""
        reduction, minimum = self.design.reduction, self.design.minimum
        basis = reduction.matrix @ self.design.independence.triangle.whitening
        parts = (reduction.factor[:, -1] - reduction.matrix @ minimum.theta) @ basis
        gain = float(parts @ parts) / (2 * self.total_weight)
        return gain <= 1e-6 * minimum.cost + 1e3 * self.descent_rounding

    def valley_of(self, theta: Floats) -> tuple[Problem, float | None]:
        known = self.design.minimum
        if np.allclose(theta, known.theta, 1e-10, 0):
            return self, None
        floor = descend(self.cost_on(self.design.data), theta)
        if np.allclose(floor.theta, known.theta, _SAME_THETA, 0) and floor.cost >= known.cost:
            return self, None
        if not floor.cost <= known.cost * (1 + _SAME_COST) + self.descent_rounding:
            return self, floor.cost
        return self._at(replace(known, theta=floor.theta, cost=floor.cost)), None

    def refit(self, data: Observations) -> "EquationProblem":
        """To other rows, from this minimum."""
        known = self.design.minimum
        floor = descend(self.cost_on(data), known.theta, _REFITTING_STEPS)
        minimum = Lowest(floor.theta, floor.cost, known.theta)
        return self.of(CurveDesign.at(self.curve, data, minimum), self.family)

    def _at(self, minimum: Lowest) -> "EquationProblem":
        return self.of(CurveDesign.at(self.curve, self.design.data, minimum), self.family)
