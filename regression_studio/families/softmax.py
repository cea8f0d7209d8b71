"""Softmax regression: a score for each class, h = exp(z) / Σ exp(z), and loss -log h[y]."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.families.family import SUM, Family, Formula, Notation, Y
from regression_studio.families.logistic import entropy

_LOG_LIKELIHOOD = rf"{SUM}\log h_\theta(x^{{(i)}})_{{{Y}}}"


@dataclass(frozen=True)
class Softmax(Family):
    """Scores have a row for each class, and y is a class's place among them.

    A sure row's loss and gradient come from the other classes' small shares, and so keep digits.
    """

    score_names: tuple[str, ...] = ()

    name, label, purpose = "softmax", "Softmax", "predicts one of several classes"
    predicts_class = True
    scores_each_class = True
    greatest_curvature = 0.5
    notation = Notation(
        Formula(
            shown="softmax(§)",
            plain="softmax(§)",
            latex=r"\operatorname{softmax}\left(\begin{array}{l}§\end{array}\right)",
            numpy="np.exp(§ - np.logaddexp.reduce(§, axis=1, keepdims=True))",
        ),
        cost=rf"{{-\frac{{1}}{{m}}}}{_LOG_LIKELIHOOD}",
        about_cost="Each row costs −log of the probability that h gives to its own class.",
        log_likelihood=_LOG_LIKELIHOOD,
        numpy_loss="np.logaddexp.reduce(z, axis=1) - (z * y).sum(axis=1)",
        numpy_curvature="h(z)[:, :, None] * (np.eye(K) - h(z)[:, None, :])",
        curvature="hₖ(1 − hₖ) within class k, and −hₖhₗ between k and l,",
        fitted="Probability of the row’s own class",
        ratio="Odds ratio",
        no_minimum="a class can be split off",
    )

    def with_classes(self, classes: tuple[str, ...]) -> "Softmax":
        return Softmax(classes)

    def mean(self, scores: Floats) -> Floats:
        odds = np.exp(scores - scores.max(axis=0))
        return odds / odds.sum(axis=0)

    def loss(self, scores: Floats, y: Floats) -> Floats:
        return self.shares(scores.copy(), y)[0]

    def gradient(self, scores: Floats, y: Floats) -> Floats:
        return self.shares(scores.copy(), y)[1]

    def curvature(self, scores: Floats, y: Floats) -> Floats:
        """The diagonal of each row's own Hessian, diag(h) - hhᵀ."""
        sizes = abs(self.gradient(scores, y))
        return sizes * (1 - sizes)

    def shares(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        """The loss, and the gradient h - y, which is written over `scores`."""
        scores = np.ascontiguousarray(scores)
        cells, own = scores.reshape(-1), own_cells(scores, y)
        scores -= scores.max(axis=0)
        behind = cells[own]
        np.exp(scores, out=scores)
        odds = cells[own]
        cells[own] = 0.0
        others = scores.sum(axis=0)
        cells[own] = -others
        scores /= odds + others
        return np.log1p(others + (odds - 1)) - behind, scores

    def residuals(self, scores: Floats, y: Floats) -> Floats:
        return np.sqrt(2 * self.loss(scores, y))

    def flat_cost(self, score: float, y: Floats) -> float:
        return math.log(self.score_count)

    def null_cost(self, y: Floats, weights: Floats | None) -> float | None:
        return entropy(y, weights, self.score_count)

    def importance(self, y: Floats) -> Floats:
        classes = y.astype(np.intp)
        return 1 / np.bincount(classes)[classes]


def own_cells(scores: Floats, y: Floats) -> Ints:
    """Where each row's own class lies among the scores, once they are flattened."""
    return y.astype(np.intp) * scores[0].size + np.arange(scores[0].size).reshape(scores.shape[1:])


SOFTMAX = Softmax()
