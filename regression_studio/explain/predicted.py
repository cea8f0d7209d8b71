"""The prediction for one example, in words."""

import math

from regression_studio.explain.coefficients import interval_name
from regression_studio.explain.equation import left_side
from regression_studio.study.prediction import Prediction
from regression_studio.study.run import Run
from regression_studio.text.numbers import number


def predicted(run: Run, prediction: Prediction, digits: int) -> str:
    value = number(prediction.value, digits)
    if prediction.label is None:
        return f"{left_side(run)} = {value}"
    return f"{run.selection.target.name} = {prediction.label}, with probability {value}"


def on_own_scale(run: Run, prediction: Prediction, digits: int) -> list[str]:
    """A line if the target is a transformed column."""
    if (median := prediction.median) is None:
        return []
    if not math.isfinite(median.value):
        return [f"No value of “{median.column}” corresponds to this prediction."]
    text = f"Median {median.column} = {number(median.value, digits)}"
    if median.interval is None:
        return [text]
    low, high = (
        number(end, digits) if math.isfinite(end) else "no limit" for end in median.interval
    )
    return [f"{text} ({interval_name(run)}: {low} to {high})"]


def each_probability(run: Run, prediction: Prediction, digits: int) -> list[str]:
    """Where each class has a score of its own."""
    pairs = zip(run.family.score_names, prediction.probabilities or (), strict=True)
    target = run.selection.target.name
    return [f"P({target} = {name}) = {number(share, digits)}" for name, share in pairs]
