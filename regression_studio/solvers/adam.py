"""Adam (Kingma and Ba, 2015): momentum, with each θ's step divided by its gradient's usual size."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.costs.curvature import Curvature
from regression_studio.solvers.method import Method, StepOptions, Steps

MEAN_DECAY, SQUARE_DECAY, GUARD = 0.9, 0.999, 1e-8


class Moments:
    """Running means of the gradient and its square, corrected for having started at 0."""

    def __init__(self, size: int) -> None:
        self._count = 0
        self._mean: Floats = np.zeros(size)
        self._square: Floats = np.zeros(size)

    def add(self, gradient: Floats) -> None:
        self._count += 1
        self._mean = MEAN_DECAY * self._mean + (1 - MEAN_DECAY) * gradient
        self._square = SQUARE_DECAY * self._square + (1 - SQUARE_DECAY) * gradient**2

    @property
    def mean(self) -> Floats:
        return self._mean / (1 - MEAN_DECAY**self._count)

    @property
    def square(self) -> Floats:
        return self._square / (1 - SQUARE_DECAY**self._count)


def adam(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    moments = Moments(len(theta))
    while True:
        value, gradient = cost.evaluate(theta)
        yield theta, value
        moments.add(gradient)
        theta = theta - options.alpha * moments.mean / (np.sqrt(moments.square) + GUARD)


def _auto_alpha(curvature: Curvature, options: StepOptions) -> float:
    # Each step moves θ by about α whatever the slope, so α follows the size that θ must reach.
    return 0.1 * (curvature.score_size / curvature.largest_term + GUARD / curvature.steepest)


ADAM = Method("adam", "Adam", adam, _auto_alpha)
