"""The coefficients and statistics, for the window, the command line and exports alike."""

import math
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.analysis.inference import OUT_OF_RANGE, UNIDENTIFIED
from regression_studio.analysis.summary import (
    Statistic,
    conditioning,
    on_held_out,
    statistic,
    summarise,
)
from regression_studio.arrays import Bools, Floats
from regression_studio.explain.rounding import is_exact, shown_coefficients, shown_cost
from regression_studio.study.run import Run
from regression_studio.text.numbers import DASH, exact, number, p_value
from regression_studio.text.phrases import counted, quoted


@dataclass(frozen=True, eq=False)
class CoefficientColumn:
    key: str
    heading: str
    values: Floats
    """One for each term; NaN where there is none."""
    rare: bool = False
    noise: Bools | None = None
    """Where the value is only rounding, and is shown as 0."""

    @property
    def export_name(self) -> str:
        return {"p": "p_value", "lower": "lower_95", "upper": "upper_95"}.get(self.key, self.key)

    def text(self, term: int, digits: int | None = 4) -> str:
        """With `digits` None, at full precision."""
        value = float(self.values[term])
        if not math.isfinite(value):
            return DASH
        if digits is None:
            return exact(value)
        if self.noise is not None and self.noise[term]:
            return "0"
        return p_value(value) if self.key == "p" else number(value, digits)


def coefficient_columns(run: Run) -> list[CoefficientColumn]:
    inference, ratio = run.inference, run.family.notation.ratio
    key = (ratio or "").lower().replace(" ", "_")
    ratios = []
    if ratio:
        lower, upper = inference.ratio_intervals
        ratios = [
            CoefficientColumn(key, ratio, inference.ratios),
            CoefficientColumn(f"{key}_lower_95", "Ratio from", lower, rare=True),
            CoefficientColumn(f"{key}_upper_95", "Ratio to", upper, rare=True),
        ]
    test = "z" if run.family.known_dispersion else "t"
    zero = shown_coefficients(run.final) == 0
    certain = np.full(len(zero), is_exact(run.final))
    inflation = np.tile(run.collinearity.variance_inflation, run.problem.free_scores)
    return [
        CoefficientColumn("coefficient", "Coefficient", inference.coefficients, noise=zero),
        CoefficientColumn("standard_error", "Std. error", inference.standard_errors, noise=certain),
        CoefficientColumn("statistic", test, inference.test_statistics, noise=zero),
        CoefficientColumn("p", "p", inference.p_values),
        CoefficientColumn("lower", "95% CI from", inference.intervals[0], noise=zero & certain),
        CoefficientColumn("upper", "95% CI to", inference.intervals[1], noise=zero & certain),
        *ratios,
        *[CoefficientColumn("vif", "VIF", inflation, rare=True)] * run.family.has_terms,
    ]


def fitted_rows(run: Run) -> str:
    """The rows that the coefficients and statistics come from: 80 training rows, or 100 rows."""
    return counted(len(run.selection.rows), "training row" if run.selection.held_out else "row")


def coefficients_caption(run: Run) -> str:
    rows = fitted_rows(run)
    caption = f"Fitted to {rows}, in the columns’ own units. CI is the 95% confidence interval."
    for first in run.family.score_names[:1]:
        caption += f" Each class is measured against {quoted(first)}."
    return f"{caption} {errors_sentence(run)}".strip()


def errors_sentence(run: Run) -> str:
    """Nothing for classical errors."""
    if run.covariance is None or run.inference.no_errors:
        return ""
    found = run.covariance.resamples
    if found is None:
        return "The errors, p-values and intervals are robust (HC3)."
    used = f"The errors, p-values and intervals rest on {len(found.betas):,} bootstrap resamples."
    lost = f"Left out {counted(found.lost, 'resample')} with no single best fit."
    return f"{used} {lost}" if found.lost else used


def fit_statistics(run: Run) -> list[Statistic]:
    """Once any rows are held out, every label names its rows."""
    held_out = run.selection.held_out
    rows = " (training)" if held_out else ""
    inference, others, scores = run.inference, [], []
    if run.status != "diverged":
        others = [*summarise(inference), conditioning(run.collinearity)]
        scores = [on_held_out(inference, part, data) for part, data in held_out.items()]
    cost, zeros = shown_cost(run.final), set[str]()
    if is_exact(run.final):
        zeros |= {"residual_sd", "deviance"}
    if run.problem.design.intercept and not shown_coefficients(run.final)[1:].any():
        zeros |= {"r_squared", "f"}
    if run.problem.design.intercept and run.problem.design.term_count == 1:
        zeros.add("adjusted_r_squared")
    others = [replace(s, value=0.0) if s.key in zeros and s.value else s for s in others]
    return [
        statistic("cost", "Training J" if held_out else "Cost J", cost, rare=not held_out),
        *(replace(each, label=each.label + rows) for each in others),
        *(_held_out_cost(run, part) for part in held_out),
        *scores,
    ]


def _held_out_cost(run: Run, part: str) -> Statistic:
    cost = statistic(f"{part}_cost", f"{part.capitalize()} J", run.held_out_cost(part))
    return replace(cost, tip=f"The cost on the {part} rows, without any penalty.")


def interval_name(run: Run, observations: bool | None = None, shape: str = "interval") -> str:
    """For new `observations` or for the mean; by default, the kind that goes with a prediction."""
    if observations is None:
        observations = run.family.predicts_observations
    name = f"95% {'prediction' if observations else 'confidence'} {shape}"
    return name if run.settings.errors == "classical" else f"{name}, {run.settings.errors}"


def reason_for_dash(run: Run, column: CoefficientColumn, term: int) -> str | None:
    if math.isfinite(column.values[term]):
        return None
    if column.key != "vif":
        return (column.key != "coefficient" and run.inference.reason(term)) or OUT_OF_RANGE
    if not run.problem.design.terms[term % run.problem.design.term_count]:
        return "The intercept has no variance inflation factor."
    return UNIDENTIFIED if run.problem.is_singular else OUT_OF_RANGE
