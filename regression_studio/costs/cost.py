"""All that a solver knows of what it minimises."""

from typing import Protocol

from regression_studio.arrays import Floats, Ints


class Cost(Protocol):
    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        """J(θ) and its gradient."""

    def hessian(self, theta: Floats) -> Floats: ...


class RowCost(Cost, Protocol):
    """A cost that is a mean over rows."""

    row_count: int

    def value(self, theta: Floats) -> float: ...

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        """The gradient as those rows alone estimate it."""
