"""How the shape of the bowl sets the number of steps that gradient descent needs."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.progress import checkpoint
from regression_studio.scenes.terrain import Terrain

# Singular values keep about 14 digits, and eigenvalues are their squares.
LARGEST_KNOWN = 1e28


@dataclass(frozen=True, eq=False)
class Bowl:
    """The Hessian at the minimum, along each direction in which the cost curves."""

    eigenvalues: Floats
    """Falling."""
    gaps: Floats
    """How much of J(0) - J* lies along each, were the cost quadratic."""
    singular: bool
    valley: tuple[int, int]
    """The two parameters that best show its shape: across its steepest and flattest ways."""

    @staticmethod
    def of(terrain: Terrain) -> "Bowl":
        problem, bottom = terrain.problem, terrain.bottom
        assert bottom is not None
        checkpoint("Measuring the bowl")
        rank = len(bottom) if problem.penalty else problem.rank
        _, stretches, axes = np.linalg.svd(terrain.hessian_root(bottom), full_matrices=False)
        stretches, axes = stretches[:rank], axes[:rank]
        steep, flatness = int(abs(axes[0]).argmax()), abs(axes[-1])
        flat = int(np.where(np.arange(len(bottom)) == steep, -1, flatness).argmax())
        gaps = (stretches * (axes @ bottom)) ** 2 / 2
        return Bowl(stretches**2, gaps, rank < len(bottom), (min(steep, flat), max(steep, flat)))

    @property
    def condition_number(self) -> float:
        """Past `LARGEST_KNOWN` it is only known to be at least that."""
        steepest, flattest = map(float, self.eigenvalues[[0, -1]])
        return (
            math.inf if self.singular else steepest / max(flattest, steepest / 10 / LARGEST_KNOWN)
        )

    def steps_needed(self, alpha: float, allowed_gap: float) -> float:
        """From θ = 0. A step multiplies the gap along each eigenvalue λ by (1 - αλ)²."""
        rates = alpha * self.eigenvalues
        with np.errstate(all="ignore"):
            decays = 2 * np.where(rates < 1, np.log1p(-rates), np.log(rates - 1))
        too_few, enough = 0.5, 10 * LARGEST_KNOWN
        for _ in range(50):
            steps = math.sqrt(too_few * enough)
            if self.gaps @ np.exp(steps * decays) > allowed_gap:
                too_few = steps
            else:
                enough = steps
        return float(math.ceil(enough))
