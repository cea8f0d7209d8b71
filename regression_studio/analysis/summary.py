"""The statistics of a whole fit, each with its value or the reason why it has none."""

import math
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.analysis.collinearity import Collinearity
from regression_studio.analysis.inference import (
    CONSTANT_TARGET,
    NO_FREEDOM,
    NO_LIKELIHOOD,
    OUT_OF_RANGE,
    Inference,
)
from regression_studio.analysis.nested import deviance_of
from regression_studio.analysis.roc import accuracy
from regression_studio.design.rows import Observations
from regression_studio.text.numbers import number, p_value

_SINGULAR = "XᵀX is singular, so the condition number is infinite."
_NO_AUC = "AUC ranks one class against another. Name a positive class to get it."
_NO_NULL = "The model without features has no best fit."
_TIPS = {
    "residual_df": "Degrees of freedom: the rows, less the parameters that were fitted.",
    "null_deviance": "What a model without features leaves unexplained.",
    "pseudo_r_squared": "1 − deviance / null deviance. For classes it is McFadden’s.",
    "f": "Tests all the features at once, with classical errors.",
    "aic": "−2ℓ + 2 for each coefficient. Of models of the same rows, the lowest is preferred.",
    "bic": "−2ℓ + log(rows) for each coefficient, so it favours smaller models than AIC does.",
}
_NOT_NESTED = "An equation need not hold a flat line as a special case, so F does not apply."
_NO_TERMS = "The model has only an intercept."


@dataclass(frozen=True)
class Statistic:
    key: str
    label: str
    value: float | None
    reason: str | None = None
    rare: bool = False
    tip: str = ""

    def text(self, digits: int) -> str:
        return p_value(self.value) if self.key == "f_p_value" else number(self.value, digits)


def summarise(inference: Inference) -> list[Statistic]:
    problem, freedom = inference.problem, inference.residual_df
    family, aic, bic = problem.family, None, None
    no_likelihood = inference.untestable or (not family.has_likelihood and NO_LIKELIHOOD)
    if not no_likelihood:
        aic = 2 * (problem.freedom - inference.log_likelihood)
        bic = aic + problem.freedom * (math.log(problem.row_count) - 2)
    penalised = bool(problem.penalty or problem.smoother) and inference.obstacle
    if problem.smoother:
        measures = _near_the_query
    elif family.least_squares:
        measures = _of_given_errors if family.known_dispersion else _of_least_squares
    else:
        measures = _of_deviance if family.has_likelihood else lambda inference: []
    return [
        *measures(inference),
        statistic("residual_df", "Residual df", freedom, penalised, rare=True),
        statistic("aic", "AIC", aic, no_likelihood, rare=True),
        statistic("bic", "BIC", bic, no_likelihood, rare=True),
    ]


def conditioning(collinearity: Collinearity) -> Statistic:
    reason = collinearity.problem.is_singular and _SINGULAR
    label = "Condition number of X"
    return statistic("condition_number", label, collinearity.condition_number, reason, rare=True)


def on_held_out(inference: Inference, part: str, data: Observations) -> Statistic:
    """The accuracy or the root mean squared error, on the "validation" or "test" rows."""
    family = inference.problem.family
    scores = inference.problem.scores(inference.estimate, data.rows)
    if family.predicts_class:
        label = f"{part.capitalize()} accuracy"
        return statistic(f"{part}_accuracy", label, accuracy(scores, data.y))
    with np.errstate(all="ignore"):
        rmse = float(np.sqrt(data.mean((family.mean(scores) - data.y) ** 2)))
    return statistic(f"{part}_rmse", f"{part.capitalize()} RMSE", rmse)


def statistic(
    key: str, label: str, value: float | None, reason: str | bool | None = None, rare: bool = False
) -> Statistic:
    tip = _TIPS.get(key, "")
    if reason or value is None or not math.isfinite(value):
        return Statistic(key, label, None, str(reason or OUT_OF_RANGE), rare, tip)
    return Statistic(key, label, float(value), None, rare, tip)


def _r_squared(inference: Inference) -> Statistic:
    problem = inference.problem
    about = "" if problem.design.intercept or not problem.family.has_terms else " (about zero)"
    value = inference.r_squared
    return statistic("r_squared", "R²" + about, value, value is None and CONSTANT_TARGET)


def _of_least_squares(inference: Inference) -> list[Statistic]:
    from scipy.special import fdtrc

    problem, freedom, r_squared = inference.problem, inference.residual_df, _r_squared(inference)
    has_terms = problem.family.has_terms
    count, intercept = problem.row_count, problem.design.intercept or not has_terms
    squares, total = inference.deviance, problem.design.reduction.total_squares
    model_freedom = problem.rank - intercept
    no_adjusted = inference.obstacle or r_squared.reason
    no_f = no_adjusted or inference.untestable or (not model_freedom and _NO_TERMS)
    no_f = no_f if has_terms else _NOT_NESTED
    adjusted = f = f_p_value = None
    if not no_adjusted:
        adjusted = 1 - squares / total * (count - intercept) / freedom
    if not no_f:
        f = max(total - squares, 0.0) / model_freedom / (squares / freedom)
        f_p_value = fdtrc(model_freedom, freedom, f)
    return [
        r_squared,
        statistic("residual_sd", "Residual sd", inference.residual_sd, not freedom and NO_FREEDOM),
        statistic("adjusted_r_squared", f"Adjusted {r_squared.label}", adjusted, no_adjusted),
        statistic("f", "F", f, no_f, rare=True),
        statistic("f_p_value", "p of F", f_p_value, no_f, rare=True),
        statistic("deviance", "Residual sum of squares", squares, rare=True),
        statistic("null_deviance", "Total sum of squares", total, rare=True),
    ]


def _near_the_query(inference: Inference) -> list[Statistic]:
    r_squared = _r_squared(inference)
    return [replace(r_squared, label=f"{r_squared.label} near the query")]


def _of_given_errors(inference: Inference) -> list[Statistic]:
    freedom, chi_squared = inference.residual_df, inference.deviance
    reduced, label = chi_squared / max(freedom, 1), "χ² per degree of freedom"
    return [
        statistic("chi_squared", "χ²", chi_squared),
        statistic("reduced_chi_squared", label, reduced, not freedom and NO_FREEDOM),
        _r_squared(inference),
    ]


def _of_deviance(inference: Inference) -> list[Statistic]:
    problem, deviance = inference.problem, inference.deviance
    found = deviance_of(problem, [0] * problem.design.intercept)
    null, classes = found[0] if found else None, problem.family.predicts_class
    no_share = (
        _NO_NULL if null is None else null <= 1e-12 * problem.total_weight and CONSTANT_TARGET
    )
    measures = [
        statistic("pseudo_r_squared", "Pseudo-R²", null and 1 - deviance / null, no_share, classes),
        statistic("deviance", "Deviance", deviance, rare=classes),
        statistic("null_deviance", "Null deviance", null, null is None and _NO_NULL, rare=True),
    ]
    if not classes:
        return measures
    several = problem.family.scores_each_class
    return [
        statistic("accuracy", "Accuracy", inference.accuracy),
        statistic("log_loss", "Log loss", inference.mean_loss),
        statistic("auc", "AUC", inference.auc, several and _NO_AUC, rare=several),
        *measures,
    ]
