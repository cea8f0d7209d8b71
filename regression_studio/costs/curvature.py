"""How sharply a cost curves, which sets the step sizes that work."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.costs.penalty import Penalty
from regression_studio.design.linalg import norms
from regression_studio.design.scaling import Scaling
from regression_studio.families.family import Family
from regression_studio.lazy import lazy

_LARGEST_DIRECT = 300


@dataclass(frozen=True, eq=False)
class Curvature:
    """Facts about the Hessian with every row at the family's greatest curvature.

    A family that has no such bound gets the greater of what it has at θ = 0 and where it
    predicts the largest y.
    """

    scaling: Scaling
    family: Family
    penalty: Penalty

    @property
    def row_count(self) -> int:
        return len(self.scaling.design.data)

    @property
    def _total(self) -> float:
        return self.scaling.design.data.total_weight

    @lazy
    def _weight(self) -> float:
        family, data = self.family, self.scaling.design.data
        if family.greatest_curvature is not None:
            return family.greatest_curvature
        at_zero = family.curvature(np.zeros(len(data)) + data.rows.offset(), data.y)
        typical = family.curvature(np.full(1, family.first_score(float(data.y.max()))), data.y)
        return max(float(at_zero.max()), float(typical.max()))

    @property
    def steepest(self) -> float:
        """L, the largest eigenvalue; infinite if the terms are too large to square."""
        return self._extremes[1]

    @property
    def flattest(self) -> float:
        """A lower bound on the curvature, for every θ and direction."""
        return self._extremes[0] if self.family.quadratic else 0.0

    @lazy
    def _extremes(self) -> tuple[float, float]:
        if not 1e-150 < self.largest_term < 1e150:
            return 0.0, math.inf
        factor = self.scaling.factor * math.sqrt(self._weight / self._total)
        size = factor.shape[1]
        ridge = self.penalty.weights(self.scaling.design.terms) / self._total
        if size <= _LARGEST_DIRECT:
            eigenvalues = np.linalg.eigvalsh(factor.T @ factor + np.diag(ridge))
            return max(float(eigenvalues[0]), 0.0), float(eigenvalues[-1])
        from scipy.sparse.linalg import LinearOperator, eigsh

        hessian = LinearOperator((size, size), lambda v: (factor @ v) @ factor + ridge * v, float)
        start = np.random.default_rng(0).normal(size=size)
        return 0.0, float(eigsh(hessian, 1, v0=start, tol=1e-6, return_eigenvectors=False)[0])

    @lazy
    def largest_term(self) -> float:
        """The root mean square of X's largest column."""
        with np.errstate(all="ignore"):
            return float(norms(self.scaling.factor).max()) / math.sqrt(self._total)

    @lazy
    def steepest_row(self) -> float:
        """The largest curvature of one row's own cost, among rows spread over the table."""
        data = self.scaling.design.data
        some = data.rows.evenly(2000)
        sample = data.weighted(self.scaling.matrix(data.rows, some), some)
        return self._weight * (len(data) / self._total) * float((sample**2).sum(axis=1).max())

    @lazy
    def score_size(self) -> float:
        """About how large θᵀx must become."""
        return self.family.score_size(self.scaling.design.data.y)
