"""Descent with momentum: v ← 0.9v + ∇J, θ ← θ - αv."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.costs.curvature import Curvature
from regression_studio.solvers.method import Method, StepOptions, Steps

CARRIED = 0.9


def momentum(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    velocity = np.zeros_like(theta)
    while True:
        value, gradient = cost.evaluate(theta)
        yield theta, value
        velocity = next_velocity(velocity, gradient)
        theta = theta - options.alpha * velocity


def next_velocity(velocity: Floats, gradient: Floats) -> Floats:
    return CARRIED * velocity + gradient


def _auto_alpha(curvature: Curvature, options: StepOptions) -> float:
    # Once the flattest direction moves at momentum's top rate, more α only adds swinging.
    enough = 0.02 / curvature.flattest if curvature.flattest else np.inf
    return min(1 / curvature.steepest, enough)


MOMENTUM = Method("momentum", "Momentum", momentum, _auto_alpha, stability=2 * (1 + CARRIED))
