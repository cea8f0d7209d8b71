"""Costs that make the real solvers behave as a program with a slip does."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost


@dataclass(frozen=True, eq=False)
class _Altered:
    cost: Cost

    def hessian(self, theta: Floats) -> Floats:
        return self.cost.hessian(theta)


class Uphill(_Altered):
    """The gradient has the wrong sign."""

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        value, gradient = self.cost.evaluate(theta)
        return value, -gradient


@dataclass(frozen=True, eq=False)
class OneAtATime(_Altered):
    """Each ∂J/∂θⱼ is taken after the θ before it have already moved."""

    alpha: float

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        value, gradient = self.cost.evaluate(theta)
        moved = theta.copy()
        for j in range(1, len(theta)):
            moved[j - 1] -= self.alpha * gradient[j - 1]
            gradient[j] = self.cost.evaluate(moved)[1][j]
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
        return np.r_[theta[0] + self.shifts @ theta, theta[1:]]

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        value, gradient = self.cost.evaluate(self.unshifted(theta))
        return value, gradient + gradient[0] * self.shifts

    def hessian(self, theta: Floats) -> Floats:
        change = np.eye(len(theta))
        change[0] += self.shifts
        return change.T @ self.cost.hessian(self.unshifted(theta)) @ change
