"""Logistic regression: h = 1 / (1 + exp(-z)), with loss -y log h - (1 - y) log(1 - h)."""

import math

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.families.family import SUM, Family, Formula, H, Notation, Y

_LOG_LIKELIHOOD = rf"{SUM}\left[{Y}\log {H} + (1-{Y})\log(1-{H})\right]"


def sigmoid(scores: Floats) -> Floats:
    odds = np.exp(-abs(scores))
    return np.where(scores >= 0, 1.0, odds) / (1 + odds)


def entropy(y: Floats, weights: Floats | None, classes: int) -> float | None:
    """Of the classes' shares; None if one has no row."""
    totals = np.bincount(y.astype(np.intp), weights, classes)
    others = (1 - np.eye(classes)) @ totals
    return float(totals @ np.log1p(others / totals) / totals.sum()) if totals.all() else None


class Logistic(Family):
    """Everything is worked out from the smaller of h and 1 - h, so that sure rows keep digits."""

    name, label, purpose = "logistic", "Logistic", "predicts one of two classes"
    predicts_class = True
    greatest_curvature = 0.25
    notation = Notation(
        Formula(
            shown="sigmoid(§)",
            plain="1 / (1 + exp(-(§)))",
            latex=r"\frac{1}{1 + e^{-(§)}}",
            spreadsheet="1/(1+EXP(-(§)))",
            numpy="np.exp(-np.logaddexp(0, -§))  # 1 / (1 + e^-z), which cannot overflow",
        ),
        cost=rf"{{-\frac{{1}}{{m}}}}{_LOG_LIKELIHOOD}",
        log_likelihood=_LOG_LIKELIHOOD,
        numpy_loss="np.logaddexp(0, (1 - 2 * y) * z)",
        numpy_curvature="h(z) * h(-z)",
        curvature="h(1 − h)",
        fitted="Fitted probability",
        distribution="Bernoulli distribution",
        ratio="Odds ratio",
        no_minimum="the classes are separated",
    )

    def mean(self, scores: Floats) -> Floats:
        return sigmoid(scores)

    def loss(self, scores: Floats, y: Floats) -> Floats:
        return np.log1p(np.exp(-abs(scores))) + np.maximum((1 - 2 * y) * scores, 0.0)

    def gradient(self, scores: Floats, y: Floats) -> Floats:
        signs = 1 - 2 * y
        return signs * sigmoid(signs * scores)

    def curvature(self, scores: Floats, y: Floats) -> Floats:
        odds = np.exp(-abs(scores))
        return odds / (1 + odds) ** 2

    def derivatives(
        self, scores: Floats, y: Floats, second: bool
    ) -> tuple[Floats, Floats, Floats | None]:
        signs = y * -2.0
        signs += 1.0
        against = scores * signs
        odds = np.exp(-abs(against))
        loss = np.log1p(odds) + np.maximum(against, 0.0)
        total = 1 + odds
        signs *= np.maximum(odds, against > 0)
        signs /= total
        return loss, signs, np.sqrt(odds) / total if second else None

    def outcomes(self, scores: Floats, sds: Floats) -> Floats:
        return np.zeros_like(scores) + np.array([0.0, 1.0])

    def flat_cost(self, score: float, y: Floats) -> float:
        return math.log1p(math.exp(score)) - (score and score * float(y.mean()))

    def null_cost(self, y: Floats, weights: Floats | None) -> float | None:
        return entropy(y, weights, 2)

    def importance(self, y: Floats) -> Floats:
        errors = y - y.mean()
        return np.abs(errors, out=errors)

    def escapes(self, y: Floats) -> Floats:
        return 2 * y - 1


LOGISTIC = Logistic()
