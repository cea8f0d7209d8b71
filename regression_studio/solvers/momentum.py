"""Descent with momentum: v ← 0.9v + ∇J, θ ← θ - αv."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.costs.curvature import Curvature
from regression_studio.solvers.method import Method, Step, StepOptions, Steps, Worksheet
from regression_studio.text.latex import vector
from regression_studio.text.worked import Line

_CARRIED = 0.9
_SCRIPT = f"""\
v = np.zeros(n)
for i in range(iterations):
    v = {_CARRIED} * v + gradient(theta)
    theta = theta - alpha * v
"""


def momentum(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    velocity = np.zeros_like(theta)
    while True:
        value, gradient = cost.evaluate(theta)
        yield Step(theta, value, velocity)
        velocity = _next_velocity(velocity, gradient)
        theta = theta - options.alpha * velocity


def _next_velocity(velocity: Floats, gradient: Floats) -> Floats:
    return _CARRIED * velocity + gradient


def _auto_alpha(curvature: Curvature, options: StepOptions) -> float:
    # Once the flattest direction moves at momentum's top rate, more α only adds swinging.
    enough = 0.02 / curvature.flattest if curvature.flattest else np.inf
    return min(1 / curvature.steepest, enough)


def _typeset(sheet: Worksheet) -> list[Line]:
    velocity = _next_velocity(sheet.working, sheet.gradient)
    push = r"- \frac{1}{m}\nabla\ell(\theta)" if sheet.likelihood else r"+ \nabla J(\theta)"
    symbols = rf"v \leftarrow {_CARRIED}\,v {push}"
    remark = "v starts at 0, and carries most of the earlier gradients along."
    return [
        Line("Velocity", (symbols,), (f"= {vector(velocity)}",), remark),
        sheet.descent(r"\alpha\,v", sheet.options.alpha, velocity),
    ]


MOMENTUM = Method(
    name="momentum",
    label="Momentum",
    steps=momentum,
    typeset=_typeset,
    script=_SCRIPT,
    auto_alpha=_auto_alpha,
    stability=2 * (1 + _CARRIED),
)
