"""Poisson regression: h = exp(z), with loss y log(y / h) - y + h."""

import math

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.families.family import SUM, Family, Formula, H, Notation, Y

_OUTCOMES = 40


class Poisson(Family):
    name, label, purpose = "poisson", "Poisson", "predicts a count or a rate"
    in_prose = "Poisson"
    notation = Notation(
        Formula("exp(§)", "exp(§)", "e^{§}", "EXP(§)", "np.exp(§)"),
        cost=rf"\frac{{1}}{{m}}{SUM}\left[{Y}\log\frac{{{Y}}}{{{H}}} - {Y} + {H}\right]",
        numpy_loss="y * (np.log(np.where(y > 0, y, 1)) - z) - y + h(z)",
        numpy_curvature="h(z)",
        curvature="h",
        fitted="Fitted count",
        distribution="Poisson distribution",
        ratio="Rate ratio",
        no_minimum="some rows with no events can be given a rate ever nearer 0",
    )

    def mean(self, scores: Floats) -> Floats:
        return np.exp(scores)

    def loss(self, scores: Floats, y: Floats) -> Floats:
        # From log(h / y), so that large counts do not cancel.
        zeros = (y == 0).astype(float)
        counts = y + zeros
        excess = scores - np.log(counts)
        losses = np.expm1(excess)
        excess *= 1 - zeros
        losses -= excess
        losses *= counts
        losses += zeros
        return losses

    def curvature(self, scores: Floats, y: Floats) -> Floats:
        return np.exp(scores)

    def derivatives(
        self, scores: Floats, y: Floats, second: bool
    ) -> tuple[Floats, Floats, Floats | None]:
        rates = np.exp(scores)
        return self.loss(scores, y), rates - y, np.sqrt(rates) if second else None

    def saturated_log_likelihoods(self, y: Floats) -> Floats:
        from scipy.special import gammaln, xlogy

        return xlogy(y, y) - y - gammaln(y + 1)

    def outcomes(self, scores: Floats, sds: Floats) -> Floats:
        """Every likely count or, where they are many, evenly spaced ones."""
        rates = np.exp(scores)
        reach = 4 * np.sqrt(rates) + 2
        least = np.floor(rates - reach).clip(0)
        return least + np.ceil((rates + reach - least) / _OUTCOMES) * np.arange(_OUTCOMES + 1)

    def first_score(self, mean: float) -> float:
        return math.log(mean) if mean else 0.0

    def score_size(self, y: Floats) -> float:
        return 1 + abs(self.first_score(float(y.mean())))

    def null_cost(self, y: Floats, weights: Floats | None) -> float | None:
        score = self.first_score(float(np.average(y, weights=weights)))
        if weights is None:
            return self.flat_cost(score, y)
        return float(np.average(self.loss(np.array([score]), y), weights=weights))

    def importance(self, y: Floats) -> Floats:
        return y + y.mean()

    def escapes(self, y: Floats) -> Floats:
        return -1.0 * (y == 0)

    def refusal(self, target: str, y: Floats) -> str | None:
        if y.min() < 0:
            return (
                f"A Poisson model needs counts, but “{target}” is as low as {y.min():g}. "
                "Use the linear model, or leave those rows out."
            )
        return None if y.any() else f"“{target}” is 0 in every row, so there is no rate to fit."


POISSON = Poisson()
