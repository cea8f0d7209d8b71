"""Adam (Kingma and Ba, 2015): momentum, with each θ's step divided by its gradient's usual size."""

from typing import NamedTuple

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.costs.curvature import Curvature
from regression_studio.solvers.method import Method, Step, StepOptions, Steps, Worksheet
from regression_studio.text.latex import vector
from regression_studio.text.numbers import number
from regression_studio.text.worked import Line

_MEAN_DECAY, _SQUARE_DECAY, _GUARD = 0.9, 0.999, 1e-8
_SCRIPT = f"""\
beta1, beta2, epsilon = {_MEAN_DECAY}, {_SQUARE_DECAY}, {_GUARD}
v, s = np.zeros(n), np.zeros(n)
for t in range(1, iterations + 1):
    g = gradient(theta)
    v = beta1 * v + (1 - beta1) * g
    s = beta2 * s + (1 - beta2) * g**2
    theta = theta - alpha * v / (1 - beta1**t) / (np.sqrt(s / (1 - beta2**t)) + epsilon)
"""


class _Moments(NamedTuple):
    """Running means of the gradient and of its square."""

    updates: int
    mean: Floats
    square: Floats

    def after(self, gradient: Floats) -> "_Moments":
        mean = _MEAN_DECAY * self.mean + (1 - _MEAN_DECAY) * gradient
        square = _SQUARE_DECAY * self.square + (1 - _SQUARE_DECAY) * gradient**2
        return _Moments(self.updates + 1, mean, square)

    def corrected(self) -> tuple[Floats, Floats, Floats]:
        """Both, corrected for having started at 0, and the direction that they give."""
        mean = self.mean / (1 - _MEAN_DECAY**self.updates)
        square = self.square / (1 - _SQUARE_DECAY**self.updates)
        return mean, square, mean / (np.sqrt(square) + _GUARD)


def adam(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    moments = _Moments(0, np.zeros_like(theta), np.zeros_like(theta))
    while True:
        value, gradient = cost.evaluate(theta)
        yield Step(theta, value, moments)
        moments = moments.after(gradient)
        theta = theta - options.alpha * moments.corrected()[2]


def _auto_alpha(curvature: Curvature, options: StepOptions) -> float:
    # Each step moves θ by about α whatever the slope, so α follows the size that θ must reach.
    return 0.1 * (curvature.score_size / curvature.largest_term + _GUARD / curvature.steepest)


def _typeset(sheet: Worksheet) -> list[Line]:
    mean, square, direction = sheet.working.after(sheet.gradient).corrected()

    def average(heading: str, name: str, decay: float, of: str, value: Floats, remark: str) -> Line:
        symbols = (
            rf"{name} \leftarrow {decay}\,{name} + {1 - decay:.3g}\,{of},",
            rf"\quad\hat{{{name}}} = \frac{{{name}}}{{1 - {decay}^{{t}}}}",
        )
        return Line(heading, symbols, (f"= {vector(value)}",), remark)

    slope = "−∇ℓ / m" if sheet.likelihood else "∇J"
    given = f"g is {slope}, and this is update t = {sheet.number + 1:,}."
    each = f"Squares, roots and division go entry by entry; ε = {number(_GUARD)}."
    symbols = r"\alpha\,\frac{\hat{v}}{\sqrt{\hat{s}} + \varepsilon}"
    return [
        average("Mean", "v", _MEAN_DECAY, "g", mean, given),
        average("Mean square", "s", _SQUARE_DECAY, "g^2", square, each),
        sheet.descent(symbols, sheet.options.alpha, direction),
    ]


ADAM = Method(
    name="adam",
    label="Adam",
    steps=adam,
    typeset=_typeset,
    script=_SCRIPT,
    auto_alpha=_auto_alpha,
    adaptive=True,
    is_proper_name=True,
)
