"""Stochastic and mini-batch descent: each step follows the gradient of a few rows."""

import math
from collections.abc import Iterator

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.costs.cost import RowCost
from regression_studio.costs.curvature import Curvature
from regression_studio.solvers.method import Method, StepOptions, Steps

DECAY_STEPS = 50


def stochastic_descent(cost: RowCost, theta: Floats, options: StepOptions) -> Steps:
    for step, batch in enumerate(batches(cost.row_count, options.batch_size, options.seed)):
        yield theta, cost.value(theta)
        theta = theta - step_size(options.alpha, step) * cost.batch_gradient(theta, batch)


def step_size(alpha: float, step: int) -> float:
    """α for the step taken from iteration `step`."""
    return alpha / math.sqrt(1 + step / DECAY_STEPS)


def batches(row_count: int, size: int, seed: int) -> Iterator[Ints]:
    """The rows are shuffled for each pass. Those too few for a whole batch wait for the next."""
    random = np.random.default_rng(seed)
    size = min(size, row_count)
    while True:
        order = random.permutation(row_count)
        for start in range(0, row_count - size + 1, size):
            yield order[start : start + size]


def _auto_alpha(curvature: Curvature, options: StepOptions) -> float:
    # A small batch can bend as sharply as its worst row.
    left_out = max(0.0, 1 - options.batch_size / curvature.row_count)
    return 1 / (curvature.steepest + left_out * curvature.steepest_row / options.batch_size)


STOCHASTIC_DESCENT = Method(
    "sgd", "Stochastic descent", stochastic_descent, _auto_alpha, stochastic=True
)
