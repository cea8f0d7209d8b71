"""Batch gradient descent: θ ← θ - α∇J."""

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.costs.curvature import Curvature
from regression_studio.solvers.method import Method, StepOptions, Steps


def gradient_descent(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    alpha = options.alpha
    while True:
        value, gradient = cost.evaluate(theta)
        yield theta, value
        theta = theta - alpha * gradient


def fastest_alpha(steepest: float, flattest: float) -> float:
    """The best fixed step, held back from 2/L, where the steepest direction would never settle."""
    return min(2 / (steepest + flattest), 1.9 / steepest)


def _auto_alpha(curvature: Curvature, options: StepOptions) -> float:
    return fastest_alpha(curvature.steepest, curvature.flattest)


GRADIENT_DESCENT = Method(
    "gd", "Gradient descent", gradient_descent, _auto_alpha, stability=2.0, monotone=True
)
