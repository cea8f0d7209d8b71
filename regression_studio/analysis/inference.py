"""Standard errors, tests and intervals, or the reason why they do not exist."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.analysis.classification import accuracy, area_under_curve
from regression_studio.arrays import EPSILON, Bools, Floats
from regression_studio.costs.logistic import sigmoid
from regression_studio.design.linalg import norms
from regression_studio.design.rows import Rows
from regression_studio.lazy import lazy
from regression_studio.problem.problem import Problem

_UPPER_TAIL = 0.975

SEPARATED = "The classes are separated, so there is no best fit."
RIDGE = "Ridge shrinks the coefficients, so the usual formula does not apply."
SHORT = "The run stopped short of the minimum."
NO_FREEDOM = "There are no more rows than parameters, so nothing is left to measure the error with."
UNIDENTIFIED = "This term depends on others, so the data cannot determine its coefficient."
PERFECT = "The fit is exact, so there is no error to test against."
CONSTANT_TARGET = "The target does not vary."
OUT_OF_RANGE = "The value is too large or too small to represent."


@dataclass(frozen=True, eq=False)
class Inference:
    """Per-term arrays hold NaN, and single values are None, where the value does not exist."""

    problem: Problem
    beta: Floats
    coefficients: Floats
    cost: float
    at_optimum: bool

    @property
    def residual_df(self) -> int:
        return self.problem.row_count - self.problem.rank

    @lazy
    def obstacle(self) -> str | None:
        """Why the fit has no standard errors at all."""
        problem = self.problem
        if problem.separation:
            return SEPARATED
        if problem.ridge:
            return RIDGE
        if not self.at_optimum:
            return SHORT
        return None if problem.logistic or self.residual_df else NO_FREEDOM

    def reason(self, term: int) -> str | None:
        """Why this term lacks a standard error or a test."""
        if self.obstacle or not self.identified[term]:
            return self.obstacle or UNIDENTIFIED
        if math.isnan(self.p_values[term]):
            return PERFECT if self.is_perfect else OUT_OF_RANGE
        return None

    @lazy
    def unpenalised_cost(self) -> float:
        problem = self.problem
        if not problem.ridge:
            return self.cost
        if problem.logistic:
            return problem.unpenalised_cost(self.beta, problem.design.data)
        errors = problem.design.reduction.matrix @ self.beta - problem.design.reduction.target
        return float(errors @ errors) / (2 * problem.row_count)

    @property
    def residual_squares(self) -> float:
        return 2 * self.problem.row_count * self.unpenalised_cost

    @property
    def is_perfect(self) -> bool:
        """Whether the residuals are no more than the rounding of the target."""
        return (
            not self.problem.logistic
            and self.cost <= (2 * EPSILON) ** 2 * self.problem.cost_at_zero
        )

    @property
    def residual_sd(self) -> float | None:
        if self.problem.logistic or not self.residual_df:
            return None
        return math.sqrt(self.residual_squares / self.residual_df)

    @property
    def r_squared(self) -> float | None:
        """About the mean with an intercept, and about zero without."""
        total = self.problem.design.reduction.total_squares
        return None if self.problem.logistic or not total else 1 - self.residual_squares / total

    @lazy
    def training_scores(self) -> Floats:
        design = self.problem.design
        return design.basis.combine(design.data.rows, self.beta)

    @lazy
    def accuracy(self) -> float | None:
        y = self.problem.design.data.y
        return accuracy(self.training_scores, y) if self.problem.logistic else None

    @lazy
    def auc(self) -> float | None:
        y = self.problem.design.data.y
        return area_under_curve(self.training_scores, y) if self.problem.logistic else None

    @lazy
    def covariance_root(self) -> Floats:
        """C, for which CCᵀ is the covariance of β. It exists if there is no `obstacle`."""
        root = self.problem.inverse_hessian_root
        if root is None:
            return np.full_like(self.problem.workspace.to_beta, np.nan)
        return root if self.problem.logistic else root * (self.residual_sd or 0.0)

    @lazy
    def identified(self) -> Bools:
        design = self.problem.design
        return design.independence.estimable(design.to_original.matrix)

    @lazy
    def standard_errors(self) -> Floats:
        if self.obstacle:
            return np.full(len(self.beta), np.nan)
        with np.errstate(all="ignore"):
            errors = norms(self.problem.design.to_original.matrix @ self.covariance_root, axis=1)
        return np.where(self.identified & np.isfinite(errors + self.coefficients), errors, np.nan)

    @lazy
    def test_statistics(self) -> Floats:
        """t for a linear model and z for a logistic one."""
        if self.is_perfect:
            return np.full(len(self.beta), np.nan)
        return self.coefficients / self.standard_errors

    @lazy
    def p_values(self) -> Floats:
        from scipy.special import ndtr, stdtr

        tail = -abs(self.test_statistics)
        return 2 * (ndtr(tail) if self.problem.logistic else stdtr(self.residual_df, tail))

    @lazy
    def _critical_value(self) -> float:
        from scipy.special import ndtri, stdtrit

        return (
            ndtri(_UPPER_TAIL) if self.problem.logistic else stdtrit(self.residual_df, _UPPER_TAIL)
        )

    @lazy
    def intervals(self) -> tuple[Floats, Floats]:
        """The 95% interval of each coefficient."""
        reach = self._critical_value * self.standard_errors
        return self.coefficients - reach, self.coefficients + reach

    @lazy
    def odds_ratios(self) -> Floats:
        """For a logistic model: the factor on the odds for one more unit of each term."""
        if self.obstacle not in (None, RIDGE) or not self.at_optimum:
            return np.full(len(self.beta), np.nan)
        exists = (abs(self.coefficients) < 700) & (bool(self.problem.ridge) or self.identified)
        return np.exp(np.where(exists, self.coefficients, np.nan))

    def band(self, rows: Rows, observations: bool) -> tuple[Floats, Floats] | None:
        """95% limits for the prediction at each row, or for new `observations` there.

        Both are NaN at a row that breaks a dependency which held in the training rows.
        """
        if self.obstacle or (observations and self.problem.logistic):
            return None
        with np.errstate(all="ignore"):
            terms = self.problem.design.basis.values(rows).T
            spread = norms(terms @ self.covariance_root, axis=1)
            if observations:
                spread = np.hypot(spread, self.residual_sd or 0.0)
            estimable = self.problem.design.determines(rows)
            reach = np.where(estimable, self._critical_value * spread, np.nan)
            low, high = terms @ self.beta - reach, terms @ self.beta + reach
            return (sigmoid(low), sigmoid(high)) if self.problem.logistic else (low, high)
