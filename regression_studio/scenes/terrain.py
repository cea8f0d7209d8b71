"""J over θ, quick enough to draw: at a point, along a line or over a plane."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import RowCost
from regression_studio.design.linalg import triangular_factor
from regression_studio.design.rows import Observations
from regression_studio.lazy import lazy
from regression_studio.problem.problem import Problem
from regression_studio.progress import checkpoint

SAMPLE_ROWS = 2000
_SAMPLE_SEED = 0
_SCORES_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Terrain:
    """Exact, except for a large table whose rows cannot be reduced.

    That is estimated from a seeded sample, and then shifted and tilted so that its minimum is the
    whole table's. Otherwise every path would seem to end beside the bottom of the bowl.
    """

    problem: Problem

    @property
    def is_sampled(self) -> bool:
        return not self.problem.family.quadratic and self.problem.row_count > SAMPLE_ROWS

    @lazy
    def bottom(self) -> Floats | None:
        """θ at the minimum, if there is one."""
        best = self.problem.optimum
        return None if best is None else self.problem.scaling.theta(best.estimate)

    @lazy
    def sample(self) -> Observations:
        data = self.problem.design.data
        if not self.is_sampled:
            return data
        random = np.random.default_rng(_SAMPLE_SEED)
        if not self.problem.family.predicts_class:
            return data.subset(np.sort(random.choice(len(data), SAMPLE_ROWS, replace=False)))
        # Each class keeps its share, and a rare one at least a row, or J would have no walls.
        chosen = []
        positives = min(max(round(SAMPLE_ROWS * float(data.y.mean())), 1), SAMPLE_ROWS - 1)
        for label, count in ((1, positives), (0, SAMPLE_ROWS - positives)):
            members = np.flatnonzero(data.y == label)
            chosen.append(random.choice(members, min(count, len(members)), replace=False))
        return data.subset(np.sort(np.concatenate(chosen)))

    @lazy
    def sample_terms(self) -> Floats:
        """X for the sample, of shape (rows, terms)."""
        return self.problem.scaling.matrix(self.sample.rows)

    @lazy
    def ridge_root(self) -> Floats:
        """The penalty is half the sum of the squares of this times θ."""
        problem = self.problem
        return np.sqrt(problem.penalty.weights(problem.design.terms) / problem.row_count)

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        """J(θ) and its gradient."""
        if self.problem.optimum is not None and theta is self.bottom:
            return self.problem.optimum.cost, np.zeros_like(theta)
        with np.errstate(all="ignore"):
            value, gradient = self._cost.evaluate(theta)
            shift, tilt = self._correction
            return value + shift + float(tilt @ theta), gradient + tilt

    def hessian_root(self, theta: Floats, directions: Floats | None = None) -> Floats:
        """R, where RᵀR is the Hessian: over all of θ, or along each row of `directions`.

        Its singular values stay accurate where the Hessian's eigenvalues are lost to rounding.
        """
        problem = self.problem
        terms = problem.scaling.factor if problem.family.quadratic else self.sample_terms
        root = terms if directions is None else terms @ directions.T
        if problem.family.quadratic:
            root = root / math.sqrt(problem.row_count)
        else:
            weights = problem.family.curvature(terms @ theta, self.sample.y)
            root = root * np.sqrt(weights / len(weights))[:, None]
        if not problem.penalty:
            return root
        ridge = self.ridge_root
        return np.vstack([root, np.diag(ridge) if directions is None else (directions * ridge).T])

    def section(self, origin: Floats, directions: Floats) -> "Section":
        value, gradient = self.evaluate(origin)
        return Section(self, origin, directions, value, directions @ gradient)

    def section_along(self, origin: Floats, parameters: tuple[int, ...]) -> "Section":
        """With only these parameters free."""
        directions = np.zeros((len(parameters), len(origin)))
        directions[range(len(parameters)), parameters] = 1.0
        return self.section(origin, directions)

    @lazy
    def _cost(self) -> RowCost:
        problem = self.problem
        return problem.cost_on(self.sample) if self.is_sampled else problem.cost

    @lazy
    def _correction(self) -> tuple[float, Floats]:
        best, bottom = self.problem.optimum, self.bottom
        if not self.is_sampled or best is None or bottom is None:
            return 0.0, np.zeros(self.problem.parameter_count)
        value, gradient = self._cost.evaluate(bottom)
        return best.cost - value + float(gradient @ bottom), -gradient


@dataclass(frozen=True, eq=False)
class Section:
    """J at θ = `origin` + offset · `directions`, for offsets of shape (count, directions).

    It is J's tangent at the origin plus its rise away from that, which costs nothing per term and,
    for a quadratic cost, nothing per row.
    """

    terrain: Terrain
    origin: Floats
    directions: Floats
    value: float
    slope: Floats

    @lazy
    def root(self) -> Floats:
        """R, where RᵀR is the Hessian in the offsets at the origin."""
        return triangular_factor(self.terrain.hessian_root(self.origin, self.directions))

    def values(self, offsets: Floats) -> Floats:
        return self.value + self.rises(offsets)

    def rises(self, offsets: Floats) -> Floats:
        """How far J is above its value at the origin."""
        family, y = self.terrain.problem.family, self.terrain.sample.y
        with np.errstate(all="ignore"):
            if family.quadratic:
                return offsets @ self.slope + _half_squares(offsets @ self.root.T)
            scores, moves = self._scores
            count = max(1, _SCORES_AT_ONCE // len(scores))
            losses = np.empty(len(offsets))
            for start in range(0, len(offsets), count):
                checkpoint("Mapping the cost")
                part = slice(start, start + count)
                losses[part] = family.loss(scores + offsets[part] @ moves, y).mean(axis=1)
            tangent = family.loss(scores, y).mean() + offsets @ moves @ family.gradient(
                scores, y
            ) / len(y)
            excess = losses - tangent + _half_squares(offsets @ self._ridge_root.T)
            return offsets @ self.slope + excess

    def slopes(self, offsets: Floats) -> Floats:
        """The gradient in the offsets, at each of a few."""
        family, y = self.terrain.problem.family, self.terrain.sample.y
        with np.errstate(all="ignore"):
            if family.quadratic:
                return self.slope + offsets @ self.root.T @ self.root
            scores, moves = self._scores
            change = (
                (family.gradient(scores + offsets @ moves, y) - family.gradient(scores, y))
                @ moves.T
                / len(scores)
            )
            return self.slope + change + offsets @ self._ridge_root.T @ self._ridge_root

    @lazy
    def _scores(self) -> tuple[Floats, Floats]:
        """Each row's θᵀx at the origin, and how it changes along each direction."""
        terms = self.terrain.sample_terms
        return terms @ self.origin, self.directions @ terms.T

    @lazy
    def _ridge_root(self) -> Floats:
        return triangular_factor((self.directions * self.terrain.ridge_root).T)


def _half_squares(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows) / 2
