"""What is added to a cost to keep θ small."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.costs.cost import RowCost
from regression_studio.design.terms import Terms
from regression_studio.lazy import lazy


@dataclass(frozen=True)
class Penalty:
    """(λ Σθⱼ² / 2 + λ₁ Σ|θⱼ|) / m: ridge with λ as `l2`, and the lasso with λ₁ as `l1`.

    The intercept goes free. It is false when it is 0.
    """

    l2: float = 0.0
    l1: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.l2 or self.l1)

    @property
    def name(self) -> str:
        return "Ridge" if not self.l1 else "The elastic net" if self.l2 else "The lasso"

    def weights(self, terms: Terms, scores: int = 1) -> Floats:
        """λ for each θ."""
        return np.array([self.l2 if term else 0.0 for term in terms] * scores)

    def l1_weights(self, terms: Terms, scores: int = 1) -> Floats:
        return np.array([self.l1 if term else 0.0 for term in terms] * scores)

    def total(self, theta: Floats, terms: Terms) -> float:
        """m times what it adds to J."""
        slopes = theta.reshape(-1, len(terms))[:, terms.intercept :].ravel()
        squares = self.l2 * float(slopes @ slopes) / 2 if self.l2 else 0.0
        return squares + (self.l1 * float(abs(slopes).sum()) if self.l1 else 0.0)

    def added_to(
        self, cost: RowCost, terms: Terms, total_weight: float, scores: int = 1
    ) -> RowCost:
        """`cost` is of θ, over the training rows, whose weights total m, or a sample of them."""
        if not self:
            return cost
        l1 = self.l1_weights(terms, scores) / total_weight if self.l1 else None
        return Penalised(cost, np.sqrt(self.weights(terms, scores) / total_weight), l1)

    def latex(self, rows: str) -> list[str]:
        """Its terms, over m for a cost or over nothing for a log likelihood."""
        total = r"\sum_{j=1}^{n}"
        ridge = rf"\frac{{\lambda}}{{2{rows}}}{total}\theta_j^2"
        lasso = rf"\frac{{\lambda_1}}{{{rows}}}" if rows else r"\lambda_1"
        return [ridge] * bool(self.l2) + [rf"{lasso}{total}|\theta_j|"] * bool(self.l1)

    def latex_gradient(self, terms: Terms) -> str:
        """What follows the other terms of ∇J."""
        return rf" + \frac{{\lambda}}{{m}}{self.mask(terms)}\theta" if self.l2 else ""

    def latex_added(self, gram: str, terms: Terms) -> str:
        """A matrix such as XᵀX, with the penalty's curvature."""
        return rf"({gram} + \lambda {self.mask(terms)})" if self.l2 else gram

    def mask(self, terms: Terms) -> str:
        return "D" if terms.intercept else "I"

    def about_mask(self, terms: Terms) -> str:
        if not (self.l2 and terms.intercept):
            return ""
        return "D is the identity with its first 1 made 0, since θ₀ is not penalised."


class Penalised:
    """A cost plus |Pθ|² / 2 + Σ l1ⱼ|θⱼ|. `root` is the matrix P, or a vector for its diagonal.

    The L1 part has no derivative at 0, so it is in the value alone: methods take it by its prox.
    """

    def __init__(self, cost: RowCost, root: Floats, l1: Floats | None = None) -> None:
        self.row_count = cost.row_count
        self._cost, self._root, self._l1 = cost, root, l1
        self._squares = root**2 if root.ndim == 1 else None

    def value(self, theta: Floats) -> float:
        return self._cost.value(theta) + self._own(theta)[0]

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        (value, gradient), (penalty, slope) = self._cost.evaluate(theta), self._own(theta)
        return value + penalty, gradient + slope

    def hessian(self, theta: Floats) -> Floats:
        hessian = self._cost.hessian(theta)
        return hessian + self._hessian if self._root.any() else hessian

    def batch_gradient(self, theta: Floats, positions: Ints) -> Floats:
        return self._cost.batch_gradient(theta, positions) + self._own(theta)[1]

    def _own(self, theta: Floats) -> tuple[float, Floats]:
        if self._squares is not None:
            gradient = self._squares * theta
            value = float(gradient.dot(theta)) / 2
        else:
            sizes = self._root.dot(theta)
            value, gradient = float(sizes.dot(sizes)) / 2, sizes.dot(self._root)
        return value if self._l1 is None else value + float(self._l1 @ abs(theta)), gradient

    @lazy
    def _hessian(self) -> Floats:
        root = self._root
        return np.diag(root**2) if root.ndim == 1 else root.T @ root
