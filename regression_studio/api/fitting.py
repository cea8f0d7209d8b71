"""`fit` and its result."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args, overload

import numpy as np

from regression_studio.api.inputs import as_query, read_table, study_from
from regression_studio.api.keywords import Options
from regression_studio.arrays import Bools, Floats, Ints, finite_or_none
from regression_studio.data.derived import lineage
from regression_studio.design.rows import Rows
from regression_studio.errors import InputError
from regression_studio.explain.coefficients import (
    coefficient_columns,
    errors_sentence,
    fit_statistics,
)
from regression_studio.explain.equation import caveat, equation_text
from regression_studio.explain.locality import query_of
from regression_studio.explain.notes import left_out_sentence, notes
from regression_studio.explain.summary import summary
from regression_studio.explain.unusual_settings import idle_seed, idle_solver_settings
from regression_studio.explain.verdict import verdict
from regression_studio.explain.working import remarks, undetermined_rows
from regression_studio.families.registry import family_named
from regression_studio.files import AnyPath, check_destination
from regression_studio.lazy import lazy
from regression_studio.study.new_rows import encode, reading_like, source_columns
from regression_studio.study.prediction import (
    Prediction,
    predict_example,
    predict_table,
    target_scale,
)
from regression_studio.study.run import Run, solve
from regression_studio.text.tables import Page

if TYPE_CHECKING:
    from pandas import DataFrame

    from regression_studio.study.view_states import Section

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

_NO_OBSERVATIONS = "Only least squares, with its noise estimated, has one for new observations."

Interval = Literal["confidence", "prediction"]
Listed = list[float | None] | None
PerTerm = list[Any] | None
Example = Sequence[str | float] | Mapping[str, str | float]


def fit(data: Any, *, predict: Example | None = None, **options: Unpack[Options]) -> "Fit":
    """Fit a table, a file, a saved study, a DataFrame or a dict of arrays.

    `predict` is one new example. The other keywords mirror the command line's options, and
    `Options` describes each. Bad input raises `InputError`, a `ValueError`.
    """
    source = Path(data).resolve() if isinstance(data, str | os.PathLike) else None
    study = study_from(data, options)
    if predict is not None and family_named(study.chosen.model).is_local:
        names = lineage(study.recipes, study.chosen.features or ())[0]
        query = as_query(zip(names, _in_order(names, predict), strict=False))
        study = study.with_settings(query=query)
    return Fit(solve(study), predict, source)


def _statistic(key: str) -> lazy[float | None]:
    """An attribute that is one of the summary's statistics."""

    def value(fit: "Fit") -> float | None:
        return fit._statistics.get(key)

    value.__name__ = key
    return lazy(value)


