"""What made-up data were drawn from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from regression_studio.arrays import Floats


@dataclass(frozen=True)
class Recipe:
    shape: str = "line"
    rows: int = 30
    noise: float = 1.0
    """The standard deviation of what is added to y, or to the score that decides the class."""
    outliers: int = 0
    """How many rows are thrown far off the curve, or given the wrong class."""
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Truth:
    """Every function takes the values of the `features`, in order."""

    target: str
    features: tuple[str, ...]
    score: Callable[..., Floats]
    """The mean of the target or, for classes, the log odds of 1."""
    sd: float | None = None
    """Of the normal noise. None for classes."""
    widening: Callable[..., Floats] | None = None
    """A factor on `sd`."""
    outliers: float = 0.0
    """The share of rows that jump up or down, or are given the less likely class."""
    jump: tuple[float, float] = (0.0, 0.0)
    """The least and greatest size of a jump."""
    drawn: Mapping[str, Floats] = field(default_factory=dict)
    """The columns as they were made. It is not the truth of a table in which they differ."""
    recipe: Recipe | None = None
    """Of data made to order. It is what files keep."""

    def mean(self, *features: Floats) -> Floats:
        scores = self.score(*features)
        if self.sd is not None:
            return scores
        return (1 - self.outliers) * (1 + np.tanh(scores / 2)) / 2 + self.outliers * (scores < 0)

    def variance(self, *features: Floats) -> Floats:
        mean, (low, high) = self.mean(*features), self.jump
        if self.sd is None:
            return mean * (1 - mean)
        jumps = self.outliers * (low**2 + low * high + high**2) / 3
        return np.full_like(mean, jumps) + (self.sd * self.widths(*features)) ** 2

    def widths(self, *features: Floats) -> Floats | float:
        return self.widening(*features) if self.widening else 1.0
