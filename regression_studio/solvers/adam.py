"""Adam (Kingma and Ba, 2015): momentum, with each θ's step divided by its gradient's usual size."""

from itertools import count

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.costs.curvature import Curvature
from regression_studio.solvers.method import Method, StepOptions, Steps

MEAN_DECAY, SQUARE_DECAY, GUARD = 0.9, 0.999, 1e-8


def adam(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    mean, square = np.zeros_like(theta), np.zeros_like(theta)
    for step in count(1):
        value, gradient = cost.evaluate(theta)
        yield theta, value
        mean = MEAN_DECAY * mean + (1 - MEAN_DECAY) * gradient
        square = SQUARE_DECAY * square + (1 - SQUARE_DECAY) * gradient**2
        size = np.sqrt(square / (1 - SQUARE_DECAY**step)) + GUARD
        theta = theta - options.alpha / (1 - MEAN_DECAY**step) * mean / size


def _auto_alpha(curvature: Curvature, options: StepOptions) -> float:
    # Each step moves θ by about α whatever the slope, so α follows the size that θ must reach.
    return 0.1 * (curvature.score_size / curvature.largest_term + GUARD / curvature.steepest)


ADAM = Method("adam", "Adam", adam, _auto_alpha)
