"""`fit` and its result."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from regression_studio.api.inputs import read_table, study_from
from regression_studio.arrays import Bools, Floats, finite_or_none
from regression_studio.errors import InputError
from regression_studio.explain.equation import caveat, equation_text
from regression_studio.explain.notes import left_out_sentence, notes
from regression_studio.explain.unusual_settings import idle_seed, idle_solver_settings
from regression_studio.explain.verdict import verdict
from regression_studio.explain.working import remarks, undetermined_rows
from regression_studio.lazy import lazy
from regression_studio.study.new_rows import reading_like, source_columns
from regression_studio.study.prediction import Prediction, predict_example, predict_table
from regression_studio.study.roles import Role
from regression_studio.study.run import Run, solve

_KEYS = (
    *("model", "method", "target", "features", "positive_class", "rows_used", "rows_skipped"),
    *("rank", "status", "iterations", "alpha", "cost", "optimal_cost", "validation_cost"),
    *("test_cost", "terms", "coefficients", "theta", "standard_errors", "p_values", "r_squared"),
    *(
        "residual_sd",
        "chi_squared",
        "delta",
        "accuracy",
        "auc",
        "prediction",
        "prediction_interval",
        "extrapolated",
    ),
    "notes",
)

Example = Sequence[str | float] | Mapping[str, str | float]


def fit(data: Any, *, predict: Example | None = None, **options: Any) -> "Fit":
    """Fit a table, a file, a saved study, a DataFrame or a dict of arrays.

    Keywords mirror the command line's options. Bad input raises `InputError`, a `ValueError`.
    """
    return Fit(solve(study_from(data, options)), predict)


class Fit:
    """A finished run. Its attributes are the keys of `fit --json`; one that does not exist is None.

    Per-term attributes are lists, which hold None for a term that lacks the value.
    """

    def __init__(self, run: Run, example: Example | None = None) -> None:
        self.run, self._final = run, run.final
        settings, selection = run.settings, run.selection
        self.model, self.method, self.status = settings.model, settings.method, run.status
        self.target, self.features = settings.target, list(settings.features or ())
        self.positive_class = selection.classes and selection.classes[1]
        self.rows_used, self.rows_skipped = len(selection.training), selection.count(Role.SKIPPED)
        self.rank, self.iterations, self.alpha = run.problem.rank, run.last_step, run.alpha
        self.cost, self.optimal_cost = self._final.cost, run.optimal_cost
        self.coefficients = _listed(self._final.coefficients)
        self.example: Prediction | None = None
        if example is not None:
            self.example = predict_example(self._final, _in_order(run, example))

    def __repr__(self) -> str:
        equation = equation_text(self._final, most_terms=8)
        return (
            f"<Fit {self.status}: {equation}{'' if self.run.at_optimum else ' (not the best fit)'}>"
        )

    def predict(self, data: Any) -> Floats:
        """A value or probability for each row of new data; NaN where a needed cell is missing.

        It warns if any is `undetermined`.
        """
        predictions, doubtful = predict_table(
            self._final, read_table(data, **reading_like(self.run))
        )
        if doubtful.any():
            warnings.warn(undetermined_rows(int(doubtful.sum())), stacklevel=2)
        return predictions

    def undetermined(self, data: Any) -> Bools:
        """For each row of new data, whether equally good fits disagree on its prediction."""
        return predict_table(self._final, read_table(data, **reading_like(self.run)))[1]

    def to_dict(self) -> dict[str, Any]:
        """What `fit --json` prints."""
        return {key: getattr(self, key) for key in _KEYS}

    @property
    def terms(self) -> list[str]:
        return list(self.run.problem.design.terms.names)

    @property
    def theta(self) -> list[float | None] | None:
        return _listed(self._final.theta)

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
    def standard_errors(self) -> list[float | None] | None:
        return _listed(self.run.inference.standard_errors)

    @property
    def p_values(self) -> list[float | None] | None:
        return _listed(self.run.inference.p_values)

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
    def accuracy(self) -> float | None:
        return self._unless_diverged(self.run.inference.accuracy)

    @property
    def auc(self) -> float | None:
        return self._unless_diverged(self.run.inference.auc)

    @property
    def prediction(self) -> float | None:
        return self._unless_diverged(self.example.value if self.example else None)

    @property
    def prediction_interval(self) -> list[float] | None:
        interval = self.example and self.example.interval
        return list(interval) if interval and self.run.family.predicts_observations else None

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
            *idle_solver_settings(run),  # the window disables their controls instead
            *idle_seed(run),
            *(remarks(self.example) if self.example else ()),
            left_out_sentence(run.study.left_out_by_default),
            *run.study.table.notes,
        ]
        return [sentence for sentence in sentences if sentence]

    def _unless_diverged(self, value: float | None) -> float | None:
        return None if self.status == "diverged" else finite_or_none(value)


def _listed(values: Floats) -> list[float | None] | None:
    return list(map(finite_or_none, values.tolist())) if np.isfinite(values).any() else None


def _in_order(run: Run, example: Example) -> Sequence[str | float]:
    if not isinstance(example, Mapping):
        return np.ravel(np.array(example, object)).tolist()
    names = [column.name for column in source_columns(run)]
    for name in names:
        if name not in example:
            raise InputError(f"The example has no value for “{name}”.")
    return [example[name] for name in names]
