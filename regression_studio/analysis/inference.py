"""Standard errors, tests and intervals, or the reason why they do not exist."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.analysis.class_scores import log_odds
from regression_studio.analysis.covariance import Covariance
from regression_studio.analysis.roc import accuracy, area_under_curve
from regression_studio.arrays import Bools, Floats
from regression_studio.costs.penalty import Penalty
from regression_studio.design.basis import Basis, Estimate
from regression_studio.design.linalg import norms
from regression_studio.design.rows import Rows
from regression_studio.design.scores import against_first, for_each_score
from regression_studio.families.logistic import sigmoid
from regression_studio.lazy import lazy
from regression_studio.problem.problem import Problem

_UPPER_TAIL = 0.975

NO_LIKELIHOOD = "This model is not a likelihood, so it has no such statistic."
LOCAL = "Kernel weights say how near a row is, not how precise, so errors and tests do not apply."
SHORT = "The run stopped short of the minimum."
STUCK = "This is a local minimum. Errors describe the best fit, which lies in another valley."
NO_FREEDOM = "There are no more rows than parameters, so nothing is left to measure the error with."
UNIDENTIFIED = "This term depends on others, so the data cannot determine its coefficient."
PERFECT = "The fit is exact, so there is no error to test against."
CONSTANT_TARGET = "The target does not vary."
OUT_OF_RANGE = "The value is too large or too small to represent."


def shrinkage(penalty: Penalty) -> str:
    return f"{penalty.name} shrinks the coefficients, so the usual formula does not apply."


@dataclass(frozen=True, eq=False)
class Inference:
    """Per-term arrays hold NaN, and single values are None, where the value does not exist."""

    problem: Problem
    estimate: Estimate
    coefficients: Floats
    cost: float
    at_optimum: bool
    covariance: Covariance | None = None
    """In place of the classical one."""
    stuck: bool = False
    """Whether the run ended in a local minimum."""

    @property
    def residual_df(self) -> int:
        return max(self.problem.row_count - self.problem.freedom, 0)

    @lazy
    def obstacle(self) -> str | None:
        """Why the fit has no statistics that need the minimum of a likelihood."""
        problem = self.problem
        if problem.smoother:
            return LOCAL
        if problem.separation:
            return f"There is no best fit: {problem.family.notation.no_minimum}."
        if problem.penalty:
            return shrinkage(problem.penalty)
        if not self.at_optimum:
            return STUCK if self.stuck else SHORT
        return None if problem.family.known_dispersion or self.residual_df else NO_FREEDOM

    @property
    def no_errors(self) -> str | None:
        """Why it has no standard errors at all."""
        return self.obstacle or (self.covariance.obstacle if self.covariance else None)

    @property
    def untestable(self) -> str | None:
        """Why it cannot be tested against another model."""
        return self.obstacle or (PERFECT if self.is_perfect else None)

    def reason(self, term: int) -> str | None:
        """Why this term lacks a standard error or a test."""
        if self.no_errors or not self.identified[term]:
            return self.no_errors or UNIDENTIFIED
        if math.isnan(self.p_values[term]):
            return PERFECT if self.is_perfect else OUT_OF_RANGE
        return None

    @lazy
    def mean_loss(self) -> float:
        """J without the penalty."""
        problem = self.problem
        if not problem.penalty:
            return self.cost
        if problem.family.quadratic:
            return problem.design.reduction.cost(self.estimate.beta)
        return problem.mean_loss(self.estimate, problem.design.data)

    @property
    def deviance(self) -> float:
        """For least squares, the sum of the squared residuals."""
        return 2 * self.problem.total_weight * self.mean_loss

    @property
    def is_perfect(self) -> bool:
        """Whether the dispersion would be measured by no more than the rounding of the target."""
        problem = self.problem
        return not problem.family.known_dispersion and self.cost <= problem.rounding / 16

    @property
    def residual_sd(self) -> float | None:
        if not (self.problem.family.predicts_observations and self.residual_df):
            return None
        return math.sqrt(self.deviance / self.residual_df)

    @lazy
    def pearson_squares(self) -> float:
        """Σ (y - h)² / variance, which is about `residual_df` if the dispersion is as assumed."""
        family, data = self.problem.family, self.problem.design.data
        if family.least_squares:
            return self.deviance
        errors = family.gradient(self._training_scores, data.y)
        with np.errstate(all="ignore"):
            squares = np.where(
                errors, errors**2 / family.curvature(self._training_scores, data.y), 0
            )
        return float(data.mean(squares) * data.total_weight)

    @property
    def chi_squared(self) -> float | None:
        """Where each y's standard deviation is given."""
        family = self.problem.family
        return self.deviance if family.least_squares and family.known_dispersion else None

    @property
    def r_squared(self) -> float | None:
        """About the mean, but about zero for terms without an intercept."""
        total = self.problem.design.reduction.total_squares
        return 1 - self.deviance / total if self.problem.family.least_squares and total else None

    @property
    def log_likelihood(self) -> float:
        """At the best fit, with any unknown dispersion at its most likely value."""
        family, data = self.problem.family, self.problem.design.data
        if not family.least_squares:
            best = data.mean(family.saturated_log_likelihoods(data.y)) * data.total_weight
            return float(best) - self.deviance / 2
        precisions = 0.0 if data.weights is None else float(np.log(data.weights).sum())
        variance = 1.0 if family.known_dispersion else self.deviance / len(data)
        return (
            precisions - len(data) * math.log(2 * math.pi * variance) - self.deviance / variance
        ) / 2

    @lazy
    def _training_scores(self) -> Floats:
        return self.estimate.scores(self.problem.design.data.rows)

    @lazy
    def accuracy(self) -> float | None:
        y = self.problem.design.data.y
        return accuracy(self._training_scores, y) if self.problem.family.predicts_class else None

    @lazy
    def auc(self) -> float | None:
        if not self.problem.family.predicts_class or self.problem.family.scores_each_class:
            return None
        return area_under_curve(self._training_scores, self.problem.design.data.y)

    @property
    def _covariance_root(self) -> tuple[Basis, Floats]:
        return (self.covariance.root if self.covariance else None) or self.classical_root

    @lazy
    def classical_root(self) -> tuple[Basis, Floats]:
        """A basis, and C for which CCᵀ is the covariance of β on it, if there is no `obstacle`."""
        problem, data = self.problem, self.problem.design.data
        if not problem.family.has_likelihood:
            weights = np.ones(len(data)) if data.weights is None else data.weights
            with np.errstate(all="ignore"):
                scale = problem.family.error_scale(
                    self._training_scores, data.y, weights, problem.rank
                )
            return problem.design.basis, scale * problem.design.independence.triangle.whitening
        basis, root = problem.minimiser.inverse_hessian_root()
        return basis, root if self.residual_sd is None else root * self.residual_sd

    @lazy
    def identified(self) -> Bools:
        design = self.problem.design
        known = design.independence.estimable(design.basis.to_raw.matrix)
        return np.tile(known, self.problem.free_scores)

    @lazy
    def standard_errors(self) -> Floats:
        if self.no_errors:
            return np.full(len(self.coefficients), np.nan)
        basis, root = self._covariance_root
        with np.errstate(all="ignore"):
            to_raw, width = basis.to_raw.matrix.__matmul__, len(basis.terms)
            errors = norms(for_each_score(to_raw, against_first(root, width), width), axis=1)
        return np.where(self.identified & np.isfinite(errors + self.coefficients), errors, np.nan)

    @lazy
    def test_statistics(self) -> Floats:
        """t, or z where the dispersion is known."""
        if self.is_perfect:
            return np.full(len(self.coefficients), np.nan)
        # A robust error is 0 for a group whose rows all agree.
        return self.coefficients / np.where(self.standard_errors > 0, self.standard_errors, np.nan)

    @lazy
    def p_values(self) -> Floats:
        from scipy.special import ndtr, stdtr

        tail, known = -abs(self.test_statistics), self.problem.family.known_dispersion
        return 2 * (ndtr(tail) if known else stdtr(self.residual_df, tail))

    @lazy
    def _critical_value(self) -> float:
        from scipy.special import ndtri, stdtrit

        known = self.problem.family.known_dispersion
        return ndtri(_UPPER_TAIL) if known else stdtrit(self.residual_df, _UPPER_TAIL)

    @lazy
    def intervals(self) -> tuple[Floats, Floats]:
        """The 95% interval of each coefficient."""
        reach = self._critical_value * self.standard_errors
        return self.coefficients - reach, self.coefficients + reach

    @lazy
    def ratios(self) -> Floats:
        """exp(coefficient): the factor on the odds, say, for one more unit of each term."""
        if not self.at_optimum:
            return np.full(len(self.coefficients), np.nan)
        exists = (abs(self.coefficients) < 700) & (bool(self.problem.penalty) or self.identified)
        return np.exp(np.where(exists, self.coefficients, np.nan))

    @lazy
    def ratio_intervals(self) -> tuple[Floats, Floats]:
        lower, upper = (np.exp(np.where(abs(each) < 700, each, np.nan)) for each in self.intervals)
        return lower, upper

    def band(self, rows: Rows, observations: bool) -> tuple[Floats, Floats] | None:
        """95% limits for the prediction at each row, or for new `observations` there.

        Both are NaN at a row that breaks a dependency which held in the training rows.
        """
        family = self.problem.family
        if self.no_errors or (observations and not family.predicts_observations):
            return None
        basis, root = self._covariance_root
        with np.errstate(all="ignore"):
            scores, mean = self.estimate.scores(rows), family.mean
            if family.scores_each_class:
                (scores, spread), mean = log_odds(basis, root, scores, rows), sigmoid
            else:
                spread = norms(basis.matrix(rows) @ root, axis=1)
            if observations:
                spread = np.hypot(spread, self.residual_sd or 0.0)
            estimable = self.problem.design.determines(rows)
            reach = np.where(estimable, self._critical_value * spread, np.nan)
            return mean(scores - reach), mean(scores + reach)
