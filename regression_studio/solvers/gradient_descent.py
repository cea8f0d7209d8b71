"""Batch gradient descent: θ ← θ - α∇J."""

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.solvers.method import Method, Step, StepOptions, Steps, Worksheet
from regression_studio.text.latex import scalar, vector
from regression_studio.text.worked import Line

_SCRIPT = """\
for i in range(iterations):
    theta = theta - alpha * gradient(theta, X, y)
"""


def gradient_descent(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    alpha = options.alpha
    while True:
        value, gradient = cost.evaluate(theta)
        yield Step(theta, value)
        theta = theta - alpha * gradient


def fastest_alpha(steepest: float, flattest: float) -> float:
    """The best fixed step, held back from 2/L, where the steepest direction would never settle."""
    return min(2 / (steepest + flattest), 1.9 / steepest)


def _typeset(sheet: Worksheet) -> list[Line]:
    alpha, gradient, rows = sheet.options.alpha, sheet.gradient, sheet.row_count
    if not sheet.likelihood:
        return [sheet.descent(r"\alpha\nabla J(\theta)", alpha, gradient)]
    symbols = r"+ \frac{\alpha}{m}\nabla\ell(\theta)"
    move = rf"+ \frac{scalar(alpha)}{{{rows}}}\,{vector(-rows * gradient)}"
    return [sheet.update(symbols, move, sheet.theta - alpha * gradient)]


GRADIENT_DESCENT = Method(
    name="gd",
    label="Gradient descent",
    steps=gradient_descent,
    typeset=_typeset,
    script=_SCRIPT,
    auto_alpha=lambda curvature, _: fastest_alpha(curvature.steepest, curvature.flattest),
    stability=2.0,
    monotone=True,
)
