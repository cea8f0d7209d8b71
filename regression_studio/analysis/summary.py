"""The statistics of a whole fit, each with its value or the reason why it has none."""

import math
from dataclasses import dataclass

from regression_studio.analysis.collinearity import Collinearity
from regression_studio.analysis.inference import (
    CONSTANT_TARGET,
    NO_FREEDOM,
    NO_LIKELIHOOD,
    OUT_OF_RANGE,
    PERFECT,
    Inference,
)

_SINGULAR = "XᵀX is singular, so the condition number is infinite."
_NO_TERMS = "The model has only an intercept."


@dataclass(frozen=True)
class Statistic:
    key: str
    label: str
    value: float | None
    reason: str | None = None
    rare: bool = False
    tip: str = ""


def summarise(inference: Inference, collinearity: Collinearity) -> list[Statistic]:
    family = inference.problem.family
    listed = (
        _least_squares(inference) if family.predicts_observations else _by_likelihood(inference)
    )
    condition, singular = collinearity.condition_number, inference.problem.is_singular
    label = "Condition number of X"
    return [*listed, statistic("condition_number", label, condition, singular and _SINGULAR, True)]


def statistic(
    key: str, label: str, value: float | None, reason: str | bool | None = None, rare: bool = False
) -> Statistic:
    if reason or value is None or not math.isfinite(value):
        return Statistic(key, label, None, str(reason or OUT_OF_RANGE), rare)
    return Statistic(key, label, float(value), None, rare)


def _least_squares(inference: Inference) -> list[Statistic]:
    from scipy.special import fdtrc

    problem, freedom, r_squared = inference.problem, inference.residual_df, inference.r_squared
    count, intercept = problem.row_count, problem.design.intercept
    model_freedom = problem.rank - intercept
    flat = r_squared is None and CONSTANT_TARGET
    no_test = inference.obstacle or flat or (inference.is_perfect and PERFECT)
    adjusted = f_statistic = f_p_value = aic = None
    if r_squared is not None and freedom:
        adjusted = 1 - (1 - r_squared) * (count - intercept) / freedom
    if not no_test:
        squares, total = inference.deviance, problem.design.reduction.total_squares
        aic = 2 * (problem.rank - inference.log_likelihood)
        if model_freedom:
            f_statistic = max(total - squares, 0.0) / model_freedom / (squares / freedom)
            f_p_value = fdtrc(model_freedom, freedom, f_statistic)
    no_f = no_test or (not model_freedom and _NO_TERMS)
    about = "" if intercept else " (about zero)"
    return [
        statistic("r_squared", "R²" + about, r_squared, flat),
        statistic("residual_sd", "Residual sd", inference.residual_sd, not freedom and NO_FREEDOM),
        statistic(
            "adjusted_r_squared", "Adjusted R²" + about, adjusted, inference.obstacle or flat
        ),
        statistic("f_statistic", "F", f_statistic, no_f, True),
        statistic("f_p_value", "p of F", f_p_value, no_f, True),
        statistic("aic", "AIC", aic, no_test, True),
    ]


def _by_likelihood(inference: Inference) -> list[Statistic]:
    no_test = inference.obstacle or (not inference.problem.family.has_likelihood and NO_LIKELIHOOD)
    aic = None if no_test else 2 * (inference.problem.rank - inference.log_likelihood)
    measures = [statistic("deviance", "Deviance", inference.deviance)]
    if not inference.problem.family.has_likelihood:
        measures = []
    elif inference.chi_squared is not None:
        freedom = inference.residual_df
        reduced = inference.chi_squared / max(freedom, 1)
        measures = [
            statistic("chi_squared", "χ²", inference.chi_squared),
            statistic(
                "reduced_chi_squared",
                "χ² per degree of freedom",
                reduced,
                not freedom and NO_FREEDOM,
            ),
            statistic(
                "r_squared",
                "R²",
                inference.r_squared,
                inference.r_squared is None and CONSTANT_TARGET,
            ),
        ]
    elif inference.problem.family.predicts_class:
        measures = [
            statistic("accuracy", "Accuracy", inference.accuracy),
            statistic("log_loss", "Log loss", inference.mean_loss),
            statistic("auc", "AUC", inference.auc),
        ]
    return [*measures, statistic("aic", "AIC", aic, no_test, True)]
