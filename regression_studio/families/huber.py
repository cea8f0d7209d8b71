"""Huber regression: with r = z - y, the loss is r² / 2 within δ, and δ(|r| - δ / 2) beyond."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.families.family import SUM, Family, Formula, H, Notation, Y

_EFFICIENT = 1.345  # on normal errors, 95% as efficient as least squares
_NORMAL_MEDIAN = 0.6745
# Beyond δ the loss is straight. A trace of curvature there keeps Newton's step defined.
_TRACE = 1e-8


@dataclass(frozen=True)
class Huber(Family):
    delta: float | None = None

    name, label, purpose = "huber", "Huber", "predicts a number despite outliers"
    in_prose = "Huber"
    known_dispersion = False
    has_likelihood = False
    canonical = False
    takes_delta = True
    greatest_curvature = 1.0
    notation = Notation(
        Formula(),
        cost=rf"\frac{{1}}{{m}}{SUM}\rho_\delta\left({H} - {Y}\right)",
        about_cost="ρ(r) is r² / 2 within δ, and δ(|r| − δ / 2) beyond. ψ clips r to ±δ.",
        numpy_loss="((z - y) ** 2 - np.maximum(abs(z - y) - delta, 0) ** 2) / 2",
        numpy_curvature="np.where(abs(z - y) <= delta, 1, 1e-8 * delta / (abs(z - y) + delta))",
        numpy_errors="np.clip(z - y, -delta, delta)",
        curvature="1 within δ and 0 beyond",
        errors=r"\psi(X\theta - y)",
        row_error=rf"\psi\left({H} - {Y}\right)",
        residual="Residual",
    )

    def mean(self, scores: Floats) -> Floats:
        return scores

    def loss(self, scores: Floats, y: Floats) -> Floats:
        return self.derivatives(scores, y, False)[0]

    def gradient(self, scores: Floats, y: Floats) -> Floats:
        return (scores - y).clip(-self._delta, self._delta)

    def curvature(self, scores: Floats, y: Floats) -> Floats:
        return self._curvature(scores - y)

    def derivatives(
        self, scores: Floats, y: Floats, second: bool
    ) -> tuple[Floats, Floats, Floats | None]:
        errors = scores - y
        clipped = errors.clip(-self._delta, self._delta)
        roots = np.sqrt(self._curvature(errors)) if second else None
        errors -= clipped / 2
        errors *= clipped
        return errors, clipped, roots

    def _curvature(self, errors: Floats) -> Floats:
        sizes = abs(errors)
        return np.maximum(
            _TRACE * self._delta / np.maximum(sizes, self._delta), sizes <= self._delta
        )

    def row_weights(self, scores: Floats, y: Floats) -> Floats:
        return self._delta / np.maximum(abs(scores - y), self._delta)

    def residuals(self, scores: Floats, y: Floats) -> Floats:
        return y - scores

    def score_size(self, y: Floats) -> float:
        return float(np.linalg.norm(y)) / len(y) ** 0.5

    def with_delta(self, delta: float) -> "Huber":
        return Huber(delta)

    def delta_for(self, typical_residual: float) -> float:
        return _EFFICIENT * typical_residual / _NORMAL_MEDIAN

    def error_scale(self, scores: Floats, y: Floats, weights: Floats, rank: int) -> float:
        """Huber's own estimate, as MASS::rlm reports it."""
        inside, count = abs(scores - y) <= self._delta, len(y)
        share, squares = inside.mean(), weights @ self.gradient(scores, y) ** 2 / (count - rank)
        correction = 1 + rank * inside.var(ddof=1) / (count * share**2)
        return float(np.sqrt(squares) * correction / share)

    @property
    def _delta(self) -> float:
        assert self.delta is not None
        return self.delta


HUBER = Huber()
