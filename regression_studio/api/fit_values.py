"""A fit's numbers, in the plain forms that JSON can hold."""

from typing import Any

import numpy as np

from regression_studio.arrays import Floats, finite_or_none
from regression_studio.explain.coefficients import (
    errors_sentence,
    fit_statistics,
)
from regression_studio.explain.equation import caveat, equation_text
from regression_studio.explain.locality import query_of
from regression_studio.explain.notes import left_out_sentence, notes
from regression_studio.explain.unusual_settings import idle_seed, idle_solver_settings
from regression_studio.explain.verdict import verdict
from regression_studio.explain.working import remarks
from regression_studio.lazy import lazy
from regression_studio.study.prediction import (
    Prediction,
    target_scale,
)
from regression_studio.study.run import Run

_KEYS = (
    *("model", "method", "target", "features", "positive_class", "rows_used", "rows_skipped"),
    *("classes", "probabilities", "bandwidth", "query"),
    *("rank", "status", "iterations", "alpha", "delta", "cost", "optimal_cost", "validation_cost"),
    *("test_cost", "equation", "terms", "coefficients", "theta", "errors", "standard_errors"),
    *("t_values", "p_values", "confidence_intervals", "ratios", "ratio_intervals"),
    *("tested_terms", "test_df", "test_deviances", "test_statistics", "test_p_values"),
    *("r_squared", "adjusted_r_squared", "pseudo_r_squared", "residual_sd", "residual_df"),
    *("deviance", "null_deviance", "f", "f_p_value", "chi_squared", "reduced_chi_squared"),
    *("aic", "bic", "accuracy", "log_loss", "auc", "condition_number"),
    *("validation_rmse", "test_rmse", "validation_accuracy", "test_accuracy"),
    *("prediction", "prediction_interval", "mean_interval", "extrapolated", "formula", "notes"),
    *("median_of", "median", "median_interval", "median_prediction_interval"),
)

Listed = list[float | None] | None
PerTerm = list[Any] | None


def _statistic(key: str) -> lazy[float | None]:
    """An attribute that is one of the summary's statistics."""

    def value(fit: "FitValues") -> float | None:
        return fit._statistics.get(key)

    value.__name__ = key
    return lazy(value)


