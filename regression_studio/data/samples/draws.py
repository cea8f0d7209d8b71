"""Random numbers that a seed fixes for good."""

from collections.abc import Iterator

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.truth import Truth


class Draws:
    """numpy promises the bits of PCG64 in every release, but not what `Generator` makes of them."""

    def __init__(self, seed: int, count: int) -> None:
        self._bits, self.count = np.random.PCG64(seed), count

    def uniform(self, low: float = 0.0, high: float = 1.0) -> Floats:
        """`count` values, from `low` up to but not including `high`."""
        return low + (high - low) * ((self._bits.random_raw(self.count) >> 11) * 2.0**-53)

    def normal(self, sd: float = 1.0) -> Floats:
        radius = np.sqrt(-2 * np.log1p(-self.uniform()))
        return sd * radius * np.cos(self.uniform(0, 2 * np.pi))

    def spread(self, low: float, high: float) -> Floats:
        """Rising values, one in each equal slice of the range, so that there is no wide gap."""
        return low + (high - low) * (np.arange(self.count) + self.uniform()) / self.count

    def classes(self, scores: Floats) -> Floats:
        """0 or 1, with these log odds of 1."""
        return (2 * self.uniform() < 1 + np.tanh(scores / 2)).astype(float)

    def targets(self, truth: Truth, *features: Floats) -> Floats:
        """Without outliers."""
        scores = truth.score(*features)
        if truth.sd is None:
            return self.classes(scores)
        return scores + self.normal(truth.sd) * truth.widths(*features)

    def mirrored_targets(self, truth: Truth, *features: Floats) -> Iterator[Floats]:
        """Without end, in pairs whose luck is opposite, so that a mean over them settles soon."""
        mean = truth.mean(*features)
        while True:
            if truth.sd is None:
                luck = self.uniform()
                yield from ((luck < mean) * 1.0, (1 - luck <= mean) * 1.0)
                continue
            noise = self.normal(truth.sd) * truth.widths(*features)
            if truth.outliers:
                jumps = np.copysign(self.uniform(*truth.jump), self.uniform(-1, 1))
                noise += jumps * (self.uniform() < truth.outliers)
            yield from (mean + noise, mean - noise)
