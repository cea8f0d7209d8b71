"""Coordinates in which a problem has one minimum and is well conditioned."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.design.design import Design
from regression_studio.design.expansion import dense
from regression_studio.design.linalg import nonzero, norms, without_noise
from regression_studio.design.rank import Triangle, with_intercept
from regression_studio.design.scaling import Scaling
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

_WELL_CONDITIONED = 1e3
_ROUNDING_SHARE = 0.01
_HARMLESS_SHIFT = 1e-6


@dataclass(frozen=True, eq=False)
class Workspace:
    """Points w, with β = `to_beta` · w. Dependent terms are left out unless ridge settles them."""

    design: Design
    triangle: Triangle
    whitened: bool
    """w = triangle · β. Otherwise w is β with its terms normalised, which keeps a far point from
    blurring the others."""
    penalty_root: Floats | None = None
    """The penalty λΣθⱼ² is |penalty_root · w|²."""

    @staticmethod
    def of(design: Design, scaling: Scaling | None, ridge: float, logistic: bool) -> "Workspace":
        """`scaling` is needed only with ridge."""
        if ridge and design.term_count > design.intercept:
            assert scaling is not None
            return _with_ridge(design, scaling, ridge)
        triangle = design.independence.triangle
        return Workspace(design, triangle, not logistic or triangle.sensitivity > _WELL_CONDITIONED)

    @lazy
    def to_beta(self) -> Floats:
        if self.whitened:
            return self.triangle.whitening
        return self.triangle.scatter(np.diag(1 / self.triangle.lengths))

    @property
    def is_ill_conditioned(self) -> bool:
        return self.triangle.sensitivity > _WELL_CONDITIONED

    def point(self, beta: Floats) -> Floats:
        """The w that makes the same predictions as β."""
        triangle = self.triangle
        singular = len(triangle.kept) < len(beta)
        kept = self.design.independence.onto_kept @ beta if singular else beta[triangle.kept]
        return triangle.matrix @ kept if self.whitened else triangle.lengths * kept


def _with_ridge(design: Design, scaling: Scaling, ridge: float) -> Workspace:
    """Factorise the terms with the penalty's lines beneath them."""
    from scipy.linalg import qr

    checkpoint("Solving")
    if (dependent := design.rounded_dependents).size:
        sizes = norms(scaling.factor[:, dependent])
        if EPSILON * sizes.max() > _ROUNDING_SHARE * math.sqrt(ridge):
            raise InputError(
                f"“{design.term_names[dependent[sizes.argmax()]]}” depends on other terms, and is "
                "so large that its rounding errors outweigh the ridge penalty. Scale the features, "
                "raise λ, or drop one of the dependent columns."
            )
    first, centred = int(design.intercept), design.reduction.centred
    penalty = math.sqrt(ridge) * dense(scaling.to_theta)[first:, first:]
    units = nonzero(norms(centred[:, :-1]))
    stacked = np.vstack([centred[:, :-1], penalty]) / units
    # Large lines first, with pivoting, keeps the small ones accurate however λ is scaled.
    by_size = np.argsort(-abs(stacked).max(axis=1), kind="stable")
    rotation, upper, kept = qr(stacked[by_size], mode="economic", pivoting=True, check_finite=False)
    rotation = rotation[np.argsort(by_size)]
    target = centred[:, -1] @ rotation[: len(centred)]
    triangle = with_intercept(design.reduction, kept, upper * units[kept], target)
    root = np.pad(rotation[len(centred) :], ((0, 0), (first, 0)))
    return Workspace(design, triangle, whitened=True, penalty_root=root)


class LeastNorm:
    """Among the β that predict alike, finds the one whose θ is shortest."""

    def __init__(self, design: Design, scaling: Scaling) -> None:
        from scipy.linalg import qr

        checkpoint("Finding the least-norm solution")
        self._to_theta = scaling.to_theta
        null_space, noise = design.independence.null_space, design.independence.noise
        moves = without_noise(
            self._to_theta @ null_space, abs(self._to_theta) @ abs(null_space), noise
        )
        self._by_size = np.argsort(-abs(moves).max(axis=1), kind="stable")
        rotation, upper, order = qr(
            moves[self._by_size], mode="economic", pivoting=True, check_finite=False
        )
        count = np.count_nonzero(upper.diagonal())  # rounding can hide a direction's effect on θ
        self._rotation, self._upper = rotation[:, :count], upper[:count, :count]
        self._null_space = null_space[:, order[:count]]
        self._factor = design.reduction.matrix

    def check(self, beta: Floats) -> None:
        """Refuse if the shift is so large that rounding makes it alter the predictions."""
        change, size = (np.linalg.norm(self._factor @ each) for each in (self.shift(beta), beta))
        if not change <= _HARMLESS_SHIFT * size:
            raise InputError(
                "XᵀX is singular, and its terms differ too much in size for the θ of least norm to "
                "be found. Scale the features before taking powers, or use fewer terms."
            )

    def shift(self, beta: Floats) -> Floats:
        """What to add to β, or to each column of an array of them."""
        from scipy.linalg import solve_triangular

        theta = (self._to_theta @ beta)[self._by_size]
        amounts = solve_triangular(self._upper, self._rotation.T @ theta, check_finite=False)
        return -self._null_space @ amounts