class FitValues:
    """The keys of `fit --json`, as attributes."""

    def __init__(self, run: Run, example: Prediction | None) -> None:
        self.run, self._final, self.example = run, run.final, example
        settings, selection = run.settings, run.selection
        self.model, self.method, self.status = settings.model, settings.method, run.status
        self.target, self.features = settings.target, list(settings.features or ())
        self.positive_class = selection.positive_class
        self.classes = list(selection.classes) if selection.classes else None
        self.rows_used, self.rows_skipped = len(selection.training), selection.rows_skipped
        self.rank, self.iterations, self.alpha = run.problem.rank, run.last_step, run.alpha
        self.cost, self.optimal_cost = self._final.cost, run.optimal_cost
        self.errors = settings.errors
        self.coefficients = self._by_class(_listed(self._final.coefficients))

    def to_dict(self) -> dict[str, Any]:
        """What `fit --json` prints."""
        return {key: getattr(self, key) for key in _KEYS}

    @property
    def formula(self) -> str:
        """The formula or equation as it was given, or else the other options spelled as one."""
        return self.run.selection.formula_text(self.run.settings)

    @property
    def terms(self) -> list[str]:
        return list(self.run.problem.design.terms.names)

    @property
    def theta(self) -> PerTerm:
        return self._by_class(_listed(self._final.theta))

    @property
    def equation(self) -> str:
        """At full precision, with a warning if it is not the best fit."""
        warning = caveat(self._final)
        return equation_text(self._final, None) + (f"  # {warning}" if warning else "")

    @lazy
    def validation_cost(self) -> float | None:
        return finite_or_none(self.run.held_out_cost("validation"))

    @lazy
    def test_cost(self) -> float | None:
        return finite_or_none(self.run.held_out_cost("test"))

    @property
    def standard_errors(self) -> PerTerm:
        return self._by_class(_listed(self.run.inference.standard_errors))

    @property
    def p_values(self) -> PerTerm:
        return self._by_class(_listed(self.run.inference.p_values))

    @property
    def t_values(self) -> PerTerm:
        """Or z, where the dispersion is known."""
        return self._by_class(_listed(self.run.inference.test_statistics))

    @property
    def confidence_intervals(self) -> PerTerm:
        return self._by_class(_paired(*self.run.inference.intervals))

    @property
    def ratios(self) -> PerTerm:
        """Of odds or of rates."""
        has_ratios = self.run.family.notation.ratio
        return self._by_class(_listed(self.run.inference.ratios)) if has_ratios else None

    @property
    def ratio_intervals(self) -> PerTerm:
        has_ratios = self.run.family.notation.ratio
        return self._by_class(_paired(*self.run.inference.ratio_intervals)) if has_ratios else None

    @property
    def tested_terms(self) -> list[str]:
        return [group.name for group in self.run.selection.groups(self.run.settings)]

    @property
    def test_df(self) -> Listed:
        return self._of_tests("df")

    @property
    def test_deviances(self) -> Listed:
        """What each term takes off the deviance: for least squares, its sum of squares."""
        return self._of_tests("gain")

    @property
    def test_statistics(self) -> Listed:
        return self._of_tests("statistic")

    @property
    def test_p_values(self) -> Listed:
        return self._of_tests("p_value")

    def _of_tests(self, field: str) -> Listed:
        values = [getattr(test, field) for test in self.run.term_tests.values()]
        return values if any(value is not None for value in values) else None

    @lazy
    def _statistics(self) -> dict[str, float | None]:
        return {each.key: each.value for each in fit_statistics(self.run)}

    adjusted_r_squared = _statistic("adjusted_r_squared")
    pseudo_r_squared = _statistic("pseudo_r_squared")
    deviance = _statistic("deviance")
    null_deviance = _statistic("null_deviance")
    f = _statistic("f")
    f_p_value = _statistic("f_p_value")
    reduced_chi_squared = _statistic("reduced_chi_squared")
    aic = _statistic("aic")
    bic = _statistic("bic")
    log_loss = _statistic("log_loss")
    condition_number = _statistic("condition_number")
    validation_rmse = _statistic("validation_rmse")
    test_rmse = _statistic("test_rmse")
    validation_accuracy = _statistic("validation_accuracy")
    test_accuracy = _statistic("test_accuracy")

    @property
    def residual_df(self) -> int | None:
        problem = self.run.problem
        return None if problem.penalty or problem.smoother else self.run.inference.residual_df

    @property
    def r_squared(self) -> float | None:
        return self._unless_diverged(self.run.inference.r_squared)

    @property
    def residual_sd(self) -> float | None:
        return self._unless_diverged(self.run.inference.residual_sd)

    @property
    def chi_squared(self) -> float | None:
        return self._unless_diverged(self.run.inference.chi_squared)

    @property
    def delta(self) -> float | None:
        return self.run.family.delta

    @property
    def bandwidth(self) -> float | None:
        return self.run.family.bandwidth

    @property
    def query(self) -> dict[str, float] | None:
        """Where a local model was fitted: the value of each feature, or of each level's 0 or 1."""
        if not self.run.family.is_local:
            return None
        names = (variable.name for variable in self.run.selection.variables)
        return dict(zip(names, query_of(self.run).tolist(), strict=True))

    @property
    def accuracy(self) -> float | None:
        return self._unless_diverged(self.run.inference.accuracy)

    @property
    def auc(self) -> float | None:
        return self._unless_diverged(self.run.inference.auc)

    @property
    def prediction(self) -> float | str | None:
        """Under softmax, the likeliest class."""
        if self.example is None or self.status == "diverged":
            return None
        return self.example.value if self.example.label is None else self.example.label

    @property
    def probabilities(self) -> list[float] | None:
        """Under softmax, of each of the `classes`."""
        shares = self.example and self.example.probabilities
        return list(shares) if shares and self.status != "diverged" else None

    @property
    def prediction_interval(self) -> list[float] | None:
        interval = self.example and self.example.interval
        return list(interval) if interval and self.run.family.predicts_observations else None

    @property
    def mean_interval(self) -> list[Any] | None:
        """Under softmax, a pair for the probability of each of the `classes`."""
        band = self.example and self.run.inference.band(self.example.rows, False)
        if band and self.run.family.scores_each_class:
            return _paired(*band)
        return _listed(np.concatenate(band)) if band else None

    @property
    def median_of(self) -> str | None:
        """If the target is a monotone function of one column, as log(y) is: that column."""
        scale = target_scale(self.run)
        return scale.column if scale else None

    @property
    def median(self) -> float | None:
        """The `prediction` on that column's own scale, where it is a median and not a mean."""
        median = self.example and self.example.median
        return self._unless_diverged(median.value) if median else None

    @property
    def median_interval(self) -> Listed:
        return self._on_own_scale(self.mean_interval)

    @property
    def median_prediction_interval(self) -> Listed:
        return self._on_own_scale(self.prediction_interval)

    def _on_own_scale(self, interval: list[float] | None) -> Listed:
        """An end is None where there is no limit."""
        scale = target_scale(self.run)
        return _listed(np.array(scale.limits(*interval))) if scale and interval else None

    @property
    def extrapolated(self) -> bool | None:
        return self.example.extrapolated if self.example else None

    @lazy
    def notes(self) -> list[str]:
        run, outcome = self.run, verdict(self.run)
        fixes = "; ".join(fix.label[0].lower() + fix.label[1:] for fix in outcome.fixes)
        sentences = [
            outcome.text,
            fixes and f"Try: {fixes}.",
            caveat(self._final),
            *(note.text for note in notes(run)),
            run.covariance and (run.covariance.obstacle or errors_sentence(run)),
            *idle_solver_settings(run),  # the window disables their controls instead
            *idle_seed(run),
            *(remarks(self.example) if self.example else ()),
            left_out_sentence(run.study.left_out_by_default),
            *run.study.table.notes,
        ]
        return [sentence for sentence in sentences if sentence]

    def _by_class(self, values: list[Any] | None) -> list[Any] | None:
        """A value for each parameter, in a list for each class if those have their own."""
        if values is None or not self.run.family.scores_each_class:
            return values
        width = self.run.problem.design.term_count
        return [values[start : start + width] for start in range(0, len(values), width)]

    def _unless_diverged(self, value: float | None) -> float | None:
        return None if self.status == "diverged" else finite_or_none(value)


def _listed(values: Floats) -> Listed:
    return list(map(finite_or_none, values.tolist())) if np.isfinite(values).any() else None


def _paired(lower: Floats, upper: Floats) -> list[Listed] | None:
    pairs = np.column_stack([lower, upper])
    known = np.isfinite(pairs).all(axis=1)
    listed = [pair if ok else None for pair, ok in zip(pairs.tolist(), known, strict=True)]
    return listed if known.any() else None
