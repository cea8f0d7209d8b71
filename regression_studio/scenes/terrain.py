"""J over θ, quick enough to draw: at a point, along a line or over a plane."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import RowCost
from regression_studio.design.linalg import triangular_factor
from regression_studio.design.rows import ALL, Observations
from regression_studio.equations.curve import Curve, columns_of
from regression_studio.lazy import lazy
from regression_studio.problem.equation import EquationProblem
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
        if best and self.problem.penalty.l1:  # only there is a dropped θ exactly 0
            return best.theta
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
        sizes = np.bincount(data.y.astype(np.intp))
        counts = np.maximum(np.round(SAMPLE_ROWS * sizes / len(data)), 1).astype(int)
        counts[counts.argmax()] += SAMPLE_ROWS - counts.sum()
        for label, count in reversed(list(enumerate(counts))):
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
        weights = problem.penalty.weights(problem.design.terms, problem.family.score_count)
        return np.sqrt(weights / problem.total_weight)

    def moves(self, directions: Floats) -> Floats:
        """What each direction adds to the sample's scores: [class, if several, direction, row]."""
        if (count := self.problem.family.score_count) > 1:
            directions = directions.reshape(len(directions), count, -1).swapaxes(0, 1)
        return directions @ self.sample_terms.T

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        """J(θ) and its gradient."""
        if self.problem.optimum and theta is self.bottom and not self.problem.penalty.l1:
            return self.problem.optimum.cost, np.zeros_like(theta)
        with np.errstate(all="ignore"):
            value, gradient = self._cost.evaluate(theta)
            shift, tilt = self.correction
            return value + shift + float(tilt @ theta), gradient + tilt

    def hessian_root(self, theta: Floats, directions: Floats | None = None) -> Floats:
        """R, where RᵀR is the Hessian: over all of θ, or along each row of `directions`.

        Its singular values stay accurate where the Hessian's eigenvalues are lost to rounding.
        """
        problem = self.problem
        if problem.family.quadratic:
            terms = problem.scaling.factor
            root = terms if directions is None else terms @ directions.T
            root = root / math.sqrt(problem.total_weight)
        elif isinstance(problem, EquationProblem):  # as Gauss and Newton take it to be
            root = problem.cost_on(self.sample).linearised(theta)[:, :-1]
            root = root if directions is None else root @ directions.T
        elif problem.family.score_count > 1:
            root = self._joint_root(theta, np.eye(len(theta)) if directions is None else directions)
        else:
            sample, terms = self.sample, self.sample_terms
            root = terms if directions is None else terms @ directions.T
            weights = problem.family.curvature(terms @ theta + sample.rows.offset(), sample.y)
            root = sample.weighted(root * np.sqrt(weights / sample.total_weight)[:, None], ALL)
        if not problem.penalty.l2:
            return root
        ridge = self.ridge_root
        return np.vstack([root, np.diag(ridge) if directions is None else (directions * ridge).T])

    def _joint_root(self, theta: Floats, directions: Floats) -> Floats:
        """A row's curvature is the variance, under its probabilities, of how its scores move."""
        sample, moves = self.sample, self.moves(directions)
        shares = self.problem.family.mean(self.moves(theta[None]))
        weights = (1.0 if sample.weights is None else sample.weights) / sample.total_weight
        root = np.sqrt(shares * weights) * (moves - (shares * moves).sum(axis=0))
        return root.swapaxes(1, 2).reshape(-1, len(directions))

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
    def correction(self) -> tuple[float, Floats]:
        """The shift and the tilt."""
        best, bottom = self.problem.optimum, self.bottom
        if not self.is_sampled or best is None or bottom is None:
            return 0.0, np.zeros(self.problem.parameter_count)
        value, gradient = self._cost.evaluate(bottom)
        if self.problem.penalty.l1:  # the gradient, which leaves the lasso out, is not 0 there
            gradient = gradient - self.problem.cost.evaluate(bottom)[1]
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
        problem = self.terrain.problem
        if isinstance(problem, EquationProblem):
            return self._curve_rises(problem.curve, offsets)
        if problem.l1 is None:
            return self._smooth_rises(offsets)
        moved = np.flatnonzero(self.directions.any(axis=0))
        sizes = abs(self.origin[moved] + offsets @ self.directions[:, moved]) - abs(
            self.origin[moved]
        )
        return self._smooth_rises(offsets) + sizes @ problem.l1[moved]

    def _curve_rises(self, curve: Curve, offsets: Floats) -> Floats:
        """Infinite where the curve has no value."""
        terrain, moves = self.terrain, np.vstack([0 * self.origin, offsets @ self.directions])
        sample, costs = terrain.sample, np.empty(len(moves))
        columns, count = columns_of(curve, sample.rows, ALL), max(1, _SCORES_AT_ONCE // len(sample))
        with np.errstate(all="ignore"):
            for start in range(0, len(moves), count):
                checkpoint("Mapping the cost")
                values = curve.values(self.origin + moves[start : start + count], columns)
                costs[start : start + count] = sample.mean((values - sample.y) ** 2) / 2
            rises = costs[1:] - costs[0] + moves[1:] @ terrain.correction[1]
        return np.where(np.isnan(rises), np.inf, rises)

    def _smooth_rises(self, offsets: Floats) -> Floats:
        family, y = self.terrain.problem.family, self.terrain.sample.y
        with np.errstate(all="ignore"):
            if family.quadratic:
                return offsets @ self.slope + _half_squares(offsets @ self.root.T)
            scores, moves = self._scores
            mean, count = self.terrain.sample.mean, max(1, _SCORES_AT_ONCE // scores.size)
            losses = np.empty(len(offsets))
            for start in range(0, len(offsets), count):
                checkpoint("Mapping the cost")
                part = slice(start, start + count)
                losses[part] = mean(family.loss(scores + offsets[part] @ moves, y))
            slope = self._along(family.gradient(scores, y))[0]
            tangent = mean(family.loss(scores, y)) + offsets @ slope
            excess = losses - tangent + _half_squares(offsets @ self._ridge_root.T)
            return offsets @ self.slope + excess

    def slopes(self, offsets: Floats) -> Floats:
        """The gradient in the offsets, at each of a few."""
        family, y = self.terrain.problem.family, self.terrain.sample.y
        if not family.has_terms:
            thetas = self.origin + np.vstack([0 * offsets[:1], offsets]) @ self.directions
            gradients = np.array([self.terrain.evaluate(theta)[1] for theta in thetas])
            return self.slope + (gradients[1:] - gradients[0]) @ self.directions.T
        with np.errstate(all="ignore"):
            if family.quadratic:
                return self.slope + offsets @ self.root.T @ self.root
            scores, moves = self._scores
            errors = family.gradient(scores + offsets @ moves, y) - family.gradient(scores, y)
            change = self._along(errors)
            return self.slope + change + offsets @ self._ridge_root.T @ self._ridge_root

    def _along(self, errors: Floats) -> Floats:
        """From the rows' gradients at some points, J's slope along each direction at each."""
        means = self.terrain.sample.mean(errors[..., None, :] * self._scores[1][..., None, :, :])
        return means.reshape(-1, *means.shape[-2:]).sum(axis=0)

    @lazy
    def _scores(self) -> tuple[Floats, Floats]:
        """Each row's θᵀx at the origin, and how it changes along each direction."""
        terrain = self.terrain
        scores = terrain.moves(self.origin[None]) + terrain.sample.rows.offset()
        return scores, terrain.moves(self.directions)

    @lazy
    def _ridge_root(self) -> Floats:
        return triangular_factor((self.directions * self.terrain.ridge_root).T)


def _half_squares(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows) / 2
