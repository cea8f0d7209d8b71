"""What is added to a cost to keep θ small."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.costs.cost import RowCost
from regression_studio.design.terms import Terms
from regression_studio.lazy import lazy


@dataclass(frozen=True)
class Penalty:
    """Ridge: λ Σθⱼ² / 2m, with λ as `l2`. The intercept goes free. It is false when it is 0."""

    l2: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.l2)

    def weights(self, terms: Terms) -> Floats:
        """λ for each θ."""
        return np.array([self.l2 if term else 0.0 for term in terms])

    def total(self, theta: Floats, terms: Terms) -> float:
        """m times what it adds to J."""
        return float(self.weights(terms) @ theta**2) / 2 if self else 0.0

    def added_to(self, cost: RowCost, terms: Terms, row_count: int) -> RowCost:
        """`cost` is of θ, over the m = `row_count` training rows or a sample of them."""
        return Penalised(cost, np.sqrt(self.weights(terms) / row_count)) if self else cost

    def latex(self, divisor: str) -> str:
        """The penalty itself, over 2m for a cost or over 2 for a log likelihood."""
        return rf"\frac{{\lambda}}{{{divisor}}}\sum_{{j=1}}^{{n}}\theta_j^2"

    def latex_gradient(self, terms: Terms) -> str:
        """What follows the other terms of ∇J."""
        return rf" + \frac{{\lambda}}{{m}}{self.mask(terms)}\theta" if self else ""

    def latex_added(self, gram: str, terms: Terms) -> str:
        """A matrix such as XᵀX, with the penalty's curvature."""
        return rf"({gram} + \lambda {self.mask(terms)})" if self else gram

    def mask(self, terms: Terms) -> str:
        return "D" if terms.intercept else "I"

    def about_mask(self, terms: Terms) -> str:
        if not (self and terms.intercept):
            return ""
        return "D is the identity with its first 1 made 0, since θ₀ is not penalised."


class Penalised:
    """A cost plus |Pθ|² / 2. `root` is the matrix P, or a vector for its diagonal."""

    def __init__(self, cost: RowCost, root: Floats) -> None:
        self.row_count = cost.row_count
        self._cost, self._root = cost, root

    def value(self, theta: Floats) -> float:
        return self._cost.value(theta) + self._own(theta)[0]

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        (value, gradient), (penalty, slope) = self._cost.evaluate(theta), self._own(theta)
        return value + penalty, gradient + slope

    def hessian(self, theta: Floats) -> Floats:
        return self._cost.hessian(theta) + self._hessian

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        return self._cost.batch_gradient(theta, positions) + self._own(theta)[1]

    def _own(self, theta: Floats) -> tuple[float, Floats]:
        root = self._root
        sizes = root * theta if root.ndim == 1 else root.dot(theta)
        return float(sizes.dot(sizes)) / 2, root * sizes if root.ndim == 1 else sizes.dot(root)

    @lazy
    def _hessian(self) -> Floats:
        root = self._root
        return np.diag(root**2) if root.ndim == 1 else root.T @ root
