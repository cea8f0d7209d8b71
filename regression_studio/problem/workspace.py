"""Coordinates in which a problem has one minimum and is well conditioned."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.design import Design
from regression_studio.design.linalg import nonzero, norms
from regression_studio.design.rank import Triangle, with_intercept
from regression_studio.design.reduction import Reduction
from regression_studio.design.scaling import Scaling
from regression_studio.design.scores import contrasts, for_each_score
from regression_studio.lazy import lazy
from regression_studio.problem.unscaled import check_ridge_outweighs_rounding
from regression_studio.progress import checkpoint

_WELL_CONDITIONED = 1e3


@dataclass(frozen=True, eq=False)
class Workspace:
    """Points w, with β = `to_beta` · w. Dependent terms are left out unless ridge settles them.

    No entry of X is larger than 1 in these coordinates.
    """

    design: Design
    triangle: Triangle
    whitened: bool
    """w = triangle · β. Otherwise w is β with its terms normalised, which keeps a far point from
    blurring the others."""
    penalty_root: Floats | None = None
    """The penalty λΣθⱼ² is |penalty_root · w|²."""

    @staticmethod
    def of(scaling: Scaling, ridge: float, quadratic: bool) -> "Workspace":
        """The scaling itself matters only with ridge."""
        design = scaling.design
        if ridge and design.term_count > design.intercept:
            check_ridge_outweighs_rounding(scaling, ridge)
            penalty = math.sqrt(ridge) * scaling.slopes_from(design.basis)
            triangle, root = with_penalty(design.reduction, penalty)
            return Workspace(design, triangle, True, root)
        triangle = design.independence.triangle
        return Workspace(design, triangle, quadratic or triangle.sensitivity > _WELL_CONDITIONED)

    @lazy
    def to_beta(self) -> Floats:
        if self.whitened:
            return self.triangle.whitening
        return self.triangle.scatter(np.diag(1 / self.triangle.lengths))

    @property
    def is_ill_conditioned(self) -> bool:
        return self.triangle.sensitivity > _WELL_CONDITIONED

    @property
    def is_singular(self) -> bool:
        return len(self.triangle.kept) < self.design.term_count

    def point(self, beta: Floats) -> Floats:
        """The w that makes the same predictions as β."""
        triangle = self.triangle
        kept = (
            self.design.independence.onto_kept @ beta if self.is_singular else beta[triangle.kept]
        )
        return triangle.matrix @ kept if self.whitened else triangle.lengths * kept


@dataclass(frozen=True, eq=False)
class JointWorkspace(Workspace):
    """One score's workspace for each contrast. `penalty_root` is still that of one."""

    score_count: int = 2

    @lazy
    def single(self) -> Workspace:
        return Workspace(self.design, self.triangle, self.whitened, self.penalty_root)

    @lazy
    def to_beta(self) -> Floats:
        return np.kron(contrasts(self.score_count), self.single.to_beta)

    def point(self, beta: Floats) -> Floats:
        points = for_each_score(self.single.point, beta, self.design.term_count)
        return (contrasts(self.score_count).T @ points.reshape(self.score_count, -1)).ravel()


def with_penalty(reduction: Reduction, penalty: Floats) -> tuple[Triangle, Floats]:
    """Factorise the terms with the penalty's rows beneath them; and give those rows, whitened."""
    from scipy.linalg import qr

    checkpoint("Solving")
    first, centred = int(reduction.intercept), reduction.centred
    units = nonzero(norms(centred[:, :-1]))
    stacked = np.vstack([centred[:, :-1], penalty[:, first:]]) / units
    # Large rows first, with pivoting, keeps the small ones accurate however λ is scaled.
    by_size = np.argsort(-abs(stacked).max(axis=1), kind="stable")
    rotation, upper, kept = qr(stacked[by_size], mode="economic", pivoting=True, check_finite=False)
    rotation = rotation[np.argsort(by_size)]
    target = centred[:, -1] @ rotation[: len(centred)]
    triangle = with_intercept(reduction, kept, upper * units[kept], target)
    return triangle, np.pad(rotation[len(centred) :], ((0, 0), (first, 0)))