class Fit:
    """A finished run. Its attributes are the keys of `fit --json`; one that does not exist is None.

    Per-term attributes are lists, which hold None for a term that lacks the value. Under
    softmax they hold such a list for each class after the first, and `theta` for the first too.
    """

    def __init__(
        self, run: Run, example: Example | None = None, source: Path | None = None
    ) -> None:
        self.run, self._final, self._source = run, run.final, source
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
        self.example: Prediction | None = None
        if example is not None:
            names = [column.name for column in source_columns(run)]
            self.example = predict_example(self._final, _in_order(names, example))

    def __repr__(self) -> str:
        equation = equation_text(self._final, most_terms=8)
        return (
            f"<Fit {self.status}: {equation}{'' if self.run.at_optimum else ' (not the best fit)'}>"
        )

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def summary(self) -> Page:
        """The text that `fit` prints. A notebook shows it as tables."""
        return summary(self.run, self.notes, self.example)

    def coefficient_table(self) -> "DataFrame":
        """A row for each term. A value that does not exist is NaN."""
        from pandas import DataFrame, Index

        columns = {column.export_name: column.values for column in coefficient_columns(self.run)}
        return DataFrame(columns, Index(self.run.problem.coefficient_names, name="term"), copy=True)

    def report(
        self,
        path: AnyPath,
        *,
        title: str = "",
        author: str = "",
        comments: str = "",
        leave_out: "Sequence[Section]" = (),
    ) -> None:
        """Write the HTML report, with its plots. It needs no display."""
        from regression_studio.api.processes import write_report

        check_destination(path, self._source)
        wording = {"title": title, "author": author, "comments": comments}
        write_report(self.run.study, path, wording, leave_out)

    def show(self) -> None:
        """Open a copy in the window, which runs by itself while Python goes on."""
        from regression_studio.api.processes import open_window

        open_window(self.run.study)

    @overload
    def predict(self, data: Any, interval: None = None) -> Floats: ...

    @overload
    def predict(self, data: Any, interval: Interval) -> "DataFrame": ...

    def predict(self, data: Any, interval: Interval | None = None) -> "Floats | DataFrame":
        """A value or probability for each row of new data; NaN where a needed cell is missing.

        With an `interval`, for the mean ("confidence") or a new observation ("prediction"), it
        gives a DataFrame with their 95% limits. It warns if any is `undetermined`. Under softmax
        there is a column for each of the `classes`. Where there is a `median_of`, the DataFrame has
        the median and the limits on that column's scale too.
        """
        table = read_table(data, **reading_like(self.run))
        predictions, doubtful = predict_table(self._final, table)
        if doubtful.any():
            warnings.warn(undetermined_rows(int(doubtful.sum())), stacklevel=2)
        if interval is None:
            return predictions.T
        from pandas import DataFrame

        rows, limits = encode(self.run, table), np.full((2, *predictions.shape), np.nan)
        limits[..., rows.table_rows] = self._band(rows, interval)
        columns = {"prediction": predictions, "lower_95": limits[0], "upper_95": limits[1]}
        if scale := target_scale(self.run):
            lower, upper = scale.limits(*limits)
            medians = scale.values(predictions)
            columns |= {"median": medians, "median_lower_95": lower, "median_upper_95": upper}
        if classes := self.run.family.score_names:
            columns = {
                f"{heading}({name})": values[k]
                for k, name in enumerate(classes)
                for heading, values in zip(
                    ("P", "lower_95", "upper_95"), columns.values(), strict=True
                )
            }
        return DataFrame(columns, data.index if isinstance(data, DataFrame) else None)

    def _band(self, rows: Rows, interval: Interval) -> tuple[Floats, Floats]:
        if interval not in get_args(Interval):
            raise InputError(f"The interval is confidence or prediction, not “{interval}”.")
        if band := self.run.inference.band(rows, interval == "prediction"):
            return band
        reason = self.run.inference.no_errors or _NO_OBSERVATIONS
        raise InputError(f"There is no {interval} interval. {reason}")

    def undetermined(self, data: Any) -> Bools:
        """For each row of new data, whether equally good fits disagree on its prediction."""
        return predict_table(self._final, read_table(data, **reading_like(self.run)))[1]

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
    def cost_history(self) -> Floats:
        return self.run.costs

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
    def resampled_coefficients(self) -> Floats | None:
        """With bootstrap errors: a row for each resample, and a column for each term."""
        found = self.run.covariance and self.run.covariance.resamples
        return found.coefficients if found else None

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

    @property
    def rows(self) -> Ints:
        """The table's rows that were fitted, counted from 0."""
        return self.run.selection.rows.table_rows.copy()

    @property
    def fitted(self) -> Floats | None:
        """The prediction h for each of `rows`; under softmax, a column for each class."""
        return (
            None if self.status == "diverged" else self._final.forecast(self.run.selection.rows).T
        )

    @property
    def residuals(self) -> Floats | None:
        """y - h for each of `rows`."""
        if self.status == "diverged":
            return None
        family, data = self.run.family, self.run.selection.training
        scores = self._final.score(data.rows)
        return -family.gradient(scores, data.y).T if family.canonical else data.y - scores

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


def _in_order(names: Sequence[str], example: Example) -> Sequence[str | float]:
    if not isinstance(example, Mapping):
        return np.ravel(np.array(example, object)).tolist()
    for name in names:
        if name not in example:
            raise InputError(f"The example has no value for “{name}”.")
    return [example[name] for name in names]
