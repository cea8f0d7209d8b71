"""Least squares: h = z, with loss (h - y)² / 2."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.families.family import SUM, Family, Formula, H, Notation, Y


class Linear(Family):
    name, label, purpose = "linear", "Linear", "predicts a number"
    quadratic = least_squares = True
    known_dispersion = discrete = False
    greatest_curvature: float | None = 1.0
    notation = Notation(
        Formula(),
        cost=rf"\frac{{1}}{{2m}}{SUM}\left({H} - {Y}\right)^2",
        numpy_loss="(z - y) ** 2 / 2",
        numpy_curvature="np.ones_like(z)",
        curvature="1",
        errors=r"X\theta - y",
        residual="Residual",
        distribution="Normal distribution",
    )

    def mean(self, scores: Floats) -> Floats:
        return scores

    def loss(self, scores: Floats, y: Floats) -> Floats:
        return (scores - y) ** 2 / 2

    def curvature(self, scores: Floats, y: Floats) -> Floats:
        return np.ones_like(scores)

    def log_likelihoods(self, scores: Floats, y: Floats, sds: Floats) -> Floats:
        return -(((y - scores) / sds) ** 2) / 2 - np.log(sds * (2 * np.pi) ** 0.5)

    def outcomes(self, scores: Floats, sds: Floats) -> Floats:
        return scores + sds * np.linspace(-3.2, 3.2, 41)

    def residuals(self, scores: Floats, y: Floats) -> Floats:
        return y - scores

    def score_size(self, y: Floats) -> float:
        return float(np.linalg.norm(y)) / len(y) ** 0.5

    def with_known_errors(self) -> "Linear":
        return MEASURED


class Measured(Linear):
    """Each y comes with its own standard deviation, so the noise level is not estimated."""

    known_dispersion = True


LINEAR, MEASURED = Linear(), Measured()
