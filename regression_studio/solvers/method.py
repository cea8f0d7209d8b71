"""What every method of fitting provides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from regression_studio.arrays import Floats
from regression_studio.costs.curvature import Curvature

Steps = Iterator[tuple[Floats, float]]
"""θ and J(θ), for the start and then after each step. A solver never alters a θ it has yielded."""


@dataclass(frozen=True)
class StepOptions:
    alpha: float = 1.0
    batch_size: int = 1
    seed: int = 0
    damped: bool = True


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    steps: Callable[[Any, Floats, StepOptions], Steps] | None
    """From a cost and a starting θ. None for a method that needs no iterations."""
    auto_alpha: Callable[[Curvature, StepOptions], float] | None = None
    stability: float | None = None
    """On a quadratic cost the method is stable for α below this, divided by L."""
    monotone: bool = False
    """With a stable α, no step raises the cost."""
    stochastic: bool = False
    invariant: bool = False
    """It makes the same predictions in any coordinates, so it runs in the most accurate ones, and
    it stops by itself at machine precision."""

    @property
    def iterative(self) -> bool:
        return self.steps is not None

    @property
    def uses_alpha(self) -> bool:
        return self.auto_alpha is not None
