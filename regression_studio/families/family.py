"""All that the app asks of a kind of model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats

H, Y = r"h_\theta(x^{(i)})", "y^{(i)}"
SUM = r"\sum_{i=1}^{m}"
_PIECE = 16_384  # rows that stay in the cache


@dataclass(frozen=True)
class Formula:
    """The prediction h in each language, with § for the score θᵀx."""

    shown: str = "§"
    plain: str = "§"
    latex: str = "§"
    spreadsheet: str = "§"
    numpy: str = "§"


@dataclass(frozen=True)
class Notation:
    """How a family is written. In numpy, `z` is the scores and `y` the target."""

    mean: Formula
    cost: str
    """J without a penalty, in LaTeX."""
    numpy_loss: str
    numpy_curvature: str
    curvature: str
    """A row's weight in the Hessian, in words."""
    about_cost: str = ""
    log_likelihood: str | None = None
    """ℓ in LaTeX, where it is −mJ."""
    errors: str = "h - y"
    """The vector of the rows' gradients, in LaTeX."""
    row_error: str = rf"\left({H} - {Y}\right)"
    numpy_errors: str = "h(z) - y"
    fitted: str = "Fitted value"
    residual: str = "Deviance residual"
    distribution: str = ""
    """That of y about h, where the family has a likelihood."""
    ratio: str | None = None
    """What exp(coefficient) is called, where it means something."""
    no_minimum: str = "a larger θ always fits some rows better"
    """A clause that says why no best fit exists, where none does."""


def written(form: str, score: str) -> str:
    return form.replace("§", score)


class Family(ABC):
    """A model that gives each row a score z = θᵀx, and a loss that is convex in it.

    Scores and y are arrays that broadcast together, and each function is taken row by row. Where a
    row has several scores, they lie along a first axis of their own.
    """

    name: str
    label: str
    purpose: str
    """What it is for, in a few words."""
    notation: Notation

    quadratic = False
    """The loss is (z - y)² / 2, so the rows can be reduced once and never read again."""
    least_squares = False
    """The loss is the squared error, so the fit has an R² and its rows can have uncertainties."""
    known_dispersion = True
    """The loss is a negative log likelihood as it stands, with no noise level to estimate."""
    has_terms = True
    """The score is a sum of terms, each times its θ. A typed equation's is not."""
    has_likelihood = True
    discrete = True
    """Its likelihood is a probability, and not a density."""
    predicts_class = False
    """y is a class's place among the classes. With one score, h is the probability of class 1."""
    scores_each_class = False
    """It takes any number of classes, which `with_classes` sets, and h has a row for each."""
    score_names: tuple[str, ...] = ()
    """Where a row has several scores."""
    canonical = True
    """The gradient is h - y, and the curvature does not depend on y."""
    takes_delta = False
    """It has a threshold δ on the residuals, which `with_delta` sets."""
    delta: float | None = None
    is_local = False
    """It is fitted afresh at each query, to rows weighted by their distance from it."""
    bandwidth: float | None = None
    greatest_curvature: float | None = None
    """With such a bound, there is an α that is safe from every start."""

    @property
    def in_prose(self) -> str:
        """The label as it stands inside a sentence. A proper name overrides this."""
        return self.label.lower()

    @property
    def score_count(self) -> int:
        return len(self.score_names) or 1

    @property
    def has_link(self) -> bool:
        """Whether the score is on another scale than y."""
        return self.notation.mean != Formula()

    @property
    def predicts_observations(self) -> bool:
        """Whether the errors are normal and of one size, so that a new row has an interval."""
        return self.least_squares and not self.known_dispersion

    @abstractmethod
    def mean(self, scores: Floats) -> Floats:
        """The prediction h: the inverse of the link."""

    @abstractmethod
    def loss(self, scores: Floats, y: Floats) -> Floats:
        """Half the deviance, so 0 for a perfect prediction."""

    def gradient(self, scores: Floats, y: Floats) -> Floats:
        """∂loss/∂z."""
        return self.mean(scores) - y

    @abstractmethod
    def curvature(self, scores: Floats, y: Floats) -> Floats:
        """∂²loss/∂z²."""

    def derivatives(
        self, scores: Floats, y: Floats, second: bool
    ) -> tuple[Floats, Floats, Floats | None]:
        """The loss, the gradient and, if asked for, the root of the curvature.

        Every step of a solver calls this, so a family may override it to share work.
        """
        roots = np.sqrt(self.curvature(scores, y)) if second else None
        return self.loss(scores, y), self.gradient(scores, y), roots

    def residuals(self, scores: Floats, y: Floats) -> Floats:
        return -np.sign(self.gradient(scores, y)) * np.sqrt(2 * self.loss(scores, y).clip(0))

    def flat_cost(self, score: float, y: Floats) -> float:
        """The mean loss when every row has this score."""
        pieces = (y[start : start + _PIECE] for start in range(0, len(y), _PIECE))
        return sum(float(self.loss(np.array([score]), each).sum()) for each in pieces) / len(y)

    def null_cost(self, y: Floats, weights: Floats | None) -> float | None:
        """The least mean loss of an intercept alone, where that needs no search."""
        return None

    def saturated_log_likelihoods(self, y: Floats) -> Floats:
        """ℓ if the prediction were perfect. It matters where the dispersion is known."""
        return np.zeros(len(y))

    def log_likelihoods(self, scores: Floats, y: Floats, sds: Floats) -> Floats:
        """Of each row alone. `sds` matter only where the noise has a size of its own."""
        saturated = self.saturated_log_likelihoods(y.ravel()).reshape(y.shape)
        return saturated - self.loss(scores, y)

    def outcomes(self, scores: Floats, sds: Floats) -> Floats:
        """With a likelihood: for a column of scores, rows of the y at which to draw it."""
        raise NotImplementedError

    def first_score(self, mean: float) -> float:
        """The intercept from which Newton's method looks for the minimum, given y's mean."""
        return 0.0

    def score_size(self, y: Floats) -> float:
        """About how large the scores must become."""
        return 2.0

    def importance(self, y: Floats) -> Floats:
        """About how much each row says of θ, to judge by its y. A sample favours such rows."""
        return np.ones(len(y))

    def escapes(self, y: Floats) -> Floats | None:
        """Per row, the sign in which its score can grow for ever while its loss falls, or 0.

        None if no row's can, so that a minimum always exists.
        """
        return None

    def refusal(self, target: str, y: Floats) -> str | None:
        """Why this family cannot fit these values of the column `target`."""
        return None

    def row_weights(self, scores: Floats, y: Floats) -> Floats | None:
        """How much each row counts, if the family itself discounts some."""
        return None

    def error_scale(self, scores: Floats, y: Floats, weights: Floats, rank: int) -> float:
        """Without a likelihood: s, for which s²(XᵀX)⁻¹ is the covariance of the coefficients."""
        raise NotImplementedError

    def with_classes(self, classes: tuple[str, ...]) -> "Family":
        return self

    def with_known_errors(self) -> "Family":
        """For least squares: the same, where each y comes with its own standard deviation."""
        raise NotImplementedError

    def with_delta(self, delta: float) -> "Family":
        return self

    def delta_for(self, typical_residual: float) -> float:
        raise NotImplementedError
