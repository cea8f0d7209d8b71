"""One step of a run: what every view draws."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.logistic import sigmoid
from regression_studio.design.rows import Rows
from regression_studio.lazy import lazy

if TYPE_CHECKING:
    from regression_studio.study.run import Run


@dataclass(frozen=True, eq=False)
class Frame:
    """Its parameters come as θ or as β, whichever the solver knew; the other is derived."""

    run: "Run"
    step: int
    cost: float
    given_theta: Floats | None = None
    given_beta: Floats | None = None
    remainder: Floats | None = None

    @lazy
    def beta(self) -> Floats:
        """Coefficients on the design's good basis, from which all predictions are made."""
        if self.given_beta is not None:
            return self.given_beta
        return self.run.problem.scaling.to_beta @ self.theta

    @lazy
    def theta(self) -> Floats:
        if self.given_theta is not None:
            return self.given_theta
        return self.run.problem.scaling.theta(self.beta, self.remainder)

    @lazy
    def coefficients(self) -> Floats:
        """In the columns' own units. One that is beyond the range of a float is NaN."""
        problem = self.run.problem
        if self.given_theta is not None:
            return problem.scaling.coefficients(self.given_theta)
        return problem.design.to_original.apply(self.beta, self.remainder)

    @lazy
    def gradient(self) -> Floats:
        """∇J in θ. For a logistic model this passes over the rows."""
        with np.errstate(all="ignore"):
            return self.run.problem.cost.evaluate(self.theta)[1]

    @property
    def is_answer(self) -> bool:
        """Whether this is the best fit, and not a step on the way or a run that fell short."""
        return self.run.at_optimum and self.step == self.run.last_step

    def score(self, rows: Rows) -> Floats:
        """θᵀx for each row."""
        with np.errstate(all="ignore"):
            return self.run.problem.design.basis.combine(rows, self.beta)

    def predict(self, rows: Rows) -> Floats:
        """The predicted value, or the probability of the positive class."""
        return sigmoid(self.score(rows)) if self.run.problem.logistic else self.score(rows)
