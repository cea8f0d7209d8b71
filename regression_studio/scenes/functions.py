"""Functions of one parameter on which the solvers behave, and misbehave."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.lazy import lazy

Formula = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Function:
    """A cost like any other to the solvers. The last three fields bring out its point."""

    label: str
    formula: str
    value: Formula
    slope: Formula
    bend: Formula
    span: tuple[float, float]
    method: str
    start: float
    alpha: float

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        return float(self.value(theta)[0]), self.slope(theta)

    def hessian(self, theta: Floats) -> Floats:
        return self.bend(theta)[None]

    def approximation(self, at: float, thetas: Floats, *, curved: bool) -> Floats:
        """The tangent at a point or, if `curved`, the parabola that also shares its J″."""
        point, away = np.array(at), thetas - at
        return self.value(point) + away * (self.slope(point) + curved * self.bend(point) * away / 2)

    @lazy
    def lowest(self) -> float:
        """θ at the global minimum."""
        thetas = np.linspace(*self.span, 1001)
        theta = thetas[[self.value(thetas).argmin()]]
        for _ in range(4):
            theta = theta - self.slope(theta) / self.bend(theta)
        return float(theta[0])


FUNCTIONS = {
    "bowl": Function(
        "A bowl",
        "(θ − 1)² + 1",
        lambda t: (t - 1) ** 2 + 1,
        lambda t: 2 * (t - 1),
        lambda t: np.full_like(t, 2.0),
        span=(-2.5, 4.5),
        method="gd",
        start=-2.0,
        alpha=0.15,
    ),
    "valleys": Function(
        "Two valleys",
        "θ⁴/4 − θ² + θ/2 + 2",
        lambda t: t**4 / 4 - t**2 + t / 2 + 2,
        lambda t: t**3 - 2 * t + 0.5,
        lambda t: 3 * t**2 - 2,
        span=(-2.6, 2.5),
        method="gd",
        start=2.3,
        alpha=0.04,
    ),
    "ripples": Function(
        "Ripples",
        "θ²/8 − cos 2θ + 1",
        lambda t: t**2 / 8 - np.cos(2 * t) + 1,
        lambda t: t / 4 + 2 * np.sin(2 * t),
        lambda t: 1 / 4 + 4 * np.cos(2 * t),
        span=(-6.0, 6.0),
        method="newton",
        start=2.05,
        alpha=0.1,
    ),
    "overshoot": Function(
        "Straight sides",
        "√(1 + θ²)",
        lambda t: np.sqrt(1 + t**2),
        lambda t: t / np.sqrt(1 + t**2),
        lambda t: (1 + t**2) ** -1.5,
        span=(-4.5, 4.5),
        method="newton",
        start=1.05,
        alpha=0.5,
    ),
    "cycle": Function(
        "A shoulder",
        "θ⁴/4 − θ² + 2θ + 5",
        lambda t: t**4 / 4 - t**2 + 2 * t + 5,
        lambda t: t**3 - 2 * t + 2,
        lambda t: 3 * t**2 - 2,
        span=(-3.0, 2.2),
        method="newton",
        start=0.0,
        alpha=0.1,
    ),
}
