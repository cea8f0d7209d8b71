"""The prediction for one example, in words."""

from regression_studio.explain.equation import left_side
from regression_studio.study.prediction import Prediction
from regression_studio.study.run import Run
from regression_studio.text.numbers import number


def predicted(run: Run, prediction: Prediction, digits: int) -> str:
    value = number(prediction.value, digits)
    if prediction.label is None:
        return f"{left_side(run)} = {value}"
    return f"{run.selection.target.name} = {prediction.label}, with probability {value}"


def each_probability(run: Run, prediction: Prediction, digits: int) -> list[str]:
    """Where each class has a score of its own."""
    pairs = zip(run.family.score_names, prediction.probabilities or (), strict=True)
    target = run.selection.target.name
    return [f"P({target} = {name}) = {number(share, digits)}" for name, share in pairs]
