"""Costs that make the real solvers behave as a program with a slip does."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost


@dataclass(frozen=True, eq=False)
class _Altered:
    cost: Cost
    row_count = 1  # coordinate descent asks, only to decide how long to go on sweeping

    def hessian(self, theta: Floats) -> Floats:
        return self.cost.hessian(theta)


class Uphill(_Altered):
    """The gradient has the wrong sign."""

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        value, gradient = self.cost.evaluate(theta)
        return value, -gradient


@dataclass(frozen=True, eq=False)
class OneAtATime(_Altered):
    """Each part of ∇J is taken after the parts of θ before it have already moved."""

    alpha: float
    parts: Sequence[int | slice]

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        value, gradient = self.cost.evaluate(theta)
        moved = theta.copy()
        for before, part in pairwise(self.parts):
            moved[before] -= self.alpha * gradient[before]
            gradient[part] = self.cost.evaluate(moved)[1][part]
        return value, gradient


@dataclass(frozen=True, eq=False)
class PenalisedIntercept(_Altered):
    """J + weight · θ₀² / 2, where the weight is λ / m."""

    weight: float

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        value, gradient = self.cost.evaluate(theta)
        gradient[0] += self.weight * theta[0]
        return value + self.weight * theta[0] ** 2 / 2, gradient

    def hessian(self, theta: Floats) -> Floats:
        hessian = self.cost.hessian(theta).copy()
        hessian[0, 0] += self.weight
        return hessian


@dataclass(frozen=True, eq=False)
class Shifted(_Altered):
    """The cost with `shifts` added to the terms. That of the intercept is 0."""

    shifts: Floats

    def unshifted(self, theta: Floats) -> Floats:
        """The θ that makes the same predictions from the terms as they were."""
        moved = theta.copy()
        moved[0] += self.shifts @ theta
        return moved

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        value, gradient = self.cost.evaluate(self.unshifted(theta))
        return value, gradient + gradient[0] * self.shifts

    def hessian(self, theta: Floats) -> Floats:
        change = np.eye(len(theta))
        change[0] += self.shifts
        return change.T @ self.cost.hessian(self.unshifted(theta)) @ change
